#pragma once

#include "validate/predictions.hpp"

namespace monogene {

/// The number of independent samples that a validation cohort needs, if the rule performs as it did on held-out
/// samples.
struct CohortSize {
  /// At the study's own class proportions or event rate.
  int sampleCount = 0;
  /// With classes of equal size.
  std::optional<int> balancedSampleCount{};
  /// The balanced accuracy or concordance that is assumed.
  double expectedMetric = 0;
};
BOOST_DESCRIBE_STRUCT(CohortSize, (), (sampleCount, balancedSampleCount, expectedMetric))

/// The size at which Clopper and Pearson's 95% interval of the held-out balanced accuracy has this `intervalWidth`.
CohortSize computeClassCohortSize(const PredictionTable& predictions, const Design& design, double intervalWidth);
/// The size at which the jackknife 95% interval of the held-out C-index has this `intervalWidth`.
CohortSize computeSurvivalCohortSize(const PredictionTable& predictions, const Design& design, double intervalWidth);

}  // namespace monogene
