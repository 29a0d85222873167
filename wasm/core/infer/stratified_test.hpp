#pragma once

#include "design/design.hpp"

namespace monogene {

/// The F-test of the class in an analysis of variance that also has a term for the stratum.
struct StratifiedClassTest {
  /// @param values One for each sample of `design`; NaN is omitted.
  StratifiedClassTest(std::span<const double> values, const Design& design);

  /// Zero if no stratum holds two classes, or the values do not vary within any.
  double f = 0;
  double minusLogP = 0;
  /// For two classes: the mean of class 1 minus that of class 0, adjusted for the strata.
  double meanDifference = 0;
};

}  // namespace monogene
