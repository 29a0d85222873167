#include "infer/pooling.hpp"

#include "base/distributions.hpp"
#include "base/random_effects.hpp"
#include "infer/wald.hpp"

namespace monogene {
namespace {

Effect toPoolingScale(const Effect& effect, PoolingScale scale) {
  if (scale != PoolingScale::logit) return effect;
  const double value = effect.value;
  return {std::log(value / (1 - value)), effect.standardError / (value * (1 - value))};
}

bool isPoolable(const Effect& effect) {
  return std::isfinite(effect.value) && std::isfinite(effect.standardError) && effect.standardError > 0;
}

}  // namespace

Effect toConcordanceEffect(const Effect& concordance, int positiveCount, int sampleCount) {
  if (concordance.value != 0 && concordance.value != 1) return concordance;
  const double pairCount = 1.0 * positiveCount * std::max(sampleCount - positiveCount, 1);
  const double value = (concordance.value * pairCount + 0.5) / (pairCount + 1);
  return {value, std::sqrt(value * (1 - value) / (pairCount + 1))};
}

Effect toLogRatioEffect(const Estimate& ratio) {
  return {std::log(ratio.value), std::log(ratio.high / ratio.low) / (2 * computeWaldQuantile(kInfinity))};
}

Estimate computeWaldEstimate(const Effect& effect, PoolingScale scale) {
  if (!isPoolable(effect)) return {};
  const auto transformBack = [&](double value) {
    if (scale == PoolingScale::linear) return value;
    return scale == PoolingScale::logRatio ? std::exp(value) : 1 / (1 + std::exp(-value));
  };
  const double halfWidth = computeWaldQuantile(kInfinity) * effect.standardError;
  return {transformBack(effect.value), transformBack(effect.value - halfWidth),
          transformBack(effect.value + halfWidth)};
}

PooledEstimate poolEffects(std::span<const Effect> effects, PoolingScale scale) {
  PooledEstimate pooled{.weights = std::vector<double>(effects.size())};
  std::vector<StudyEffect> studies;
  std::vector<int> effectIndices;
  for (int i = 0; i < getSize(effects); ++i) {
    const Effect effect = toPoolingScale(effects[i], scale);
    if (!isPoolable(effect)) continue;
    studies.push_back({effect.value, square(effect.standardError)});
    effectIndices.push_back(i);
  }
  if (studies.empty()) return pooled;
  const double tauSquared = estimateRemlTauSquared(studies);
  const StudyEffect mean = computeWeightedMean(studies, tauSquared);
  pooled.estimate = computeWaldEstimate({mean.value, std::sqrt(mean.variance)}, scale);
  for (int i = 0; i < getSize(studies); ++i)
    pooled.weights[effectIndices[i]] = mean.variance / (studies[i].variance + tauSquared);
  if (studies.size() < 2) return pooled;
  pooled.tauSquared = tauSquared;
  pooled.iSquared = tauSquared / (tauSquared + computeTypicalVariance(studies));
  pooled.heterogeneityP = computeChiSquareTail(computeCochranQ(studies), getSize(studies) - 1);
  return pooled;
}

}  // namespace monogene
