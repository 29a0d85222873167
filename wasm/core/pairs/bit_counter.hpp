#pragma once

#include <array>
#include <cstdint>

namespace monogene {

inline constexpr int kBitLaneCount = 256;
/// `kBitLaneCount` one-bit lanes.
using BitVector = std::uint64_t __attribute__((vector_size(kBitLaneCount / 8), aligned(16)));

inline bool hasAnyBit(const BitVector& bits) { return __builtin_reduce_or(bits) != 0; }

/// A carry-save adder: adds the bits `a` and `b` to `sum` in every lane, and returns the carries.
inline BitVector addCarrySave(BitVector& sum, const BitVector& a, const BitVector& b) {
  const BitVector halfSum = a ^ b;
  const BitVector carry = (a & b) | (halfSum & sum);
  sum ^= halfSum;
  return carry;
}

/// A bit-sliced counter per lane: `digits_[d]` holds binary digit d of every lane's count.
class BitCounter {
 public:
  static constexpr int kStride = 8;

  /// Starts at zero. `digitCount`, at most 20, is the bit width of the maximum count.
  explicit BitCounter(int digitCount) : digitCount_(digitCount < 4 ? 4 : digitCount) {
    for (int digit = 0; digit < digitCount_; ++digit) digits_[digit] = BitVector{};
  }

  /// Adds the bits of `getMask(i)` for 0 ≤ i < `maskCount`, a multiple of `kStride` (Harley–Seal algorithm).
  template <class GetMask>
  void addMasks(int maskCount, GetMask getMask) {
    BitVector ones = digits_[0];
    BitVector twos = digits_[1];
    BitVector fours = digits_[2];
    const auto addFourMasks = [&](int i) {
      const BitVector firstCarry = addCarrySave(ones, getMask(i), getMask(i + 1));
      return addCarrySave(twos, firstCarry, addCarrySave(ones, getMask(i + 2), getMask(i + 3)));
    };
    for (int i = 0; i < maskCount; i += kStride) {
      const BitVector firstCarry = addFourMasks(i);
      propagateCarry(3, addCarrySave(fours, firstCarry, addFourMasks(i + 4)));
    }
    digits_[0] = ones;
    digits_[1] = twos;
    digits_[2] = fours;
  }

  /// Adds `weight` times the counts of `other`.
  void add(const BitCounter& other, unsigned weight) {
    for (; weight != 0; weight &= weight - 1) {
      int digit = __builtin_ctz(weight);
      BitVector carry{};
      for (int i = 0; i < other.digitCount_ && digit < digitCount_; ++i)
        carry = addCarrySave(digits_[digit++], other.digits_[i], carry);
      propagateCarry(digit, carry);
    }
  }

  /// Returns the lanes whose count is at most `low` or at least `high`. Both must be non-negative and fit in the
  /// counter's digits.
  [[nodiscard]] BitVector findLanesOutside(int low, int high) const {
    BitVector isAboveLow{};
    BitVector isAtLeastHigh = ~BitVector{};
    for (int digit = 0; digit < digitCount_; ++digit) {
      isAboveLow = ((low >> digit) & 1) != 0 ? isAboveLow & digits_[digit] : isAboveLow | digits_[digit];
      isAtLeastHigh = ((high >> digit) & 1) != 0 ? isAtLeastHigh & digits_[digit] : isAtLeastHigh | digits_[digit];
    }
    return ~isAboveLow | isAtLeastHigh;
  }

 private:
  void propagateCarry(int digit, BitVector carry) {
    for (; digit < digitCount_; ++digit) {
      const BitVector nextCarry = digits_[digit] & carry;
      digits_[digit] ^= carry;
      carry = nextCarry;
    }
  }

  std::array<BitVector, 20> digits_;  // NOLINT(*-member-init): only `digitCount_` of them are used
  int digitCount_;
};

}  // namespace monogene
