#pragma once

#include "base/record.hpp"
#include "classify/model.hpp"

namespace monogene {

/// A two-class decision stump: predicts `lowClass` for values at or below the cutoff `cut`, and the other class above
/// it.
struct CutoffRule {
  double cut = 0;
  int lowClass = 0;
  /// The number of correctly classified training samples.
  int correctCount = 0;

  /// Fits the minimum-entropy cutoff to the ascending `sortedValues`, or uses their mean if there is no candidate.
  static CutoffRule fit(const GeneValues& sortedValues);
  /// Chooses the direction that classifies more of `sampleCount` samples correctly; `lowClass` is 1 in a tie.
  /// @param correctIfFirstIsLow The number of correct predictions if `lowClass` is 0.
  static CutoffRule fromCutoff(double cutoff, int correctIfFirstIsLow, int sampleCount);
  /// Deserialises the output of `save`.
  static CutoffRule load(const Json& json);

  /// Classifies `value`, with its signed distance from the cutoff as the score. A missing `value` gives no prediction.
  [[nodiscard]] Prediction predict(double value) const;
  /// The predicted class of `value`, which must not be missing.
  [[nodiscard]] int predictLabel(double value) const { return value <= cut ? lowClass : 1 - lowClass; }
  [[nodiscard]] Json save() const { return {{"cut", cut}, {"lowClass", lowClass}}; }
};
BOOST_DESCRIBE_STRUCT(CutoffRule, (), (cut, lowClass))

}  // namespace monogene
