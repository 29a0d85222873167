#include "pairs/pair_ranks.hpp"

#include "base/order.hpp"

namespace monogene {
namespace {

/// The genes that have a value in every training sample of some fold.
std::vector<int> findPairableGenes(const Matrix& values, FoldSpan foldSet) {
  const int maxLeftOutCount = getMaxLeftOutCount(foldSet);
  std::vector<int> genes;
  SampleIndices missingSamples;
  for (int gene = 0; gene < getGeneCount(values); ++gene) {
    missingSamples.clear();
    if (isMissing(values.row(gene).sum()))
      std::ranges::copy_if(*foldSet.front().split->pool, std::back_inserter(missingSamples),
                           [&](int sample) { return isMissing(values(gene, sample)); });
    const auto leavesOutAllMissing = [&](const Fold& fold) {
      return std::ranges::includes(fold.split->leftOut, missingSamples);
    };
    if (getSize(missingSamples) <= maxLeftOutCount && std::ranges::any_of(foldSet, leavesOutAllMissing))
      genes.push_back(gene);
  }
  return genes;
}

RankMatrix rankAmongCompleteGenes(const RankMatrix& ranks, const std::vector<std::vector<int>>& missingColumns) {
  RankMatrix centredRanks(ranks.rows(), ranks.cols());
  for (int column = 0; column < ranks.cols(); ++column) {
    std::vector<int> cumulativeCounts(2 * ranks.rows() + 1);
    for (int gene = 0; gene < ranks.rows(); ++gene)
      cumulativeCounts[ranks(gene, column)] += missingColumns[gene].empty() ? 1 : 0;
    std::partial_sum(cumulativeCounts.begin(), cumulativeCounts.end(), cumulativeCounts.begin());
    for (int gene = 0; gene < ranks.rows(); ++gene) {
      centredRanks(gene, column) =
          cumulativeCounts[ranks(gene, column) - 1] + cumulativeCounts[ranks(gene, column)] - cumulativeCounts.back();
    }
  }
  return centredRanks;
}

}  // namespace

PairRanks::PairRanks(const Matrix& values, FoldSpan foldSet) : columns(*foldSet.front().split->pool) {
  const Design& design = *foldSet.front().design;
  classSizes[1] =
      getSize(std::ranges::stable_partition(columns, [&](int sample) { return design.classLabels[sample] == 0; }));
  classSizes[0] = getSize(columns) - classSizes[1];

  const std::vector<int> rows = findPairableGenes(values, foldSet);
  Eigen::MatrixXi unorderedRanks(rows.size(), columns.size());
  std::vector<std::vector<int>> columnsBySample(values.cols());
  for (int column = 0; column < getSize(columns); ++column) columnsBySample[columns[column]].push_back(column);
  forEachSample(values, [&](int sample, std::span<double> sampleValues) {
    if (columnsBySample[sample].empty()) return;
    for (size_t i = 0; i < rows.size(); ++i)
      sampleValues[i] = isMissing(sampleValues[rows[i]]) ? -kInfinity : sampleValues[rows[i]];
    const std::vector<int> order = argsort(sampleValues.first(rows.size()));
    int* doubledRanks = unorderedRanks.col(columnsBySample[sample].front()).data();
    forEachTiedRun(sampleValues, order, [&](int first, int last) {
      for (int i = first; i < last; ++i) doubledRanks[order[i]] = first + last + 1;
    });
    for (const int column : columnsBySample[sample])
      unorderedRanks.col(column) = unorderedRanks.col(columnsBySample[sample].front());
  });
  Vector rankShifts = Vector::Zero(getSize(rows));
  for (int column = 0; column < getSize(columns); ++column) {
    rankShifts += unorderedRanks.col(column).cast<double>() * (column < classSizes[0] ? classSizes[1] : -classSizes[0]);
  }
  std::vector<int> order = makeIndexRange(getSize(rows));
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return std::abs(rankShifts[i]); });
  columnMajorRanks = std::move(unorderedRanks);
  for (auto column : columnMajorRanks.colwise()) column = Eigen::VectorXi(column(order));
  ranks.resize(columnMajorRanks.rows(), columnMajorRanks.cols());
  // Converts to row-major order in blocks that fit in the CPU cache.
  constexpr int kBlockSize = 64;
  for (int first = 0; first < getSize(rows); first += kBlockSize) {
    const int blockSize = std::min(kBlockSize, getSize(rows) - first);
    ranks.middleRows(first, blockSize) = columnMajorRanks.middleRows(first, blockSize);
  }
  for (const int i : order) {
    genes.push_back(rows[i]);
    auto& geneMissingColumns = missingColumns.emplace_back();
    const bool hasMissing = isMissing(values.row(rows[i]).sum());
    for (int column = 0; hasMissing && column < getSize(columns); ++column) {
      if (isMissing(values(rows[i], columns[column]))) geneMissingColumns.push_back(column);
    }
  }
  if (!std::ranges::all_of(missingColumns, &std::vector<int>::empty))
    ranksAmongComplete = rankAmongCompleteGenes(ranks, missingColumns);
}

std::vector<RankBand> computeRankBands(const PairRanks& ranks, double fraction) {
  constexpr int kBinCount = 128;
  const unsigned shift = std::bit_width(2U * ranks.size() / kBinCount);
  const auto computeBand = [&](const int* rank) __attribute__((noinline)) {
    RankBand band{kBinCount, 0};
    for (const int classSize : ranks.classSizes) {
      std::array<int, kBinCount> counts{};
      for (int i = 0; i < classSize; ++i) ++counts[*rank++ >> shift];
      // Each of the two genes may have this many samples outside its band.
      const double maxOutlierCount = (fraction * classSize - 1e-6) / 2;
      int low = 0;
      int high = kBinCount - 1;
      for (int tailCount = counts[low]; low < high && tailCount <= maxOutlierCount;) tailCount += counts[++low];
      for (int tailCount = counts[high]; low < high && tailCount <= maxOutlierCount;) tailCount += counts[--high];
      band = {std::min(band.low, low), std::max(band.high, high)};
    }
    return band;
  };
  std::vector<RankBand> bands;
  for (const auto& row : ranks.ranks.rowwise()) bands.push_back(computeBand(row.data()));
  return bands;
}

}  // namespace monogene
