#include "infer/comparison.hpp"

#include "base/distributions.hpp"
#include "gene/moments.hpp"
#include "infer/calibrated_constants.hpp"
#include "infer/intervals.hpp"
#include "infer/significance.hpp"

namespace monogene {
namespace {

struct GainEstimate {
  double mean;
  /// The part of the variance that is estimated from the folds, and the part that is added for the study's size.
  double foldVariance;
  double agreementVariance;
  double df;
  double standardError = std::sqrt(foldVariance + agreementVariance);

  [[nodiscard]] double computeLowerBound(double alpha) const {
    return std::max(mean - std::sqrt(computeFCritical(alpha, 1, df)) * standardError, -1.0);
  }
  [[nodiscard]] double computeUpperBound(double alpha) const {
    return std::min(mean + std::sqrt(computeFCritical(alpha, 1, df)) * standardError, 1.0);
  }
  [[nodiscard]] double computeTwoSidedP() const {
    return std::exp(-computeFMinusLogP(square(mean / standardError), 1, df));
  }
};

/// The primary rule's side of a paired comparison.
class GainEstimator {
 public:
  GainEstimator(const PredictionTable& primaryPredictions, const Design& design, const ComparisonMetric& metric)
      : design_(design),
        metric_(metric),
        primaryContributions_(metric.computeFoldContributions(primaryPredictions, design)),
        effectiveSize_(metric.computeEffectiveSize(design, primaryPredictions.sample)),
        testFraction_(1.0 * primaryPredictions.size() / getSize(primaryContributions_) / getSize(design.classLabels)),
        primaryScore_(std::accumulate(primaryContributions_.begin(), primaryContributions_.end(), 0.0)) {}

  /// Nadeau and Bengio's estimate: over n folds, the variance of the mean difference is (1/n + test/train) × s². It is
  /// then multiplied by `varianceInflation`, and (`agreementErrorScale` / effective sample size)² is added.
  [[nodiscard]] GainEstimate estimateGain(const PredictionTable& comparator, double varianceInflation,
                                          double agreementErrorScale) const {
    const std::vector<double> contributions = metric_.computeFoldContributions(comparator, design_);
    MomentAccumulator differences;
    for (size_t foldIndex = 0; foldIndex < contributions.size(); ++foldIndex)
      differences.add(getSize(contributions) * (contributions[foldIndex] - primaryContributions_[foldIndex]));
    const auto [n, mean, sumOfSquares] = differences.getMoments();
    return {mean, varianceInflation * (1 / n + testFraction_ / (1 - testFraction_)) * sumOfSquares / (n - 1),
            square(agreementErrorScale / effectiveSize_), std::max(std::min(n, effectiveSize_) - 1, 1.0)};
  }
  /// The estimate whose two-sided interval covers the gain of the fitted models.
  [[nodiscard]] GainEstimate estimateGainForInterval(const PredictionTable& comparator) const {
    return estimateGain(comparator, metric_.varianceInflation, kAgreementErrorScale);
  }

  [[nodiscard]] double effectiveSize() const { return effectiveSize_; }
  [[nodiscard]] double primaryScore() const { return primaryScore_; }
  [[nodiscard]] bool isPrimaryPerfect() const { return primaryScore_ > 1 - 1e-9; }

