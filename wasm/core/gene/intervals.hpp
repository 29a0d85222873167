#pragma once

#include "gene/gene_values.hpp"

namespace monogene {

/// A partition of a gene's range into intervals by Fayyad and Irani's recursive entropy splitting, with the minimum
/// description length (MDL) stopping criterion.
struct Discretisation {
  explicit Discretisation(const GeneValues& sortedValues);

  /// The number of intervals.
  [[nodiscard]] int size() const { return getSize(cutoffs) + 1; }
  /// Returns the zero-based index of the interval that contains `value`, or −1 if `value` is missing.
  [[nodiscard]] int findInterval(double value) const {
    return isMissing(value) ? -1 : static_cast<int>(std::ranges::lower_bound(cutoffs, value) - cutoffs.begin());
  }

  /// Ascending; each is the inclusive upper bound of an interval.
  std::vector<double> cutoffs;
  /// Sample counts, intervals × classes. Empty if no cutoff was accepted.
  std::vector<PerClass<int>> classCounts;
};

/// With two classes, the MDL cost of a cutoff is at least log₂(candidate count) + log₂7 − 2 bits.
inline constexpr double kMinCutoffOverheadBits = 0.8;

/// The total information gain, in bits, that a cutoff must exceed under the MDL criterion, given the class counts of
/// the interval and of its two sides. As in Weka, encoding the cutoff costs log₂(`candidateCount`) bits.
double computeCutoffCost(int candidateCount, std::span<const int> totalCounts, std::span<const int> lowCounts,
                         std::span<const int> highCounts);

}  // namespace monogene
