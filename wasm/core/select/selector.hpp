#pragma once

#include "gene/gene_values.hpp"
#include "select/selection.hpp"

namespace monogene {

/// The criteria for a gene to be selectable. It must be observed in at least half of the training samples and in at
/// least two of each class, and must not be constant.
struct Eligibility {
  /// Whether every training value must also be observed and exceed `lowerLimit`, as under `Preset::paper`.
  bool requiresComplete = false;
  double lowerLimit = -kInfinity;

  [[nodiscard]] bool isEligible(const GeneValues& geneValues) const;
  /// Whether `value` fails the `requiresComplete` criterion.
  [[nodiscard]] bool isViolation(double value) const { return requiresComplete && !(value > lowerLimit); }
  /// Counts the values of `row` that fail the `requiresComplete` criterion.
  [[nodiscard]] int countViolations(std::span<const double> row) const {
    return requiresComplete
               ? static_cast<int>(std::ranges::count_if(row, [&](double value) { return isViolation(value); }))
               : 0;
  }
};

/// A feature selection method.
class Selector {
 public:
  Selector() = default;
  Selector(const Selector&) = delete;
  Selector& operator=(const Selector&) = delete;
  virtual ~Selector() = default;

  /// Selects genes from one training set. This is the reference implementation for `selectPerFold`.
  [[nodiscard]] virtual Selection select(const TrainingSet& training, const SelectionCutoff& selectionCutoff) const = 0;
  /// Returns the result of `select` for each of `folds` of `values` (genes × samples). Overrides share work between
  /// folds.
  [[nodiscard]] virtual std::vector<Selection> selectPerFold(const Matrix& values, FoldSpan folds,
                                                             const SelectionCutoff& selectionCutoff) const;
};

using SelectorPtr = std::shared_ptr<const Selector>;

/// A selector that gives each gene a score.
class Ranker : public Selector {
 public:
  /// Scores the eligible genes of `training`, in row order. Higher is better.
  [[nodiscard]] virtual std::vector<ScoredGene> scoreGenes(const TrainingSet& training) const = 0;
  /// Returns the score above which p < `alpha`.
  /// @throws std::logic_error unless the ranker is a statistical test.
  [[nodiscard]] virtual double computeScoreThreshold(double alpha, int classCount) const;
  /// Converts a test's `score` on all samples of `design` to −ln p. For most tests the score already is −ln p.
  [[nodiscard]] virtual double computeMinusLogP(double score, const Design& /*design*/) const { return score; }

  [[nodiscard]] Selection select(const TrainingSet& training, const SelectionCutoff& selectionCutoff) const override {
    return selectFromScores(scoreGenes(training), training.classCount(), selectionCutoff);
  }

 protected:
  /// Applies `selectionCutoff` to the scored `genes`.
  [[nodiscard]] Selection selectFromScores(const std::vector<ScoredGene>& genes, int classCount,
                                           const SelectionCutoff& selectionCutoff) const;
};

/// Returns the row indices of the eligible genes of `training`, among all genes or among `genes`.
std::vector<int> findEligibleGenes(const TrainingSet& training, const Eligibility& eligibility);
std::vector<int> findEligibleGenes(const TrainingSet& training, const Eligibility& eligibility, std::vector<int> genes);

/// Calls `visit(gene, values)` for each eligible gene.
template <class Visit>
void forEachEligible(const TrainingSet& training, const Eligibility& eligibility, Visit visit) {
  GeneValues values;
  for (int gene = 0; gene < training.geneCount(); ++gene) {
    values.read(training, gene);
    if (eligibility.isEligible(values)) visit(gene, values);
  }
}

}  // namespace monogene
