#include "validate/predictions.hpp"

namespace monogene {

std::vector<std::vector<int>> PredictionTable::groupRowsByFold() const {
  std::vector<std::vector<int>> rowsByFold;
  for (int i = 0; i < size(); ++i) {
    if (i == 0 || fold[i] != fold[i - 1]) rowsByFold.emplace_back();
    rowsByFold.back().push_back(i);
  }
  return rowsByFold;
}

double PredictionTable::computeMargin(int rowIndex, int label) const {
  const std::span<const double> scores = getClassScores(rowIndex);
  double maxOtherScore = -kInfinity;
  for (int classIndex = 0; classIndex < getSize(scores); ++classIndex)
    maxOtherScore = classIndex == label ? maxOtherScore : std::max(maxOtherScore, scores[classIndex]);
  return scores[label] - maxOtherScore;
}

void PredictionTable::add(int foldIndex, int sampleIndex, const Prediction& prediction, int label, int classCount) {
  fold.push_back(foldIndex);
  sample.push_back(sampleIndex);
  predicted.push_back(label);
  hasPrediction.push_back(prediction.label == Prediction::kNone ? 0 : 1);
  classScores.insert(classScores.end(), prediction.classScores.begin(), prediction.classScores.end());
  classScores.resize(sample.size() * classCount);
}

PredictionTable collectPredictions(FoldSpan folds, std::span<const FoldResult> results, int firstFold) {
  PredictionTable table;
  for (int foldIndex = 0; foldIndex < getSize(folds); ++foldIndex) {
    for (int i = 0; i < getSize(results[foldIndex].predictions); ++i) {
      const Prediction& prediction = results[foldIndex].predictions[i];
      table.add(firstFold + foldIndex, folds[foldIndex].split->test[i], prediction,
                resolveLabel(prediction, folds[foldIndex]), folds[foldIndex].design->classCount);
    }
  }
  return table;
}

PredictionTable predictAllSamples(const Model& model, const Matrix& values, const Design& design) {
  PredictionTable table;
  for (int sample = 0; sample < values.cols(); ++sample) {
    const Prediction prediction = model.predictWithCovariates(values.col(sample), design.getSampleCovariates(sample));
    table.add(0, sample, prediction, prediction.label, design.classCount);
  }
  return table;
}

}  // namespace monogene
