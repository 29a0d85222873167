#include "base/order.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <array>
#include <cstdint>

#include "base/numbers.hpp"

namespace monogene {
namespace {

constexpr int kProbeCount = 255;
/// Three standard errors of the rank of the median among `kProbeCount` sampled values.
constexpr int kProbeMargin = 24;
constexpr unsigned kDigitBits = 11;
constexpr size_t kMinRadixSortSize = 400;

std::pair<double, double> quickselectPair(std::span<double> values, int rank) {
  const auto nth = values.begin() + rank;
  std::ranges::nth_element(values, nth);
  return {*nth, nth + 1 == values.end() ? *nth : *std::min_element(nth + 1, values.end())};
}

/// One stable pass of a radix sort, on the `kDigitBits` bits that start at bit `shift`.
[[gnu::noinline]] void sortByDigit(std::span<const std::uint64_t> items, std::uint64_t* sorted, unsigned shift) {
  std::array<unsigned, 1U << kDigitBits> bucketOffsets{};
  const auto getDigit = [&](std::uint64_t item) { return (item >> shift) & (bucketOffsets.size() - 1); };
  for (const std::uint64_t item : items) ++bucketOffsets[getDigit(item)];
  std::exclusive_scan(bucketOffsets.begin(), bucketOffsets.end(), bucketOffsets.begin(), 0U);
  for (const std::uint64_t item : items) sorted[bucketOffsets[getDigit(item)]++] = item;
}

}  // namespace

// Quantiles of a small sample bracket the result, and one branchless pass discards the values outside the bracket.
std::pair<double, double> selectNthAndNext(std::span<double> values, int rank) {
  const int size = getSize(values);
  if (size < 8 * kProbeCount) return quickselectPair(values, rank);
  std::array<double, kProbeCount> probes{};
  for (int i = 0; i < kProbeCount; ++i) probes[i] = values[static_cast<size_t>(i) * (size / kProbeCount)];
  const auto probeRank = static_cast<int>(1.0 * rank / size * kProbeCount);
  const double low = probeRank < kProbeMargin ? -kInfinity : quickselectPair(probes, probeRank - kProbeMargin).first;
  const double high =
      probeRank + kProbeMargin >= kProbeCount ? kInfinity : quickselectPair(probes, probeRank + kProbeMargin).first;
  std::vector<double> buffer(size);
  double* out = buffer.data();
  int belowCount = 0;
  for (const double value : values) {
    *out = value;
    belowCount += static_cast<int>(value < low);
    out += static_cast<int>(value >= low) & static_cast<int>(value <= high);
  }
  const std::span bracketedValues(buffer.data(), out);
  return rank >= belowCount && rank + 1 < belowCount + getSize(bracketedValues)
             ? quickselectPair(bracketedValues, rank - belowCount)
             : quickselectPair(values, rank);
}

double quantile(std::vector<double> values, double probability) {
  std::erase_if(values, [](double value) { return isMissing(value); });
  if (values.empty()) return kMissing;
  const double position = probability * (getSize(values) - 1);
  const auto [lowerValue, upperValue] = selectNthAndNext(values, static_cast<int>(position));
  const double fraction = position - std::floor(position);
  return fraction == 0 ? lowerValue : std::lerp(lowerValue, upperValue, fraction);
}

// Radix-sorts single-precision keys, five times as fast as a comparison sort, then sorts runs of equal keys exactly.
std::vector<int> argsort(std::span<const double> values) {
  std::vector<std::uint64_t> items(values.size());
  size_t observedCount = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto key = static_cast<std::uint32_t>(toSortableBits<int>(static_cast<float>(values[i]))) ^ 0x80000000U;
    items[observedCount] = std::uint64_t{key} << 32U | i;
    observedCount += isMissing(values[i]) ? 0 : 1;
  }
  items.resize(observedCount);
  std::vector<std::uint64_t> sorted(observedCount);
  if (observedCount < kMinRadixSortSize) boost::sort::pdqsort_branchless(items.begin(), items.end());
  for (unsigned shift = 32; shift < 64 && observedCount >= kMinRadixSortSize; shift += kDigitBits) {
    sortByDigit(items, sorted.data(), shift);
    items.swap(sorted);
  }
  std::vector<int> order(items.begin(), items.end());
  for (size_t first = 0, last = 1; first < observedCount; first = last++) {
    while (last < observedCount && (items[last] ^ items[first]) >> 32U == 0) ++last;
    const auto run = std::span(order).subspan(first, last - first);
    const auto getValue = [&](int i) { return values[i]; };
    if (run.size() > 1 && !std::ranges::is_sorted(run, {}, getValue)) std::ranges::stable_sort(run, {}, getValue);
  }
  return order;
}

std::vector<double> computeMidRanks(std::span<const double> values) {
  const std::vector<int> order = argsort(values);
  std::vector<double> ranks(values.size(), kMissing);
  forEachTiedRun(values, order, [&](int first, int last) {
    for (int i = first; i < last; ++i) ranks[order[i]] = (first + last + 1) / 2.0;
  });
  return ranks;
}

}  // namespace monogene
