#pragma once

#include "infer/performance.hpp"

namespace monogene {

/// Whether a term has an estimate. A `separated` one has no finite maximum-likelihood estimate. A `redundant` one is
/// constant on the complete cases, or follows from the other terms.
enum class TermStatus : std::uint8_t { estimated, separated, redundant };
BOOST_DESCRIBE_ENUM(TermStatus, estimated, separated, redundant)

struct RegressionTerm {
  /// The index among the design's covariates; absent for the score.
  std::optional<int> covariateIndex{};
  /// For a category: the term's level, and the first level among the complete cases, with which it is compared.
  std::optional<int> level{};
  std::optional<int> referenceLevel{};
  TermStatus status = TermStatus::redundant;
  /// The odds or hazard ratio with its Wald interval: per standard deviation of the score, or per unit of a covariate.
  Estimate ratio{};
  /// Wald's; for a separated score of independent samples, the likelihood-ratio test's.
  double p = kMissing;
};
BOOST_DESCRIBE_STRUCT(RegressionTerm, (), (covariateIndex, level, referenceLevel, status, ratio, p))
template <>
inline constexpr auto kNullableMembers<RegressionTerm> = std::tuple(&RegressionTerm::p);

struct RegressionTable {
  /// The score, and then the covariates in their order.
  std::vector<RegressionTerm> terms{};
  /// The numbers of complete cases, of those with label 1, and of their groups.
  int sampleCount = 0;
  int positiveCount = 0;
  int groupCount = 0;
  /// For survival: the score's row of R's `cox.zph`, a test that its hazard ratio is constant in time.
  std::optional<double> proportionalHazardsP{};
  /// Whether it is a conditional logistic regression; see `needsConditionalLikelihood`.
  bool isConditional = false;
};
BOOST_DESCRIBE_STRUCT(RegressionTable, (),
                      (terms, sampleCount, positiveCount, groupCount, proportionalHazardsP, isConditional))

/// Centres `scores` and divides them by their standard deviation, in each stratum. A constant score becomes zero.
std::vector<double> standardiseScores(std::span<const double> scores, const Design& design);

/// Regresses the outcome on a score and the design's covariates, on the complete cases and without a penalty: logistic
/// with an intercept for each stratum or conditional on it, or stratified Cox with Efron's ties. With groups, a
/// variance is the larger of the model's and the delete-one-group jackknife's, and intervals use Student's t.
/// @param scores One for each sample; NaN is missing. Its unit is its standard deviation within each stratum.
/// @param design Two classes, or survival.
/// @return Nothing if the complete cases lack a class, or have no event.
std::optional<RegressionTable> fitRegressionTable(std::span<const double> scores, const Design& design);

}  // namespace monogene
