#pragma once

#include "select/screen.hpp"

namespace monogene {

/// The number of genes in a `ContrastTile`.
inline constexpr int kContrastLaneCount = 8;
using DoubleVector = double __attribute__((vector_size(kContrastLaneCount * sizeof(double))));

/// Bounds on the terms of one gene's effect in a panel that hold in every fold of a fold set.
struct ContrastBounds {
  struct Range {
    double low = 0;
    double high = 0;
  };
  enum class Eligible : std::uint8_t { never, possibly, always };

  /// The ranges are set only for `Eligible::always`.
  Eligible eligible = Eligible::never;
  /// The mean of class 1 minus that of class 0.
  Range meanDifference{};
  /// The sum of the two classes' variances.
  Range withinVariance{};
  /// The variance of all training values.
  Range variance{};
  /// Whether the gene's eligibility in a fold is the same under any labels with which this holds.
  bool isEligibilityLabelIndependent = false;
};

/// Up to `kContrastLaneCount` genes in double precision, with their two-class moments in a pool.
class ContrastTile {
 public:
  /// `values` (genes × samples) and the two-class `foldSet` must outlive the tile.
  ContrastTile(const Matrix& values, const FoldSet& foldSet);

  /// Loads the rows `genes`. The span must stay valid until the next call.
  void load(std::span<const int> genes);
  /// Appends the bounds of each loaded gene to `bounds`.
  void appendBounds(std::vector<ContrastBounds>& bounds) const;

 private:
  /// One class's sums in the pool, of the deviations from `origin`, which is an observed value.
  struct ClassSums {
    DoubleVector origin{};
    DoubleVector n{};
    DoubleVector sum{};
    DoubleVector sumOfSquares{};
  };

  void loadIncompleteClass(int label);

  const Matrix& values_;
  const FoldSet& foldSet_;
  std::span<const int> genes_;
  bool isComplete_ = true;
  std::array<ClassSums, 2> poolSums_;
  /// For each sample, its deviation from its class's origin; zero where missing.
  std::vector<DoubleVector> deviations_;
  /// 1 where a value is observed; set only if the tile is not complete.
  std::vector<DoubleVector> observedFlags_;
};

}  // namespace monogene
