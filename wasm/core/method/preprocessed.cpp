#include "method/preprocessed.hpp"

#include <map>

#include "base/progress.hpp"

namespace monogene {
namespace {

constexpr size_t kMaxPendingValueCount = 4'000'000;
/// The time to learn a step's parameters, relative to that of applying them and running a method. For progress only.
constexpr double kRelativeLearningCost = 0.3;

class PreprocessedModel : public Model {
 public:
  PreprocessedModel(PreprocessingStepPtr step, Vector parameters, ModelPtr inner)
      : step_(std::move(step)), parameters_(std::move(parameters)), inner_(std::move(inner)) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override { return predictWithCovariates(sample, {}); }
  [[nodiscard]] Prediction predictWithCovariates(const Sample& sample,
                                                 std::span<const double> covariates) const override {
    return inner_->predictWithCovariates(step_->apply(parameters_, sample), covariates);
  }
  [[nodiscard]] ModelPtr applyPreprocessing(Matrix& values) const override {
    for (auto sample : values.colwise()) sample = step_->apply(parameters_, sample);
    const ModelPtr innermostModel = inner_->applyPreprocessing(values);
    return innermostModel ? innermostModel : inner_;
  }
  [[nodiscard]] Json save() const override {
    return {{"kind", "prepared"},
            {"step", step_->serialisedName()},
            {"learnt", toJson(parameters_)},
            {"model", inner_->save()}};
  }

 private:
  PreprocessingStepPtr step_;
  Vector parameters_;
  ModelPtr inner_;
};

std::vector<FoldResults> validateAfterStep(const PreprocessingStepPtr& step, const JointValidation& validateInner,
                                           const Matrix& values, FoldSpan folds) {
  std::vector<FoldResults> resultsByMethod;
  forEachPreprocessedMatrix(
      *step, values, folds,
      [&](const Vector& parameters, const Matrix& preprocessedValues, std::span<const int> foldIndices) {
        std::vector<FoldResults> subsetResults = validateInner(preprocessedValues, selectFolds(folds, foldIndices));
        while (resultsByMethod.size() < subsetResults.size()) resultsByMethod.emplace_back(folds.size());
        for (size_t methodIndex = 0; methodIndex < subsetResults.size(); ++methodIndex) {
          for (size_t i = 0; i < foldIndices.size(); ++i) {
            FoldResult& result = subsetResults[methodIndex][i];
            if (result.model) result.model = makePreprocessedModel(step, parameters, result.model);
            resultsByMethod[methodIndex][foldIndices[i]] = std::move(result);
          }
        }
      });
  return resultsByMethod;
}

class PreprocessedMethod : public Method {
 public:
  PreprocessedMethod(PreprocessingStepPtr step, MethodPtr inner) : step_(std::move(step)), inner_(std::move(inner)) {}

  [[nodiscard]] FoldResult fit(const TrainingSet& training) const override {
    Matrix values = training.copyValues(makeIndexRange(training.geneCount()));
    const SampleIndices allSamples = makeIndexRange(training.size());
    const Vector parameters = step_->makeLearner(values)->learn(allSamples);
    for (const int sample : allSamples) values.col(sample) = step_->apply(parameters, values.col(sample));
    FoldResult result = inner_->fit(TrainingSet(values, training.copyDesign(), allSamples, training.seed()));
    result.model = makePreprocessedModel(step_, parameters, result.model);
    return result;
  }

  [[nodiscard]] FoldResults validate(const Matrix& values, FoldSpan folds) const override {
    return std::move(validateAfterStep(step_, makeSeparateValidation({inner_}), values, folds).front());
  }

 private:
  PreprocessingStepPtr step_;
  MethodPtr inner_;
};

}  // namespace

MethodPtr makePreprocessedMethod(PreprocessingStepPtr step, MethodPtr inner) {
  return std::make_shared<PreprocessedMethod>(std::move(step), std::move(inner));
}

JointValidation makePreprocessedValidation(PreprocessingStepPtr step, JointValidation validateInner) {
  return [step = std::move(step), validateInner = std::move(validateInner)](const Matrix& values, FoldSpan folds) {
    return validateAfterStep(step, validateInner, values, folds);
  };
}

ModelPtr makePreprocessedModel(PreprocessingStepPtr step, Vector parameters, ModelPtr inner) {
  if (step->serialisedName().empty()) return inner;
  return std::make_shared<PreprocessedModel>(std::move(step), std::move(parameters), std::move(inner));
}

// A step ignores the labels, so permutations share its parameters, and many folds often learn identical ones.
void forEachPreprocessedMatrix(const PreprocessingStep& step, const Matrix& values, FoldSpan folds,
                               const std::function<void(const Vector&, const Matrix&, std::span<const int>)>& visit) {
  std::map<const Split*, std::vector<int>> foldIndicesBySplit;
  for (int foldIndex = 0; foldIndex < getSize(folds); ++foldIndex)
    foldIndicesBySplit[folds[foldIndex].split.get()].push_back(foldIndex);
  const auto learner = LearnerCache::getLearner(step, values);
  struct ParameterGroup {
    Vector parameters;
    std::vector<int> foldIndices;
  };
  std::vector<ParameterGroup> pendingGroups;
  Matrix preprocessedValues;
  ProgressScope progress((1 + kRelativeLearningCost) * getSize(folds));
  const auto flush = [&] {
    for (ParameterGroup& group : std::exchange(pendingGroups, {})) {
      std::ranges::sort(group.foldIndices);
      learner->applyToAll(group.parameters, preprocessedValues);
      progress.runSteps(getSize(group.foldIndices),
                        [&] { visit(group.parameters, preprocessedValues, group.foldIndices); });
    }
  };
  for (int foldIndex = 0; foldIndex < getSize(folds); ++foldIndex) {
    const std::vector<int>& foldIndices = foldIndicesBySplit[folds[foldIndex].split.get()];
    if (foldIndices.front() != foldIndex) continue;
    Vector parameters = learner->learn(folds[foldIndex].split->listTraining());
    progress.advance(kRelativeLearningCost * getSize(foldIndices));
    const auto matchingGroup = std::ranges::find_if(
        pendingGroups, [&](const ParameterGroup& group) { return areParametersEqual(group.parameters, parameters); });
    if (matchingGroup != pendingGroups.end()) {
      matchingGroup->foldIndices.insert(matchingGroup->foldIndices.end(), foldIndices.begin(), foldIndices.end());
      continue;
    }
    if (pendingGroups.size() * parameters.size() > kMaxPendingValueCount) flush();
    pendingGroups.emplace_back(std::move(parameters), foldIndices);
  }
  flush();
}

}  // namespace monogene
