#pragma once

#include "classify/cutoff_goal.hpp"
#include "method/method.hpp"

namespace monogene {

/// Sets the threshold on the decision scores of the two-class method `inner` to meet `goal`, by inner validation.
MethodPtr makeThresholdedMethod(MethodPtr inner, const CutoffGoal& goal);
/// The same for the methods that `validateInner` validates.
JointValidation makeThresholdedValidation(JointValidation validateInner, const CutoffGoal& goal);

/// Predicts class 1 when the decision score of `inner` exceeds `threshold`.
ModelPtr makeThresholdedModel(ModelPtr inner, double threshold);

}  // namespace monogene
