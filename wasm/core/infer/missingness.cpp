#include "infer/missingness.hpp"

#include "base/distributions.hpp"
#include "base/order.hpp"
#include "infer/stratified_test.hpp"
#include "select/wilcoxon.hpp"

namespace monogene {
namespace {

/// Stricter than `kAlpha`, so that false warnings are rare.
constexpr double kWarningAlpha = 0.01;

double logChoose(int n, int k) { return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1); }

/// One gene's missing values in one stratum, against one class.
struct MissingnessTable {
  int classMissingCount = 0;
  int classSize = 0;
  int missingCount = 0;
  int sampleCount = 0;
};

/// The one-sided p-value of the exact conditional test that the class holds too many of the missing values; Fisher's
/// for one table. It is 1 for an excess below two standard deviations, which is never significant at `kWarningAlpha`.
double computeExactTail(std::span<const MissingnessTable> tables) {
  int observedCount = 0;
  double expectedCount = 0;
  double variance = 0;
  for (const auto [classMissingCount, classSize, missingCount, n] : tables) {
    if (n == 0) continue;
    const double classFraction = 1.0 * classSize / n;
    observedCount += classMissingCount;
    expectedCount += missingCount * classFraction;
    variance += missingCount * classFraction * (1 - classFraction) * (n - missingCount) / std::max(n - 1, 1);
  }
  if (observedCount - expectedCount <= 2 * std::sqrt(variance)) return 1;
  // The distribution of a sum of hypergeometric counts.
  std::vector<double> probabilities{1};
  for (const auto [classMissingCount, classSize, missingCount, n] : tables) {
    const int maxCount = std::min(missingCount, classSize);
    std::vector<double> convolution(probabilities.size() + maxCount);
    for (int k = std::max(missingCount + classSize - n, 0); k <= maxCount; ++k) {
      const double probability =
          std::exp(logChoose(classSize, k) + logChoose(n - classSize, missingCount - k) - logChoose(n, missingCount));
      for (size_t i = 0; i < probabilities.size(); ++i) convolution[i + k] += probability * probabilities[i];
    }
    probabilities = std::move(convolution);
  }
  return std::accumulate(probabilities.begin() + observedCount, probabilities.end(), 0.0);
}

/// The p-value that the samples' numbers of missing values, one row, differ by class.
double testMissingCounts(const Matrix& missingCountBySample, const Design& design) {
  if (design.stratumIndices)
    return std::exp(-StratifiedClassTest(computeMidRanks(getRow(missingCountBySample, 0)), design).minusLogP);
  const std::vector<ScoredGene> scores = makeWilcoxonTest({})->scoreGenes(
      {missingCountBySample, design, makeIndexRange(getSampleCount(missingCountBySample)), 0});
  return scores.empty() ? 1 : computeChiSquareTail(square(scores.front().score), design.classCount - 1);
}

}  // namespace

Missingness computeMissingness(const Matrix& values, const Design& design) {
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  const std::vector<int> classSizes = countClassSizes(design, allSamples);
  Missingness missingness{.genes = {}, .missingFractions = std::vector<double>(design.classCount)};
  std::vector<int> incompleteGenes = makeIndexRange(getGeneCount(values));
  std::erase_if(incompleteGenes, [&](int gene) { return !values.row(gene).hasNaN(); });
  if (incompleteGenes.empty()) return missingness;

  Matrix missingCountBySample = Matrix::Zero(1, values.cols());
  std::vector<std::vector<int>> classSizesByStratum;
  const std::vector<SampleIndices> samplesByStratum = groupByStratum(design);
  for (const SampleIndices& samples : samplesByStratum) classSizesByStratum.push_back(countClassSizes(design, samples));
  for (const int gene : incompleteGenes) {
    std::vector tablesByClass(design.classCount, std::vector<MissingnessTable>(samplesByStratum.size()));
    std::vector<int> missingCountByStratum(samplesByStratum.size());
    PerClass<int> missingCountByClass(design.classCount);
    for (const int sample : allSamples) {
      if (!isMissing(values(gene, sample))) continue;
      ++missingCountByClass[design.classLabels[sample]];
      ++missingCountBySample(0, sample);
      ++missingCountByStratum[design.getStratum(sample)];
      ++tablesByClass[design.classLabels[sample]][design.getStratum(sample)].classMissingCount;
    }
    const int missingCount = std::accumulate(missingCountByClass.begin(), missingCountByClass.end(), 0);
    bool isClassDependent = false;
    for (int classIndex = 0; classIndex < design.classCount; ++classIndex) {
      missingness.missingFractions[classIndex] +=
          1.0 * missingCountByClass[classIndex] / classSizes[classIndex] / getGeneCount(values);
      std::vector<MissingnessTable>& tables = tablesByClass[classIndex];
      for (size_t i = 0; i < tables.size(); ++i)
        tables[i] = {tables[i].classMissingCount, classSizesByStratum[i][classIndex], missingCountByStratum[i],
                     getSize(samplesByStratum[i])};
      // A gene that is missing in exactly one whole class is ineligible, and so is reported at any sample size.
      isClassDependent = isClassDependent ||
                         (missingCountByClass[classIndex] == classSizes[classIndex] &&
                          missingCountByClass[classIndex] == missingCount) ||
                         computeExactTail(tables) * design.classCount * getSize(incompleteGenes) < kWarningAlpha;
    }
    if (!isClassDependent) continue;
    missingness.genes.push_back(gene);
    missingness.singleClassGeneCount += std::ranges::max(missingCountByClass) == missingCount ? 1 : 0;
  }
  missingness.differsByClass = testMissingCounts(missingCountBySample, design) < kWarningAlpha;
  return missingness;
}

}  // namespace monogene
