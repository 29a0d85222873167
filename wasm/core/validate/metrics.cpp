#include "validate/metrics.hpp"

#include "validate/roc.hpp"

namespace monogene {
namespace {

Metrics computeConfusionMetrics(const PredictionTable& predictions, const Design& design) {
  Metrics metrics;
  metrics.totalCount = predictions.size();
  metrics.confusion.assign(design.classCount, std::vector<int>(design.classCount));
  for (int i = 0; i < predictions.size(); ++i) {
    // A new sample without a prediction is in no column, and so counts as incorrect.
    if (predictions.predicted[i] != Prediction::kNone)
      ++metrics.confusion[design.classLabels[predictions.sample[i]]][predictions.predicted[i]];
    metrics.noPredictionCount += 1 - predictions.hasPrediction[i];
  }
  const std::vector<int> classSizes = countClassSizes(design, predictions.sample);
  for (int classIndex = 0; classIndex < design.classCount; ++classIndex) {
    metrics.correctCount += metrics.confusion[classIndex][classIndex];
    metrics.recall.push_back(1.0 * metrics.confusion[classIndex][classIndex] / classSizes[classIndex]);
    metrics.classFractions.push_back(1.0 * classSizes[classIndex] / metrics.totalCount);
  }
  metrics.balancedAccuracy = scorePredictions(predictions, design).score();
  metrics.accuracy = 1.0 * metrics.correctCount / metrics.totalCount;
  metrics.baselineAccuracy = 1.0 * classSizes[argmax(classSizes)] / metrics.totalCount;
  return metrics;
}

}  // namespace

Metrics computeMetrics(const PredictionTable& predictions, const Design& design) {
  Metrics metrics = computeConfusionMetrics(predictions, design);
  std::vector<double> aucs;
  // With two classes, both have the same AUC.
  for (int classIndex = design.classCount == 2 ? 1 : 0; classIndex < design.classCount; ++classIndex)
    aucs.push_back(computeAuc(predictions, design, classIndex));
  std::erase_if(aucs, isMissing);
  if (!aucs.empty()) metrics.auc = std::accumulate(aucs.begin(), aucs.end(), 0.0) / getSize(aucs);
  return metrics;
}

Scorer scorePredictions(const PredictionTable& predictions, const Design& design) {
  Scorer scorer(design);
  for (int i = 0; i < predictions.size(); ++i) scorer.add(predictions.sample[i], predictions.predicted[i]);
  return scorer;
}

double computeAccuracy632Plus(const PredictionTable& outOfBag, const PredictionTable& apparentPredictions,
                              const Design& design) {
  const int n = getSize(design.classLabels);
  Eigen::ArrayXd errorCounts = Eigen::ArrayXd::Zero(n);
  Eigen::ArrayXd testCounts = Eigen::ArrayXd::Zero(n);
  for (int i = 0; i < outOfBag.size(); ++i) {
    const int sample = outOfBag.sample[i];
    ++testCounts[sample];
    errorCounts[sample] += outOfBag.predicted[i] != design.classLabels[sample] ? 1 : 0;
  }
  const double outOfBagError = (errorCounts / testCounts.max(1)).sum() / static_cast<double>((testCounts > 0).count());

  const double apparentError = 1 - computeConfusionMetrics(apparentPredictions, design).accuracy;
  const std::vector<int> classSizes = countClassSizes(design, apparentPredictions.sample);
  double noInformationError = 1;
  for (const int label : apparentPredictions.predicted)
    noInformationError -= label == Prediction::kNone ? 0 : classSizes[label] / square<double>(n);
  const double cappedError = std::min(outOfBagError, noInformationError);
  const double relativeOverfitting = outOfBagError > apparentError && noInformationError > apparentError
                                         ? (cappedError - apparentError) / (noInformationError - apparentError)
                                         : 0;
  const double error632 = 0.368 * apparentError + 0.632 * outOfBagError;
  return 1 - (error632 +
              (cappedError - apparentError) * 0.368 * 0.632 * relativeOverfitting / (1 - 0.368 * relativeOverfitting));
}

}  // namespace monogene
