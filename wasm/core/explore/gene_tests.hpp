#pragma once

#include "base/record.hpp"
#include "folds/fold.hpp"

namespace monogene {

/// Each gene's univariate test on all samples; NaN if the gene is not eligible.
struct GeneTests {
  /// Initialises every value to NaN.
  explicit GeneTests(int geneCount) : statistic(geneCount, kMissing), log10P(statistic), effectSize(statistic) {}

  /// t, positive if the second class is higher; F for more than two classes.
  TypedArray<double> statistic;
  TypedArray<double> log10P;
  /// The mean of class 1 minus that of class 0, or the range of more than two means. For survival, the correlation with
  /// the log-rank scores, whose t is the statistic.
  TypedArray<double> effectSize;
  /// Whether the sign of `effectSize` gives a direction.
  bool isSigned = true;
};

/// The pooled t-test or F-test of each row of `values` by class, adjusted for the strata.
GeneTests testClassDifferences(const Matrix& values, const Design& design);
/// The t-test of each row's correlation with the residuals of the null model.
GeneTests testResidualCorrelations(const Matrix& values, const Design& design);

/// The strength of a study's univariate signal, as in table 3 of Wang and Simon (2011).
struct SignalSummary {
  explicit SignalSummary(const GeneTests& tests);

  int testedGeneCount = 0;
  /// The row with the smallest p-value, or −1; the next two fields are its test.
  int bestGene = -1;
  double log10P = 0;
  double statistic = 0;
  int maxEffectGene = -1;
  double maxEffectSize = 0;
  /// The number of genes with p < 0.001, and the number expected under the null hypothesis.
  int significantCount = 0;
  double expectedByChance = 0;
  /// Under the null hypothesis half of the genes have p > 0.5. A table with almost none was probably filtered with the
  /// labels, unless `shiftedClass` explains it.
  bool isLikelyPrefiltered = false;
  /// The class (for survival, 1 is high risk) in which at least 95% of the genes are higher, as they can be if the
  /// samples are not normalised. Absent otherwise, and for more than two classes.
  std::optional<int> shiftedClass{};
};

BOOST_DESCRIBE_STRUCT(SignalSummary, (),
                      (testedGeneCount, bestGene, log10P, statistic, maxEffectGene, maxEffectSize, significantCount,
                       expectedByChance, isLikelyPrefiltered, shiftedClass))
template <>
inline constexpr auto kNullableMembers<SignalSummary> = std::tuple(&SignalSummary::log10P, &SignalSummary::statistic);

}  // namespace monogene
