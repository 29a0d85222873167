#pragma once

#include "infer/discrimination.hpp"
#include "infer/pooling.hpp"

namespace monogene {

/// The held-out performance in one stratum. What the stratum or the validation cannot give is missing.
struct StratumPerformance {
  /// The number of distinct tested samples of each class; for survival, censored and with the event.
  std::vector<int> classSizes{};
  /// The AUC or the C-index.
  Estimate discrimination{};
  /// Whether the score separates the outcomes here. Absent if `discrimination` has no interval.
  std::optional<TransferVerdict> verdict{};
  /// For classes.
  Estimate balancedAccuracy{};
  /// For survival: predicted high risk relative to low.
  Estimate hazardRatio{};
};
BOOST_DESCRIBE_STRUCT(StratumPerformance, (), (classSizes, discrimination, verdict, balancedAccuracy, hazardRatio))

/// Each stratum's performance, with the random-effects means. If most samples are in strata that are too small for a
/// variance of their own, a pooled estimate is instead that of all strata together, without I² or weights.
struct StratifiedPerformance {
  /// One for each stratum index.
  std::vector<StratumPerformance> strata{};
  PooledEstimate discrimination{};
  /// For survival.
  std::optional<PooledEstimate> hazardRatio{};

  /// The random-effects mean of `effects`, one for each of `strata`; `overall` if they are too small or too few for it.
  [[nodiscard]] PooledEstimate poolStrata(std::span<const Effect> effects, PoolingScale scale, const Design& design,
                                          const Estimate& overall) const;
};
BOOST_DESCRIBE_STRUCT(StratifiedPerformance, (), (strata, discrimination, hazardRatio))

}  // namespace monogene
