#include "method/selectors.hpp"

#include "base/input_error.hpp"
#include "method/wrapper.hpp"
#include "select/catalogue.hpp"
#include "select/score_test.hpp"
#include "select/t_test.hpp"
#include "select/wilcoxon.hpp"

namespace monogene {
namespace {

Option makeIntegerOption(std::string id, std::string label, int defaultValue, int min, int max) {
  return {.id = std::move(id),
          .label = std::move(label),
          .kind = Option::Kind::integer,
          .defaultValue = defaultValue,
          .min = 1.0 * min,
          .max = 1.0 * max};
}

/// Throws `InputError` if the search would exceed an hour: each of `subsetCount` subsets is fitted in ten inner folds
/// of every outer fold.
SelectorPtr makeBudgetedWrapper(const SelectorContext& context, double subsetCount, SubsetSearch search) {
  constexpr double kSecondsPerSample = 1e-7;
  constexpr double kMaxSearchSeconds = 3600;
  const double fitCount = subsetCount * 10 * context.shape.sampleCount;
  const double seconds = fitCount * context.shape.sampleCount * kSecondsPerSample * context.relativeFitCost;
  if (seconds > kMaxSearchSeconds) {
    throw InputError("This search would fit the classifier " + formatNumber(fitCount) + " times, which takes about " +
                     formatNumber(std::ceil(seconds / 3600)) +
                     " hours. Search a smaller pool for fewer genes, or use a faster classifier such as DLDA.");
  }
  return makeWrapperSelector(context.classifier, context.options.at("pool"), std::move(search));
}

SelectorPtr makeForwardSelector(const SelectorContext& context) {
  const double poolSize = context.options.at("pool");
  return makeBudgetedWrapper(context, poolSize * std::min(poolSize, context.options.at("top").get<double>()),
                             runForwardSearch);
}

SelectorPtr makeGeneticSelector(const SelectorContext& context) {
  const int populationSize = context.options.at("population");
  const int generationCount = context.options.at("generations");
  return makeBudgetedWrapper(context, populationSize * (generationCount + 1.0),
                             makeGeneticSearch(populationSize, generationCount));
}

SelectorPtr makeListSelector(const SelectorContext& context) {
  std::vector<int> geneIndices;
  for (const Json& row : context.options.at("genes"))
    geneIndices.push_back(ModelShape::parseIndex(row, context.shape.geneCount));
  if (geneIndices.empty()) throw InputError("The selector list needs a list of genes.");
  // The test is not the method's selector, so its own options are absent from `context` and take their defaults.
  const SelectorEntry& testEntry = getSelectorEntry(context.defaultTest, context.shape.classCount);
  const Json testOptions = resolveOptions(testEntry.name, testEntry.options, Json::object());
  const SelectorPtr test = testEntry.make({testOptions, context.shape, context.eligibility, context.ranksByStatistic});
  return makeGeneListSelector(std::move(geneIndices), std::static_pointer_cast<const Ranker>(test));
}

}  // namespace

const std::vector<SelectorEntry>& getSelectorEntries() {
  using Kind = SelectorEntry::Kind;
  using Context = const SelectorContext&;
  static const std::vector<SelectorEntry> kEntries{
      {.id = "t",
       .name = "t-test",
       .summary = "Student's t-test with pooled variance; the F-test for more than two classes.",
       .kind = Kind::test,
       .isScreened = true,
       .statisticIndex = 0,
       .make = [](Context context) -> SelectorPtr {
         return makeTTest({false, context.ranksByStatistic, context.eligibility});
       }},
      {.id = "welch",
       .name = "Welch's t-test",
       .summary = "The t-test for unequal variances.",
       .kind = Kind::test,
       .supportsMulticlass = false,
       .isScreened = true,
       .statisticIndex = 0,
       .make = [](Context context) -> SelectorPtr {
         return makeTTest({true, context.ranksByStatistic, context.eligibility});
       }},
      {.id = "wilcoxon",
       .name = "Wilcoxon",
       .summary = "The rank-sum test, which is robust to outliers; Kruskal–Wallis for more than two classes.",
       .kind = Kind::test,
       .isScreened = true,
       .statisticIndex = 1,
       .make = [](Context context) -> SelectorPtr { return makeWilcoxonTest(context.eligibility); }},
      {.id = "moderated-t",
       .name = "Moderated t",
       .summary = "The t-test with empirical Bayes shrinkage of each gene's variance, as in limma.",
       .kind = Kind::test,
       .make = [](Context context) { return makeModeratedTSelector(context.eligibility); }},
      {.id = "meta-analysis",
       .name = "Meta-analysis",
       .summary = "The random-effects mean of Hedges' g over the cohorts, which favours consistent effects.",
       .kind = Kind::test,
       .supportsMulticlass = false,
       .make = [](Context context) { return makeMetaAnalysisSelector(context.eligibility); }},
      {.id = "chi-square",
       .name = "Chi-square",
       .summary = "The χ² statistic of the class against the discretised gene.",
       .make = [](Context context) { return makeChiSquareSelector(context.eligibility); }},
      {.id = "info-gain",
       .name = "Information gain",
       .summary = "The mutual information between the class and the discretised gene.",
       .make = [](Context context) { return makeInformationGainSelector(context.eligibility); }},
      {.id = "symmetric-uncertainty",
       .name = "Symmetric uncertainty",
       .summary = "Information gain, normalised to remove its bias towards genes with many intervals.",
       .make = [](Context context) { return makeSymmetricUncertaintySelector(context.eligibility); }},
      {.id = "relief-f",
       .name = "Relief-F",
       .summary = "How well the gene separates each sample from its nearest neighbours in other classes.",
       .options = {makeIntegerOption("neighbours", "Neighbours per class", 10, 1, 1000)},
       .make =
           [](Context context) { return makeReliefFSelector(context.options.at("neighbours"), context.eligibility); }},
      {.id = "depended-degree",
       .name = "Depended degree",
       .summary = "The proportion of samples in intervals that contain one class only.",
       .make = [](Context context) { return makeDependedDegreeSelector(1, context.eligibility); }},
      {.id = "alpha-degree",
       .name = "α depended degree",
       .summary = "The depended degree with impure intervals allowed; by default, the purity of the worst interval.",
       .options = {{.id = "level",
                    .label = "Minimum purity α",
                    .defaultValue = "auto",
                    .min = 0.51,
                    .max = 1,
                    .keywords = {"auto"}}},
       .make =
           [](Context context) {
             return makeDependedDegreeSelector(toOptionalNumber(context.options.at("level")), context.eligibility);
           }},
      {.id = "cut-point",
       .name = "Cut point",
       .summary = "The purity of the classes on either side of the gene's optimal cut-off.",
       .make = [](Context context) { return makeCutPointSelector(context.eligibility); }},
      {.id = "greedy-pairs",
       .name = "Greedy pairs",
       .summary = "Pairs each top-ranked gene with the gene that best complements it.",
       .kind = Kind::set,
       .defaultTop = 10,
       .supportsMulticlass = false,
       .matrixCount = 1,
       .make = [](Context) { return makeGreedyPairsSelector(); }},
      {.id = "forward",
       .name = "Forward search",
       .summary = "Adds genes one at a time while the inner cross-validation improves.",
       .kind = Kind::set,
       .options = {makeIntegerOption("pool", "Candidate genes, ranked by t", 20, 2, 1000)},
       .defaultTop = 5,
       .make = makeForwardSelector},
      {.id = "genetic",
       .name = "Genetic search",
       .summary = "A genetic algorithm that optimises the inner cross-validation over sets of genes.",
       .kind = Kind::set,
       .options = {makeIntegerOption("pool", "Candidate genes, ranked by t", 50, 2, 1000),
                   makeIntegerOption("population", "Population", 20, 2, 1000),
                   makeIntegerOption("generations", "Generations", 10, 1, 1000)},
       .defaultTop = 10,
       .make = makeGeneticSelector},
      {.id = "logrank",
       .name = "Log-rank score",
       .summary = "The gene's correlation with the log-rank scores (observed minus expected events).",
       .outcome = OutcomeKind::survival,
       .defaultTop = 20,
       .isScreened = true,
       .statisticIndex = 0,
       .make = [](Context) -> SelectorPtr { return makeScoreTest(); }},
      {.id = "list",
       .name = "Your gene list",
       .summary = "Genes that were prespecified, without reference to these samples.",
       .kind = Kind::list,
       .outcome = {},
       .options = {{.id = "genes", .label = "Genes", .kind = Option::Kind::geneList, .defaultValue = Json::array()}},
       .isScreened = true,
       .make = makeListSelector},
  };
  return kEntries;
}

const SelectorEntry& getSelectorEntry(const std::string& id, int classCount) {
  const auto entry = std::ranges::find(getSelectorEntries(), id, &SelectorEntry::id);
  if (entry == getSelectorEntries().end()) throw InputError("There is no selector “" + id + "”.");
  if (classCount > 2 && !entry->supportsMulticlass)
    throw InputError(entry->name + " compares two classes only. Use the selector t.");
  return *entry;
}

std::shared_ptr<const Ranker> makeRanker(const std::string& id, const StudyShape& shape) {
  const SelectorEntry& entry = getSelectorEntry(id, shape.classCount);
  if (entry.outcome != shape.outcome) throw InputError(entry.name + " does not suit this outcome.");
  if (!entry.isRanker()) throw InputError(entry.name + " chooses a set of genes and does not rank them all.");
  return std::static_pointer_cast<const Ranker>(
      entry.make({resolveOptions(entry.name, entry.options, Json::object()), shape, {}}));
}

}  // namespace monogene
