#pragma once

#include "select/class_pair_screen.hpp"

namespace monogene {

/// Creates a screen that computes Wilcoxon's statistic exactly for every pair of classes, from one pass over a gene's
/// sorted values. `values` (genes × samples) and `pairFolds` must outlive the screen.
std::unique_ptr<ClassPairScreen> makePairRankScreen(const Matrix& values, const PairFolds& pairFolds,
                                                    const Eligibility& eligibility);

}  // namespace monogene
