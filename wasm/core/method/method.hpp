#pragma once

#include <functional>

#include "classify/classifier.hpp"
#include "design/scorer.hpp"

namespace monogene {

/// A complete learning pipeline: preprocessing, gene selection, tuning and classification.
class Method {
 public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  /// Fits a model to `training` alone, and predicts nothing. This is the reference that fast paths must match.
  [[nodiscard]] virtual FoldResult fit(const TrainingSet& training) const = 0;
  /// Returns what `refit` would for each of `folds`, sharing work among them. `values` is genes × samples.
  [[nodiscard]] virtual FoldResults validate(const Matrix& values, FoldSpan folds) const = 0;
};

using MethodPtr = std::shared_ptr<const Method>;

/// Validates several methods on the same folds with shared work, and returns each method's results in order.
using JointValidation = std::function<std::vector<FoldResults>(const Matrix&, FoldSpan)>;

/// Validates `methods` one by one, without shared work.
JointValidation makeSeparateValidation(std::vector<MethodPtr> methods);

/// Adds to `result` its model's predictions on the test samples of `fold`, and releases the model unless it is needed.
FoldResult addTestPredictions(FoldResult result, const Matrix& values, const Fold& fold);

/// Fits `method` to one fold from scratch, and predicts its test samples.
inline FoldResult refit(const Method& method, const Matrix& values, const Fold& fold) {
  return addTestPredictions(method.fit(fold.getTrainingSet(values)), values, fold);
}

/// The label that validation counts: that of `prediction` or, without one, the largest training class of `fold`.
inline int resolveLabel(const Prediction& prediction, const Fold& fold) {
  return prediction.label != Prediction::kNone ? prediction.label
                                               : argmax(countClassSizes(*fold.design, fold.split->listTraining()));
}

/// Adds the predictions in `result`, which are those of the test samples of `fold`, to `scorer`.
void addPredictions(Scorer& scorer, const FoldResult& result, const Fold& fold);
/// Scores `results`, one for each of `folds`, which must share their design.
Scorer scoreFolds(FoldSpan folds, std::span<const FoldResult> results);

/// The fold that trains on all samples, and so yields the final model. It shares `pool` if that lists every sample.
Fold makeFinalFold(const DesignPtr& design, Seed seed, SampleIndicesPtr pool = nullptr);

/// Validates `method` on the `folds` at `foldIndices`, and stores each result at the same index of `results`.
void validateSubset(const Method& method, const Matrix& values, FoldSpan folds, std::span<const int> foldIndices,
                    FoldResults& results);

}  // namespace monogene
