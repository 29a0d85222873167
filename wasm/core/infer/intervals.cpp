#include "infer/intervals.hpp"

#include "base/distributions.hpp"
#include "folds/splitters.hpp"
#include "infer/significance.hpp"

namespace monogene {
namespace {

/// Inverts a score test by bisection on [0, 1], given the variance of the estimate at each hypothesised value.
template <class Variance>
ConfidenceInterval invertScoreTest(double estimate, Variance computeVariance) {
  const double criticalValue = computeChiSquareCritical(kAlpha, 1);
  const auto findBound = [&](double rejectedValue) {
    double acceptedValue = estimate;
    for (int iteration = 0; iteration < 50; ++iteration) {
      const double middle = (acceptedValue + rejectedValue) / 2;
      (square(middle - estimate) > criticalValue * computeVariance(middle) ? rejectedValue : acceptedValue) = middle;
    }
    return acceptedValue;
  };
  return {findBound(0), findBound(1)};
}

}  // namespace

ConfidenceInterval computeWilsonInterval(double proportion, double sampleSize) {
  return invertScoreTest(proportion, [&](double p) { return p * (1 - p) / sampleSize; });
}

ConfidenceInterval computeClopperPearsonInterval(double proportion, double sampleSize) {
  if (isMissing(proportion)) return {};
  const double successCount = proportion * sampleSize;
  const double failureCount = sampleSize - successCount;
  return {successCount < 1e-9 ? 0 : computeBetaQuantile(kAlpha / 2, successCount, std::max(failureCount, 0.0) + 1),
          failureCount < 1e-9 ? 1 : computeBetaQuantile(1 - kAlpha / 2, successCount + 1, failureCount)};
}

ConfidenceInterval computeNewcombeInterval(double auc, double classSize) {
  return invertScoreTest(auc, [&](double a) {
    return a * (1 - a) * (1 + std::max(classSize - 1, 0.0) * ((1 - a) / (2 - a) + a / (1 + a))) / square(classSize);
  });
}

// Kish's effective sample size: (Σ m)² / Σ m², where m is a group's number of samples of the class.
std::vector<double> computeEffectiveClassSizes(const Design& design, SampleIndices samples) {
  std::ranges::sort(samples);
  samples.erase(std::ranges::unique(samples).begin(), samples.end());
  std::vector<double> squaredGroupSizeSums(design.classCount);
  for (const SampleIndices& group : partitionByGroup(design, samples)) {
    const std::vector<int> groupClassSizes = countClassSizes(design, group);
    for (int classIndex = 0; classIndex < design.classCount; ++classIndex)
      squaredGroupSizeSums[classIndex] += square(groupClassSizes[classIndex]);
  }
  std::vector<double> effectiveSizes;
  for (const int classSize : countClassSizes(design, samples))
    effectiveSizes.push_back(classSize > 0 ? square(classSize) / squaredGroupSizeSums[effectiveSizes.size()] : 0);
  return effectiveSizes;
}

double computeBalancedEffectiveSize(const std::vector<double>& classSizes) {
  double classCount = 0;
  double inverseSizeSum = 0;
  for (const double classSize : classSizes) {
    classCount += classSize > 0 ? 1 : 0;
    inverseSizeSum += classSize > 0 ? 1 / classSize : 0;
  }
  return square(classCount) / inverseSizeSum;
}

double computeWithinStrataEffectiveSize(const Design& design, const SampleIndices& samples) {
  const double overallSize = computeBalancedEffectiveSize(computeEffectiveClassSizes(design, samples));
  if (!design.stratumIndices) return overallSize;
  double sizeSum = 0;
  for (const SampleIndices& stratumSamples : groupByStratum(design, samples)) {
    if (stratumSamples.empty()) continue;
    const std::vector<double> classSizes = computeEffectiveClassSizes(design, stratumSamples);
    if (std::ranges::count(classSizes, 0.0) + 1 < design.classCount)
      sizeSum += computeBalancedEffectiveSize(classSizes);
  }
  // A group that spans strata is counted in each of them.
  return std::min(sizeSum, overallSize);
}

}  // namespace monogene
