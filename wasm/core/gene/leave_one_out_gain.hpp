#pragma once

#include "gene/gene_values.hpp"

namespace monogene {

/// An upper bound on the total information gain, in bits, of the `Discretisation` of the ascending two-class
/// `sortedValues`, with any one observation left out or none. It is zero only if no cutoff is ever accepted. See
/// docs/screens.md.
double boundLeaveOneOutGain(std::span<const Observation> sortedValues);

}  // namespace monogene
