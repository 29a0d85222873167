#pragma once

#include <span>
#include <vector>

// Order statistics of long vectors, such as a sample's values of all genes.
namespace monogene {

/// Returns the order statistics of `values` at the zero-based ranks `rank` and `rank` + 1; both are the maximum if
/// `rank` is the last. `values` must not contain NaN, and may be reordered.
std::pair<double, double> selectNthAndNext(std::span<double> values, int rank);

/// R's default quantile (type 7) of the observed values; missing if there are none.
double quantile(std::vector<double> values, double probability);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// Returns the indices of the non-missing `values` in ascending order of value. The sort is stable.
std::vector<int> argsort(std::span<const double> values);

/// Calls `visit(first, last)` for each half-open range of positions in `order` whose `values` are equal. `order` holds
/// indices that sort `values`, as from `argsort`.
template <class Order, class Visit>
void forEachTiedRun(std::span<const double> values, const Order& order, Visit visit) {
  const auto size = static_cast<int>(order.size());
  for (int first = 0, last = 1; first < size; first = last++) {
    while (last < size && values[order[last]] == values[order[first]]) ++last;
    visit(first, last);
  }
}

/// Returns the one-based ranks of `values`; ties get their mean rank, and missing values stay missing.
std::vector<double> computeMidRanks(std::span<const double> values);

/// Maps a float, or a SIMD vector of floats, to 32-bit signed integers with the same ordering. Adding zero turns −0
/// into +0.
template <class Integer, class Float>
Integer toSortableBits(const Float& value) {
  const auto bits = __builtin_bit_cast(Integer, value + 0.0F);
  return bits ^ ((bits >> 31) & 0x7FFFFFFF);
}

}  // namespace monogene
