#pragma once

#include "folds/fold.hpp"

// Two-sided 95% confidence intervals for a proportion and for an AUC. Sample sizes may be fractional.
namespace monogene {

struct ConfidenceInterval {
  double low = kMissing;
  double high = kMissing;
};

/// Wilson's score interval for a `proportion` (0 to 1) of `sampleSize` trials.
ConfidenceInterval computeWilsonInterval(double proportion, double sampleSize);
/// Clopper and Pearson's exact interval; both bounds are NaN if `proportion` is.
ConfidenceInterval computeClopperPearsonInterval(double proportion, double sampleSize);
/// Newcombe's score interval, for two classes of `classSize` samples each. Unlike DeLong's, it has a width at `auc` =
/// 1.
ConfidenceInterval computeNewcombeInterval(double auc, double classSize);

/// Each class's effective sample size among the distinct `samples`: its number of groups, or less if their sizes
/// differ.
std::vector<double> computeEffectiveClassSizes(const Design& design, SampleIndices samples);
/// The effective sample size of an unweighted mean over classes: k² / Σ (1 / size), over the k non-empty `classSizes`.
double computeBalancedEffectiveSize(const std::vector<double>& classSizes);
/// The balanced effective size of `samples` for a statistic that compares classes within strata only, as the AUC does.
/// It is lower than that of all samples together if the strata's class fractions differ.
double computeWithinStrataEffectiveSize(const Design& design, const SampleIndices& samples);

}  // namespace monogene
