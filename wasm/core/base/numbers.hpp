#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace monogene {

/// The representation of a missing value. Test for it with `isMissing`.
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline bool isMissing(double value) { return std::isnan(value); }

template <class T>
constexpr T square(T value) {
  return value * value;
}

/// The size of `items` as a signed integer.
template <class Container>
int getSize(const Container& items) {
  return static_cast<int>(items.size());
}

/// Returns the indices 0, 1, …, `size` − 1.
inline std::vector<int> makeIndexRange(int size) {
  std::vector<int> range(size);
  std::iota(range.begin(), range.end(), 0);
  return range;
}

/// The index of the maximum of `items`; the first one in a tie.
template <class Range>
int argmax(const Range& items) {
  return static_cast<int>(std::max_element(items.begin(), items.end()) - items.begin());
}

/// The index of the minimum of `items`; the last one in a tie.
inline int lastArgmin(const std::vector<int>& items) {
  return static_cast<int>(items.rend() - std::ranges::min_element(items.rbegin(), items.rend())) - 1;
}

}  // namespace monogene
