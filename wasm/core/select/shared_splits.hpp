#pragma once

#include "select/screen.hpp"

// Many permutations of the labels under a few splits that each leave out many samples, as leave-one-cohort-out does.
namespace monogene {

/// Whether `selectPerSharedSplit` suits `folds` of `values`.
bool hasFewSharedSplits(const Matrix& values, FoldSpan folds);

/// The result of `ranker.selectAmongGenes`. Each split's training samples are copied into a matrix of their own, in
/// which no sample is left out, so that `PermutationPrefilter` applies.
std::vector<Selection> selectPerSharedSplit(const UnivariateRanker& ranker, const Matrix& values,
                                            std::span<const int> genes, FoldSpan folds,
                                            const SelectionCutoff& selectionCutoff);

}  // namespace monogene
