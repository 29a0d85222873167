#include "jobs/catalogue.hpp"

#include <boost/describe/enumerators.hpp>
#include <boost/mp11/algorithm.hpp>

#include "classify/catalogue.hpp"
#include "method/pipeline_factory.hpp"

namespace monogene {

std::vector<OptionInfo> listOptionInfos(const std::string& methodId, const std::string& selectorId) {
  std::vector<OptionInfo> options;
  for (const Option& option : listMethodOptions(getClassifierEntry(methodId),
                                                selectorId == "none" ? nullptr : &getSelectorEntry(selectorId, 2))) {
    options.push_back({option.id,
                       option.label,
                       {},
                       option.describeAllowedValues(),
                       option.keywords,
                       option.kind != Option::Kind::keyword && option.kind != Option::Kind::geneList,
                       !option.grid.empty()});
    if (!option.defaultValue.is_null()) options.back().defaultValue.emplace(option.defaultValue);
  }
  return options;
}

Catalogue buildCatalogue() {
  Catalogue catalogue;
  for (const ClassifierEntry& entry : getClassifierEntries()) {
    catalogue.methods.push_back({{entry.id, entry.name, entry.summary},
                                 entry.citation,
                                 entry.outcome,
                                 entry.usage,
                                 entry.fixedGeneCount,
                                 entry.supportsMulticlass,
                                 entry.isParallelisable,
                                 entry.comparesPairs,
                                 entry.hasLargeModel,
                                 entry.selector,
                                 listMethodOptions(entry, nullptr).front().keywords,
                                 listOptionInfos(entry.id, entry.selector)});
  }
  catalogue.bestMethod = {
      {kBestMethodId, "Best method",
       "Selects the most accurate method within each training set, so that the selection is validated too."}};
  for (const SelectorEntry& entry : getSelectorEntries())
    catalogue.selectors.push_back({{entry.id, entry.name, entry.summary},
                                   entry.isRanker(),
                                   entry.kind == SelectorEntry::Kind::test || entry.statisticIndex.has_value(),
                                   entry.supportsMulticlass,
                                   entry.isScreened,
                                   entry.statisticIndex,
                                   entry.outcome});
  catalogue.presets = {
      {.id = Preset::paper,
       .name = "Wang and Simon 2011",
       .summary = "One-gene and two-gene rules used Welch's test, and only genes observed and above the "
                  "floor in every training sample.",
       .citation = entries::sgc().citation},
      {.id = Preset::dudoit,
       .name = "Dudoit et al. 2002",
       .summary = "Genes were kept if their training values spanned a factor of 5 and a range of 500, and "
                  "each array was then standardised.",
       .citation = kDudoitCitation,
       .scaling = Scaling{.transform = Transform::log10, .floor = 100, .ceiling = 16000},
       .standardisesArrays = true}};
  for (const auto& splitter : getSplitters()) catalogue.schemes.push_back(splitter->info());
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<OutcomeKind>>(
      [&](auto kind) { catalogue.outcomes.push_back(getOutcomeModel(kind.value).info()); });
  return catalogue;
}

}  // namespace monogene
