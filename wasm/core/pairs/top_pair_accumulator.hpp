#pragma once

#include <unordered_map>

#include "pairs/pair_ranks.hpp"

namespace monogene {

/// A pair of genes whose order within a sample predicts its class.
struct GenePair {
  /// Row indices of the expression matrix; `first` < `second`.
  int first;
  int second;
  /// The class that is predicted when the value of `first` is below that of `second`.
  int classIfFirstLower;
};

/// Keeps the best pair so far in each fold of a fold set. Ties are broken by rank difference, then by row index.
class TopPairAccumulator {
 public:
  TopPairAccumulator(const PairRanks& ranks, FoldSpan foldSet);

  /// The maximum loss on the pool with which a pair can still be the best in some fold; negative if no fold can take a
  /// pair. A pair's loss is the sum of its two class error rates, with a tied sample counted as half an error.
  [[nodiscard]] double lossLimit() const { return lossLimit_; }
  /// Scores a pair in every fold. `a` and `b` are indices into `PairRanks::genes`.
  void addPair(int a, int b);
  /// Appends each fold's best pair to `topPairs[foldIndex]`, and excludes its genes from that fold's later rounds.
  void finishRound(std::span<std::vector<GenePair>> topPairs);

 private:
  struct PairCandidate {
    std::int64_t score = -1;
    /// The tie-breaking score; −1 until a tie requires it.
    std::int64_t rankDifference = -1;
    int a = 0;
    int b = 0;
    bool isALowerInFirstClass = false;
  };

  struct FoldState {
    /// The left-out columns of each class, and the class sizes that remain.
    std::array<std::vector<int>, 2> leftOut;
    std::array<std::int64_t, 2> classSizes{};
    /// The genes, in ascending order, whose missing values are all in this fold's left-out samples.
    std::vector<int> extraGenes;
    std::vector<int> usedGenes;
    std::unordered_map<int, std::int64_t> rankShiftByGene;
    PairCandidate bestPair;
  };

  [[nodiscard]] bool isGeneAllowed(const FoldState& fold, int gene) const;
  [[nodiscard]] bool winsTieBreak(FoldState& fold, PairCandidate& candidate);
  std::int64_t computeRankShift(FoldState& fold, int gene);
  void updateLossLimit();

  const PairRanks& ranks_;
  std::vector<FoldState> folds_;
  int completeGeneCount_;
  /// For each gene and class, the sum of the gene's ranks among the complete genes.
  std::vector<std::array<std::int64_t, 2>> rankSums_;
  Eigen::ArrayXi signs_;
  double lossLimit_ = 0;
};

}  // namespace monogene
