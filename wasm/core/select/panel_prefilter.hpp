// Bounds on each gene's variance and effect that hold in all folds of a fold set, and exclude most genes from a panel.
#pragma once

#include "select/contrast_tile.hpp"

namespace monogene {

/// Wider than the rounding error of single precision and the tolerance of `getTieThreshold`.
inline constexpr double kPanelTolerance = 1e-5;

/// The `count`-th highest of the values that were added, lowered by the tolerance. NaN is ignored.
class TopThreshold {
 public:
  explicit TopThreshold(int count) : count_(count) {}

  void add(double value) {
    if (value > min_) insert(value);
  }
  [[nodiscard]] double computeThreshold() const {
    return min_ - kPanelTolerance * std::abs(min_) - square(kPanelTolerance);
  }

 private:
  void insert(double value);

  int count_;
  double min_ = -kInfinity;
  /// The highest values; a min-heap once there are `count_`.
  boost::container::small_vector<double, 10> heap_;
};

/// The genes that the folds of a fold set must examine. Each other gene is either never eligible, or is always
/// eligible with a variance on a known side of the median.
struct PanelCandidates {
  std::vector<int> genes;
  int lowVarianceCount = 0;
  int highVarianceCount = 0;
};

class PanelPrefilter {
 public:
  /// Bounds the rows `genes` of `values` (genes × samples) in the two-class `foldSet`, which must have samples of both
  /// classes. `genes` must outlive the prefilter.
  PanelPrefilter(const Matrix& values, std::span<const int> genes, const FoldSet& foldSet);

  /// Whether each fold has the same eligible genes, and so the same prior variance, under any labels with which this
  /// holds.
  [[nodiscard]] bool isEligibilityLabelIndependent() const;
  /// Keeps the genes that can have one of the `sideSize` most extreme effects on a side or, if `needsMedian`, the
  /// median variance.
  [[nodiscard]] PanelCandidates findCandidates(int sideSize, bool needsMedian) const;

 private:
  std::span<const int> genes_;
  std::vector<ContrastBounds> bounds_;
};

}  // namespace monogene
