#pragma once

#include "design/regression.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// A gene's row, or −1 if none is eligible, and its absolute correlation.
struct MaxCorrelation {
  int gene = -1;
  double magnitude = 0;
};

/// Finds the gene with the largest absolute partial correlation with each target. A permutation p-value does not depend
/// on the maxima below the observed statistic, so a maximum below the first target's may be understated.
/// @param values Genes × all samples, of which only `searchedGenes` and `samples` are read.
/// @param targets `samples` × targets, each column residualised by `nullModel`. The first is the observed one.
/// @param testedMagnitudes For each statistic, a further value to be tested: no maximum that reaches it is understated.
/// @return One maximum for each target: first by the genes' values, and second by their ranks.
std::array<std::vector<MaxCorrelation>, 2> findMaxCorrelations(const Matrix& values, std::span<const int> searchedGenes,
                                                               const SampleIndices& samples, const NullModel& nullModel,
                                                               const Eigen::MatrixXd& targets,
                                                               std::array<double, 2> testedMagnitudes = {1, 1});

}  // namespace monogene
