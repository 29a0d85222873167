#pragma once

#include "select/candidate_set.hpp"
#include "select/permutation_prefilter.hpp"
#include "select/selector.hpp"

namespace monogene {

/// Folds that share their labels and pool, with the per-class sample lists that screens need.
struct FoldSet {
  explicit FoldSet(FoldSpan folds);

  [[nodiscard]] const Design& design() const { return *folds.front().design; }
  [[nodiscard]] const SampleIndices& pool() const { return *folds.front().split->pool; }

  /// The samples of class `label` that the fold `foldIndex` leaves out.
  [[nodiscard]] std::span<const int> getLeftOut(size_t foldIndex, size_t label) const {
    const int* offsets = &leftOutOffsets[foldIndex * samplesByClass.size() + label];
    return {leftOutSamples.data() + offsets[0], leftOutSamples.data() + offsets[1]};
  }

  /// Lower bounds on the training sizes of the two classes in any fold, the smaller first.
  [[nodiscard]] std::array<double, 2> getMinClassSizes() const {
    return {std::max(getSize(samplesByClass[1 - largestClass]) - maxLeftOutCount, 0) * 1.0,
            std::max(getSize(samplesByClass[largestClass]) - maxLeftOutCount, 0) * 1.0};
  }

  /// A lower bound on the fraction of each class that has a value, for genes with `observedCounts` values in the pool.
  [[nodiscard]] FloatVector getMinObservedFraction(const FloatVector& observedCounts) const {
    const auto minClassSize = static_cast<float>(std::max(getMinClassSizes()[0], 1.0));
    return clampBelow(1 - (static_cast<float>(pool().size()) - observedCounts) / minClassSize, 0);
  }

  FoldSpan folds;
  /// The pool's sample indices in each class.
  std::vector<SampleIndices> samplesByClass;
  int maxLeftOutCount;
  /// Whether the pool contains every sample of the study exactly once.
  bool isFullPool;
  /// Whether a class could consist only of copies of one sample in some fold.
  bool mayLackDistinctSamples;
  int largestClass = 0;
  /// The left-out samples, concatenated by fold and then by class; `leftOutOffsets` delimits the lists.
  std::vector<int> leftOutSamples;
  std::vector<int> leftOutOffsets{0};
};

/// Finds the genes that may be selected in some fold of a fold set, from bounds that hold in all of its folds.
class Prefilter {
 public:
  /// The parameters are those of `CandidateSet`.
  Prefilter(const SelectionCutoff& selectionCutoff, std::span<const double> criticalValues)
      : guaranteedCandidates_(selectionCutoff, criticalValues), keepsRowOrder_(!criticalValues.empty()) {}

  /// The screening score below which a gene cannot be selected in any fold.
  [[nodiscard]] double minScore() const { return guaranteedCandidates_.minScore(); }
  void addCandidate(const ScoreBounds& bounds) {
    candidates_.push_back(bounds);
    guaranteedCandidates_.addCandidate(bounds);
  }

  /// Returns the remaining candidates: in row order when selecting by α, and otherwise with the highest lower bounds
  /// first, which raises every fold's `minScore` early.
  std::vector<ScoreBounds> takeCandidates() &&;

 private:
  CandidateSet guaranteedCandidates_;
  bool keepsRowOrder_;
  std::vector<ScoreBounds> candidates_;
};

/// Bounds the screening scores of a tile of genes in many folds, from work that is done once per tile. See
/// docs/screens.md.
class Screen {
 public:
  Screen() = default;
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen() = default;

  /// Loads the rows `genes`, at most `kLaneCount`. The span must stay valid until the next call.
  virtual void load(std::span<const int> genes) = 0;
  /// Adds the bounds of the loaded genes to `candidateSets`, which has one element per fold of `foldSet`.
  virtual void screenFoldSet(const FoldSet& foldSet, std::span<CandidateSet> candidateSets) = 0;

  /// The maximum number of left-out samples per fold for which a fold set can be prefiltered.
  static constexpr int kMaxPrefilterLeftOutCount = 4;
  /// Whether `prefilterFoldSet` supports `foldSet`.
  [[nodiscard]] virtual bool canPrefilter(const FoldSet& /*foldSet*/) const { return false; }
  /// Adds to `prefilter` bounds on the loaded genes that hold in all folds of `foldSet`.
  virtual void prefilterFoldSet(const FoldSet& /*foldSet*/, Prefilter& /*prefilter*/) {}

  /// Returns the loaded tile's bound for `PermutationPrefilter`, or nullopt if it has none. All
  /// fold sets must have two classes, the full pool and the same `maxLeftOutCount`; `widestFoldSet` is the one with the
  /// largest class.
  [[nodiscard]] virtual std::optional<SumBound> computeSumBound(const FoldSet& /*widestFoldSet*/) {
    return std::nullopt;
  }
  /// The minimum absolute class sum (see `SumBound`) that gives the screening score `score` in `foldSet`.
  [[nodiscard]] virtual float computeRequiredSum(const FoldSet& /*foldSet*/, double /*score*/) const { return 0; }
};

/// A ranker that scores each gene independently, and selects for many folds at once through a `Screen`.
class UnivariateRanker : public Ranker {
 public:
  explicit UnivariateRanker(const Eligibility& eligibility) : eligibility_(eligibility) {}

  [[nodiscard]] const Eligibility& eligibility() const { return eligibility_; }
  /// Whether `computeScore` requires ascending values. The screens of such rankers give exact scores as both bounds.
  [[nodiscard]] virtual bool needsSortedValues() const = 0;
  /// Computes the score of an eligible gene; higher is better.
  [[nodiscard]] virtual double computeScore(const GeneValues& geneValues) const = 0;

  /// An upper bound on the score of the ascending two-class `geneValues`, with any one observation left out or none.
  [[nodiscard]] virtual double boundLeaveOneOutScore(const GeneValues& /*geneValues*/) const { return kInfinity; }

  [[nodiscard]] std::vector<ScoredGene> scoreGenes(const TrainingSet& training) const override;
  [[nodiscard]] std::vector<Selection> selectPerFold(const Matrix& values, FoldSpan folds,
                                                     const SelectionCutoff& selectionCutoff) const override {
    return selectAmongGenes(values, makeIndexRange(getGeneCount(values)), folds, selectionCutoff);
  }
  /// `selectPerFold` restricted to the ascending row indices `genes`.
  [[nodiscard]] std::vector<Selection> selectAmongGenes(const Matrix& values, std::span<const int> genes,
                                                        FoldSpan folds, const SelectionCutoff& selectionCutoff) const;

 protected:
  [[nodiscard]] virtual std::unique_ptr<Screen> makeScreen(const Matrix& values) const = 0;
  /// The screening score at which p = `alpha`. It must not increase with `trainingSize`.
  [[nodiscard]] virtual double computeCriticalValue(double alpha, int classCount, int /*trainingSize*/) const {
    return computeScoreThreshold(alpha, classCount);
  }

 private:
  Eligibility eligibility_;
};

}  // namespace monogene
