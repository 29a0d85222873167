#include "base/random_effects.hpp"

#include "base/numbers.hpp"

namespace monogene {
namespace {

/// The restricted log-likelihood at `tauSquared`, times two and without its constant.
double computeRestrictedLikelihood(std::span<const StudyEffect> effects, double tauSquared) {
  const StudyEffect mean = computeWeightedMean(effects, tauSquared);
  double likelihood = std::log(mean.variance);
  for (const auto [value, variance] : effects)
    likelihood -= std::log(variance + tauSquared) + square(value - mean.value) / (variance + tauSquared);
  return likelihood;
}

/// The derivative of `computeRestrictedLikelihood` by `tauSquared`.
double computeRestrictedScore(std::span<const StudyEffect> effects, double tauSquared) {
  const StudyEffect mean = computeWeightedMean(effects, tauSquared);
  double score = 0;
  for (const auto [value, variance] : effects) {
    const double weight = 1 / (variance + tauSquared);
    score += square(weight) * (square(value - mean.value) + mean.variance) - weight;
  }
  return score;
}

}  // namespace

StudyEffect computeWeightedMean(std::span<const StudyEffect> effects, double tauSquared) {
  double weightSum = 0;
  double weightedSum = 0;
  for (const auto [value, variance] : effects) {
    weightSum += 1 / (variance + tauSquared);
    weightedSum += value / (variance + tauSquared);
  }
  return {weightedSum / weightSum, 1 / weightSum};
}

double computeCochranQ(std::span<const StudyEffect> effects) {
  const double mean = computeWeightedMean(effects, 0).value;
  double q = 0;
  for (const auto [value, variance] : effects) q += square(value - mean) / variance;
  return q;
}

double computeTypicalVariance(std::span<const StudyEffect> effects) {
  double weightSum = 0;
  double squaredWeightSum = 0;
  for (const StudyEffect& effect : effects) {
    weightSum += 1 / effect.variance;
    squaredWeightSum += 1 / square(effect.variance);
  }
  return (getSize(effects) - 1) / (weightSum - squaredWeightSum / weightSum);
}

double estimateMomentTauSquared(std::span<const StudyEffect> effects) {
  if (effects.size() < 2) return 0;
  return std::max(computeCochranQ(effects) / (getSize(effects) - 1) - 1, 0.0) * computeTypicalVariance(effects);
}

// The likelihood can have several maxima, so each sign change of the score on a geometric grid is bisected.
double estimateRemlTauSquared(std::span<const StudyEffect> effects) {
  constexpr int kGridPointCount = 60;
  constexpr int kBisectionCount = 60;
  if (effects.size() < 2) return 0;
  const auto [lowest, highest] = std::ranges::minmax(effects, {}, &StudyEffect::value);
  double bestTauSquared = 0;
  double gridPoint = 2 * square(highest.value - lowest.value);
  for (int i = 0; i < kGridPointCount; ++i) {
    double high = gridPoint;
    double low = gridPoint = i + 1 < kGridPointCount ? gridPoint / 2 : 0;
    if (computeRestrictedScore(effects, low) <= 0 || computeRestrictedScore(effects, high) > 0) continue;
    for (int step = 0; step < kBisectionCount; ++step) {
      const double middle = (low + high) / 2;
      (computeRestrictedScore(effects, middle) > 0 ? low : high) = middle;
    }
    if (computeRestrictedLikelihood(effects, low) > computeRestrictedLikelihood(effects, bestTauSquared))
      bestTauSquared = low;
  }
  return bestTauSquared;
}

}  // namespace monogene
