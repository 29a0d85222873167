#include "base/simd.hpp"

#include <bit>
#include <cstring>

namespace monogene {
namespace {

using Float2 = float __attribute__((vector_size(8)));
using Double2 = double __attribute__((vector_size(16)));

Float2 loadAsFloat2(const double* values, double origin) {
  Double2 doubles;
  std::memcpy(&doubles, values, sizeof doubles);
  return __builtin_convertvector(doubles - origin, Float2);
}

/// `transposeToLanes` for four rows, in blocks of two samples.
[[gnu::noinline]] void transposeFourRows(const double* const* rows, const double* origins, float* out,
                                         size_t sampleCount) {
  const auto [rowA, rowB, rowC, rowD] = std::array{rows[0], rows[1], rows[2], rows[3]};
  const auto [originA, originB, originC, originD] = std::array{origins[0], origins[1], origins[2], origins[3]};
  size_t sample = 0;
  for (; sample + 2 <= sampleCount; sample += 2, out += size_t{2} * kLaneCount) {
    const Float4 interleavedAB =
        __builtin_shufflevector(loadAsFloat2(rowA + sample, originA), loadAsFloat2(rowB + sample, originB), 0, 2, 1, 3);
    const Float4 interleavedCD =
        __builtin_shufflevector(loadAsFloat2(rowC + sample, originC), loadAsFloat2(rowD + sample, originD), 0, 2, 1, 3);
    const Float4 firstSample = __builtin_shufflevector(interleavedAB, interleavedCD, 0, 1, 4, 5);
    const Float4 secondSample = __builtin_shufflevector(interleavedAB, interleavedCD, 2, 3, 6, 7);
    std::memcpy(out, &firstSample, sizeof firstSample);
    std::memcpy(out + kLaneCount, &secondSample, sizeof secondSample);
  }
  for (int row = 0; sample < sampleCount && row < 4; ++row)
    out[row] = static_cast<float>(rows[row][sample] - origins[row]);
}

}  // namespace

[[gnu::noinline]] std::array<IntVector, 2> computePairedDotProducts(std::span<const IntVector> packedValues,
                                                                    const int* rows) {
  using SubVectors = std::array<Int4, kLaneCount / 4>;
  std::array<SubVectors, 2> sums{};
  for (size_t i = 0; i < packedValues.size(); ++i) {
    const auto subVectors = std::bit_cast<SubVectors>(packedValues[i]);
    const Int4 firstRowPair = Int4{} + rows[i];
    const Int4 secondRowPair = Int4{} + rows[packedValues.size() + i];
#pragma unroll
    for (size_t j = 0; j < subVectors.size(); ++j) {
      sums[0][j] += multiplyAddPairs(subVectors[j], firstRowPair);
      sums[1][j] += multiplyAddPairs(subVectors[j], secondRowPair);
    }
  }
  return std::bit_cast<std::array<IntVector, 2>>(sums);
}

void transposeToLanes(const std::array<const double*, kLaneCount>& rows, const std::array<double, kLaneCount>& origins,
                      std::span<FloatVector> out) {
  for (int lane = 0; lane < kLaneCount; lane += 4) {
    transposeFourRows(&rows[lane], &origins[lane], reinterpret_cast<float*>(out.data()) + lane, out.size());
  }
}

}  // namespace monogene
