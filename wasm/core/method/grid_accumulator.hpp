// Fits classifiers to the genes that a selector has chosen.
#pragma once

#include "method/method.hpp"

namespace monogene {

/// Fits `classifier` to `training`, on the genes of `selection` at the cutoff `cutoffIndex`.
FoldResult fitAtCutoff(const Classifier& classifier, const TrainingSet& training, const Selection& selection,
                       int cutoffIndex);

/// Collects the results of each combination of a selection cutoff and a classifier, fold by fold.
class GridAccumulator {
 public:
  /// `classifiers` and `values` (genes × samples) must outlive the accumulator.
  GridAccumulator(std::span<const ClassifierPtr> classifiers, const Matrix& values, int cutoffCount, size_t foldCount);

  /// Predicts the test samples of `fold`, in which the selector chose `selection`.
  void addFold(const Fold& fold, const Selection& selection);
  /// The results of all folds, at index cutoff index × classifier count + classifier index.
  std::vector<FoldResults> takeResults() && { return std::move(grid_); }

 private:
  std::span<const ClassifierPtr> classifiers_;
  const Matrix& values_;
  std::vector<std::unique_ptr<FastPath>> fastPaths_;
  FoldResults resultsByCutoff_;
  std::vector<FoldResults> grid_;
};

}  // namespace monogene
