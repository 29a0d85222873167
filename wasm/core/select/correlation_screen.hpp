#pragma once

#include "folds/fold.hpp"
#include "select/candidate_set.hpp"

namespace monogene {

/// Adds bounds on the squared partial correlation of each gene of `values` (genes × samples) to `candidateSets`, which
/// has one element for each of `folds`. docs/screens.md derives the bounds.
void screenCorrelations(const Matrix& values, FoldSpan folds, std::span<CandidateSet> candidateSets);

}  // namespace monogene
