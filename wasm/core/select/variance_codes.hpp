// Variances as 16-bit codes that preserve their order, from which a median is selected by vectorised counting.
#pragma once

#include <optional>
#include <vector>

#include "base/simd.hpp"

namespace monogene {

/// The codes of eight genes, in the order 0, 4, 1, 5, 2, 6, 3, 7.
using CodeVector = short __attribute__((vector_size(16)));

/// The code of a gene that is not eligible. It is above all others.
inline constexpr int kIneligibleCode = 32767;

/// Maps the bits of a non-negative float, less `base`, to a code by a right shift. Variances out of range saturate.
struct VarianceCoding {
  /// Covers all floats, in steps of under 1%.
  VarianceCoding() = default;
  /// Covers `min` to `max`, in steps that are wider than the rounding error of a variance.
  VarianceCoding(float min, float max);

  /// The codes of two times four `variances`. Each lane of `isEligible` is a comparison's result.
  [[nodiscard]] CodeVector encode(const std::array<Float4, 2>& variances, const std::array<Int4, 2>& isEligible) const {
    const auto encodeHalf = [&](int half) {
      const Int4 code = __builtin_elementwise_max(__builtin_bit_cast(Int4, variances[half]) - base, Int4{}) >> shift;
      return (__builtin_elementwise_min(code, Int4{} + (kIneligibleCode - 1)) | ~isEligible[half]) & kIneligibleCode;
    };
    return __builtin_bit_cast(CodeVector, encodeHalf(0) | encodeHalf(1) << 16);
  }
  /// The lowest variance with `code`.
  [[nodiscard]] float decode(int code) const { return __builtin_bit_cast(float, base + (code << shift)); }

  int base = 0;
  int shift = 16;
  /// The code of the highest variance that is covered.
  int maxCode = kIneligibleCode - 1;
};

/// The number of `codes` below `limit`.
int countCodesBelow(std::span<const CodeVector> codes, int limit);
/// The code at the zero-based `rank` among `codes`.
int selectCode(std::span<const CodeVector> codes, int rank);

/// The genes that can have the variances at two ranks.
struct RankCandidates {
  /// Indices of the genes as they were encoded, eight to a vector.
  std::vector<int> geneIndices;
  /// The number of genes whose variance is certainly lower.
  int belowCount = 0;
};

/// Finds the genes at the zero-based ranks `lowRank` ≤ `highRank`, with all whose code is adjacent to theirs. Returns
/// nullopt unless those codes lie strictly between 0 and `maxCode`.
std::optional<RankCandidates> findRankCandidates(std::span<const CodeVector> codes, int lowRank, int highRank,
                                                 int maxCode);

}  // namespace monogene
