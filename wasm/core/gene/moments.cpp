#include "gene/moments.hpp"

namespace monogene {

PerClass<Moments> computeClassMoments(const GeneValues& geneValues) {
  PerClass<MomentAccumulator> accumulators(geneValues.classCount());
  for (const auto [value, label] : geneValues.observed()) {
    if (accumulators[label].n == 0) accumulators[label].origin = value;
    accumulators[label].add(value);
  }
  PerClass<Moments> moments;
  for (const MomentAccumulator& accumulator : accumulators) moments.push_back(accumulator.getMoments());
  return moments;
}

Moments computeMoments(std::span<const double> row, std::span<const int> samples) {
  const auto firstObserved = std::ranges::find_if(samples, [&](int sample) { return !isMissing(row[sample]); });
  if (firstObserved == samples.end()) return {};
  MomentAccumulator accumulator{.origin = row[*firstObserved]};
  for (const int sample : samples) {
    if (!isMissing(row[sample])) accumulator.add(row[sample]);
  }
  return accumulator.getMoments();
}

Vector imputeMeans(Matrix& values) {
  Vector means = values.rowwise().mean();
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  for (int gene = 0; gene < values.rows(); ++gene) {
    if (!isMissing(means[gene])) continue;
    means[gene] = computeMoments(getRow(values, gene), allSamples).mean;
    std::ranges::replace_if(values.row(gene), isMissing, means[gene]);
  }
  return means;
}

double computeBetweenSumOfSquares(std::span<const Moments> classMoments) {
  Moments momentsOfMeans;
  for (const Moments& moments : classMoments) momentsOfMeans = momentsOfMeans + Moments{moments.n, moments.mean, 0};
  return momentsOfMeans.sumOfSquares;
}

}  // namespace monogene
