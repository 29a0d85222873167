#include "preprocess/scale_reference.hpp"

#include "base/order.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

constexpr int kSampledGeneCount = 600;
constexpr int kMaxModelGeneCount = 20;
constexpr int kMinReferenceGeneCount = 20;
constexpr double kIqrRatioTolerance = 1.5;

double computeIqr(const std::vector<double>& values) { return quantile(values, 0.75) - quantile(values, 0.25); }

struct SampleScales {
  SampleScales(const std::vector<ReferenceGene>& referenceGenes, const Matrix& values) {
    for (const auto& sample : values.colwise()) {
      std::vector<double> sampleValues;
      std::vector<double> referenceMedians;
      std::vector<double> differences;
      for (const ReferenceGene& referenceGene : referenceGenes) {
        if (isMissing(sample[referenceGene.gene])) continue;
        sampleValues.push_back(sample[referenceGene.gene]);
        referenceMedians.push_back(referenceGene.median);
        differences.push_back(sampleValues.back() - referenceGene.median);
      }
      observedCounts.push_back(getSize(sampleValues));
      offsets.push_back(median(differences));
      const double iqrRatio = computeIqr(sampleValues) / computeIqr(referenceMedians);
      iqrRatios.push_back(std::isfinite(iqrRatio) ? iqrRatio : kMissing);
    }
  }

  std::vector<double> observedCounts;
  std::vector<double> offsets;
  std::vector<double> iqrRatios;
};

std::vector<ReferenceGene> makeReferenceGenes(const Matrix& values, std::span<const int> genes) {
  std::vector<ReferenceGene> referenceGenes;
  for (const int gene : genes) {
    const std::vector<double> row = toStdVector(values.row(gene));
    if (!isMissing(median(row))) referenceGenes.push_back({gene, quantile(row, 0), median(row), quantile(row, 1)});
  }
  return referenceGenes;
}

bool isMostlyOutOfRange(const std::vector<ReferenceGene>& referenceGenes, const Matrix& values) {
  int netOutsideCount = 0;
  for (const auto [gene, low, medianValue, high] : referenceGenes) {
    const double tolerance = (high - low) / 10;
    for (const double value : getRow(values, gene)) {
      if (!isMissing(value)) netOutsideCount += value < low - tolerance || value > high + tolerance ? 1 : -1;
    }
  }
  return netOutsideCount > 0;
}

double replaceMissing(double value, double fallback) { return isMissing(value) ? fallback : value; }

}  // namespace

ScaleReference buildScaleReference(const Matrix& values, std::span<const int> modelGenes) {
  std::vector<int> sampledGenes;
  for (int gene = 0; gene < values.rows(); gene += getGeneCount(values) / kSampledGeneCount + 1)
    sampledGenes.push_back(gene);
  ScaleReference reference{.referenceGenes = makeReferenceGenes(values, sampledGenes)};
  std::ranges::stable_sort(reference.referenceGenes, std::greater(), &ReferenceGene::median);
  reference.referenceGenes.resize(std::max(getSize(reference.referenceGenes) / 2,
                                           std::min(getSize(reference.referenceGenes), 2 * kMinReferenceGeneCount)));
  for (const ReferenceGene& modelGene :
       makeReferenceGenes(values, modelGenes.first(std::min(getSize(modelGenes), kMaxModelGeneCount)))) {
    if (std::ranges::count(reference.referenceGenes, modelGene.gene, &ReferenceGene::gene) == 0)
      reference.referenceGenes.push_back(modelGene);
  }

  const SampleScales trainingScales(reference.referenceGenes, values);
  const std::array probabilities{0.0, 0.05, 0.95, 1.0};
  std::ranges::transform(probabilities, reference.offsetQuantiles.begin(), [&](double probability) {
    return replaceMissing(quantile(trainingScales.offsets, probability), 0);
  });
  reference.iqrRatioRange = {replaceMissing(quantile(trainingScales.iqrRatios, 0), 1),
                             replaceMissing(quantile(trainingScales.iqrRatios, 1), 1)};
  std::vector<double> standardDeviations;
  for (const ReferenceGene& referenceGene : reference.referenceGenes) {
    std::vector<double> row = toStdVector(values.row(referenceGene.gene));
    std::ranges::transform(row, trainingScales.offsets, row.begin(), std::minus());
    const Moments moments = computeMoments(row, makeIndexRange(getSize(row)));
    standardDeviations.push_back(std::sqrt(moments.sumOfSquares / moments.n));
  }
  reference.residualStandardDeviation = replaceMissing(median(standardDeviations), 0);
  return reference;
}

ScaleComparison compareWithReference(const ScaleReference& reference, const Matrix& values) {
  const SampleScales cohortScales(reference.referenceGenes, values);
  const double medianObservedCount = median(cohortScales.observedCounts);
  ScaleComparison comparison{.isOffsetOutlier = {},
                             .isIqrOutlier = {},
                             .offset = median(cohortScales.offsets),
                             .iqrRatio = median(cohortScales.iqrRatios),
                             .hasEnoughGenes = medianObservedCount >= kMinReferenceGeneCount};
  if (!comparison.hasEnoughGenes) {
    comparison.isOffsetOutlier.assign(values.cols(), isMostlyOutOfRange(reference.referenceGenes, values));
    comparison.isIqrOutlier.assign(values.cols(), false);
    return comparison;
  }
  // A shift below half the residual standard deviation rarely changes a prediction. The tolerance is wider with few
  // reference genes, since the offset is then less precise.
  const double tolerance = reference.residualStandardDeviation * std::max(0.5, 4 / std::sqrt(medianObservedCount));
  const auto [minOffset, low, high, maxOffset] = reference.offsetQuantiles;
  const auto isOutsideRange = [&](double offset, double lowerLimit, double upperLimit) {
    return offset < lowerLimit - tolerance || offset > upperLimit + tolerance;
  };
  const auto isIqrOutOfRange = [&](double iqrRatio, double factor) {
    return iqrRatio < reference.iqrRatioRange[0] / factor || iqrRatio > reference.iqrRatioRange[1] * factor;
  };
  // A single sample may lie slightly outside the training range, but the cohort's median must lie within it.
  const double sampleTolerance = (high - low) / 4;
  const bool isCohortShifted = values.cols() >= 5 && isOutsideRange(comparison.offset, low, high);
  for (int sample = 0; sample < values.cols(); ++sample) {
    comparison.isOffsetOutlier.push_back(
        isCohortShifted ||
        isOutsideRange(cohortScales.offsets[sample], minOffset - sampleTolerance, maxOffset + sampleTolerance));
    comparison.isIqrOutlier.push_back(isIqrOutOfRange(comparison.iqrRatio, kIqrRatioTolerance) ||
                                      isIqrOutOfRange(cohortScales.iqrRatios[sample], 2 * kIqrRatioTolerance));
  }
  return comparison;
}

}  // namespace monogene
