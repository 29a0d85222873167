#include "method/thresholded.hpp"

#include "base/progress.hpp"
#include "method/inner_scores.hpp"

namespace monogene {
namespace {

Prediction applyThreshold(const Prediction& prediction, double threshold) {
  return CutoffRule{threshold}.predict(getDecisionScore(prediction));
}

class ThresholdedModel : public Model {
 public:
  ThresholdedModel(ModelPtr inner, double threshold) : inner_(std::move(inner)), threshold_(threshold) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    return applyThreshold(inner_->predict(sample), threshold_);
  }
  [[nodiscard]] Json save() const override {
    return {{"kind", "thresholded"}, {"threshold", threshold_}, {"model", inner_->save()}};
  }

 private:
  ModelPtr inner_;
  double threshold_;
};

void thresholdResult(FoldResult& result, const CutoffGoal& goal, const InnerScores& scores, int positiveClass) {
  const double threshold = scores.empty() ? 0 : goal.findCutoff(scores, 0, positiveClass);
  for (Prediction& prediction : result.predictions) prediction = applyThreshold(prediction, threshold);
  if (result.model) result.model = makeThresholdedModel(result.model, threshold);
}

class ThresholdedMethod : public Method {
 public:
  ThresholdedMethod(MethodPtr inner, const CutoffGoal& goal) : inner_(std::move(inner)), goal_(goal) {}

  [[nodiscard]] FoldResult fit(const TrainingSet& training) const override {
    FoldResult result = inner_->fit(training);
    thresholdResult(result, goal_, computeInnerScores(*inner_, training), training.copyDesign().positiveClass);
    return result;
  }

  [[nodiscard]] FoldResults validate(const Matrix& values, FoldSpan folds) const override {
    return std::move(makeThresholdedValidation(makeSeparateValidation({inner_}), goal_)(values, folds).front());
  }

 private:
  MethodPtr inner_;
  CutoffGoal goal_;
};

}  // namespace

MethodPtr makeThresholdedMethod(MethodPtr inner, const CutoffGoal& goal) {
  return std::make_shared<ThresholdedMethod>(std::move(inner), goal);
}

JointValidation makeThresholdedValidation(JointValidation validateInner, const CutoffGoal& goal) {
  return [validateInner = std::move(validateInner), goal](const Matrix& values, FoldSpan folds) {
    ProgressScope progress(11);
    std::vector<std::vector<InnerScores>> scores;
    progress.runSteps(10, [&] { scores = computeInnerScores(validateInner, values, folds); });
    std::vector<FoldResults> results = validateInner(values, folds);
    for (size_t methodIndex = 0; methodIndex < results.size(); ++methodIndex) {
      for (size_t i = 0; i < folds.size(); ++i)
        thresholdResult(results[methodIndex][i], goal, scores[methodIndex][i], folds[i].design->positiveClass);
    }
    return results;
  };
}

ModelPtr makeThresholdedModel(ModelPtr inner, double threshold) {
  return std::make_shared<ThresholdedModel>(std::move(inner), threshold);
}

}  // namespace monogene
