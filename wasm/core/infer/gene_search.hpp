#pragma once

#include "infer/significance.hpp"
#include "select/search_scope.hpp"

// Westfall and Young's max-statistic permutation test, which controls the family-wise error rate over all genes.
namespace monogene {

/// Appends to `scores[0]` and `scores[1]` the maximum over `geneIndices` of a parametric and of a rank statistic, for
/// each of `permutations` from `first` to `last` − 1. A maximum below that of the observed outcomes, on which no
/// p-value depends, may be understated.
using MaxStatistics = void (*)(const Matrix& values, std::span<const int> geneIndices, const GeneSearch& search,
                               const LabelPermutations& permutations, int first, int last, PermutationScores& scores);

/// For classes: the t-test and Wilcoxon's test, or the F-test and Kruskal–Wallis.
void appendMaxClassStatistics(const Matrix& values, std::span<const int> geneIndices, const GeneSearch& search,
                              const LabelPermutations& permutations, int first, int last, PermutationScores& scores);
/// For survival: the absolute correlation of the log-rank scores with a gene's values, and with its ranks.
void appendMaxCorrelations(const Matrix& values, std::span<const int> geneIndices, const GeneSearch& search,
                           const LabelPermutations& permutations, int first, int last, PermutationScores& scores);

/// The maximum over the genes of `search` of two statistics, under each of `permutations`. `values` is genes × samples.
PermutationScores computeMaxStatistics(const Matrix& values, const GeneSearch& search,
                                       const LabelPermutations& permutations, MaxStatistics appendMaxStatistics);

/// The gene test on two classes alone or, if `secondClass` is −1, on `firstClass` against all others.
struct ClassContrast {
  int firstClass;
  int secondClass;
  Significance significance;
};
BOOST_DESCRIBE_STRUCT(ClassContrast, (), (firstClass, secondClass, significance))

struct ClassContrasts {
  /// One for each pair of classes.
  std::vector<ClassContrast> pairs;
  /// The classes that have a marker gene. A class can differ from the rest although it equals one other class, so it
  /// must also be significant against each other class.
  std::vector<ClassContrast> markers;
};
BOOST_DESCRIBE_STRUCT(ClassContrasts, (), (pairs, markers))

/// Runs the gene test on each contrast of a multiclass `design`, with min(`permutationCount`, 199) permutations.
/// @param values Genes × samples.
ClassContrasts testClassContrasts(const Matrix& values, const GeneSearch& search, const Design& design,
                                  int permutationCount, Seed seed);

}  // namespace monogene
