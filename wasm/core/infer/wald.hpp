#pragma once

#include <cmath>

#include "base/distributions.hpp"
#include "infer/significance.hpp"

// Two-sided Wald tests by Student's t with `df` degrees of freedom, or by the normal distribution if `df` is infinite.
namespace monogene {

/// The half-width of a 95% interval, in standard errors.
inline double computeWaldQuantile(double df) {
  return std::sqrt(std::isinf(df) ? computeChiSquareCritical(kAlpha, 1) : computeFCritical(kAlpha, 1, df));
}

/// The p-value of `squaredStatistic`, the square of an estimate divided by its variance.
inline double computeWaldP(double squaredStatistic, double df) {
  return std::isinf(df) ? computeChiSquareTail(squaredStatistic, 1)
                        : std::exp(-computeFMinusLogP(squaredStatistic, 1, df));
}

}  // namespace monogene
