#include "base/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/simd.hpp"

namespace monogene {
namespace {

constexpr size_t kElementsPerVector = 8;

/// Rounds eight of (`values` − `origin`) × `scale` to 16-bit integers, and writes them to `packedPairs`.
void packVector(const double* values, double origin, double scale, int* packedPairs) {
  using DoublePair = double __attribute__((vector_size(16)));
  using Short8 = short __attribute__((vector_size(16)));
  // Adding 1.5 × 2⁵² leaves the nearest integer in the low bits of the mantissa.
  const auto roundPair = [&](int offset) {
    DoublePair pair;
    std::memcpy(&pair, values + offset, sizeof pair);
    return std::bit_cast<Int4>((pair - origin) * scale + 0x1.8p52);
  };
  const auto roundFour = [&](int offset) {
    return std::bit_cast<Short8>(__builtin_shufflevector(roundPair(offset), roundPair(offset + 2), 0, 2, 4, 6));
  };
  const Short8 packed = __builtin_shufflevector(roundFour(0), roundFour(4), 0, 2, 4, 6, 8, 10, 12, 14);
  std::memcpy(packedPairs, &packed, sizeof packed);
}

}  // namespace

// Each element is rounded by at most half a unit; the other 1% covers the rounding of double precision.
FixedPointRows::FixedPointRows(int rowCount, int length)
    : pairCount_((length + kElementsPerVector - 1) / kElementsPerVector * kElementsPerVector / 2),
      packedPairs_(rowCount * pairCount_),
      rowError_(0.505 * std::sqrt(length)) {}

[[gnu::noinline]] void FixedPointRows::setRow(int rowIndex, std::span<const double> values, double origin,
                                              double scale) {
  std::array<double, kElementsPerVector> paddedTail{};
  int* packedPairs = packedPairs_.data() + rowIndex * pairCount_;
  for (size_t first = 0; first < values.size(); first += kElementsPerVector) {
    const double* block = &values[first];
    if (first + kElementsPerVector > values.size()) {
      for (size_t i = 0; i < kElementsPerVector; ++i) paddedTail[i] = first + i < values.size() ? block[i] : origin;
      block = paddedTail.data();
    }
    packVector(block, origin, scale * kElementScale, packedPairs + first / 2);
  }
}

[[gnu::noinline]] int FixedPointRows::computeDotProduct(int rowIndex, std::span<const int> packedRow) const {
  const auto multiplyVectors = [](const int* first, const int* second) {
    Int4 a;
    Int4 b;
    std::memcpy(&a, first, sizeof a);
    std::memcpy(&b, second, sizeof b);
    return multiplyAddPairs(a, b);
  };
  const int* first = getPackedRow(rowIndex).data();
  const int* second = packedRow.data();
  const int* end = first + pairCount_;
  Int4 sums{};
  for (; end - first >= 16; first += 16, second += 16) {
    sums += (multiplyVectors(first, second) + multiplyVectors(first + 4, second + 4)) +
            (multiplyVectors(first + 8, second + 8) + multiplyVectors(first + 12, second + 12));
  }
  for (; first != end; first += 4, second += 4) sums += multiplyVectors(first, second);
  return __builtin_reduce_add(sums);
}

}  // namespace monogene
