#pragma once

#include "method/method.hpp"

namespace monogene {

/// The score of class 1 minus that of class 0; NaN if the model gave no scores.
inline double getDecisionScore(const Prediction& prediction) {
  return prediction.classScores.empty() ? kMissing : prediction.classScores[1] - prediction.classScores[0];
}

/// The decision score and label of each training sample, from inner validation, in ascending order of score.
using InnerScores = std::vector<Observation>;

/// Runs the inner validation of `method` on `training`, refitting each inner fold.
InnerScores computeInnerScores(const Method& method, const TrainingSet& training);
/// The same for the training set of each of `folds`, with shared work. `values` is genes × samples.
std::vector<InnerScores> computeInnerScores(const Method& method, const Matrix& values, FoldSpan folds);
/// The same for each of the methods that `validateJointly` validates: methods × folds.
std::vector<std::vector<InnerScores>> computeInnerScores(const JointValidation& validateJointly, const Matrix& values,
                                                         FoldSpan folds);

}  // namespace monogene
