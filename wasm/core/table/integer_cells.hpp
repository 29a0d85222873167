#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace monogene {

/// Lossless fixed-point storage of table cells. Most tables have few decimal places, so 32-bit or 16-bit integers can
/// hold their values in a half or a quarter of the memory.
class IntegerCells {
 public:
  /// Stores `values` as integers over `divisor`; a missing value becomes the minimum of the integer type. Returns false
  /// if no power of ten up to 1e7 represents all values exactly in 32 bits.
  bool pack(std::span<const double> values);

  double divisor = 1;
  /// After a successful `pack`, one of these holds the values and the other is empty.
  std::vector<std::int16_t> int16Values;
  std::vector<std::int32_t> int32Values;
};

}  // namespace monogene
