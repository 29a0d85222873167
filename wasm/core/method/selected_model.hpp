#pragma once

#include "classify/classifier.hpp"

namespace monogene {

/// Fits `classifier` to the rows `genes` of `training`. If `genes` is empty, the model makes no prediction.
/// @param bestGene The row that the selector ranked first.
FoldResult fitOnGenes(const Classifier& classifier, const TrainingSet& training, std::span<const int> genes,
                      int bestGene);
/// Wraps the `fitResult` of a classifier that selected its own genes among all rows.
FoldResult makeFoldResult(const FitResult& fitResult);

/// Restores a model of kind "selected"; see `loadModel`.
ModelPtr loadSelectedModel(const Json& json, const ModelShape& shape);

}  // namespace monogene
