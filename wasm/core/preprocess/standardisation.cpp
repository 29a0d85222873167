#include "preprocess/standardisation.hpp"

#include "gene/moments.hpp"
#include "preprocess/scaling.hpp"
#include "preprocess/step.hpp"

namespace monogene {
namespace {

/// The mask of `filter` on all samples: 0 keeps a gene, and NaN drops it.
Vector learnGeneMask(const PreprocessingStep& filter, const Matrix& values) {
  return filter.makeLearner(values)->learn(makeIndexRange(getSampleCount(values)));
}

/// Strata may be on different scales, so each has its own reference array or quantiles.
void normaliseWithinStrata(const PreprocessingStepPtr& step, std::span<const SampleIndices> strata, Matrix& values) {
  for (const SampleIndices& samples : strata) {
    if (samples.empty()) continue;
    const Matrix stratumValues = values(Eigen::placeholders::all, samples);
    values(Eigen::placeholders::all, samples) = preprocessAllSamples(stratumValues, {&step, 1});
  }
}

/// Shifts each stratum to the gene's overall mean, so that a filter measures only the variation within strata.
void alignStratumMeans(std::span<const SampleIndices> strata, Matrix& values) {
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  for (int gene = 0; gene < values.rows(); ++gene) {
    const double overallMean = computeMoments(getRow(values, gene), allSamples).mean;
    for (const SampleIndices& samples : strata) {
      const double shift = overallMean - computeMoments(getRow(values, gene), samples).mean;
      for (const int sample : samples) values(gene, sample) += shift;
    }
  }
}

}  // namespace

[[gnu::noinline]] void standardiseRow(std::span<double> row, std::span<const SampleIndices> strata) {
  for (const SampleIndices& samples : strata) {
    const auto [n, mean, sumOfSquares] = computeMoments(row, samples);
    // Dividing by infinity gives 0, and keeps a missing value missing.
    const double standardDeviation = sumOfSquares > 0 ? std::sqrt(sumOfSquares / (n - 1)) : kInfinity;
    for (const int sample : samples) row[sample] = (row[sample] - mean) / standardDeviation + 0.0;
  }
}

void standardiseWithinStrata(const Standardisation& standardisation, Matrix& values) {
  const auto& [stratumIndices, preprocessing] = standardisation;
  if (getSize(stratumIndices) != getSampleCount(values) || stratumIndices.empty() ||
      std::ranges::min(stratumIndices) < 0)
    throw std::invalid_argument("stratumIndices must hold a non-negative index for each sample");
  std::vector<SampleIndices> strata(std::ranges::max(stratumIndices) + 1);
  for (int sample = 0; sample < getSize(stratumIndices); ++sample) strata[stratumIndices[sample]].push_back(sample);

  Vector mask = Vector::Zero(values.rows());
  if (preprocessing.preset == Preset::paper && preprocessing.transform == Transform::log2) {
    for (int gene = 0; gene < values.rows(); ++gene) mask[gene] = (values.row(gene).array() > 0).all() ? 0 : kMissing;
  }
  if (preprocessing.preset == Preset::dudoit) {
    mask = learnGeneMask(*makeDudoitFilter(), values);
    standardiseSamples(values);
  }
  if (const PreprocessingStepPtr step = makeNormalisationStep(preprocessing))
    normaliseWithinStrata(step, strata, values);
  if (mask.hasNaN()) values.colwise() += mask;
  FilterOptions filter = getFilterOptions(preprocessing);
  filter.maxMissingFraction = 1;
  if (filter.isActive()) {
    alignStratumMeans(strata, values);
    values.colwise() += learnGeneMask(*makeGeneFilter(filter), values);
  }
  for (int gene = 0; gene < values.rows(); ++gene) standardiseRow({&values(gene, 0), stratumIndices.size()}, strata);
}

}  // namespace monogene
