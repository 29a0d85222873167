#include "preprocess/step.hpp"

#include "base/input_error.hpp"

namespace monogene {

namespace {

std::vector<LearnerCache*>& getLearnerCaches() {
  static std::vector<LearnerCache*> caches;
  return caches;
}

}  // namespace

bool areParametersEqual(const Vector& a, const Vector& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return x == y || (isMissing(x) && isMissing(y)); });
}

LearnerCache::LearnerCache(const Matrix& values) : values_(values) { getLearnerCaches().push_back(this); }

LearnerCache::~LearnerCache() { std::erase(getLearnerCaches(), this); }

std::shared_ptr<StepLearner> LearnerCache::getLearner(const PreprocessingStep& step, const Matrix& values) {
  const auto match =
      std::ranges::find(getLearnerCaches(), &values, [](const LearnerCache* entry) { return &entry->values_; });
  std::string name = step.traits().learnerName;
  if (match == getLearnerCaches().end() || name.empty()) return step.makeLearner(values);
  LearnerCache& cache = **match;
  if (cache.name_ != name || !cache.learner_) {
    cache.learner_ = nullptr;
    cache.learner_ = step.makeLearner(values);
    cache.name_ = std::move(name);
  }
  return cache.learner_;
}

FilterOptions getFilterOptions(const Preprocessing& preprocessing) {
  const FilterOptions filter{.maxMissingFraction = preprocessing.maxMissing.value_or(1),
                             .topVarianceFraction = preprocessing.mostVariable.value_or(1),
                             .minFoldChange = preprocessing.minFold.value_or(1),
                             .logBase = preprocessing.logBase.value_or(2)};
  if (filter.minFoldChange > 1 &&
      (preprocessing.preset == Preset::dudoit || preprocessing.normalise == Normalisation::standardise))
    throw InputError("Standardised values have no fold change. Filter by variance instead.");
  return filter;
}

PreprocessingStepPtr makeNormalisationStep(const Preprocessing& preprocessing) {
  if (preprocessing.normalise == Normalisation::median) return makeReferenceArrayStep({});
  if (preprocessing.normalise == Normalisation::quantile) return makeQuantileStep();
  if (preprocessing.normalise != Normalisation::housekeeping) return nullptr;
  const std::vector<int> genes = preprocessing.housekeeping.value_or(std::vector<int>());
  if (genes.empty()) throw InputError("Housekeeping normalisation needs a list of housekeeping genes.");
  return preprocessing.transform == Transform::ct ? makeReferenceMeanStep(genes) : makeReferenceArrayStep(genes);
}

std::vector<PreprocessingStepPtr> makeSteps(const Preprocessing& preprocessing) {
  std::vector<PreprocessingStepPtr> steps;
  FilterOptions filter = getFilterOptions(preprocessing);
  if (preprocessing.isStandardisedWithinStrata.value_or(false)) {
    filter = {.maxMissingFraction = filter.maxMissingFraction};
  } else {
    if (preprocessing.preset == Preset::dudoit) steps.push_back(makeDudoitFilter());
    if (PreprocessingStepPtr step = makeNormalisationStep(preprocessing)) steps.push_back(std::move(step));
  }
  if (filter.isActive()) steps.push_back(makeGeneFilter(filter));
  if (preprocessing.excludedGenes && !preprocessing.excludedGenes->empty())
    steps.push_back(makeGeneExclusion(*preprocessing.excludedGenes));
  return steps;
}

PreprocessingStepPtr findStepByName(const std::string& name) {
  for (const PreprocessingStepPtr& step :
       {makeReferenceArrayStep({}), makeReferenceMeanStep({}), makeQuantileStep(), makeDudoitFilter()}) {
    if (step->serialisedName() == name) return step;
  }
  return nullptr;
}

Matrix preprocessAllSamples(const Matrix& values, std::span<const PreprocessingStepPtr> steps) {
  Matrix preprocessedValues;
  for (const PreprocessingStepPtr& step : steps) {
    Matrix stepOutput;
    const auto learner = LearnerCache::getLearner(*step, &step == steps.data() ? values : preprocessedValues);
    learner->applyToAll(learner->learn(makeIndexRange(getSampleCount(values))), stepOutput);
    preprocessedValues = std::move(stepOutput);
  }
  return preprocessedValues;
}

}  // namespace monogene
