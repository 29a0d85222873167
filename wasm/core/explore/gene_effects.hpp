#pragma once

#include "infer/pooling.hpp"

namespace monogene {

/// One gene's effect size in each stratum, and their random-effects mean.
struct GeneEffects {
  /// One for each stratum index; missing where a stratum gives none.
  std::vector<Estimate> strata{};
  PooledEstimate pooled{};
};
BOOST_DESCRIBE_STRUCT(GeneEffects, (), (strata, pooled))

// `values` holds the gene's value in each sample of `design`; NaN is omitted. Intervals allow for groups.

/// Hedges' g of the positive class against all others.
GeneEffects estimateStandardisedDifferences(std::span<const double> values, const Design& design);
/// The hazard ratio per standard deviation of the stratum, by Cox regression.
GeneEffects estimateHazardRatios(std::span<const double> values, const Design& design);

}  // namespace monogene
