#pragma once

#include "select/screen.hpp"

namespace monogene {

/// Computes |z| of the rank-sum test for classes of `firstSize` and `secondSize` samples.
/// @param signSum Σ sign(x − y) over all pairs of x in the first class and y in the second.
inline double computeWilcoxonZ(double signSum, double firstSize, double secondSize) {
  return std::abs(signSum) / std::sqrt(firstSize * secondSize * (firstSize + secondSize + 1) / 3);
}

/// Ranks by the Wilcoxon rank-sum test (score |z|), or the Kruskal–Wallis test for more than two classes (score √H).
/// There is no tie correction, since it would favour genes with many values at the detection floor.
std::shared_ptr<const UnivariateRanker> makeWilcoxonTest(const Eligibility& eligibility);

}  // namespace monogene
