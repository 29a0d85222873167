#pragma once

#include <functional>

#include "base/numbers.hpp"
#include "select/selection.hpp"

namespace monogene {

/// Bounds on a gene's screening score: a non-negative statistic that orders genes as their exact scores do. See
/// docs/screens.md.
struct ScoreBounds {
  /// The value of `low` for a gene that may be ineligible.
  static constexpr double kUnknownEligibility = -1;

  int gene;
  double low;
  double high;
};

/// Collects the score bounds of one fold, and computes exact scores only where the bounds do not decide the selection.
class CandidateSet {
 public:
  // Wider than the tolerance of `getTieThreshold`, so that bounds never decide between tied genes.
  static constexpr double kLowerTolerance = 1 - 1e-7;
  static constexpr double kUpperTolerance = 1 + 1e-7;

  /// `criticalValues` holds the screening score at which p = α, for each α of `selectionCutoff`. Both arguments must
  /// outlive the set.
  CandidateSet(const SelectionCutoff& selectionCutoff, std::span<const double> criticalValues);

  /// The screening score below which a gene cannot be selected, given the candidates so far.
  [[nodiscard]] double minScore() const { return std::min(minTopScore_, minCriticalValue_); }
  /// Records a gene, unless `bounds` already exclude it. Add each gene at most once.
  void addCandidate(const ScoreBounds& bounds) {
    if (bounds.high >= minTopScore_) addTopCandidate(bounds);
    if (bounds.high < minCriticalValue_) return;
    size_t cutoffIndex = 0;
    for (const double criticalValue : criticalValues_)
      cutoffIndex += bounds.high < criticalValue * kLowerTolerance ? 1 : 0;
    if (cutoffIndex == criticalValues_.size()) return;
    if (bounds.low > criticalValues_[cutoffIndex] * kUpperTolerance) {
      significantGenes_[cutoffIndex].push_back(bounds.gene);
    } else {
      unresolved_.push_back(bounds);
    }
  }

  /// Computes the exact score of a gene; NaN if it is not eligible.
  using ExactScore = std::function<double(const ScoreBounds&)>;
  /// Resolves the undecided genes with `computeScore` and returns the selection. Call it once.
  /// @param thresholds The critical values on the scale of the exact scores, one per α.
  Selection finishSelection(const ExactScore& computeScore, std::span<const double> thresholds);

 private:
  void addTopCandidate(const ScoreBounds& bounds);
  void removeDominated();
  void resolveBestGene(const ExactScore& computeScore, Selection& selection) const;
  void resolveAlphaCutoffs(const ExactScore& computeScore, std::span<const double> thresholds, Selection& selection);
  [[nodiscard]] std::vector<int> findTopGenes(int requestedCount, const ExactScore& computeScore) const;

  const SelectionCutoff* selectionCutoff_;
  std::span<const double> criticalValues_;
  double minCriticalValue_;
  int topCount_;
  double minTopScore_ = 0;
  size_t compactionSize_ = 4;
  /// A min-heap of the `topCount_` highest lower bounds.
  boost::container::small_vector<double, 1> lowerBoundHeap_;
  boost::container::small_vector<ScoreBounds, 4> topCandidates_;
  /// For each α, the genes that are significant at it but at no smaller α.
  std::vector<std::vector<int>> significantGenes_;
  /// The genes whose bounds contain a critical value.
  std::vector<ScoreBounds> unresolved_;
};

}  // namespace monogene
