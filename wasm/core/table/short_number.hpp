#pragma once

#include <fast_float/fast_float.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace monogene {

/// Reads a number of up to seven characters and its separator as one machine word. Most cells are this short,
/// and a parser that goes digit by digit mispredicts a branch on nearly every one.
class ShortNumberParser {
 public:
  static constexpr int kWindowBytes = 8;

  ShortNumberParser(char separator, char decimalSeparator)
      : separatorPattern_(kLowBitPerByte * static_cast<unsigned char>(separator)),
        decimalPattern_(kLowBitPerByte * static_cast<unsigned char>(decimalSeparator)) {}

  /// The length of the cell at `cursor` with its separator, or 0 if it is not such a number. Reads kWindow bytes.
  [[gnu::always_inline]] int parse(const char* cursor, double& value) const {
    std::uint64_t word = 0;
    std::memcpy(&word, cursor, kWindowBytes);
    const unsigned length = std::countr_zero(findEqualBytes(word, separatorPattern_)) / 8U;
    const unsigned signLength = (word & 0xFFU) == '-' ? 1 : 0;
    // Move the digits to the end of the word, behind leading zeros.
    const unsigned padding = 8 * (kWindowBytes - length + signLength);
    word = (word >> (8 * signLength) << (padding & 63U)) | (kLowBitPerByte * '0' >> ((64 - padding) & 63U));
    const std::uint64_t decimalMatches = findEqualBytes(word, decimalPattern_);
    const std::uint64_t decimalBit = (decimalMatches & -decimalMatches) >> 7U;
    const std::uint64_t integerPartMask = (decimalBit << 8U) - (decimalBit != 0 ? 1 : 0);
    word = (word & ~integerPartMask) | (((word << 8U) | '0') & integerPartMask);
    if (length == kWindowBytes || length <= signLength + (decimalBit != 0 ? 1 : 0) ||
        !fast_float::is_made_of_eight_digits_fast(word))
      return 0;
    // Both operands are exact, so the quotient is correctly rounded.
    value = static_cast<std::int32_t>(fast_float::parse_eight_digits_unrolled(word)) /
            kDivisors[signLength][std::countr_zero(decimalBit) / 8];
    return static_cast<int>(length) + 1;
  }

 private:
  static constexpr std::uint64_t kLowBitPerByte = 0x0101010101010101;
  /// By sign, and by the byte that held the decimal sign.
  static constexpr std::array<std::array<double, kWindowBytes + 1>, 2> kDivisors{
      {{1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 10, 1, 1}, {-1e7, -1e6, -1e5, -1e4, -1e3, -1e2, -10, -1, -1}}};

  /// Sets the top bit of the first byte that matches, and perhaps of later ones.
  static std::uint64_t findEqualBytes(std::uint64_t word, std::uint64_t pattern) {
    const std::uint64_t difference = word ^ pattern;
    return (difference - kLowBitPerByte) & ~difference & (kLowBitPerByte << 7U);
  }

  std::uint64_t separatorPattern_;
  std::uint64_t decimalPattern_;
};

}  // namespace monogene
