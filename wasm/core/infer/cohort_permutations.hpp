#pragma once

#include "infer/label_permutations.hpp"
#include "method/registry.hpp"
#include "validate/scheme.hpp"

namespace monogene {

/// The fast path of `computePermutationScores` for the default SGC-t under leave-one-cohort-out. It returns the same
/// scores for `permutations` from `first` to `last` − 1, without building folds or storing predictions.
/// @param values Genes × samples.
/// @return Nullopt for any other method, scheme or preprocessing, and for data with missing values.
std::optional<std::vector<double>> computeCohortPermutationScores(const MethodSpec& method,
                                                                  const Preprocessing& preprocessing,
                                                                  const Scheme& scheme, const Matrix& values,
                                                                  const LabelPermutations& permutations, int first,
                                                                  int last);

}  // namespace monogene
