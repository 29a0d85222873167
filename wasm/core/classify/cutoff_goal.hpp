#pragma once

#include "classify/classifier.hpp"
#include "classify/cutoff_rule.hpp"

namespace monogene {

/// The criterion for choosing a two-class cutoff: minimum entropy, maximum balanced accuracy, or a target sensitivity
/// or specificity.
struct CutoffGoal {
  enum class Kind : std::uint8_t { entropy, balanced, sensitivity, specificity };

  /// Returns the declarations of the options "cut" and "target".
  static std::vector<Option> listOptions();
  /// Reads the goal from a method's resolved `options`.
  static CutoffGoal fromOptions(const Json& options);

  /// Fits the cutoff and its direction to a gene's ascending `sortedValues`.
  /// @param positiveClass The class, 0 or 1, to which sensitivity refers.
  /// @throws InputError if the class has too few samples to reach `target`.
  [[nodiscard]] CutoffRule fitRule(const GeneValues& sortedValues, int positiveClass) const;
  /// Like `fitRule`, but with `lowClass` given as the class at or below the cutoff. `kind` must not be `entropy`.
  [[nodiscard]] double findCutoff(std::span<const Observation> sortedValues, int lowClass, int positiveClass) const;

  Kind kind = Kind::entropy;
  /// The requested sensitivity or specificity, as a fraction.
  double target = 0;
};

/// The number of a class's training samples that a cutoff needs to reach the recall `target`, a fraction below 1.
inline int countSamplesForRecall(double target) { return static_cast<int>(std::ceil(1 / (1 - target) - 1e-6)) - 1; }

/// The highest recall that a cutoff can be expected to reach with `sampleCount` training samples of the class.
inline double computeMaxRecall(int sampleCount) { return sampleCount / (sampleCount + 1.0); }

/// The `ClassifierEntry::make` of a classifier whose only option is its `CutoffGoal`.
template <class ClassifierType>
ClassifierPtr makeWithCutoffGoal(const Json& options, const StudyShape& /*shape*/) {
  return std::make_shared<ClassifierType>(CutoffGoal::fromOptions(options));
}

}  // namespace monogene
