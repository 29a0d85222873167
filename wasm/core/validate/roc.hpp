#pragma once

#include "validate/predictions.hpp"

namespace monogene {

/// The AUC of `positiveClass` against the other classes, computed within each test fold and averaged, because the
/// models of different folds score on different scales. Only samples of one stratum are compared. NaN if no test fold
/// holds such a pair of that class and another.
double computeAuc(const PredictionTable& predictions, const Design& design, int positiveClass);

/// The vertices of a ROC curve, as false-positive rate and sensitivity.
using RocCurve = std::vector<std::array<double, 2>>;

/// Validates `method` on `folds`, and returns each class's one-versus-rest ROC curve. Averaging the curves of small
/// folds would overstate what any one cutoff achieves, so each held-out score is replaced by its placement value among
/// its fold's training negatives, and those values are pooled.
/// @param values Genes × samples.
/// @param needsInnerValidation Scores the training negatives by inner validation, for a method that overfits them.
std::vector<RocCurve> computeRocCurves(const Method& method, const Matrix& values, FoldSpan folds,
                                       bool needsInnerValidation);

}  // namespace monogene
