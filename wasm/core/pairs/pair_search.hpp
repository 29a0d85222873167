#pragma once

#include "pairs/top_pair_accumulator.hpp"

namespace monogene {

/// Finds the top-scoring pairs (TSP) of each of the two-class `folds`, among the genes of `values` (genes × samples)
/// that have no missing training value.
/// @return For each fold, up to `pairCount` disjoint pairs, chosen greedily, best first.
std::vector<std::vector<GenePair>> findTopPairs(const Matrix& values, FoldSpan folds, int pairCount);

}  // namespace monogene
