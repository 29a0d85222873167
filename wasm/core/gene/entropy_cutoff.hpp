#pragma once

#include <optional>

#include "gene/gene_values.hpp"

namespace monogene {

/// A binary split of one gene's values.
struct EntropyCutoff {
  /// The low side is x ≤ value.
  double value;
  /// The number of observations on the low side.
  int lowCount;
  /// The size-weighted class entropy of the two sides, in bits.
  double entropy;
};

/// Returns a cutoff c with `low` ≤ c < `high`: their mean, or `low` if the mean rounds to `high`.
inline double midpoint(double low, double high) {
  const double middle = (low + high) / 2;
  return middle < high ? middle : low;
}

/// Finds the cutoff that minimises the class entropy of the ascending `sortedValues`; the lowest of those within 1e-12
/// bits of the minimum. Candidates lie between adjacent distinct values, unless all observations at both values have
/// the same class. Returns nullopt if there is no candidate.
std::optional<EntropyCutoff> findBestCutoff(std::span<const Observation> sortedValues, int classCount);

}  // namespace monogene
