#pragma once

#include <array>
#include <span>

namespace monogene {

/// The number of SIMD lanes. Screens process a tile of this many genes at a time, one gene per lane.
inline constexpr int kLaneCount = 16;

using FloatVector = float __attribute__((vector_size(kLaneCount * sizeof(float))));
using IntVector = int __attribute__((vector_size(kLaneCount * sizeof(int))));

/// Broadcasts a scalar to all lanes; returns a FloatVector unchanged.
template <class Value>
FloatVector splat(const Value& value) {
  if constexpr (std::is_same_v<Value, FloatVector>) {
    return value;
  } else {
    const auto scalar = static_cast<float>(value);
    return FloatVector{scalar, scalar, scalar, scalar, scalar, scalar, scalar, scalar,
                       scalar, scalar, scalar, scalar, scalar, scalar, scalar, scalar};
  }
}
// The following templates accept SIMD vectors and also scalars, for quantities that are equal in all lanes.
template <class Value>
Value elementwiseMax(const Value& a, const Value& b) {
  return a < b ? b : a;
}
template <class Value>
Value elementwiseMin(const Value& a, const Value& b) {
  return b < a ? b : a;
}
template <class Value>
Value clampBelow(const Value& value, float minValue) {
  return elementwiseMax(value, Value{} + minValue);
}
template <class Value>
Value elementwiseSqrt(const Value& value) {
  return __builtin_elementwise_sqrt(value);
}
inline FloatVector elementwiseAbs(const FloatVector& value) { return __builtin_elementwise_abs(value); }

/// Converts the result of a vector comparison to a bit mask; bit i is set if the comparison is true in lane i.
inline unsigned toLaneMask(const IntVector& comparison) {
  using BoolVector = bool __attribute__((ext_vector_type(kLaneCount)));
  return __builtin_bit_cast(unsigned short, __builtin_convertvector(comparison < 0, BoolVector));
}

/// Calls `visit(lane)` for each set bit of `laneMask`, in ascending order.
template <class Visit>
void forEachLane(unsigned laneMask, Visit visit) {
  for (; laneMask != 0; laneMask &= laneMask - 1) visit(__builtin_ctz(laneMask));
}

using Float4 = float __attribute__((vector_size(16)));
using Int4 = int __attribute__((vector_size(16)));

/// Treats each 32-bit lane of `a` and `b` as two signed 16-bit integers, and returns their dot product per lane.
inline Int4 multiplyAddPairs(Int4 a, Int4 b) {
#ifdef __wasm_simd128__
  using Short8 = short __attribute__((vector_size(16)));
  return __builtin_wasm_dot_s_i32x4_i16x8(__builtin_bit_cast(Short8, a), __builtin_bit_cast(Short8, b));
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

/// Returns the dot products of each lane of `packedValues` with two rows. Every int packs two signed 16-bit integers.
/// @param rows Two consecutive rows, each of `packedValues.size()` ints.
std::array<IntVector, 2> computePairedDotProducts(std::span<const IntVector> packedValues, const int* rows);

/// Sets lane l of `out[s]` to `rows[l][s] − origins[l]` in single precision.
void transposeToLanes(const std::array<const double*, kLaneCount>& rows, const std::array<double, kLaneCount>& origins,
                      std::span<FloatVector> out);

}  // namespace monogene
