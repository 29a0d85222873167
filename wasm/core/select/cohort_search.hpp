#pragma once

#include <optional>

#include "folds/fold.hpp"

namespace monogene {

/// Finds the best gene by the pooled t-test for many permutations of two classes, with each cohort left out in turn.
/// Each cohort's class sums are computed once, and serve all the training sets that hold it. See docs/screens.md.
/// @param values Genes × samples.
/// @param permutedDesigns Only their class labels are read.
/// @param splits Their left-out samples, the cohorts, must partition all samples.
/// @return Permutations × splits, row-major: the gene that `makeTTest({})` selects. Nullopt if a value is missing or
/// out
///   of range, or if a training set has no eligible gene.
std::optional<std::vector<int>> findBestGenesWithoutEachCohort(const Matrix& values,
                                                               std::span<const Design> permutedDesigns,
                                                               std::span<const SplitPtr> splits);

}  // namespace monogene
