#pragma once

#include "validate/predictions.hpp"

namespace monogene {

enum class Strength : std::uint8_t { weak, moderate, strong };
BOOST_DESCRIBE_ENUM(Strength, weak, moderate, strong)

/// The lowest value of a metric, in per cent, that gets each grade.
struct GradeThresholds {
  int moderate;
  int strong;
};
BOOST_DESCRIBE_STRUCT(GradeThresholds, (), (moderate, strong))
inline constexpr GradeThresholds kBalancedAccuracyGrades{65, 80};
inline constexpr GradeThresholds kConcordanceGrades{60, 70};

/// Grades a C-index by `kConcordanceGrades`.
Strength gradeConcordance(double concordance);

/// How well a rule separates two classes, graded by `kBalancedAccuracyGrades`.
struct PairGrade {
  int firstClass;
  int secondClass;
  /// The mean, over both classes, of the fraction of samples whose true class scores above the other class.
  double balancedAccuracy;
  Strength strength;
};
BOOST_DESCRIBE_STRUCT(PairGrade, (), (firstClass, secondClass, balancedAccuracy, strength))

/// Grades each pair of classes from held-out `predictions`. The first is the weakest, and is the grade of the rule.
std::vector<PairGrade> computeGrades(const PredictionTable& predictions, const Design& design);

}  // namespace monogene
