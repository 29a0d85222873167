// The sign sum of classes a and b is Σ sign(x − y) over all x of a and y of b. Here the lanes of a vector are classes.
#include "select/pair_rank_screen.hpp"

#include <bit>

#include "base/order.hpp"
#include "select/wilcoxon.hpp"

namespace monogene {
namespace {

/// The positions in a gene's sorted order at which a sample's run of equal values begins and ends. A missing value's
/// run is the whole order, so that it is above as many values as it is below.
struct TiedRun {
  std::uint16_t first;
  std::uint16_t last;
};

/// No bound exceeds three times the product of two class sizes, so up to this size 16 bits hold it.
constexpr int kMaxShortLaneClassSize = 104;

/// `Lane` is the integer type of the sums.
template <class Lane>
class PairRankScreen : public ClassPairScreen {
 public:
  PairRankScreen(const Matrix& values, const PairFolds& pairFolds, const Eligibility& eligibility)
      : values_(values),
        pairFolds_(pairFolds),
        eligibility_(eligibility),
        sorter_(values),
        classCount_(getSize(pairFolds.families.front().samplesByClass)),
        rowSize_((classCount_ + kWidth - 1) / kWidth),
        runs_(values.cols() * kLaneCount),
        prefixCounts_((values.cols() + 1) * rowSize_),
        signSums_(classCount_ * rowSize_),
        foldStates_(pairFolds.folds.size()),
        isPairActive_(pairFolds.pairs.size()) {
    for (const FoldFamily& family : pairFolds.families) tables_.push_back(makeTables(family));
  }

  void screenTile(std::span<const int> genes, std::span<CandidateSet> candidateSets) override {
    candidateSets_ = candidateSets;
    sorter_.sort(genes);
    unsigned usableMask = 0;
    unsigned violationMask = 0;
    for (int lane = 0; lane < getSize(genes); ++lane) {
      const std::span<const double> row = getRow(values_, genes[lane]);
      const SampleOrder order = sorter_.order(lane);
      if (order.empty() || row[order.front()] == row[order.back()]) continue;
      usableMask |= 1U << lane;
      violationMask |= static_cast<unsigned>(eligibility_.countViolations(row) > 0) << lane;
      const std::span<TiedRun> runs = std::span(runs_).subspan(lane * row.size(), row.size());
      std::ranges::fill(runs, TiedRun{0, static_cast<std::uint16_t>(order.size())});
      forEachTiedRun(row, order, [&](int first, int last) {
        for (int i = first; i < last; ++i)
          runs[order[i]] = {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(last)};
      });
    }
    for (size_t familyIndex = 0; familyIndex < tables_.size(); ++familyIndex) {
      forEachLane(usableMask, [&](int lane) {
        gene_ = {genes[lane], sorter_.order(lane), &runs_[lane * values_.cols()], ((violationMask >> lane) & 1U) != 0};
        screenGene(pairFolds_.families[familyIndex], tables_[familyIndex]);
      });
    }
  }

  [[nodiscard]] int countUnlistedTies(int foldIndex) const override {
    const FoldState& state = foldStates_[foldIndex];
    return state.tiedZ >= getTieThreshold(state.maxZ) ? state.unlistedTieCount : 0;
  }

 private:
  static constexpr int kWidth = 16 / sizeof(Lane);
  static constexpr int kMaxBlockSize = 4;
  using Block [[gnu::vector_size(16)]] = Lane;

  /// Each table has `rowSize_` blocks in a row, and one lane for each class.
  struct FamilyTables {
    /// For each sample, its multiplicity in the lane of its class.
    std::vector<Block> multiplicities;
    std::vector<Block> classSizes;
    /// For each class, the absolute sign sum that a gene needs in some contrast that leaves out samples of that class.
    std::vector<Block> minSignSums;
    std::vector<Lane> maxLeftOutCounts;
  };

  /// The sign sums are absolute, and those of genes without missing values.
  struct FoldState {
    /// What a gene needs to be selected.
    int minSignSum = 0;
    /// Well-separated classes have thousands of genes with the highest sign sum. Only the first is a candidate.
    int tiedSignSum = -1;
    int unlistedTieCount = 0;
    double tiedZ = 0;
    double maxZ = 0;
  };

