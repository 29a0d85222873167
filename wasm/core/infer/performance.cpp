#include "infer/performance.hpp"

namespace monogene {
namespace {

using IntervalFunction = ConfidenceInterval (*)(double estimate, double sampleSize);

struct IntervalSettings {
  IntervalFunction computeProportionInterval;
  double overallWeight;
  double classWeight;
};

Estimate makeEstimate(IntervalFunction computeInterval, double value, double apparent, double sampleSize) {
  if (isMissing(value)) return {};
  const auto [low, high] = computeInterval(value, sampleSize);
  const auto shiftInterval = [&](double fraction) {
    return computeInterval(std::lerp(value, apparent, fraction), sampleSize);
  };
  // An apparent estimate is optimistic, so one that is the lower of the two is covered in full.
  return widenTowardsApparent({value, low, high}, shiftInterval, apparent < value ? 1 : kApparentFraction);
}

Estimate estimatePredictiveValue(const Estimate& classRecall, const Estimate& otherClassRecall, double prevalence) {
  const auto evaluateField = [&](double Estimate::* field) {
    return monogene::computePredictiveValue(classRecall.*field, otherClassRecall.*field, prevalence);
  };
  return {evaluateField(&Estimate::value), evaluateField(&Estimate::low), evaluateField(&Estimate::high)};
}

Performance estimatePerformance(const Metrics& heldOut, const Metrics& apparent, const Design& design,
                                const SampleIndices& samples, const IntervalSettings& settings,
                                std::optional<double> prevalence) {
  const int positiveClass = design.positiveClass;
  const std::vector<double> effectiveSizes = computeEffectiveClassSizes(design, samples);
  const double totalSize = std::accumulate(effectiveSizes.begin(), effectiveSizes.end(), 0.0);
  const double balancedSize = computeBalancedEffectiveSize(effectiveSizes);
  const auto estimateRecall = [&](int classIndex, double weight) {
    return makeEstimate(settings.computeProportionInterval, heldOut.recall[classIndex], apparent.recall[classIndex],
                        weight * effectiveSizes[classIndex]);
  };
  Performance performance;
  performance.accuracy = makeEstimate(settings.computeProportionInterval, heldOut.accuracy, apparent.accuracy,
                                      settings.overallWeight * totalSize);
  performance.balancedAccuracy = makeEstimate(settings.computeProportionInterval, heldOut.balancedAccuracy,
                                              apparent.balancedAccuracy, settings.overallWeight * balancedSize);
  performance.auc = makeEstimate(computeNewcombeInterval, heldOut.auc, apparent.auc,
                                 settings.classWeight * computeWithinStrataEffectiveSize(design, samples) / 2);
  for (int classIndex = 0; classIndex < getSize(effectiveSizes); ++classIndex)
    performance.recall.push_back(estimateRecall(classIndex, settings.classWeight));
  if (effectiveSizes.size() > 2) return performance;

  const Estimate sensitivity = estimateRecall(positiveClass, settings.overallWeight);
  const Estimate specificity = estimateRecall(1 - positiveClass, settings.overallWeight);
  performance.prevalence = prevalence.value_or(heldOut.classFractions[positiveClass]);
  performance.positivePredictiveValue = estimatePredictiveValue(sensitivity, specificity, performance.prevalence);
  performance.negativePredictiveValue = estimatePredictiveValue(specificity, sensitivity, 1 - performance.prevalence);
  performance.accuracyAtPrevalence = std::lerp(specificity.value, sensitivity.value, performance.prevalence);
  return performance;
}

}  // namespace

Performance estimateTestSetPerformance(const PredictionTable& predictions, const Design& design,
                                       std::optional<double> prevalence) {
  const Metrics metrics = computeMetrics(predictions, design);
  return estimatePerformance(metrics, metrics, design, predictions.sample, {computeClopperPearsonInterval, 1, 1},
                             prevalence);
}

Performance estimateCrossValidatedPerformance(const PredictionTable& predictions,
                                              const PredictionTable& apparentPredictions, const Design& design,
                                              std::optional<double> prevalence) {
  return estimatePerformance(computeMetrics(predictions, design), computeMetrics(apparentPredictions, design), design,
                             predictions.sample, {computeWilsonInterval, kOverallSampleWeight, kPerClassSampleWeight},
                             prevalence);
}

}  // namespace monogene
