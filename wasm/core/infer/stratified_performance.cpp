#include "infer/stratified_performance.hpp"

namespace monogene {
namespace {

/// Below this many samples in a class, or events, a stratum's variance depends so much on its estimate that
/// inverse-variance weights bias the mean towards chance.
constexpr int kMinClassSizeForWeighting = 5;

/// Whether at least half of the tested samples are in strata that are large enough for a weight of their own.
bool canWeightStrata(std::span<const StratumPerformance> strata, const Design& design) {
  const int firstClass = design.outcome().info().firstRequiredClass;
  int largeMinusSmallCount = 0;
  for (const StratumPerformance& stratum : strata) {
    const std::vector<int>& sizes = stratum.classSizes;
    const auto largeClassCount = std::count_if(sizes.begin() + firstClass, sizes.end(),
                                               [](int size) { return size >= kMinClassSizeForWeighting; });
    largeMinusSmallCount +=
        (largeClassCount >= 2 - firstClass ? 1 : -1) * std::accumulate(sizes.begin(), sizes.end(), 0);
  }
  return largeMinusSmallCount >= 0;
}

}  // namespace

PooledEstimate StratifiedPerformance::poolStrata(std::span<const Effect> effects, PoolingScale scale,
                                                 const Design& design, const Estimate& overall) const {
  PooledEstimate pooled = poolEffects(effects, scale);
  if (isMissing(pooled.iSquared) || !canWeightStrata(strata, design)) return {overall};
  return pooled;
}

}  // namespace monogene
