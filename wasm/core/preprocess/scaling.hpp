#pragma once

#include "preprocess/preprocessing.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// Clamps, transforms and then centres or standardises each sample of `values` (genes × samples) in place.
/// @throws InputError unless `scaling.floor` is below `scaling.ceiling`.
void applyScaling(const Scaling& scaling, Matrix& values);

/// Scales each column of `values` in place to mean 0 and standard deviation 1 over its non-missing genes.
void standardiseSamples(Matrix& values);

}  // namespace monogene
