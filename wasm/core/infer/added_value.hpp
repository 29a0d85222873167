#pragma once

#include "infer/significance.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// What one given gene, such as a rule's, adds to the covariates.
struct GeneAddedValue {
  int gene = 0;
  /// Its partial correlation against the permutations' maxima, so it allows for any search that chose the gene.
  double p = 1;
  /// For two classes or survival: the adjusted odds or hazard ratio per standard deviation of its values. It has no
  /// interval, because a gene that was chosen on the same samples has an inflated ratio.
  std::optional<double> ratio{};
};
BOOST_DESCRIBE_STRUCT(GeneAddedValue, (), (gene, p, ratio))

/// The test of whether any gene is associated with the outcome after adjustment for the covariates.
struct AddedValueTest : Significance {
  /// The gene with the largest partial correlation; −1 if none is eligible.
  int gene = -1;
  /// The number of complete cases. Others are omitted, because a gene that only predicts an imputed covariate would
  /// appear to add information.
  int sampleCount = 0;
  /// Absent unless a gene was given.
  std::optional<GeneAddedValue> ruleGene{};
};
BOOST_DESCRIBE_STRUCT(AddedValueTest, (Significance), (gene, sampleCount, ruleGene))

/// The max-statistic permutation test on partial correlations, permuting residuals as Freedman and Lane do. With more
/// than two classes, the maximum also runs over the one-versus-rest contrasts.
/// @param values Genes × samples.
/// @param genes The rows to search; empty for all.
/// @param design Must hold the covariates.
/// @param ruleGene A row to test by itself as well.
AddedValueTest testAddedValue(const Matrix& values, const std::vector<int>& genes, const Design& design,
                              int permutationCount, Seed seed, std::optional<int> ruleGene = {});

}  // namespace monogene
