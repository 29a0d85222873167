#pragma once

#include "method/method.hpp"
#include "preprocess/step.hpp"

namespace monogene {

/// Learns the parameters of `step` from each training set, and runs `inner` on the preprocessed samples.
MethodPtr makePreprocessedMethod(PreprocessingStepPtr step, MethodPtr inner);
/// The same for the methods that `validateInner` validates.
JointValidation makePreprocessedValidation(PreprocessingStepPtr step, JointValidation validateInner);

/// A model that applies `step` with `parameters` to a sample before `inner` predicts it.
ModelPtr makePreprocessedModel(PreprocessingStepPtr step, Vector parameters, ModelPtr inner);

/// Calls `visit(parameters, preprocessedValues, foldIndices)` once for each distinct parameter vector that `folds`
/// learn. Both matrices are genes × samples.
void forEachPreprocessedMatrix(
    const PreprocessingStep& step, const Matrix& values, FoldSpan folds,
    const std::function<void(const Vector& parameters, const Matrix&, std::span<const int>)>& visit);

}  // namespace monogene
