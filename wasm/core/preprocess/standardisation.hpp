#pragma once

#include "preprocess/preprocessing.hpp"
#include "table/matrix.hpp"

namespace monogene {

struct Standardisation {
  /// The stratum of each sample, from 0.
  std::vector<int> stratumIndices{};
  /// Its normalisation and its variance and fold-change filters need the original scale, and so are applied first.
  Preprocessing preprocessing{};
};
BOOST_DESCRIBE_STRUCT(Standardisation, (), (stratumIndices, preprocessing))

/// Gives the observed values of `row` mean 0 and standard deviation 1 (n − 1) within each of `strata`, which hold
/// indices into it. Values that are constant in a stratum become 0.
void standardiseRow(std::span<double> row, std::span<const std::vector<int>> strata);

/// Gives each gene mean 0 and standard deviation 1 (n − 1) over its observed values within each stratum, in place. A
/// gene that is constant in a stratum becomes 0 there, and a gene that a filter drops becomes missing. No label is
/// used.
/// @param values Genes × samples, after `applyScaling`.
void standardiseWithinStrata(const Standardisation& standardisation, Matrix& values);

}  // namespace monogene
