#pragma once

#include <span>

// The normal random-effects model of meta-analysis: each study's true effect has a common mean and the variance τ².
namespace monogene {

/// An estimate with its sampling variance, which must be positive.
struct StudyEffect {
  double value;
  double variance;
};

/// The inverse-variance mean of `effects`, which must not be empty, given `tauSquared`.
StudyEffect computeWeightedMean(std::span<const StudyEffect> effects, double tauSquared);
/// Cochran's Q: the weighted sum of squares about the fixed-effect mean.
double computeCochranQ(std::span<const StudyEffect> effects);
/// Higgins and Thompson's typical sampling variance of at least two `effects`.
double computeTypicalVariance(std::span<const StudyEffect> effects);

/// DerSimonian and Laird's moment estimate of τ²; 0 for fewer than two effects.
double estimateMomentTauSquared(std::span<const StudyEffect> effects);
/// The restricted maximum likelihood estimate of τ²; 0 for fewer than two effects.
double estimateRemlTauSquared(std::span<const StudyEffect> effects);

}  // namespace monogene