  struct SortedGene {
    int index = 0;
    SampleOrder order;
    const TiedRun* runs = nullptr;
    bool hasViolations = false;
  };

  template <class Blocks>
  auto& getCell(Blocks& table, size_t row, int label) const {
    return reinterpret_cast<Lane*>(&table[row * rowSize_])[label];
  }

  FamilyTables makeTables(const FoldFamily& family) const {
    FamilyTables tables{std::vector<Block>(values_.cols() * rowSize_), std::vector<Block>(rowSize_),
                        std::vector<Block>(classCount_ * rowSize_, Block{} + std::numeric_limits<Lane>::max()),
                        std::vector<Lane>(classCount_)};
    for (int label = 0; label < classCount_; ++label) {
      for (const int sample : family.samplesByClass[label]) ++getCell(tables.multiplicities, sample, label);
      getCell(tables.classSizes, 0, label) = static_cast<Lane>(family.subsets[label].size);
    }
    for (const auto [firstClass, secondClass] : pairFolds_.pairs)
      getCell(tables.minSignSums, firstClass, secondClass) = 0;
    for (const FoldFamily::Subset& subset : family.subsets) {
      Lane& maxCount = tables.maxLeftOutCounts[subset.label];
      maxCount = std::max(maxCount, static_cast<Lane>(subset.leftOut.size()));
    }
    return tables;
  }

  void screenGene(const FoldFamily& family, FamilyTables& tables) {
    for (int firstBlock = 0; firstBlock < rowSize_; firstBlock += kMaxBlockSize) {
      switch (rowSize_ - firstBlock) {
        case 1: findActivePairs<1>(family, tables, firstBlock); break;
        case 2: findActivePairs<2>(family, tables, firstBlock); break;
        case 3: findActivePairs<3>(family, tables, firstBlock); break;
        default: findActivePairs<kMaxBlockSize>(family, tables, firstBlock);
      }
    }
    for (const int pairIndex : activePairs_) {
      screenPair(family, tables, pairIndex);
      isPairActive_[pairIndex] = 0;
    }
    activePairs_.clear();
  }

  /// Fills `kCount` blocks of each row of `prefixCounts_` and `signSums_`, and activates the pairs in which the gene
  /// may be selected.
  template <int kCount>
  [[gnu::noinline]] void findActivePairs(const FoldFamily& family, const FamilyTables& tables, int firstBlock) {
    const size_t rowSize = rowSize_;
    const Block* multiplicities = &tables.multiplicities[firstBlock];
    Block* prefixCounts = &prefixCounts_[firstBlock];
    std::array<Block, kCount> counts{};
    Block* out = prefixCounts;
    for (const size_t sample : gene_.order) {
      out += rowSize;
#pragma unroll
      for (int i = 0; i < kCount; ++i) out[i] = counts[i] += multiplicities[sample * rowSize + i];
    }
    const TiedRun* runs = gene_.runs;
    for (int label = 0; label < classCount_; ++label) {
      // A sample's term is its sign sum against a class, plus that class's count.
      std::array<Block, kCount> sums{};
      std::array<Block, kCount> minTerms = counts;
      std::array<Block, kCount> maxTerms = counts;
      for (const int sample : family.samplesByClass[label]) {
        const Block* below = prefixCounts + runs[sample].first * rowSize;
        const Block* notAbove = prefixCounts + runs[sample].last * rowSize;
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
          const Block term = below[i] + notAbove[i];
          sums[i] += term;
          minTerms[i] = __builtin_elementwise_min(minTerms[i], term);
          maxTerms[i] = __builtin_elementwise_max(maxTerms[i], term);
        }
      }
      const Block size = Block{} + static_cast<Lane>(family.subsets[label].size);
      const bool hasMissingValues = gene_.order.size() < values_.cols();
      const Block observedCount =
          hasMissingValues ? Block{} + static_cast<Lane>(countObserved(family.samplesByClass[label])) : size;
      const Block leftOutCount = Block{} + tables.maxLeftOutCounts[label];
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        const size_t index = label * rowSize + firstBlock + i;
        const Block signSum = signSums_[index] = sums[i] - size * counts[i];
        Block bound = __builtin_elementwise_max(signSum + leftOutCount * (counts[i] - minTerms[i]),
                                                leftOutCount * (maxTerms[i] - counts[i]) - signSum);
        // Counting each pair with a missing value as concordant can only raise z.
        if (hasMissingValues) bound += size * tables.classSizes[firstBlock + i] - observedCount * counts[i];
        const Block isActive = bound >= tables.minSignSums[index];
        const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(isActive);
        if ((halves[0] | halves[1]) != 0) activatePairs(label, firstBlock + i, isActive);
      }
    }
  }

