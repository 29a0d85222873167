#pragma once

#include "select/screen.hpp"

namespace monogene {

// Safety factors for the rounding error of the few operations that follow the sums.
inline constexpr float kRoundDownFactor = 1 - 2e-5F;
inline constexpr float kRoundUpFactor = 1 + 2e-5F;

/// Per-lane count, sum and sum of squares. `Count` is float if the tile has no missing value, and FloatVector
/// otherwise.
template <class Count>
struct LaneSums {
  Count n{};
  FloatVector sum{};
  FloatVector sumOfSquares{};

  LaneSums operator-(const LaneSums& other) const {
    return {n - other.n, sum - other.sum, sumOfSquares - other.sumOfSquares};
  }
};

/// Up to `kLaneCount` genes in single precision, each centred and scaled to a unit sum of squares, so that one rounding
/// error bound applies to all.
class MomentTile {
 public:
  MomentTile(const Matrix& values, const Eligibility& eligibility);

  /// Loads and standardises the rows `tile`. The span must stay valid until the next call.
  void load(std::span<const int> tile);

  /// Computes the sums over the sample indices `samples`, which may repeat.
  template <class Count>
  [[nodiscard]] LaneSums<Count> computeSums(std::span<const int> samples) const {
    const auto [unused, sum, sumOfSquares] = samples.size() <= kBlockSize ? sumBlock(samples) : sumBlocks(samples);
    LaneSums<Count> sums{{}, sum, sumOfSquares};
    if constexpr (std::is_same_v<Count, float>) {
      sums.n = static_cast<float>(samples.size());
    } else {
      for (const int sample : samples) sums.n += observedFlags_[sample];
    }
    return sums;
  }

  /// The number of non-missing values of each gene.
  [[nodiscard]] const FloatVector& observedCounts() const { return totalSums_.n; }
  /// 1 where a value is observed, one vector per sample; valid only if the tile is not complete.
  [[nodiscard]] std::span<const FloatVector> observedFlags() const { return observedFlags_; }
  /// The standardised values, one vector per sample; zero where missing.
  [[nodiscard]] std::span<const FloatVector> values() const { return z_; }

  /// Each gene's dot product with `weights` (one per sample of the study), over all samples or over `samples`.
  [[nodiscard]] FloatVector dot(const Eigen::ArrayXf& weights) const;
  [[nodiscard]] FloatVector dot(const Eigen::ArrayXf& weights, std::span<const int> samples) const {
    FloatVector total{};
    for (const int sample : samples) total += z_[sample] * weights[sample];
    return total;
  }

  /// Writes to `sums` the sums of each class in the pool of `foldSet`. If the pool is the whole study, the largest
  /// class is obtained by subtraction from the totals.
  template <class Count>
  [[gnu::noinline]] void computeClassSums(const FoldSet& foldSet, std::span<LaneSums<Count>> sums) const {
    LaneSums<Count> remainingSums{{}, totalSums_.sum, totalSums_.sumOfSquares};
    if constexpr (std::is_same_v<Count, float>) {
      remainingSums.n = totalSums_.n[0];
    } else {
      remainingSums.n = totalSums_.n;
    }
    for (int classIndex = 0; classIndex < getSize(sums); ++classIndex) {
      if (classIndex == foldSet.largestClass && foldSet.isFullPool) continue;
      sums[classIndex] = computeSums<Count>(foldSet.samplesByClass[classIndex]);
      remainingSums = remainingSums - sums[classIndex];
    }
    if (foldSet.isFullPool) sums[foldSet.largestClass] = remainingSums;
  }

  struct LeftOutBounds {
    FloatVector sum;
    /// The square root of the sum of squares.
    FloatVector norm;
  };
  /// Returns upper bounds on the L1 norm (`sum`) and L2 norm (`norm`) of the standardised values that any one fold of
  /// `foldSet` leaves out.
  const LeftOutBounds& getLeftOutBounds(const FoldSet& foldSet);

  /// A bound on the rounding error of any of these sums, for a pool whose sum of squares is 1.
  [[nodiscard]] float sumError() const { return sumError_; }

  /// The row index of each used lane.
  std::span<const int> genes;
  /// Whether no gene of the tile has a missing value.
  bool isComplete = true;
  /// `Eligibility::countViolations` of each gene; infinite for an unused lane or a constant gene.
  FloatVector violationCounts{};
  /// Lanes whose values are too large or too small for single precision.
  IntVector isOutOfRange{};
  /// Lanes that are constant except in one sample, as is common in floored data and counts. Such a gene is ineligible
  /// in a fold without that sample, so its statistic needs no bound there.
  unsigned nearConstantMask = 0;

 private:
  /// Longer sums are added block by block in double precision, so that their rounding error grows only as √n.
  static constexpr size_t kBlockSize = 64;

  /// The sum and the sum of squares over at most `kBlockSize` samples, without their count.
  [[nodiscard]] LaneSums<float> sumBlock(std::span<const int> samples) const {
    LaneSums<float> sums;
    const FloatVector* z = z_.data();
    for (const int sample : samples) {
      sums.sum += z[sample];
      sums.sumOfSquares += z[sample] * z[sample];
    }
    return sums;
  }
  /// As `sumBlock`, for any number of samples.
  [[nodiscard]] LaneSums<float> sumBlocks(std::span<const int> samples) const;
  FloatVector imputeMissing();
  void standardise(const FloatVector& sum);

  const Matrix& values_;
  Eligibility eligibility_;
  float sumError_;
  std::vector<FloatVector> z_;
  /// 1 where a value is observed; set only if the tile is not complete.
  std::vector<FloatVector> observedFlags_;
  LaneSums<FloatVector> totalSums_;
  const SampleIndices* cachedPool_ = nullptr;
  int cachedLeftOutCount_ = 0;
  LeftOutBounds cachedBounds_{};
};

}  // namespace monogene
