#include "explore/gene_table.hpp"

#include <numbers>

#include "base/order.hpp"
#include "gene/moments.hpp"
#include "infer/stratified_test.hpp"
#include "select/score_test.hpp"
#include "table/sample_order.hpp"

namespace monogene {
namespace {

TypedArray<double> computeFalseDiscoveryRates(const TypedArray<double>& log10P) {
  const std::vector<int> order = argsort(log10P);
  TypedArray<double> adjustedLog10P(log10P.size(), kMissing);
  double runningMin = 0;
  for (int rank = getSize(order); rank > 0; --rank) {
    const int gene = order[rank - 1];
    adjustedLog10P[gene] = runningMin = std::min(runningMin, log10P[gene] + std::log10(1.0 * getSize(order) / rank));
  }
  return adjustedLog10P;
}

/// The probability that a sample of class `label` exceeds a sample of another class of its stratum in `row`; ties count
/// as half.
double computeGeneAuc(std::span<const double> row, SampleOrder order, const Design& design, int label,
                      int stratumCount) {
  std::vector<double> classCounts(stratumCount);
  std::vector<double> otherCounts(stratumCount);
  double concordantCount = 0;
  forEachTiedRun(row, order, [&](int first, int last) {
    const SampleOrder tiedSamples = order.subspan(first, last - first);
    const auto addHalfOfPairs = [&] {
      for (const int sample : tiedSamples)
        concordantCount += design.classLabels[sample] == label ? otherCounts[design.getStratum(sample)] / 2 : 0;
    };
    addHalfOfPairs();
    for (const int sample : tiedSamples)
      ++(design.classLabels[sample] == label ? classCounts : otherCounts)[design.getStratum(sample)];
    addHalfOfPairs();
  });
  return concordantCount / std::inner_product(classCounts.begin(), classCounts.end(), otherCounts.begin(), 0.0);
}

}  // namespace

GeneTable::GeneTable(const Matrix& values, const Design& design, const Ranker& test,
                     const std::vector<ScoredGene>& scores, std::vector<double> maxStatistics)
    : log10P(values.rows(), kMissing),
      familywiseP(log10P),
      highestClass(values.rows()),
      effectSize(log10P),
      auc(log10P) {
  std::ranges::sort(maxStatistics);
  for (const auto [gene, score] : scores) {
    log10P[gene] = -test.computeMinusLogP(score, design) / std::numbers::ln10;
    // The observed labels always count, because their maximum is at least this gene's score.
    const auto exceedanceCount = maxStatistics.end() - std::ranges::lower_bound(maxStatistics, getTieThreshold(score));
    if (!maxStatistics.empty())
      familywiseP[gene] = std::max<double>(static_cast<double>(exceedanceCount), 1) / getSize(maxStatistics);
  }
  log10Fdr = computeFalseDiscoveryRates(log10P);
}

void GeneTable::stratifyPValues(const Matrix& values, const Design& design, bool usesRanks) {
  for (int gene = 0; gene < getSize(log10P); ++gene) {
    if (isMissing(log10P[gene])) continue;
    const std::span<const double> row = getRow(values, gene);
    log10P[gene] = -StratifiedClassTest(usesRanks ? computeMidRanks(row) : toStdVector(row), design).minusLogP /
                   std::numbers::ln10;
  }
  log10Fdr = computeFalseDiscoveryRates(log10P);
}

void addResidualCorrelations(const Matrix& values, const Design& design, std::span<const int> geneIndices,
                             bool isReversed, GeneTable& table) {
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  const NullModel nullModel(design);
  for (const int gene : geneIndices) {
    const double correlation = computePartialCorrelation({values, design, allSamples, 0}, gene, nullModel);
    table.effectSize[gene] = std::abs(correlation);
    table.highestClass[gene] = (correlation > 0) != isReversed ? 1 : 0;
  }
}

void addClassDifferences(const Matrix& values, const Design& design, std::span<const int> geneIndices, bool isReversed,
                         GeneTable& table) {
  const std::vector<SampleIndices> samplesByClass = groupByClass(design, makeIndexRange(getSampleCount(values)));
  std::vector<double> means(samplesByClass.size());
  const int stratumCount = design.countStrata();
  GeneSorter sorter(values);
  forEachTile(geneIndices, [&](std::span<const int> tile) {
    sorter.sort(tile);
    for (int lane = 0; lane < getSize(tile); ++lane) {
      const int gene = tile[lane];
      const auto row = getRow(values, gene);
      std::ranges::transform(samplesByClass, means.begin(),
                             [&](const SampleIndices& classSamples) { return computeMoments(row, classSamples).mean; });
      const auto [lowest, highest] = std::ranges::minmax_element(means);
      table.effectSize[gene] = design.stratumIndices && design.classCount == 2
                                   ? std::abs(StratifiedClassTest(row, design).meanDifference)
                                   : *highest - *lowest;
      table.highestClass[gene] = static_cast<int>((isReversed ? lowest : highest) - means.begin());
      const double auc = computeGeneAuc(row, sorter.order(lane), design, table.highestClass[gene], stratumCount);
      table.auc[gene] = isReversed ? 1 - auc : auc;
    }
  });
}

}  // namespace monogene
