#include "pairs/pair_search.hpp"

#include "base/progress.hpp"
#include "pairs/bit_counter.hpp"

namespace monogene {
namespace {

/// Scores every gene pair approximately on the pool, one block of genes at a time, and passes to the accumulator the
/// pairs that may be the best in some fold.
/// Within one sample, the set of a block's genes below a given rank is one of `kBitLaneCount` + 1 bit masks. Summing
/// these masks over the samples counts the misclassified samples of a whole block of pairs at once.
class PairScanner {
 public:
  explicit PairScanner(const PairRanks& ranks)
      : ranks_(ranks),
        columnMajorRanks_(ranks.columnMajorRanks),
        chunkSize_(std::min(kMaxChunkSize, ranks.size() / 32 * 32 + 48)),
        countsBelow_(ranks.size() + 2 + kOverrunLength) {
    for (int classIndex = 0; classIndex < 2; ++classIndex)
      paddedClassSizes_[classIndex] =
          (ranks.classSizes[classIndex] + BitCounter::kStride - 1) / BitCounter::kStride * BitCounter::kStride;
    const size_t rowCount = paddedClassSizes_[0] + paddedClassSizes_[1];
    masks_.resize(rowCount * (kBitLaneCount + 1));
    rankBounds_.resize(rowCount * chunkSize_);
    for (unsigned lane = 0; lane < kBitLaneCount; ++lane) laneMasks_[lane][lane / 64] = std::uint64_t{1} << (lane % 64);
    chooseWeights();
  }

  /// First pairs the top block of genes, which differ most between the classes, with all genes. The resulting loss
  /// limit then excludes the remaining pairs whose rank bands do not overlap.
  void scanAllPairs(TopPairAccumulator& accumulator) {
    const std::vector<int> allGenes = makeIndexRange(ranks_.size());
    const auto topGenes = std::span(allGenes).first(std::min<size_t>(kBitLaneCount, allGenes.size()));
    ProgressScope progress(getSize(allGenes) * (getSize(allGenes) / 2.0 + kBitLaneCount));
    if (accumulator.lossLimit() < 0) return;
    orderBlocks(topGenes);
    scanBlock(0, topGenes, allGenes, accumulator);
    std::vector<int> remainingGenes(allGenes.begin() + getSize(topGenes), allGenes.end());
    const std::vector<RankBand> bands = computeRankBands(ranks_, 1 - accumulator.lossLimit());
    std::ranges::stable_sort(remainingGenes, {}, [&](int gene) { return bands[gene].high; });
    orderBlocks(remainingGenes);
    std::vector<int> partnerGenes;
    for (std::span<const int> unscannedGenes = remainingGenes; !unscannedGenes.empty();) {
      const auto block = unscannedGenes.first(std::min<size_t>(kBitLaneCount, unscannedGenes.size()));
      partnerGenes.clear();
      std::ranges::copy_if(unscannedGenes, std::back_inserter(partnerGenes),
                           [&](int gene) { return bands[gene].low <= bands[block.back()].high; });
      scanBlock(remainingGenes.size() - unscannedGenes.size(), block, partnerGenes, accumulator);
      progress.advance(1.0 * getSize(block) * getSize(unscannedGenes));
      unscannedGenes = unscannedGenes.subspan(block.size());
    }
  }

 private:
  /// Not a power of two, which would make the rows of `rankBounds_` collide in the cache.
  static constexpr int kMaxChunkSize = 16384 + 16;
  static constexpr int kOverrunLength = 64;

  /// The numbers of the block's genes with a rank below, and at most, a given rank.
  using RankBounds = std::array<std::uint16_t, 2>;

  /// Orders the lanes of every block of `genes` by rank in every sample, with one counting sort per sample.
  void orderBlocks(std::span<const int> genes) {
    lanes_.resize(getSize(genes), columnMajorRanks_.cols());
    for (int column = 0; column < columnMajorRanks_.cols(); ++column)
      distributeLanes(genes, &columnMajorRanks_(0, column), lanes_.col(column).data());
  }

  [[gnu::noinline]] void distributeLanes(std::span<const int> genes, const int* rank, std::uint8_t* lanes) const {
    std::vector<int> bucketOffsets(ranks_.size() + 2);
    for (const int gene : genes) ++bucketOffsets[rank[gene] / 2];
    std::exclusive_scan(bucketOffsets.begin(), bucketOffsets.end(), bucketOffsets.begin(), 0);
    std::vector<unsigned> order(genes.size());
    for (size_t i = 0; i < genes.size(); ++i) order[bucketOffsets[rank[genes[i]] / 2]++] = i;
    std::vector<int> filledCounts(genes.size() / kBitLaneCount + 1);
    for (const unsigned i : order)
      lanes[i / kBitLaneCount * kBitLaneCount + filledCounts[i / kBitLaneCount]++] = i % kBitLaneCount;
  }

