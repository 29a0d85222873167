#pragma once

#include "infer/performance.hpp"

// Random-effects meta-analysis of one estimate for each stratum, as metafor's rma(method = "REML") computes it.
namespace monogene {

/// An estimate with its standard error. It is omitted from a pool unless both are finite and the error is positive.
struct Effect {
  double value = kMissing;
  double standardError = kMissing;
};

/// The scale on which effects are pooled.
enum class PoolingScale : std::uint8_t {
  /// As they are given, such as Hedges' g.
  linear,
  /// The effects are logarithms of ratios, and the pooled estimate is a ratio.
  logRatio,
  /// The effects are AUCs or C-indices, which are pooled as logits with the delta method's standard errors. Pass
  /// them through `toConcordanceEffect`.
  logit,
};

struct PooledEstimate {
  /// With its 95% interval; missing if no effect could be pooled.
  Estimate estimate{};
  /// The fraction of the variance that lies between strata, from 0 to 1. This and the next two need two effects.
  double iSquared = kMissing;
  /// The variance between strata, on the pooling scale.
  double tauSquared = kMissing;
  /// The p-value of Cochran's Q.
  double heterogeneityP = kMissing;
  /// Each effect's fraction of the total weight; 0 if it was omitted.
  std::vector<double> weights{};
};
BOOST_DESCRIBE_STRUCT(PooledEstimate, (), (estimate, iSquared, tauSquared, heterogeneityP, weights))
template <>
inline constexpr auto kNullableMembers<PooledEstimate> =
    std::tuple(&PooledEstimate::iSquared, &PooledEstimate::tauSquared, &PooledEstimate::heterogeneityP);

/// Makes an AUC or C-index of `sampleCount` samples, `positiveCount` of them with label 1, fit for pooling as a logit.
/// At 0 or 1, where that is infinite, half a concordant and half a discordant pair are added.
Effect toConcordanceEffect(const Effect& concordance, int positiveCount, int sampleCount);
/// The logarithm of `ratio`, with the standard error that its 95% interval implies.
Effect toLogRatioEffect(const Estimate& ratio);

/// The random-effects mean of `effects`, with the restricted maximum likelihood estimate of τ².
PooledEstimate poolEffects(std::span<const Effect> effects, PoolingScale scale);

/// The 95% Wald interval of `effect`, which is on `scale`, transformed back as a pooled estimate is.
Estimate computeWaldEstimate(const Effect& effect, PoolingScale scale);

}  // namespace monogene
