#pragma once

#include "method/method.hpp"
#include "validate/scheme.hpp"

namespace monogene {

/// Repeats a whole validation for each of `permutedDesigns`, and returns its `Scorer` score.
/// @param values Genes × samples.
/// @param firstPermutation The index of the first design within the whole test, where 0 is the observed labels. It
///   seeds the splits, which are drawn anew for each design if they depend on the labels.
std::vector<double> computePermutationScores(const Method& method, const Matrix& values,
                                             std::vector<Design> permutedDesigns, const Scheme& scheme, Seed seed,
                                             int firstPermutation);

}  // namespace monogene
