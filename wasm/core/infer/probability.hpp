#pragma once

#include "infer/performance.hpp"
#include "method/inner_scores.hpp"

namespace monogene {

/// Platt's logistic map from a decision score to the probability of class 1.
struct PlattScaling {
  double intercept = 0;
  double slope = 0;

  /// Fits the map to held-out `scores`. The slope is never negative.
  static PlattScaling fit(const InnerScores& scores);
  [[nodiscard]] double computeProbability(double decisionScore) const {
    return 1 / (1 + std::exp(-intercept - slope * decisionScore));
  }
};
BOOST_DESCRIBE_STRUCT(PlattScaling, (), (intercept, slope))

/// The mean predicted probability and the observed frequency, for held-out predictions of similar probability.
struct CalibrationBin {
  double predicted;
  Estimate observed;
};
BOOST_DESCRIBE_STRUCT(CalibrationBin, (), (predicted, observed))

/// The calibration of held-out probabilities of the positive class.
struct Calibration {
  /// For each sample, the mean over the folds that tested it.
  std::vector<double> probabilities{};
  std::vector<CalibrationBin> bins{};
  /// The mean squared error of the probabilities; the baseline always predicts the prevalence.
  double brierScore = kMissing;
  double baselineBrierScore = kMissing;
};
BOOST_DESCRIBE_STRUCT(Calibration, (), (probabilities, bins, brierScore, baselineBrierScore))
template <>
inline constexpr auto kNullableMembers<Calibration> =
    std::tuple(&Calibration::probabilities, &Calibration::brierScore, &Calibration::baselineBrierScore);

/// Validates the two-class `method` on `folds`. Each fold's Platt scaling is fitted by inner validation, because
/// training scores would make it overconfident. `values` is genes × samples.
Calibration computeCalibration(const Method& method, const Matrix& values, FoldSpan folds);

}  // namespace monogene
