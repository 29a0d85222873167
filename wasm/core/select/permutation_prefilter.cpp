#include "select/permutation_prefilter.hpp"

#include <algorithm>
#include <bit>

namespace monogene {
namespace {

constexpr size_t kSamplesPerMask = 32;
/// A gene with a smaller slope is always admitted, so that it does not reduce the fixed-point precision of the others.
constexpr float kMinSlope = 0.25F;

}  // namespace

PermutationPrefilter::PermutationPrefilter(std::span<const SampleIndices* const> permutations, int sampleCount)
    : membershipMasks_((sampleCount + kSamplesPerMask - 1) / kSamplesPerMask * permutations.size()),
      sums_(permutations.size()),
      tables_(size_t{kTableCount} * 256),
      roundingError_(static_cast<float>(sampleCount) / 8 + 8) {
  for (size_t i = 0; i < permutations.size(); ++i) {
    for (const int sample : *permutations[i])
      membershipMasks_[sample / kSamplesPerMask * permutations.size() + i] |= 1U << (sample % kSamplesPerMask);
  }
}

// Only the sums over four samples are rounded, each by at most half a fixed-point unit.
[[gnu::noinline]] void PermutationPrefilter::buildSubsetSumTables(std::span<const FloatVector> values,
                                                                  size_t firstSample, const FloatVector& scale) {
  for (ShortVector* table = tables_.data(); table != std::to_address(tables_.end()); table += 256) {
    // No mask has a bit beyond the last sample, so only the empty subset of such a block is read.
    if (firstSample >= values.size()) {
      *table = ShortVector{};
      continue;
    }
    std::array<std::array<ShortVector, 16>, 2> nibbleTables;  // NOLINT(*-member-init): all are written
    for (auto& nibbleTable : nibbleTables) {
      std::array<FloatVector, 16> sums;  // NOLINT(*-member-init)
      // Adding 1.5 × 2²³ leaves the nearest integer in the low bits of the mantissa.
      const auto roundToShorts = [](const FloatVector& sum) {
        return __builtin_convertvector(std::bit_cast<IntVector>(sum + 0x1.8p23F), ShortVector);
      };
      sums[0] = FloatVector{};
      nibbleTable[0] = ShortVector{};
      for (int filledCount = 1; filledCount < 16; filledCount *= 2, ++firstSample) {
        const FloatVector value = firstSample < values.size() ? values[firstSample] * scale : FloatVector{};
        for (int i = 0; i < filledCount; ++i)
          nibbleTable[filledCount + i] = roundToShorts(sums[filledCount + i] = sums[i] + value);
      }
    }
    ShortVector* out = table;
    for (const ShortVector high : nibbleTables[1]) {
#pragma unroll 4
      for (const ShortVector& low : nibbleTables[0]) *out++ = low + high;
    }
  }
}

[[gnu::noinline]] void PermutationPrefilter::accumulateSubsetSums(const std::uint32_t* membershipMasks) {
  const ShortVector* tables = tables_.data();
  for (ShortVector& sum : sums_) {
    const std::uint32_t mask = *membershipMasks++;
    sum += (tables[mask & 255U] + tables[256 + (mask >> 8U & 255U)]) +
           (tables[512 + (mask >> 16U & 255U)] + tables[768 + (mask >> 24U)]);
  }
}

void PermutationPrefilter::load(const SumBound& bound) {
  const IntVector isTight = bound.slope >= kMinSlope;
  const FloatVector inverseSlope = isTight ? 1 / bound.slope : FloatVector{};
  FloatVector absoluteSum{};
  for (const FloatVector& value : bound.values) absoluteSum += elementwiseAbs(value);
  fixedPointScale_ = (kMaxFixedPointValue - roundingError_) /
                     std::max(__builtin_reduce_max(absoluteSum * inverseSlope) * 0.505F, 1e-6F);
  fixedPointUnit_ = 1 / fixedPointScale_;
  const FloatVector tolerance = isTight
                                    ? elementwiseMin(bound.tolerance * inverseSlope * fixedPointScale_ + roundingError_,
                                                     splat(kMaxFixedPointValue))
                                    : splat(kMaxFixedPointValue);
  tolerance_ = __builtin_convertvector(__builtin_convertvector(tolerance, IntVector), ShortVector);
  std::ranges::fill(sums_, ShortVector{});
  for (size_t firstSample = 0; firstSample < bound.values.size(); firstSample += kSamplesPerMask) {
    buildSubsetSumTables(bound.values, firstSample, inverseSlope * fixedPointScale_);
    accumulateSubsetSums(&membershipMasks_[firstSample / kSamplesPerMask * sums_.size()]);
  }
}

}  // namespace monogene
