#pragma once

#include "base/record.hpp"
#include "select/selector.hpp"

namespace monogene {

/// Statistics of every gene on all samples, as columns with one element for each gene; NaN if it cannot be tested.
struct GeneTable {
  /// Computes the p-values of `scores`, which `test` produced. The effect sizes stay NaN, for the outcome to fill in.
  /// @param maxStatistics The maximum score over all genes under each permutation; empty to omit `familywiseP`.
  GeneTable(const Matrix& values, const Design& design, const Ranker& test, const std::vector<ScoredGene>& scores,
            std::vector<double> maxStatistics);

  /// Replaces the p-values with those of `StratifiedClassTest`, on each gene's values or on their ranks. A test that
  /// pools standardised strata is conservative if their class fractions differ, and liberal if they are small.
  void stratifyPValues(const Matrix& values, const Design& design, bool usesRanks);

  TypedArray<double> log10P;
  /// Benjamini and Hochberg's adjusted p-value.
  TypedArray<double> log10Fdr;
  /// The fraction of permutations in which some gene scores at least as well.
  TypedArray<double> familywiseP;
  /// The class, or risk group, with the highest expression.
  TypedArray<int> highestClass;
  /// The range of the class means; for survival, the absolute correlation with the log-rank scores.
  TypedArray<double> effectSize;
  /// The AUC of that class against all others, within strata.
  TypedArray<double> auc;
};
BOOST_DESCRIBE_STRUCT(GeneTable, (), (log10P, log10Fdr, familywiseP, highestClass, effectSize, auc))

// These fill the effect sizes of `geneIndices` in `table`. With `isReversed`, a lower value means more of the gene.

/// The range of the class means, the highest class, and its AUC against the others.
void addClassDifferences(const Matrix& values, const Design& design, std::span<const int> geneIndices, bool isReversed,
                         GeneTable& table);
/// The absolute correlation with the residuals of the null model, and its direction.
void addResidualCorrelations(const Matrix& values, const Design& design, std::span<const int> geneIndices,
                             bool isReversed, GeneTable& table);

}  // namespace monogene
