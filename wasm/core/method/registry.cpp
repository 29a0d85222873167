#include "method/registry.hpp"

#include <ranges>

#include "base/input_error.hpp"
#include "classify/catalogue.hpp"
#include "method/adjusted.hpp"
#include "method/pairwise.hpp"
#include "method/pipeline_factory.hpp"
#include "method/preprocessed.hpp"

namespace monogene {
namespace {

bool needsPairwiseVoting(const MethodSpec& method, const StudyShape& shape) {
  return shape.classCount > 2 && !getClassifierEntry(method.id).supportsMulticlass;
}

/// The factory of the classifier of `method`, which has two classes if the method votes in pairs.
PipelineFactory makeFactory(const MethodSpec& method, const Preprocessing& preprocessing, StudyShape shape) {
  const ClassifierEntry& entry = getClassifierEntry(method.id);
  if (const auto cutoffOption = method.options.find("cut");
      shape.classCount > 2 && cutoffOption != method.options.end() && cutoffOption->second != "entropy")
    throw InputError(
        "A cut-off for a target sensitivity or specificity needs two classes. Choose two, or merge the others.");
  if (needsPairwiseVoting(method, shape)) shape.classCount = 2;
  return {entry, method.options, preprocessing, shape};
}

JointValidation makeBaseGeneCountValidation(const MethodSpec& method, const Preprocessing& preprocessing,
                                            const StudyShape& shape, const std::vector<int>& geneCounts) {
  if (method.id == kBestMethodId) throw InputError("The best method has no fixed number of genes.");
  const ClassifierEntry& entry = getClassifierEntry(method.id);
  if (entry.fixedGeneCount > 0 || entry.maxGeneCount > 0 || (entry.selector == "none" && !entry.ranksGenes))
    throw InputError(entry.name + " fixes its own number of genes.");
  if (geneCounts.empty() || geneCounts.front() < 1 || !std::ranges::is_sorted(geneCounts))
    throw std::out_of_range("geneCounts must be positive and ascending");
  const PipelineFactory factory = makeFactory(method, preprocessing, shape);
  JointValidation validation = factory.makeGeneCountValidation(geneCounts);
  if (!needsPairwiseVoting(method, shape)) return validation;
  return makePairwiseValidation(makePairValidation(std::move(validation), factory.ignoresSeed()));
}

MethodPtr makeBaseMethod(const MethodSpec& method, const Preprocessing& preprocessing, const StudyShape& shape) {
  if (method.preselectionSizes) {
    MethodSpec sizedMethod{.id = method.id, .options = method.options};
    std::vector<Candidate> candidates;
    for (const int size : *method.preselectionSizes) {
      sizedMethod.options["top"] = size;
      candidates.push_back({"top " + std::to_string(size), makeBaseMethod(sizedMethod, preprocessing, shape)});
    }
    return makeTunedMethod(std::move(candidates),
                           makeBaseGeneCountValidation(sizedMethod, preprocessing, shape, *method.preselectionSizes),
                           kPreselectionTolerance);
  }
  if (method.regression) {
    const bool hasGene = method.regression == Regression::withGene;
    MethodPtr builtMethod = hasGene ? makeGeneRegressionMethod(getGeneSearch(method, preprocessing, shape).genes)
                                    : makeCovariatesOnlyMethod();
    if (shape.classCount == 2) return builtMethod;
    return makePairwiseMethod(builtMethod, makePairValidation(makeSeparateValidation({builtMethod}), true));
  }
  if (method.id == kBestMethodId) {
    resolveOptions(kBestMethodId, {}, method.options);
    std::vector<Candidate> candidates;
    for (const MethodSpec& candidate : method.candidates)
      candidates.push_back({candidate.key, makeBaseMethod(candidate, preprocessing, shape)});
    return makeTunedMethod(std::move(candidates));
  }
  const PipelineFactory factory = makeFactory(method, preprocessing, shape);
  return needsPairwiseVoting(method, shape) ? factory.makePairwisePipeline() : factory.makePipeline();
}

}  // namespace

const std::vector<ClassifierEntry>& getClassifierEntries() {
#define MONOGENE_ENTRY(name) entries::name(),
  static const std::vector<ClassifierEntry> kEntries{MONOGENE_CLASSIFIERS(MONOGENE_ENTRY)};
  return kEntries;
}

const ClassifierEntry& getClassifierEntry(const std::string& id) {
  const auto entry = std::ranges::find(getClassifierEntries(), id, &ClassifierEntry::id);
  if (entry != getClassifierEntries().end()) return *entry;
  std::string knownIds;
  for (const ClassifierEntry& knownEntry : getClassifierEntries()) knownIds += knownEntry.id + ", ";
  throw InputError("There is no method “" + id + "”. The methods are " + knownIds + "and best.");
}

std::vector<PreprocessingStepPtr> makeMethodSteps(const MethodSpec& method, const Preprocessing& preprocessing) {
  std::vector<PreprocessingStepPtr> steps = makeSteps(preprocessing);
  while (!steps.empty() && steps.back()->traits().preservesOrder && searchesAllPairs(method)) steps.pop_back();
  return steps;
}

bool searchesAllPairs(const MethodSpec& method) {
  if (method.id == kBestMethodId || !getClassifierEntry(method.id).comparesPairs) return false;
  const auto selectorOption = method.options.find("select");
  return selectorOption == method.options.end() || selectorOption->second == "none";
}

MethodPtr makeMethod(const MethodSpec& method, const Preprocessing& preprocessing, const StudyShape& shape) {
  MethodPtr builtMethod = makeBaseMethod(method, preprocessing, shape);
  const std::vector<PreprocessingStepPtr> steps = makeMethodSteps(method, preprocessing);
  for (const PreprocessingStepPtr& step : std::views::reverse(steps))
    builtMethod = makePreprocessedMethod(step, builtMethod);
  return builtMethod;
}

GeneSearch getGeneSearch(const MethodSpec& method, const Preprocessing& preprocessing, const StudyShape& shape) {
  return PipelineFactory(getClassifierEntry(method.id), method.options, preprocessing,
                         {shape.geneCount, shape.sampleCount, 2, shape.outcome})
      .search();
}

JointValidation makeGeneCountValidation(const MethodSpec& method, const Preprocessing& preprocessing,
                                        const StudyShape& shape, const std::vector<int>& geneCounts) {
  JointValidation validation = makeBaseGeneCountValidation(method, preprocessing, shape, geneCounts);
  const std::vector<PreprocessingStepPtr> steps = makeSteps(preprocessing);
  for (const PreprocessingStepPtr& step : std::views::reverse(steps))
    validation = makePreprocessedValidation(step, std::move(validation));
  return validation;
}

}  // namespace monogene
