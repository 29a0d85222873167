#pragma once

#include "infer/discrimination.hpp"
#include "infer/survival_performance.hpp"

// Whether a model's fixed cutoff holds in a new cohort. infer/score_evaluation.hpp judges its score.
namespace monogene {

/// The balanced accuracy of the two-class `predictions`, as a weighted mean over the strata, so that a cutoff gains
/// nothing from their different class fractions.
Estimate estimateWithinStrataBalancedAccuracy(const PredictionTable& predictions, const Design& design);

/// The same mean for the cutoff that is optimal for these same samples, chosen anew in each stratum.
/// @param scores One for each sample of the two-class `design`, higher for label 1; NaN is omitted.
double computeMaxBalancedAccuracy(std::span<const double> scores, const Design& design);

/// Whether the fixed cutoff's `balancedAccuracy` is close to `maxBalancedAccuracy`: within 5 points, or within one
/// sample of the smaller class. It fails only if its whole interval is further below.
/// @param minClassSize The effective size of the smaller class.
TransferVerdict assessCutoffTransfer(const Estimate& balancedAccuracy, double maxBalancedAccuracy, double minClassSize);

/// Whether the fixed risk groups hold, by the log-rank test.
TransferVerdict assessRiskCutoffTransfer(const SurvivalPerformance& performance);

}  // namespace monogene
