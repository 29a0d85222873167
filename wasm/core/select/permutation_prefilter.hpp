#pragma once

#include "base/simd.hpp"
#include "design/design.hpp"

namespace monogene {

/// A bound for a tile whose screening scores depend only on s, the sum of `values` over one class. `values` has one
/// vector per sample and sums to zero. A gene can reach a given score in some fold only if |s| ≥ `slope` ×
/// `Screen::computeRequiredSum` − `tolerance`.
struct SumBound {
  std::span<const FloatVector> values;
  FloatVector slope;
  FloatVector tolerance;
};

/// Excludes most tiles for many permutations of two-class labels at once. The subset sums of each block of eight
/// samples are tabulated in 16-bit fixed point, so a permutation's class sum takes one lookup per block.
class PermutationPrefilter {
 public:
  /// With fewer permutations, building the tables costs more than it saves.
  static constexpr size_t kMinPermutationCount = 64;

  /// Each of `permutations` lists the sample indices, below `sampleCount`, that it assigns to one class.
  PermutationPrefilter(std::span<const SampleIndices* const> permutations, int sampleCount);

  /// Computes the class sums of the tile in `bound` under every permutation.
  void load(const SumBound& bound);

  /// Whether any gene of the loaded tile may reach `requiredSum` under the permutation `permutationIndex`.
  [[nodiscard]] bool isAdmitted(size_t permutationIndex, float requiredSum) const {
    const auto minSum = static_cast<short>(elementwiseMin(requiredSum * fixedPointScale_, kMaxFixedPointValue));
    const ShortVector sum = sums_[permutationIndex];
    return __builtin_reduce_or(__builtin_elementwise_abs(sum) >= minSum - tolerance_) != 0;
  }

  /// The class sums of the loaded tile under the permutation `permutationIndex`, if its slope is 1.
  [[nodiscard]] FloatVector getSums(size_t permutationIndex) const {
    return __builtin_convertvector(__builtin_convertvector(sums_[permutationIndex], IntVector), FloatVector) *
           fixedPointUnit_;
  }
  /// A bound on the rounding error of those sums.
  [[nodiscard]] float getSumError() const { return roundingError_ * fixedPointUnit_; }

 private:
  using ShortVector = short __attribute__((vector_size(kLaneCount * sizeof(short)), aligned(16)));
  static constexpr float kMaxFixedPointValue = 32000;
  static constexpr int kTableCount = 4;

  void buildSubsetSumTables(std::span<const FloatVector> values, size_t firstSample, const FloatVector& scale);
  void accumulateSubsetSums(const std::uint32_t* membershipMasks);

  /// Class membership as bit masks: blocks of 32 samples × permutations, row-major.
  std::vector<std::uint32_t> membershipMasks_;
  std::vector<ShortVector> sums_;
  std::vector<ShortVector> tables_;
  /// In fixed-point units.
  float roundingError_;
  float fixedPointScale_ = 1;
  float fixedPointUnit_ = 1;
  ShortVector tolerance_{};
};

}  // namespace monogene