  /// `start` is the offset of `block` in the genes last passed to `orderBlocks`. `partnerGenes` must begin with
  /// `block`.
  void scanBlock(size_t start, std::span<const int> block, std::span<const int> partnerGenes,
                 TopPairAccumulator& accumulator) {
    loadBlock(start, block);
    for (size_t first = 0; first < partnerGenes.size(); first += chunkSize_) {
      const auto chunk = partnerGenes.subspan(first, std::min<size_t>(chunkSize_, partnerGenes.size() - first));
      for (int column = 0; column < columnMajorRanks_.cols(); ++column) locateGenes(column, chunk);
      for (int i = 0; i < getSize(chunk); ++i) {
        scanGene(i, accumulator, [&](size_t lane) {
          if (lane < std::min(block.size(), first + i)) accumulator.addPair(block[lane], chunk[i]);
        });
      }
    }
  }

  /// Chooses small integer sample weights that give the two classes about equal total weight.
  void chooseWeights() {
    const int largerClass = ranks_.classSizes[1] > ranks_.classSizes[0] ? 1 : 0;
    const double ratio = 1.0 * ranks_.classSizes[largerClass] / std::max(ranks_.classSizes[1 - largerClass], 1);
    int weight = 1;
    while (weight < 8 && std::abs(std::round(weight * ratio) / (weight * ratio) - 1) > 0.05) weight *= 2;
    weights_[largerClass] = weight;
    weights_[1 - largerClass] = static_cast<int>(std::lround(weight * ratio));
    totalWeight_ = weights_[0] * ranks_.classSizes[0] + weights_[1] * ranks_.classSizes[1];
    maxClassWeight_ = std::max(weights_[0] * ranks_.classSizes[0], weights_[1] * ranks_.classSizes[1]);
  }

  [[nodiscard]] size_t getMaskRow(int column) const {
    return column < ranks_.classSizes[0] ? column : paddedClassSizes_[0] + column - ranks_.classSizes[0];
  }

  [[gnu::noinline]] void loadBlock(size_t start, std::span<const int> block) {
    sortedRanks_.resize(getSize(block), columnMajorRanks_.cols());
    for (int column = 0; column < columnMajorRanks_.cols(); ++column) {
      const std::uint8_t* lanes = lanes_.col(column).data() + start;
      const int* rank = &columnMajorRanks_(0, column);
      int* sorted = &sortedRanks_(0, column);
      // The masks of class 1 are inverted, since the opposite order is an error there.
      BitVector mask = column < ranks_.classSizes[0] ? BitVector{} : ~BitVector{};
      BitVector* masks = &masks_[getMaskRow(column) * (kBitLaneCount + 1)];
      *masks++ = mask;
      for (const std::uint8_t lane : std::span(lanes, block.size())) {
        *masks++ = mask ^= laneMasks_[lane];
        *sorted++ = rank[block[lane]] / 2;
      }
    }
  }

  /// Computes the `RankBounds` of each of `genes` within the block, for the sample in `column`.
  [[gnu::noinline]] void locateGenes(int column, std::span<const int> genes) {
    // Writes full SIMD vectors; the next run overwrites the overrun.
    using FillVector = std::uint16_t __attribute__((vector_size(2 * kOverrunLength)));
    const std::span<const int> sorted(&sortedRanks_(0, column), sortedRanks_.rows());
    for (int i = 0, from = 0; i <= getSize(sorted); ++i) {
      const int to = i < getSize(sorted) ? sorted[i] + 1 : ranks_.size() + 2;
      const FillVector fill = FillVector{} + static_cast<std::uint16_t>(i);
      for (; from < to; from += kOverrunLength) std::memcpy(&countsBelow_[from], &fill, sizeof fill);
      from = to;
    }
    const int* rank = &columnMajorRanks_(0, column);
    const std::uint16_t* countsBelow = countsBelow_.data();
    RankBounds* rankBounds = &rankBounds_[getMaskRow(column) * chunkSize_];
#pragma unroll 4
    for (const int gene : genes)
      std::memcpy(rankBounds++, countsBelow + (static_cast<unsigned>(rank[gene]) >> 1U), sizeof(RankBounds));
  }

