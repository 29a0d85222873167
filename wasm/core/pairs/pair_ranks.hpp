#pragma once

#include "folds/fold.hpp"

namespace monogene {

using RankMatrix = Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Within-sample ranks of the genes that are complete in the training set of at least one fold of a two-class fold set.
/// Genes are ordered by decreasing difference in mean rank between the classes, so that a search finds high-scoring
/// pairs early.
struct PairRanks {
  /// Ranks `values` (genes × samples) in each sample of the pool that the folds of `foldSet` share.
  PairRanks(const Matrix& values, FoldSpan foldSet);

  /// The number of ranked genes.
  [[nodiscard]] int size() const { return getSize(genes); }

  /// The sample index of each column: the pool, with class 0 before class 1.
  SampleIndices columns;
  std::array<int, 2> classSizes{};
  /// For each ranked gene, its row in the expression matrix and the columns in which it is missing.
  std::vector<int> genes;
  std::vector<std::vector<int>> missingColumns;
  /// Twice the one-based mid-ranks, genes × columns. A missing value ranks lowest.
  RankMatrix ranks;
  /// A column-major copy of `ranks`.
  Eigen::MatrixXi columnMajorRanks;
  /// The number of complete genes below each gene minus the number above it, genes × columns. Empty if no ranked gene
  /// has a missing value.
  RankMatrix ranksAmongComplete;
};

/// The inclusive range of rank bins that contains most of a gene's ranks.
struct RankBand {
  int low;
  int high;
};

/// Computes a band for each gene of `ranks`. If gene a's `high` is below gene b's `low`, then a ≥ b in less than
/// `fraction` of the samples of each class.
std::vector<RankBand> computeRankBands(const PairRanks& ranks, double fraction);

}  // namespace monogene
