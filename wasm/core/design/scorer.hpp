#pragma once

#include <cmath>
#include <cstdint>

#include "base/numbers.hpp"
#include "design/design.hpp"

namespace monogene {

/// Scores held-out predictions for tuning, permutation tests and comparisons: by balanced accuracy for classes, and
/// by the concordance of the predicted risk groups for survival.
class Scorer {
 public:
  /// `design` must outlive the scorer.
  explicit Scorer(const Design& design)
      : design_(&design), outcome_(&design.outcome()), tallies_(outcome_->countTallies(design)) {}

  /// Records one prediction. A sample may be predicted several times, as in repeated validation.
  void add(int sampleIndex, int predictedLabel) {
    outcome_->addPrediction(*design_, sampleIndex, predictedLabel, tallies_);
  }

  /// From 0 to 1; higher is better.
  [[nodiscard]] double score() const { return outcome_->computeScore(*design_, tallies_); }
  /// 1 − score in units of 1e-12, so that scores which differ only by rounding error are tied.
  [[nodiscard]] std::int64_t loss() const { return std::llround(1e12 * (1 - score())); }

 private:
  const Design* design_;
  const OutcomeModel* outcome_;
  std::vector<Tally> tallies_;
};

}  // namespace monogene
