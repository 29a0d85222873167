#pragma once

#include "folds/fold.hpp"

namespace monogene {

/// Sets of samples whose values plainly come from one specimen: they are far closer to each other than to any other
/// sample. A cluster that holds most of a class, or many samples of several classes as a cell type does, is not a set.
std::vector<SampleIndices> findReplicateSets(const Matrix& values, const Design& design);

}  // namespace monogene
