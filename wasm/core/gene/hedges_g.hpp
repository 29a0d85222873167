#pragma once

#include "base/random_effects.hpp"
#include "gene/moments.hpp"

namespace monogene {

/// Hedges' g of `target` against `reference` with its large-sample variance, as metafor's escalc("SMD") gives them.
/// @return Nothing if a class is empty, there are fewer than four values, or the values do not vary within a class.
inline std::optional<StudyEffect> computeHedgesG(const Moments& reference, const Moments& target) {
  const double n = reference.n + target.n;
  const double df = n - 2;
  const double sumOfSquares = reference.sumOfSquares + target.sumOfSquares;
  if (reference.n == 0 || target.n == 0 || df < 2 || sumOfSquares == 0) return std::nullopt;
  const double biasCorrection = std::exp(std::lgamma(df / 2) - std::lgamma((df - 1) / 2)) / std::sqrt(df / 2);
  const double g = biasCorrection * (target.mean - reference.mean) / std::sqrt(sumOfSquares / df);
  return StudyEffect{g, 1 / reference.n + 1 / target.n + square(g) / (2 * n)};
}

}  // namespace monogene
