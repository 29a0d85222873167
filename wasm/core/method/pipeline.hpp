#pragma once

#include "method/method.hpp"
#include "select/selector.hpp"

namespace monogene {

/// Selects genes with `selector`, and fits `classifier` to them. `selectionCutoff` must hold exactly one cutoff.
MethodPtr makeSelectionPipeline(SelectorPtr selector, SelectionCutoff selectionCutoff, ClassifierPtr classifier);
/// Gives all genes to `classifier`, which searches them itself.
MethodPtr makeAllGenesMethod(ClassifierPtr classifier);
/// Validates `classifier`, which ranks all genes itself, at each of the ascending `geneCounts`.
JointValidation makeRankingValidation(ClassifierPtr classifier, std::vector<int> geneCounts);

/// Validates every combination of a selection cutoff and a classifier, with one gene selection for each fold.
/// @param values Genes × samples.
/// @return The results of all folds, at index cutoff index × classifier count + classifier index.
std::vector<FoldResults> validateGrid(const Selector& selector, const SelectionCutoff& selectionCutoff,
                                      std::span<const ClassifierPtr> classifiers, const Matrix& values, FoldSpan folds);

}  // namespace monogene
