#include "infer/transfer.hpp"

#include "base/order.hpp"
#include "infer/significance.hpp"

namespace monogene {
namespace {

/// A smaller loss in balanced accuracy is negligible.
constexpr double kNegligibleLoss = 0.05;

/// Mantel and Haenszel's weight of a stratum with two `classSizes`; zero if one is empty.
double computeStratumWeight(const std::vector<int>& classSizes) {
  return 1.0 * classSizes[0] * classSizes[1] / std::max(classSizes[0] + classSizes[1], 1);
}

}  // namespace

Estimate estimateWithinStrataBalancedAccuracy(const PredictionTable& predictions, const Design& design) {
  std::vector<int> predictedLabels(design.classLabels.size());
  for (int row = 0; row < predictions.size(); ++row)
    predictedLabels[predictions.sample[row]] = predictions.predicted[row];
  double weightedSum = 0;
  double weightSum = 0;
  for (const SampleIndices& samples : groupByStratum(design, predictions.sample)) {
    const std::vector<int> classSizes = countClassSizes(design, samples);
    const double weight = computeStratumWeight(classSizes);
    weightSum += weight;
    for (const int sample : samples) {
      const int label = design.classLabels[sample];
      weightedSum += predictedLabels[sample] == label ? weight / (2 * classSizes[label]) : 0;
    }
  }
  if (weightSum == 0) return {};
  const double accuracy = std::min(weightedSum / weightSum, 1.0);
  const auto [low, high] =
      computeClopperPearsonInterval(accuracy, computeWithinStrataEffectiveSize(design, predictions.sample));
  return {accuracy, low, high};
}

double computeMaxBalancedAccuracy(std::span<const double> scores, const Design& design) {
  double weightedGainSum = 0;
  double weightSum = 0;
  for (const SampleIndices& samples : groupByStratum(design, argsort(scores))) {
    const std::vector<int> classSizes = countClassSizes(design, samples);
    // The gain over predicting label 1 for the whole stratum, as the cutoff rises.
    double gain = 0;
    double maxGain = 0;
    forEachTiedRun(scores, samples, [&](int first, int last) {
      for (int i = first; i < last; ++i) {
        const int label = design.classLabels[samples[i]];
        gain += (label == 0 ? 0.5 : -0.5) / classSizes[label];
      }
      maxGain = std::max(maxGain, gain);
    });
    weightedGainSum += computeStratumWeight(classSizes) * maxGain;
    weightSum += computeStratumWeight(classSizes);
  }
  const double maxBalancedAccuracy = 0.5 + weightedGainSum / weightSum;
  return maxBalancedAccuracy > 1 - 1e-9 ? 1 : maxBalancedAccuracy;
}

TransferVerdict assessCutoffTransfer(const Estimate& balancedAccuracy, double maxBalancedAccuracy,
                                     double minClassSize) {
  const double minAccuracy = maxBalancedAccuracy - std::max(kNegligibleLoss, 0.5 / minClassSize) - 1e-9;
  if (balancedAccuracy.value >= minAccuracy && balancedAccuracy.low > 0.5) return TransferVerdict::yes;
  return balancedAccuracy.high < maxBalancedAccuracy - kNegligibleLoss ? TransferVerdict::no : TransferVerdict::unclear;
}

TransferVerdict assessRiskCutoffTransfer(const SurvivalPerformance& performance) {
  if (performance.p.value_or(1) > kAlpha) return TransferVerdict::unclear;
  return performance.logRank > 0 ? TransferVerdict::yes : TransferVerdict::reversed;
}

}  // namespace monogene
