#pragma once

#include "design/design.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// Finds pairs of samples of different cohorts that seem to be one specimen, whatever the cohorts' platforms and
/// scales. Genes are standardised within each cohort, and the leading principal components, which unrelated samples of
/// one subtype share, are removed. A pair's correlation must then stand far above any other that either sample has in
/// the other's cohort.
/// @param values Genes by samples.
/// @param cohortIndices The cohort of each column of `values`, from 0.
/// @return Pairs of sample indices, each in ascending order.
std::vector<SampleIndices> findCrossCohortPairs(const Matrix& values, const std::vector<int>& cohortIndices);

}  // namespace monogene
