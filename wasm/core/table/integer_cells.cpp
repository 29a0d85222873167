#include "table/integer_cells.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

namespace monogene {
namespace {

using DoublePair = double __attribute__((vector_size(16)));
using MaskPair = std::int64_t __attribute__((vector_size(16)));
using IntPair = std::int32_t __attribute__((vector_size(8)));

constexpr double kMaxDivisor = 1e7;
constexpr size_t kBlockLength = 256;

/// Writes `values` × `divisor`, rounded, to `out`. Returns the maximum magnitude, or infinity if the conversion is
/// lossy.
[[gnu::noinline]] double scaleToIntegers(std::span<const double> values, double divisor, std::int32_t* out) {
  // Adding 1.5 × 2⁵² leaves the nearest integer in the low bits of the mantissa.
  constexpr double kRoundingOffset = 0x1.8p52;
  MaskPair isInexact{};
  DoublePair maxMagnitude{};
  for (size_t i = 0; i < values.size(); i += 2) {
    const DoublePair value{values[i], values[std::min(i + 1, values.size() - 1)]};
    const MaskPair isObserved = value == value;  // NOLINT(misc-redundant-expression): false for NaN
    const DoublePair shifted = value * divisor + kRoundingOffset;
    const DoublePair rounded = shifted - kRoundingOffset;
    isInexact |= isObserved & (rounded / divisor != value);
    const DoublePair magnitude = __builtin_elementwise_abs(rounded);
    maxMagnitude = maxMagnitude < magnitude ? magnitude : maxMagnitude;
    const auto lowBits = __builtin_convertvector(
        isObserved ? std::bit_cast<MaskPair>(shifted) : MaskPair{} + std::numeric_limits<std::int32_t>::min(), IntPair);
    std::memcpy(out + i, &lowBits, sizeof lowBits);
  }
  return (isInexact[0] | isInexact[1]) != 0 ? std::numeric_limits<double>::infinity()
                                            : std::max(maxMagnitude[0], maxMagnitude[1]);
}

[[gnu::noinline]] void narrowToInt16(std::span<const std::int32_t> int32Values, std::int16_t* int16Values) {
  for (const std::int32_t rounded : int32Values)
    *int16Values++ = static_cast<std::int16_t>(std::max<int>(rounded, std::numeric_limits<std::int16_t>::min()));
}

}  // namespace

bool IntegerCells::pack(std::span<const double> values) {
  int16Values.clear();
  int32Values.resize(values.size() + 1);
  divisor = 1;
  double maxMagnitude = 0;
  for (size_t first = 0; first < values.size();) {
    const double magnitude = scaleToIntegers(values.subspan(first, std::min(kBlockLength, values.size() - first)),
                                             divisor, &int32Values[first]);
    first += kBlockLength;
    maxMagnitude = std::max(maxMagnitude, magnitude);
    if (maxMagnitude <= std::numeric_limits<std::int32_t>::max()) continue;
    if (divisor == kMaxDivisor) return false;
    divisor *= 10;
    first = 0;
    maxMagnitude = 0;
  }
  int32Values.pop_back();
  if (maxMagnitude > std::numeric_limits<std::int16_t>::max()) return true;
  int16Values.resize(int32Values.size());
  narrowToInt16(int32Values, int16Values.data());
  int32Values.clear();
  return true;
}

}  // namespace monogene
