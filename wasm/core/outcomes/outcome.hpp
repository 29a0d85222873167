#pragma once

#include "classify/cutoff_rule.hpp"
#include "explore/association.hpp"
#include "explore/gene_effects.hpp"
#include "explore/gene_table.hpp"
#include "explore/gene_tests.hpp"
#include "infer/cohort_size.hpp"
#include "infer/comparison.hpp"
#include "infer/evaluation.hpp"
#include "infer/gene_search.hpp"

namespace monogene {

/// One kind of outcome: every computation that differs between classes and survival. `values` is always a matrix of
/// genes × the samples of `design`.
class Outcome : public OutcomeModel {
 public:
  /// Estimates performance from held-out predictions, with the intervals that the input's estimator allows.
  [[nodiscard]] virtual Evaluation evaluate(const EvaluationInput& input) const = 0;
  /// Evaluates a fixed model on new samples.
  [[nodiscard]] virtual ExternalValidation validateExternally(const ExternalValidationJob& job) const = 0;
  /// The metric by which methods are compared.
  [[nodiscard]] virtual ComparisonMetric getComparisonMetric() const = 0;
  /// The size of a new cohort in which that metric would have a 95% interval of `intervalWidth`.
  [[nodiscard]] virtual CohortSize computeCohortSize(const PredictionTable& predictions, const Design& design,
                                                     double intervalWidth) const = 0;
  /// The statistics of the gene test, for `computeMaxStatistics`.
  [[nodiscard]] virtual MaxStatistics getGeneTestStatistics() const = 0;

  /// Tests each gene on all samples, without correction for their number.
  [[nodiscard]] virtual GeneTests testGenes(const Matrix& values, const Design& design) const = 0;
  /// Fills the effect sizes of `geneIndices` in `table`. With `isReversed`, a lower value means more of the gene.
  virtual void addEffectSizes(const Matrix& values, const Design& design, std::span<const int> geneIndices,
                              bool isReversed, GeneTable& table) const = 0;
  /// The effect size in each stratum of one gene, whose value in each sample is `row`.
  [[nodiscard]] virtual GeneEffects estimateGeneEffects(std::span<const double> row, const Design& design) const = 0;
  /// The default one-gene rule for `geneIndex` on all samples; nothing if the gene or the design has none.
  [[nodiscard]] virtual std::optional<CutoffRule> fitGeneRule(const Matrix& values, const Design& design,
                                                              int geneIndex) const = 0;
  /// How a column of the sample sheet is tested against the outcome.
  [[nodiscard]] virtual AssociationTests getAssociationTests() const = 0;
};

const Outcome& getClassOutcome();
const Outcome& getSurvivalOutcome();

/// The implementation of `kind`.
const Outcome& getOutcome(OutcomeKind kind);
inline const Outcome& getOutcome(const Design& design) { return getOutcome(design.outcomeKind()); }

}  // namespace monogene
