#pragma once

#include "infer/discrimination.hpp"
#include "infer/regression_table.hpp"
#include "infer/stratified_performance.hpp"
#include "validate/roc.hpp"

namespace monogene {

/// The ordinary inference on a score that is fixed in advance: a published signature's, or a saved model's.
struct ScoreEvaluation {
  /// Of all pairs within strata.
  Discrimination discrimination{};
  /// With several strata: the AUC or C-index of each, and the pooled one.
  std::optional<StratifiedPerformance> stratified{};
  /// The figure to report and its verdict: the pooled one if there is one, and otherwise that of `discrimination`.
  Estimate estimate{};
  TransferVerdict verdict = TransferVerdict::unclear;
  /// Empty for survival. With strata it is the mean of their curves, weighted so that its area is the AUC.
  RocCurve roc{};
  std::optional<RegressionTable> regression{};
};
BOOST_DESCRIBE_STRUCT(ScoreEvaluation, (), (discrimination, stratified, estimate, verdict, roc, regression))

/// The AUC or C-index of `scores` in each stratum of `design`, and their random-effects mean.
/// @param overall That of all pairs within strata, which replaces the mean if most samples are in small strata.
StratifiedPerformance poolDiscriminations(std::span<const double> scores, const Design& design,
                                          const Estimate& overall);

/// The design in which label 1 is the positive class, against all others, or the event.
Design makePositiveVersusRest(const Design& design);

/// @param scores One for each sample, higher for label 1; NaN omits the sample.
/// @param design As from `makePositiveVersusRest`. Its covariates enter the regression.
/// @return Nothing if the scores have no AUC or C-index.
std::optional<ScoreEvaluation> evaluateScore(std::span<const double> scores, const Design& design);

}  // namespace monogene
