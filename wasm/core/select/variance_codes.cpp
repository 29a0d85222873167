#include "select/variance_codes.hpp"

#include <bit>

#include "base/numbers.hpp"

namespace monogene {
namespace {

/// A code then spans a relative width of at least 7e-6.
constexpr int kMinCodeShift = 7;

struct CodedGene {
  int code;
  int index;
};

/// Lists the genes whose code is from `minCode` to `maxCode`, in ascending order of code.
[[gnu::noinline]] std::vector<CodedGene> collectCodes(std::span<const CodeVector> codes, int minCode, int maxCode) {
  using BoolVector = bool __attribute__((ext_vector_type(8)));
  std::vector<CodedGene> genes;
  const CodeVector min = CodeVector{} + static_cast<short>(minCode);
  const CodeVector max = CodeVector{} + static_cast<short>(maxCode);
  for (const CodeVector& vector : codes) {
    const CodeVector isInside = (vector >= min) & (vector <= max);
    forEachLane(__builtin_bit_cast(unsigned char, __builtin_convertvector(isInside < 0, BoolVector)), [&](int lane) {
      genes.push_back({vector[lane], static_cast<int>(&vector - codes.data()) * 8 + lane % 2 * 4 + lane / 2});
    });
  }
  std::ranges::sort(genes, {}, &CodedGene::code);
  return genes;
}

}  // namespace

VarianceCoding::VarianceCoding(float min, float max) : base(std::bit_cast<int>(min)), shift(kMinCodeShift) {
  const int range = std::bit_cast<int>(max) - base;
  while (range >> shift >= kIneligibleCode - 1) ++shift;
  maxCode = range >> shift;
}

[[gnu::noinline]] int countCodesBelow(std::span<const CodeVector> codes, int limit) {
  // A lane of 16 bits counts this many vectors.
  constexpr size_t kMaxChunkSize = 32000;
  const CodeVector limits = CodeVector{} + static_cast<short>(limit);
  int count = 0;
  for (; !codes.empty(); codes = codes.subspan(std::min(kMaxChunkSize, codes.size()))) {
    CodeVector counts{};
#pragma unroll 4
    for (const CodeVector& vector : codes.first(std::min(kMaxChunkSize, codes.size()))) counts -= vector < limits;
    count += __builtin_reduce_add(multiplyAddPairs(std::bit_cast<Int4>(counts), Int4{} + 0x10001));
  }
  return count;
}

int selectCode(std::span<const CodeVector> codes, int rank) {
  int code = 0;
  for (int step = (kIneligibleCode + 1) / 2; step > 0; step /= 2)
    code += countCodesBelow(codes, code + step) <= rank ? step : 0;
  return code;
}

// The codes are about evenly spread, so interpolation narrows the bracket in a few passes.
std::optional<RankCandidates> findRankCandidates(std::span<const CodeVector> codes, int lowRank, int highRank,
                                                 int maxCode) {
  constexpr int kMaxCollectedCount = 40;
  constexpr int kMaxInterpolationCount = 5;
  // The codes at both ranks are at least `low` and below `high`.
  int low = 2;
  int high = maxCode - 1;
  int belowLowCount = countCodesBelow(codes, low);
  int belowHighCount = countCodesBelow(codes, high);
  if (high <= low || belowLowCount > lowRank || belowHighCount <= highRank) return std::nullopt;
  for (int step = 0; belowHighCount - belowLowCount > kMaxCollectedCount && high - low > 1; ++step) {
    const bool raisesLow = lowRank - belowLowCount > belowHighCount - highRank;
    const int targetRank = lowRank + (raisesLow ? -kMaxCollectedCount : kMaxCollectedCount) / 4;
    const double fraction =
        step < kMaxInterpolationCount ? 1.0 * (targetRank - belowLowCount) / (belowHighCount - belowLowCount) : 0.5;
    const int probe = std::clamp(low + static_cast<int>(fraction * (high - low)), low + 1, high - 1);
    const int count = countCodesBelow(codes, probe);
    if (count > lowRank && count <= highRank) break;
    (count <= lowRank ? low : high) = probe;
    (count <= lowRank ? belowLowCount : belowHighCount) = count;
  }
  const std::vector<CodedGene> genes = collectCodes(codes, low - 1, high);
  const int firstRank = belowLowCount - static_cast<int>(std::ranges::count(genes, low - 1, &CodedGene::code));
  RankCandidates candidates{{}, firstRank};
  for (const auto [code, index] : genes) {
    if (code < genes[lowRank - firstRank].code - 1) {
      ++candidates.belowCount;
    } else if (code <= genes[highRank - firstRank].code + 1) {
      candidates.geneIndices.push_back(index);
    }
  }
  return candidates;
}

}  // namespace monogene
