#pragma once

#include "infer/score_evaluation.hpp"
#include "infer/transfer.hpp"
#include "validate/scheme.hpp"

// The inputs and results of evaluating predictions. Each kind of outcome fills the fields that apply to it.
namespace monogene {

/// The held-out predictions of one validation.
struct EvaluationInput {
  PredictionTable predictions{};
  Design design{};
  Estimator estimator = Estimator::pooled;
  /// The final model's predictions on its own training samples. Required by the cross-validated and bootstrap
  /// estimators.
  std::optional<PredictionTable> apparent{};
  /// Of the positive class, for predictive values; by default that of the tested samples.
  std::optional<double> prevalence{};
};
BOOST_DESCRIBE_STRUCT(EvaluationInput, (), (predictions, design, estimator, apparent, prevalence))

struct Evaluation {
  /// For survival, only its counts of predictions are meaningful.
  Metrics metrics{};
  /// For classes, if the estimator gives intervals.
  std::optional<Performance> performance{};
  /// For cross-validated classes; the least separable pair first.
  std::optional<std::vector<PairGrade>> grades{};
  /// For survival.
  std::optional<SurvivalPerformance> survivalPerformance{};
  /// With strata.
  std::optional<StratifiedPerformance> stratified{};
};
BOOST_DESCRIBE_STRUCT(Evaluation, (), (metrics, performance, grades, survivalPerformance, stratified))

/// A fixed model's output on new samples of known outcome.
struct ExternalValidationJob {
  Design design{};
  /// Each sample's decision score towards the positive class, or high risk; missing where there is none.
  std::vector<double> decisionScores{};
  /// The samples whose prediction was not withheld, and those predictions: negative where the model made none.
  SampleIndices predictedSamples{};
  std::vector<int> predictedLabels{};
};
BOOST_DESCRIBE_STRUCT(ExternalValidationJob, (), (design, decisionScores, predictedSamples, predictedLabels))
template <>
inline constexpr auto kNullableMembers<ExternalValidationJob> = std::tuple(&ExternalValidationJob::decisionScores);

/// How a fixed model performs on new samples.
struct ExternalValidation {
  /// For two classes, or survival: how well the score does, whatever its scale.
  std::optional<ScoreEvaluation> scoreEvaluation{};
  /// For classes.
  std::optional<Metrics> metrics{};
  std::optional<Performance> performance{};
  /// For two classes: the balanced accuracy of the optimal cutoff for these same samples.
  std::optional<double> maxBalancedAccuracy{};
  /// Whether the model's cutoff holds in these samples.
  std::optional<TransferVerdict> cutoffVerdict{};
  /// For survival. Its curves are empty if no prediction was made.
  std::optional<SurvivalPerformance> survivalPerformance{};
};
BOOST_DESCRIBE_STRUCT(ExternalValidation, (),
                      (scoreEvaluation, metrics, performance, maxBalancedAccuracy, cutoffVerdict, survivalPerformance))

}  // namespace monogene
