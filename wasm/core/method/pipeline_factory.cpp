#include "method/pipeline_factory.hpp"

#include "base/input_error.hpp"
#include "method/pipeline.hpp"
#include "method/thresholded.hpp"

namespace monogene {
namespace {

using Kind = SelectorEntry::Kind;

constexpr int kMaxSubsetSize = 1000;
/// The classifiers that vote in pairs and never read the seed. Any other is fitted again in each fold.
constexpr std::array<std::string_view, 10> kSeedlessPairwiseIds{"sgc-t", "sgc-w", "sgc", "tgc-1", "tgc-2",
                                                                "tsp",   "ktsp",  "ccp", "svm",   "panel"};

std::vector<std::string> listSelectorIds(const ClassifierEntry& classifier) {
  if (!classifier.selectors.empty()) return classifier.selectors;
  std::vector<std::string> ids;
  if (classifier.selector == "none") ids.emplace_back("none");
  for (const SelectorEntry& selector : getSelectorEntries()) {
    const bool isCompatible = selector.outcome.value_or(classifier.outcome) == classifier.outcome;
    if (isCompatible && (classifier.fixedGeneCount == 0 || selector.kind != Kind::set)) ids.push_back(selector.id);
  }
  return ids;
}

std::string formatSetting(const std::string& id, double value) { return id + " " + formatNumber(value); }

}  // namespace

std::vector<Option> listMethodOptions(const ClassifierEntry& classifier, const SelectorEntry* selector) {
  std::vector<Option> options{{.id = "select",
                               .label = "Selector",
                               .kind = Option::Kind::keyword,
                               .defaultValue = classifier.selector,
                               .keywords = listSelectorIds(classifier)}};
  if (selector != nullptr && classifier.fixedGeneCount == 0 && selector->kind != Kind::list) {
    const bool isTest = selector->kind == Kind::test;
    Option topOption{.id = "top", .label = "Keep the top", .kind = Option::Kind::integer, .min = 1, .max = 1e7};
    topOption.defaultValue =
        classifier.defaultTop.is_null() && !isTest ? Json(selector->defaultTop) : classifier.defaultTop;
    if (!selector->isRanker()) {
      topOption.defaultValue = selector->defaultTop;
      topOption.max = kMaxSubsetSize;
    } else if (classifier.maxGeneCount == 0) {
      topOption.keywords = {"all"};
      topOption.grid = {1, 2, 5, 10, 50, 100, 500, 1000};
    }
    if (classifier.maxGeneCount > 0) topOption.max = classifier.maxGeneCount;
    if (isTest && classifier.maxGeneCount == 0) {
      options.push_back({.id = "alpha",
                         .label = "Keep genes with p below",
                         .defaultValue = 0.001,
                         .min = 1e-300,
                         .max = 0.5,
                         .grid = {0.0005, 0.001, 0.005, 0.01}});
    }
    options.push_back(std::move(topOption));
  }
  if (selector != nullptr && selector->kind == Kind::list && classifier.fixedGeneCount == 0 &&
      classifier.maxGeneCount == 0 && !classifier.ranksGenes) {
    options.push_back({.id = "top",
                       .label = "Keep the top",
                       .kind = Option::Kind::integer,
                       .defaultValue = "all",
                       .min = 1,
                       .max = 1e7,
                       .keywords = {"all"}});
  }
  if (selector != nullptr) std::ranges::copy(selector->options, std::back_inserter(options));
  std::ranges::copy(classifier.options, std::back_inserter(options));
  if (classifier.cutoffSupport != CutoffSupport::never)
    std::ranges::copy(CutoffGoal::listOptions(), std::back_inserter(options));
  return options;
}

PipelineFactory::PipelineFactory(const ClassifierEntry& classifier, const Json& requestedOptions,
                                 const Preprocessing& preprocessing, const StudyShape& shape)
    : entry_(classifier), shape_(shape) {
  if (entry_.outcome != shape.outcome)
    throw InputError(entry_.name + getOutcomeModel(shape.outcome).info().unsuitableMethodMessage);
  if (requestedOptions.contains("alpha") && requestedOptions.contains("top"))
    throw InputError(entry_.name + ": give alpha or top, not both.");
  const Json selectorOption{{"select", requestedOptions.value("select", Json(entry_.selector))}};
  const auto requestedSelector = std::ranges::find(getSelectorEntries(), selectorOption.at("select"),
                                                   [](const SelectorEntry& candidate) { return Json(candidate.id); });
  if (entry_.fixedGeneCount > 0 && requestedSelector != getSelectorEntries().end() &&
      requestedSelector->kind == Kind::set) {
    throw InputError(requestedSelector->name + " chooses a set of genes, but " + entry_.name +
                     " needs each gene ranked by itself.");
  }
  std::string selectorId = resolveOptions(entry_.name, listMethodOptions(entry_, nullptr), selectorOption).at("select");
  std::string defaultTest = entry_.selector == "none" ? "t" : entry_.selector;
  if (preprocessing.preset == Preset::paper && entry_.fixedGeneCount > 0) {
    // Standardisation has already dropped the genes that reach the floor.
    const bool hasFloor =
        preprocessing.transform == Transform::log2 && !preprocessing.isStandardisedWithinStrata.value_or(false);
    search_.eligibility = {.requiresComplete = true, .lowerLimit = hasFloor ? 0 : -kInfinity};
    if (defaultTest == "t") defaultTest = "welch";
    if (!requestedOptions.contains("select")) selectorId = defaultTest;
  }
  if (selectorId != "none") selectorEntry_ = &getSelectorEntry(selectorId, shape.classCount);
  if (requestedOptions.contains("alpha") && selectorEntry_ != nullptr && selectorEntry_->kind != Kind::test) {
    throw InputError(selectorEntry_->name +
                     " gives no p-value, so alpha does not apply. Choose a number of genes with top.");
  }
  optionDefinitions_ = listMethodOptions(entry_, selectorEntry_);
  options_ = resolveOptions(entry_.name, optionDefinitions_, requestedOptions);
  if (requestedOptions.contains("alpha")) options_["top"] = nullptr;
  makeClassifiers();
  if (selectorEntry_ == nullptr) return;
  selector_ = selectorEntry_->make({options_, shape, search_.eligibility, entry_.fixedGeneCount == 2,
                                    classifiers_.front(), entry_.relativeFitCost, defaultTest});
  search_.isWelch = selectorId == "welch" || (selectorId != "t" && defaultTest == "welch");
  search_.genes = options_.value("genes", std::vector<int>());
  // The selector has validated the gene list, which such a classifier applies itself.
  if (entry_.ranksGenes) selector_ = nullptr;
}

std::vector<double> PipelineFactory::getOptionValues(const std::string& id) const {
  if (options_.at(id) != "tune") return {options_.at(id).get<double>()};
  return std::ranges::find(optionDefinitions_, id, &Option::id)->grid;
}

// A classifier has at most one tunable option. Grid values that are too large for the study are skipped.
void PipelineFactory::makeClassifiers() {
  const auto tunedOption =
      std::ranges::find_if(entry_.options, [&](const Option& option) { return options_.at(option.id) == "tune"; });
  if (tunedOption == entry_.options.end()) {
    classifiers_ = {entry_.make(options_, shape_)};
    classifierNames_ = {""};
    return;
  }
  for (const double value : tunedOption->grid) {
    if (tunedOption->kind == Option::Kind::oddInteger && 2 * value > shape_.sampleCount) continue;
    Json fixedOptions = options_;
    fixedOptions[tunedOption->id] = value;
    classifiers_.push_back(entry_.make(fixedOptions, shape_));
    classifierNames_.push_back(formatSetting(tunedOption->id, value));
  }
}

SelectionCutoff PipelineFactory::getSelectionCutoff() const {
  if (!selector_) return {.geneCounts = {SelectionCutoff::kAll}};
  if (entry_.fixedGeneCount > 0) return {.geneCounts = {entry_.fixedGeneCount}};
  if (!options_.contains("top") && entry_.maxGeneCount > 0) return {.geneCounts = {entry_.maxGeneCount}};
  if (!options_.contains("top") || options_.at("top") == "all") return {.geneCounts = {SelectionCutoff::kAll}};
  if (options_.at("top").is_null()) return {.alphas = getOptionValues("alpha")};
  const std::vector<double> geneCounts = getOptionValues("top");
  return {.geneCounts = {geneCounts.begin(), geneCounts.end()}};
}

JointValidation PipelineFactory::makeJointValidation(const SelectionCutoff& selectionCutoff) const {
  if (entry_.ranksGenes) {
    const std::vector<double> geneCounts = getOptionValues("top");
    return makeRankingValidation(classifiers_.front(), {geneCounts.begin(), geneCounts.end()});
  }
  if (!selector_) return nullptr;
  return [selector = selector_, selectionCutoff, classifiers = classifiers_](const Matrix& values, FoldSpan folds) {
    return validateGrid(*selector, selectionCutoff, classifiers, values, folds);
  };
}

MethodPtr PipelineFactory::makeTunedPipeline(const SelectionCutoff& selectionCutoff) const {
  std::vector<Candidate> candidates;
  for (int cutoffIndex = 0; cutoffIndex < selectionCutoff.getCutoffCount(); ++cutoffIndex) {
    const std::string cutoffName = selectionCutoff.geneCounts.empty()
                                       ? formatSetting("alpha", selectionCutoff.alphas[cutoffIndex])
                                       : formatSetting("top", selectionCutoff.geneCounts[cutoffIndex]);
    for (size_t classifierIndex = 0; classifierIndex < classifiers_.size(); ++classifierIndex) {
      std::string name = selectionCutoff.getCutoffCount() > 1 ? cutoffName : "";
      name +=
          (name.empty() || classifierNames_[classifierIndex].empty() ? "" : ", ") + classifierNames_[classifierIndex];
      candidates.push_back({name, selector_ ? makeSelectionPipeline(selector_, selectionCutoff.getCutoff(cutoffIndex),
                                                                    classifiers_[classifierIndex])
                                            : makeAllGenesMethod(classifiers_[classifierIndex])});
    }
  }
  return candidates.size() == 1 ? candidates.front().method
                                : makeTunedMethod(std::move(candidates), makeJointValidation(selectionCutoff));
}

std::optional<CutoffGoal> PipelineFactory::findScoreCutoffGoal() const {
  if (entry_.cutoffSupport != CutoffSupport::scores) return std::nullopt;
  const CutoffGoal goal = CutoffGoal::fromOptions(options_);
  return goal.kind == CutoffGoal::Kind::entropy ? std::nullopt : std::optional(goal);
}

MethodPtr PipelineFactory::makePipeline() const {
  const MethodPtr method = makeTunedPipeline(getSelectionCutoff());
  const std::optional<CutoffGoal> goal = findScoreCutoffGoal();
  return goal ? makeThresholdedMethod(method, *goal) : method;
}

bool PipelineFactory::ignoresSeed() const {
  const bool hasInnerValidation = classifiers_.size() > 1 || options_.value("top", Json()) == "tune" ||
                                  options_.value("alpha", Json()) == "tune" || findScoreCutoffGoal();
  return std::ranges::count(kSeedlessPairwiseIds, entry_.id) > 0 && !hasInnerValidation &&
         (selectorEntry_ == nullptr || selectorEntry_->kind != Kind::set);
}

MethodPtr PipelineFactory::makePairwisePipeline() const {
  const MethodPtr method = makePipeline();
  if (!selector_ || !ignoresSeed())
    return makePairwiseMethod(method, makePairValidation(makeSeparateValidation({method}), ignoresSeed()));
  return makePairwiseMethod(method, makePipelinePairValidation(selector_, getSelectionCutoff(), classifiers_.front()));
}

JointValidation PipelineFactory::makeGeneCountValidation(const std::vector<int>& geneCounts) const {
  if (options_.contains("pool")) throw InputError(selectorEntry_->name + " chooses its own number of genes.");
  JointValidation validation;
  if (entry_.ranksGenes) {
    validation = makeRankingValidation(classifiers_.front(), geneCounts);
  } else if (classifiers_.size() == 1) {
    validation = makeJointValidation({.geneCounts = geneCounts});
  } else {
    std::vector<MethodPtr> tunedMethods;
    for (const int geneCount : geneCounts) tunedMethods.push_back(makeTunedPipeline({.geneCounts = {geneCount}}));
    validation = makeSeparateValidation(std::move(tunedMethods));
  }
  const std::optional<CutoffGoal> goal = findScoreCutoffGoal();
  return goal ? makeThresholdedValidation(std::move(validation), *goal) : validation;
}

}  // namespace monogene
