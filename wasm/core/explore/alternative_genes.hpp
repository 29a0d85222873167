#pragma once

#include "base/record.hpp"
#include "select/selector.hpp"

namespace monogene {

struct AlternativeGene {
  int gene;
  /// The fraction of bootstrap samples in which it scores at least as well as the top gene.
  double fraction;
  /// Pearson's correlation with the top gene, over all samples.
  double correlation;
};
BOOST_DESCRIBE_STRUCT(AlternativeGene, (), (gene, fraction, correlation))

/// The division of the classes into two sets that a gene separates best by `test`, among the divisions by its class
/// means.
/// @param values Genes × samples.
/// @returns For each class, 1 if it is in the set with the higher means, and otherwise 0.
std::vector<int> findBestClassSplit(const Matrix& values, const Design& design, const Ranker& test, int geneIndex);

/// The genes that score as well as the top gene in more than 5% of `resampleCount` bootstrap samples, in their order.
/// @param values Genes × samples.
/// @param genes Row indices: the top gene, followed by the candidates.
std::vector<AlternativeGene> findAlternativeGenes(const Matrix& values, const Design& design, const Ranker& test,
                                                  std::span<const int> genes, int resampleCount, Seed seed);

}  // namespace monogene
