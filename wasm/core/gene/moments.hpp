#pragma once

#include "gene/gene_values.hpp"

namespace monogene {

/// The count, mean and centred sum of squares of a set of values.
struct Moments {
  double n = 0;
  double mean = 0;
  /// The sum of squared deviations: exactly zero when the values are equal.
  double sumOfSquares = 0;

  /// Returns the moments of the union of the two sets.
  [[nodiscard]] Moments operator+(const Moments& other) const {
    if (n == 0) return other;
    const double total = n + other.n;
    const double meanDifference = other.mean - mean;
    return {total, mean + meanDifference * other.n / total,
            sumOfSquares + other.sumOfSquares + meanDifference * meanDifference * n * other.n / total};
  }
};

/// Accumulates moments as deviations from `origin`. An `origin` within the range of the values limits cancellation
/// error.
struct MomentAccumulator {
  double origin = 0;
  double n = 0;
  double sum = 0;
  double sumOfSquares = 0;

  /// Adds `value`; a `weight` of −1 removes it.
  void add(double value, double weight = 1) {
    n += weight;
    sum += weight * (value - origin);
    sumOfSquares += weight * square(value - origin);
  }
  [[nodiscard]] Moments getMoments() const {
    if (n == 0) return {};
    const double shift = sum / n;
    return {n, origin + shift, std::max(sumOfSquares - sum * shift, 0.0)};
  }
};

/// Computes the moments of `geneValues` within each class.
PerClass<Moments> computeClassMoments(const GeneValues& geneValues);
/// Computes the moments of the non-missing values of `row` at the indices `samples`; all zero if there are none.
Moments computeMoments(std::span<const double> row, std::span<const int> samples);

/// Computes the moments of `row` over `trainingSamples` (the pool without `leftOut`) by subtracting `leftOut` from
/// `poolMoments`. Set `kIsComplete` only if `row` has no missing value.
template <bool kIsComplete>
Moments downdateMoments(std::span<const double> row, const Moments& poolMoments, std::span<const int> leftOut,
                        std::span<const int> trainingSamples) {
  MomentAccumulator accumulator{poolMoments.mean, poolMoments.n, 0, poolMoments.sumOfSquares};
  for (const int sample : leftOut) {
    if (kIsComplete || !isMissing(row[sample])) accumulator.add(row[sample], -1);
  }
  const Moments moments = accumulator.getMoments();
  // Recompute after catastrophic cancellation, where the remaining sum of squares is mostly rounding error.
  return moments.sumOfSquares < 1e-4 * poolMoments.sumOfSquares ? computeMoments(row, trainingSamples) : moments;
}

/// Replaces the missing entries of `values` (genes × samples) with their gene's mean, and returns the gene means.
Vector imputeMeans(Matrix& values);

/// Returns the moments of all classes together.
inline Moments combineMoments(std::span<const Moments> classMoments) {
  return std::accumulate(classMoments.begin(), classMoments.end(), Moments{});
}

/// The within-class sum of squares of a one-way analysis of variance.
inline double computeWithinSumOfSquares(std::span<const Moments> classMoments) {
  double withinSumOfSquares = 0;
  for (const Moments& moments : classMoments) withinSumOfSquares += moments.sumOfSquares;
  return withinSumOfSquares;
}

/// The between-class sum of squares of a one-way analysis of variance.
double computeBetweenSumOfSquares(std::span<const Moments> classMoments);

}  // namespace monogene
