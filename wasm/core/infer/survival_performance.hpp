#pragma once

#include "infer/grade.hpp"
#include "infer/performance.hpp"

namespace monogene {

/// One time of a risk group's Kaplan–Meier curve, with the estimate just after it. Counts can be fractional.
struct SurvivalStep {
  double time;
  double atRisk;
  double events;
  double censored;
  Estimate survival;
};
BOOST_DESCRIBE_STRUCT(SurvivalStep, (), (time, atRisk, events, censored, survival))

/// How well predicted risk groups and scores predict survival.
struct SurvivalPerformance {
  /// The Kaplan–Meier curves of the low-risk and the high-risk group.
  std::array<std::vector<SurvivalStep>, 2> curves{};
  /// High risk relative to low.
  Estimate hazardRatio{};
  /// Harrell's C-index of the scores, computed within test folds.
  Estimate concordance{};
  /// The signed log-rank z, positive if the high-risk group does worse. Its square is the χ².
  double logRank = 0;
  /// The asymptotic log-rank p-value. Present only for one model on independent patients, where it is valid.
  std::optional<double> p{};
  /// The grade of the C-index; present only for repeated k-fold validation.
  std::optional<Strength> strength{};
};
BOOST_DESCRIBE_STRUCT(SurvivalPerformance, (), (curves, hazardRatio, concordance, logRank, p, strength))

/// Point estimates from held-out `predictions`, for a scheme without intervals of known coverage.
SurvivalPerformance computeSurvivalPointEstimates(const PredictionTable& predictions, const Design& design);

/// Estimates the performance of one model from its `predictions` on independent patients, with the usual intervals.
SurvivalPerformance estimateTestSetSurvivalPerformance(const PredictionTable& predictions, const Design& design);

/// Estimates the performance of the model of all patients. See calibrated_constants.hpp for the intervals' constants.
/// @param predictions The held-out predictions of repeated k-fold validation.
/// @param apparentPredictions That model's predictions on its own training patients.
SurvivalPerformance estimateCrossValidatedSurvivalPerformance(const PredictionTable& predictions,
                                                              const PredictionTable& apparentPredictions,
                                                              const Design& design);

/// The n for which a binomial proportion has the variance of the C-index on `samples`.
double computeConcordanceEffectiveSize(const Design& design, const SampleIndices& samples);

}  // namespace monogene
