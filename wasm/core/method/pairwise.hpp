#pragma once

#include "folds/class_pairs.hpp"
#include "method/method.hpp"
#include "select/selector.hpp"

namespace monogene {

/// How one or more two-class methods are validated on all pairs of classes.
struct PairValidation {
  /// Returns each method's results on the folds of the `PairFolds`, in order.
  std::function<std::vector<FoldResults>(const Matrix&, const PairFolds&)> validate;
  /// Whether the methods ignore a fold's seed. A pair of classes then has the same model in all folds that leave out
  /// the same of its samples, and is fitted once for them.
  bool ignoresSeed = false;
};

/// Validates the two-class methods of `validateJointly` without work that is shared between pairs of classes.
PairValidation makePairValidation(JointValidation validateJointly, bool ignoresSeed);
/// Validates the `makeSelectionPipeline` of these arguments, which must ignore the seed. The t-test and Wilcoxon's test
/// then select for all pairs in one pass over the genes.
PairValidation makePipelinePairValidation(SelectorPtr selector, SelectionCutoff selectionCutoff,
                                          ClassifierPtr classifier);

/// One-versus-one voting: fits `binaryMethod`, including its gene selection, to each pair of classes.
/// `pairValidation` must validate that method alone.
MethodPtr makePairwiseMethod(MethodPtr binaryMethod, PairValidation pairValidation);
/// The same for the two-class methods that `pairValidation` validates.
JointValidation makePairwiseValidation(PairValidation pairValidation);

/// The voting model. `members` holds one model for each pair of classes, in the order (0, 1), (0, 2), …, (1, 2), …
ModelPtr makeVoteModel(std::vector<ModelPtr> members, int classCount);

}  // namespace monogene