  [[gnu::noinline]] void activatePairs(int label, int blockIndex, Block isActive) {
    for (int lane = 0; lane < kWidth; ++lane) {
      if (isActive[lane] == 0) continue;
      const auto [low, high] = std::minmax({label, blockIndex * kWidth + lane});
      const int pairIndex = low * (2 * classCount_ - low - 3) / 2 + high - 1;
      if (std::exchange(isPairActive_[pairIndex], 1) == 0) activePairs_.push_back(pairIndex);
    }
  }

  /// The sign sum of `sample` alone against the class `label`.
  [[nodiscard]] int getSampleSignSum(int sample, int label, int observedCount) {
    const auto [first, last] = gene_.runs[sample];
    return getCell(prefixCounts_, first, label) + getCell(prefixCounts_, last, label) - observedCount;
  }

  [[gnu::noinline]] void screenPair(const FoldFamily& family, FamilyTables& tables, int pairIndex) {
    const auto [firstClass, secondClass] = pairFolds_.pairs[pairIndex];
    const int firstCount = getCell(prefixCounts_, gene_.order.size(), firstClass);
    const int secondCount = getCell(prefixCounts_, gene_.order.size(), secondClass);
    const bool isComplete =
        firstCount == family.subsets[firstClass].size && secondCount == family.subsets[secondClass].size;
    const int classSignSum = getCell(signSums_, firstClass, secondClass);
    bool hasRaisedMinimum = false;
    for (const FoldFamily::Contrast& contrast : family.getContrasts(pairIndex)) {
      const FoldFamily::Subset& first = family.subsets[contrast.subsetIndices[0]];
      const FoldFamily::Subset& second = family.subsets[contrast.subsetIndices[1]];
      int signSum = classSignSum;
      for (const int sample : first.leftOut) signSum -= getSampleSignSum(sample, secondClass, secondCount);
      for (const int sample : second.leftOut) {
        signSum += getSampleSignSum(sample, firstClass, firstCount);
        // A pair of two left-out samples was subtracted twice.
        const TiedRun run = gene_.runs[sample];
        for (const int firstSample : first.leftOut) {
          signSum += static_cast<int>(gene_.runs[firstSample].first >= run.last) -
                     static_cast<int>(gene_.runs[firstSample].last <= run.first);
        }
      }
      FoldState& state = foldStates_[contrast.foldIndex];
      if (isComplete && std::abs(signSum) < state.minSignSum) continue;
      if (isComplete && std::abs(signSum) == state.tiedSignSum && !gene_.hasViolations) {
        ++state.unlistedTieCount;
        continue;
      }
      CandidateSet& candidateSet = candidateSets_[contrast.foldIndex];
      const double previousMinScore = candidateSet.minScore();
      if (isComplete) {
        addCandidate(contrast.foldIndex, signSum, first.size, second.size);
      } else {
        addCandidate(contrast.foldIndex, signSum, firstCount - countObserved(first.leftOut),
                     secondCount - countObserved(second.leftOut));
      }
      if (candidateSet.minScore() == previousMinScore) continue;
      state.minSignSum = static_cast<int>(
          std::ceil(candidateSet.minScore() / computeWilcoxonZ(1, first.size, second.size) * (1 - 1e-9)));
      hasRaisedMinimum = true;
    }
    if (hasRaisedMinimum) updatePairMinima(family, tables, pairIndex);
  }

