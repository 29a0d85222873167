#pragma once

#include <optional>

#include "infer/calibrated_constants.hpp"
#include "infer/intervals.hpp"
#include "validate/metrics.hpp"

namespace monogene {

/// A point estimate with its 95% confidence interval. NaN marks what is not available.
struct Estimate {
  double value = kMissing;
  double low = kMissing;
  double high = kMissing;
};
BOOST_DESCRIBE_STRUCT(Estimate, (), (value, low, high))
template <>
inline constexpr auto kNullableMembers<Estimate> = std::tuple(&Estimate::value, &Estimate::low, &Estimate::high);

/// Widens a cross-validated interval towards the apparent (training) estimate; see `kApparentFraction`.
/// `shiftInterval(fraction)` gives the interval at that fraction of the distance, and the result covers both intervals.
template <class ShiftInterval>
Estimate widenTowardsApparent(const Estimate& heldOut, ShiftInterval shiftInterval,
                              double fraction = kApparentFraction) {
  const ConfidenceInterval shiftedInterval = shiftInterval(fraction);
  // With the held-out bound first, a missing bound of `shiftedInterval` changes nothing.
  return {heldOut.value, std::min(heldOut.low, shiftedInterval.low), std::max(heldOut.high, shiftedInterval.high)};
}

/// The expected performance of a classifier on new samples.
struct Performance {
  Estimate accuracy;
  Estimate balancedAccuracy;
  Estimate auc;
  /// One for each class.
  std::vector<Estimate> recall;
  /// This and the following fields are for two classes only.
  double prevalence = kMissing;
  Estimate positivePredictiveValue;
  Estimate negativePredictiveValue;
  double accuracyAtPrevalence = kMissing;
};
BOOST_DESCRIBE_STRUCT(Performance, (),
                      (accuracy, balancedAccuracy, auc, recall, prevalence, positivePredictiveValue,
                       negativePredictiveValue, accuracyAtPrevalence))
template <>
inline constexpr auto kNullableMembers<Performance> =
    std::tuple(&Performance::prevalence, &Performance::accuracyAtPrevalence);

/// The fraction of a class's predictions that are correct, by Bayes' rule. `prevalence` is that of the same class.
inline double computePredictiveValue(double classRecall, double otherClassRecall, double prevalence) {
  return classRecall * prevalence / (classRecall * prevalence + (1 - otherClassRecall) * (1 - prevalence));
}

/// Estimates the performance of one model from its `predictions` on independent samples, with Clopper–Pearson
/// intervals.
/// @param prevalence Of the positive class; by default that of the tested samples.
Performance estimateTestSetPerformance(const PredictionTable& predictions, const Design& design,
                                       std::optional<double> prevalence);

/// Estimates the performance of the model of all samples, with Wilson intervals at a reduced effective sample size. See
/// calibrated_constants.hpp for the constants and their coverage.
/// @param predictions The held-out predictions of repeated k-fold validation.
/// @param apparentPredictions That model's predictions on its own training samples.
/// @param prevalence Of the positive class; by default that of the study.
Performance estimateCrossValidatedPerformance(const PredictionTable& predictions,
                                              const PredictionTable& apparentPredictions, const Design& design,
                                              std::optional<double> prevalence);

}  // namespace monogene
