#include "explore/gene_effects.hpp"

#include "gene/hedges_g.hpp"
#include "infer/regression_table.hpp"

namespace monogene {
namespace {

/// `estimateEffect(samples)` gives the effect on `scale` among one stratum's samples that have a value.
template <class EstimateEffect>
GeneEffects poolOverStrata(std::span<const double> values, const Design& design, PoolingScale scale,
                           EstimateEffect estimateEffect) {
  GeneEffects result;
  std::vector<Effect> effects;
  for (SampleIndices& samples : groupByStratum(design)) {
    std::erase_if(samples, [&](int sample) { return isMissing(values[sample]); });
    effects.push_back(samples.empty() ? Effect() : estimateEffect(samples));
    result.strata.push_back(computeWaldEstimate(effects.back(), scale));
  }
  result.pooled = poolEffects(effects, scale);
  return result;
}

}  // namespace

GeneEffects estimateStandardisedDifferences(std::span<const double> values, const Design& design) {
  const Design binaryDesign = design.makeOneVersusRest(design.positiveClass);
  return poolOverStrata(values, design, PoolingScale::linear, [&](const SampleIndices& samples) -> Effect {
    const std::vector<SampleIndices> samplesByClass = groupByClass(binaryDesign, samples);
    const auto g = computeHedgesG(computeMoments(values, samplesByClass[0]), computeMoments(values, samplesByClass[1]));
    if (!g) return {};
    const std::vector<double> effectiveSizes = computeEffectiveClassSizes(binaryDesign, samples);
    const double designEffect = (1 / effectiveSizes[0] + 1 / effectiveSizes[1]) /
                                (1.0 / getSize(samplesByClass[0]) + 1.0 / getSize(samplesByClass[1]));
    return {g->value, std::sqrt(designEffect * g->variance)};
  });
}

GeneEffects estimateHazardRatios(std::span<const double> values, const Design& design) {
  return poolOverStrata(values, design, PoolingScale::logRatio, [&](const SampleIndices& samples) {
    Design stratumDesign = design.selectSamples(samples);
    stratumDesign.stratumIndices.reset();
    std::vector<double> stratumValues;
    for (const int sample : samples) stratumValues.push_back(values[sample]);
    const std::optional<RegressionTable> table = fitRegressionTable(stratumValues, stratumDesign);
    return table ? toLogRatioEffect(table->terms.front().ratio) : Effect();
  });
}

}  // namespace monogene