  [[nodiscard]] int countObserved(const SampleIndices& samples) const {
    const std::span<const double> row = getRow(values_, gene_.index);
    return static_cast<int>(std::ranges::count_if(samples, [&](int sample) { return !isMissing(row[sample]); }));
  }

  void addCandidate(int foldIndex, int signSum, int firstCount, int secondCount) {
    const Fold& fold = pairFolds_.folds[foldIndex];
    if (std::min(firstCount, secondCount) < 2 || 2 * (firstCount + secondCount) < fold.split->trainingSize()) return;
    const double z = computeWilcoxonZ(signSum, firstCount, secondCount);
    if (z < candidateSets_[foldIndex].minScore()) return;
    if (signSum == 0 || gene_.hasViolations) {
      geneValues_.read(fold.getTrainingSet(values_), gene_.index);
      if (!eligibility_.isEligible(geneValues_)) return;
    }
    candidateSets_[foldIndex].addCandidate({gene_.index, z, z});
    FoldState& state = foldStates_[foldIndex];
    state.maxZ = std::max(state.maxZ, z);
    if (selectsOneGene && z > state.tiedZ && firstCount + secondCount == fold.split->trainingSize())
      state = {state.minSignSum, std::abs(signSum), 0, z, state.maxZ};
  }

  // A contrast that leaves out samples of both classes is bounded in the first class's row, and each left-out sample of
  // the second class can move its sign sum by the size of the first.
  void updatePairMinima(const FoldFamily& family, FamilyTables& tables, int pairIndex) {
    const auto [firstClass, secondClass] = pairFolds_.pairs[pairIndex];
    int firstRowMin = std::numeric_limits<Lane>::max();
    int secondRowMin = firstRowMin;
    for (const auto& [subsetIndices, foldIndex] : family.getContrasts(pairIndex)) {
      const int secondLeftOutCount = getSize(family.subsets[subsetIndices[1]].leftOut);
      if (subsetIndices[0] == firstClass && secondLeftOutCount > 0) {
        secondRowMin = std::min(secondRowMin, foldStates_[foldIndex].minSignSum);
      } else {
        firstRowMin = std::min(
            firstRowMin, foldStates_[foldIndex].minSignSum - secondLeftOutCount * family.subsets[firstClass].size);
      }
    }
    getCell(tables.minSignSums, firstClass, secondClass) = static_cast<Lane>(firstRowMin);
    getCell(tables.minSignSums, secondClass, firstClass) = static_cast<Lane>(secondRowMin);
  }

  const Matrix& values_;
  const PairFolds& pairFolds_;
  Eligibility eligibility_;
  GeneSorter sorter_;
  int classCount_;
  int rowSize_;
  std::vector<FamilyTables> tables_;
  /// Lanes of the tile × samples, row-major.
  std::vector<TiedRun> runs_;
  SortedGene gene_;
  /// Row r holds each class's count among the gene's r lowest values.
  std::vector<Block> prefixCounts_;
  /// Row a holds the sign sum of class a and each class.
  std::vector<Block> signSums_;
  /// For each two-class fold.
  std::vector<FoldState> foldStates_;
  std::vector<std::uint8_t> isPairActive_;
  std::vector<int> activePairs_;
  std::span<CandidateSet> candidateSets_;
  GeneValues geneValues_;
};

}  // namespace

std::unique_ptr<ClassPairScreen> makePairRankScreen(const Matrix& values, const PairFolds& pairFolds,
                                                    const Eligibility& eligibility) {
  int maxClassSize = 0;
  for (const FoldFamily& family : pairFolds.families)
    maxClassSize = std::max(maxClassSize, std::ranges::max(family.subsets, {}, &FoldFamily::Subset::size).size);
  if (maxClassSize <= kMaxShortLaneClassSize)
    return std::make_unique<PairRankScreen<std::int16_t>>(values, pairFolds, eligibility);
  return std::make_unique<PairRankScreen<std::int32_t>>(values, pairFolds, eligibility);
}

}  // namespace monogene