 private:
  const Design& design_;
  const ComparisonMetric& metric_;
  std::vector<double> primaryContributions_;
  double effectiveSize_;
  double testFraction_;
  double primaryScore_;
};

/// The sample count at which a gain of `gain.mean` is shown with 80% power to be above zero or below `negligibleGain`,
/// whichever needs fewer, rounded up to two significant digits. In a study that is f times as large as one of
/// `sampleCount` samples, the variance is `gain.foldVariance` / f + `gain.agreementVariance` / f².
int estimateRequiredSampleCount(const GainEstimate& gain, double negligibleGain, int sampleCount) {
  constexpr double kPower = 0.8;
  const double z =
      std::sqrt(computeFCritical(2 * kAlpha, 1, gain.df)) + std::sqrt(computeFCritical(2 * (1 - kPower), 1, gain.df));
  const double maxVariance = square(std::max(gain.mean, negligibleGain - gain.mean) / z);
  const double factor =
      (gain.foldVariance + std::sqrt(square(gain.foldVariance) + 4 * maxVariance * gain.agreementVariance)) /
      (2 * maxVariance);
  const double requiredCount = std::min(factor * sampleCount, 1e9);
  const double unit = std::pow(10, std::max(std::floor(std::log10(requiredCount)) - 1, 1.0));
  return static_cast<int>(std::ceil(requiredCount / unit) * unit);
}

}  // namespace

ComparisonResult compareWithComparators(const PredictionTable& primaryPredictions,
                                        std::span<const PredictionTable> comparatorPredictions, const Design& design,
                                        const ComparisonMetric& metric, bool isOnlySignalTest) {
  const double alpha = (isOnlySignalTest ? kSecondClaimAlpha : kAlpha) / getSize(comparatorPredictions);
  const GainEstimator estimator(primaryPredictions, design, metric);
  const double primaryScore = estimator.primaryScore();
  ComparisonResult comparison{.differences = {}, .confidenceLevel = 1 - kAlpha, .gainUpperBound = -1};
  bool isEveryComparatorWorse = true;
  for (const PredictionTable& comparator : comparatorPredictions) {
    GainEstimate gain = estimator.estimateGainForInterval(comparator);
    // No multiplicity correction: the maximum fails only if the bound of the truly best comparator fails.
    comparison.gainUpperBound = std::max(comparison.gainUpperBound, gain.computeUpperBound(2 * kAlpha));
    if (isOnlySignalTest)
      gain.standardError = std::max(gain.standardError, kChanceErrorScale / std::sqrt(estimator.effectiveSize()));
    isEveryComparatorWorse = isEveryComparatorWorse && gain.computeUpperBound(alpha) < 0;
    comparison.differences.push_back({gain.mean, std::max(gain.computeLowerBound(kAlpha), -primaryScore),
                                      std::min(gain.computeUpperBound(kAlpha), 1 - primaryScore),
                                      gain.computeTwoSidedP(), gain.computeLowerBound(alpha) > 0});
  }
  const double maxPossibleGain = 1 - computeClopperPearsonInterval(primaryScore, estimator.effectiveSize()).low;
  comparison.gainUpperBound = std::min(comparison.gainUpperBound, maxPossibleGain);
  const auto getSortKey = [](const MetricDifference& difference) {
    return std::pair(difference.isSignificant == true, difference.mean);
  };
  const auto bestDifference = std::ranges::max_element(comparison.differences, {}, getSortKey);
  comparison.bestComparatorIndex = static_cast<int>(bestDifference - comparison.differences.begin());
  comparison.isGainNegligible = comparison.gainUpperBound < metric.negligibleGain;
  comparison.isPerfect = estimator.isPrimaryPerfect();
  if (bestDifference->isSignificant == true) {
    comparison.verdict = MoreGenesVerdict::better;
  } else if (isEveryComparatorWorse) {
    comparison.verdict = MoreGenesVerdict::worse;
  } else if (comparison.isGainNegligible || comparison.isPerfect) {
    comparison.verdict = MoreGenesVerdict::same;
  }
  return comparison;
}

PanelGain testPanelGain(const PredictionTable& primaryPredictions, const PredictionTable& panelPredictions,
                        const Design& design, const ComparisonMetric& metric) {
  const GainEstimator estimator(primaryPredictions, design, metric);
  const GainEstimate gain =
      estimator.estimateGain(panelPredictions, /*varianceInflation=*/1, kPanelAgreementErrorScale);
  const double tailP = gain.computeTwoSidedP() / 2;
  PanelGain result{.gain = gain.mean,
                   .p = gain.mean > 0 ? tailP : 1 - tailP,
                   .gainUpperBound = gain.computeUpperBound(2 * kAlpha),
                   .isPerfect = estimator.isPrimaryPerfect()};
  result.isGainNegligible = result.gainUpperBound < metric.negligibleGain;
  if (result.p < kAlpha) {
    result.verdict = MoreGenesVerdict::better;
  } else if (estimator.estimateGainForInterval(panelPredictions).computeUpperBound(kAlpha) < 0) {
    result.verdict = MoreGenesVerdict::worse;
  } else if (result.isGainNegligible) {
    result.verdict = MoreGenesVerdict::same;
  } else {
    result.requiredSampleCount = estimateRequiredSampleCount(gain, metric.negligibleGain, getSize(design.classLabels));
  }
  return result;
}

}  // namespace monogene
