#pragma once

#include "method/method.hpp"

namespace monogene {

/// The held-out predictions of a validation, as columns with one row for each prediction, ordered by fold.
struct PredictionTable {
  std::vector<int> fold;
  std::vector<int> sample;
  std::vector<int> predicted;
  /// 0 where the model made no prediction, so that `predicted` holds the largest training class.
  std::vector<int> hasPrediction;
  /// Rows × classes, row-major, each on its own model's scale.
  std::vector<double> classScores;

  [[nodiscard]] int size() const { return getSize(sample); }
  /// Appends a row. `label` is the class that counts, which replaces a missing `prediction.label`.
  void add(int foldIndex, int sampleIndex, const Prediction& prediction, int label, int classCount);
  [[nodiscard]] std::span<const double> getClassScores(int rowIndex) const {
    const size_t classCount = classScores.size() / sample.size();
    return std::span(classScores).subspan(rowIndex * classCount, classCount);
  }
  /// The score of the class `label` minus the highest score of another class.
  [[nodiscard]] double computeMargin(int rowIndex, int label) const;
  /// The row indices of each fold.
  [[nodiscard]] std::vector<std::vector<int>> groupRowsByFold() const;
};

BOOST_DESCRIBE_STRUCT(PredictionTable, (), (fold, sample, predicted, hasPrediction, classScores))

/// Tabulates `results`, one for each of `folds`. The folds are numbered from `firstFold`.
PredictionTable collectPredictions(FoldSpan folds, std::span<const FoldResult> results, int firstFold = 0);
/// Predicts every column of `values` (genes × samples), as fold 0. A missing prediction stays `Prediction::kNone`.
PredictionTable predictAllSamples(const Model& model, const Matrix& values, const Design& design);

}  // namespace monogene