  /// Adds each pair's weighted count of misclassified samples. `side` (0 or 1) selects how ties are broken.
  [[gnu::noinline]] void countErrors(int gene, int side, BitCounter& errorCounts) const {
    size_t row = 0;
    for (int classIndex = 0; classIndex < 2; row += paddedClassSizes_[classIndex++]) {
      const BitVector* masks = &masks_[row * (kBitLaneCount + 1)];
      const RankBounds* rankBounds = &rankBounds_[row * chunkSize_ + gene];
      BitCounter counter(std::bit_width<unsigned>(ranks_.classSizes[classIndex]));
      counter.addMasks(paddedClassSizes_[classIndex],
                       [&](size_t i) { return masks[i * (kBitLaneCount + 1) + rankBounds[i * chunkSize_][side]]; });
      errorCounts.add(counter, weights_[classIndex]);
    }
  }

  template <class AddPair>
  void scanGene(int gene, const TopPairAccumulator& accumulator, AddPair addPair) const {
    // Summed over both sides, a misclassified sample adds twice its weight and a tied sample adds it once.
    const int limit = std::min(static_cast<int>(2 * maxClassWeight_ * accumulator.lossLimit()), totalWeight_);
    BitCounter errorCounts(std::bit_width<unsigned>(2 * totalWeight_));
    countErrors(gene, 0, errorCounts);
    if (!hasAnyBit(errorCounts.findLanesOutside(limit, totalWeight_ - limit))) return;
    countErrors(gene, 1, errorCounts);
    const BitVector candidateLanes = errorCounts.findLanesOutside(limit, 2 * totalWeight_ - limit);
    for (int word = 0; word < kBitLaneCount / 64; ++word) {
      for (std::uint64_t bits = candidateLanes[word]; bits != 0; bits &= bits - 1)
        addPair(word * 64 + std::countr_zero(bits));
    }
  }

  const PairRanks& ranks_;
  const Eigen::MatrixXi& columnMajorRanks_;
  /// The partner genes that are located at once: all of them, if they are few.
  size_t chunkSize_;
  std::array<int, 2> paddedClassSizes_{};
  std::array<int, 2> weights_{};
  int totalWeight_ = 0;
  int maxClassWeight_ = 0;
  /// The mask with only that lane's bit set, for each lane.
  std::array<BitVector, kBitLaneCount> laneMasks_{};
  Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic> lanes_;
  std::vector<BitVector> masks_;
  Eigen::MatrixXi sortedRanks_;
  std::vector<std::uint16_t> countsBelow_;
  std::vector<RankBounds> rankBounds_;
};

std::vector<std::vector<GenePair>> findTopPairsInFoldSet(const Matrix& values, FoldSpan foldSet, int pairCount) {
  std::vector<std::vector<GenePair>> topPairs(foldSet.size());
  const PairRanks ranks(values, foldSet);
  TopPairAccumulator accumulator(ranks, foldSet);
  PairScanner scanner(ranks);
  ProgressScope progress(pairCount);
  for (int round = 0; round < pairCount; ++round, progress.advance()) {
    scanner.scanAllPairs(accumulator);
    accumulator.finishRound(topPairs);
  }
  return topPairs;
}

}  // namespace

std::vector<std::vector<GenePair>> findTopPairs(const Matrix& values, FoldSpan folds, int pairCount) {
  std::vector<std::vector<GenePair>> topPairs(folds.size());
  std::span<std::vector<GenePair>> foldSetPairs = topPairs;
  ProgressScope progress(getSize(folds));
  for (const FoldSpan foldSet : splitIntoFoldSets(folds)) {
    // A fold that leaves out more than a fifth of the pool gets its own scan, since bounds from the pool are too loose.
    std::vector<int> sharedScanFolds;
    for (int foldIndex = 0; foldIndex < getSize(foldSet); ++foldIndex) {
      const auto& [design, split, shouldListAllGenes] = foldSet[foldIndex];
      if (foldSet.size() > 1 && 5 * split->leftOut.size() <= split->pool->size()) {
        sharedScanFolds.push_back(foldIndex);
        continue;
      }
      const Fold standaloneFold{design, makeFullSplit(split->listTraining(), split->test, split->seed)};
      progress.runSteps(1, [&] {
        foldSetPairs[foldIndex] = std::move(findTopPairsInFoldSet(values, {&standaloneFold, 1}, pairCount).front());
      });
    }
    progress.runSteps(getSize(sharedScanFolds), [&] {
      auto sharedScanPairs = sharedScanFolds.empty()
                                 ? decltype(topPairs)()
                                 : findTopPairsInFoldSet(values, selectFolds(foldSet, sharedScanFolds), pairCount);
      for (size_t i = 0; i < sharedScanFolds.size(); ++i)
        foldSetPairs[sharedScanFolds[i]] = std::move(sharedScanPairs[i]);
    });
    foldSetPairs = foldSetPairs.subspan(foldSet.size());
  }
  return topPairs;
}

}  // namespace monogene
