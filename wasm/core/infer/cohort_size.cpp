#include "infer/cohort_size.hpp"

#include <ranges>
#include <set>

#include "folds/splitters.hpp"
#include "infer/discrimination.hpp"
#include "infer/intervals.hpp"
#include "infer/wald.hpp"
#include "validate/concordance.hpp"
#include "validate/metrics.hpp"

namespace monogene {
namespace {

constexpr int kMaxCohortSize = 1'000'000;

/// The smallest n whose Clopper–Pearson interval is at most `intervalWidth` wide, at an effective size of
/// `effectiveSizeRatio` × n.
int findRequiredSampleCount(double balancedAccuracy, double effectiveSizeRatio, double intervalWidth) {
  const auto isTooWide = [&](int sampleCount) {
    const auto [low, high] = computeClopperPearsonInterval(balancedAccuracy, effectiveSizeRatio * sampleCount);
    return high - low > intervalWidth;
  };
  return *std::ranges::partition_point(std::views::iota(2, kMaxCohortSize), isTooWide);
}

/// The first prediction of each patient, in one fold, as if one model had made them all.
PredictionTable selectFirstPredictions(const PredictionTable& predictions) {
  PredictionTable firstPredictions;
  std::set<int> visitedSamples;
  for (int i = 0; i < predictions.size(); ++i) {
    if (!visitedSamples.insert(predictions.sample[i]).second) continue;
    firstPredictions.add(0, predictions.sample[i], Prediction::fromMargin(predictions.computeMargin(i, 0)),
                         predictions.predicted[i], 2);
  }
  return firstPredictions;
}

}  // namespace

CohortSize computeSurvivalCohortSize(const PredictionTable& predictions, const Design& design, double intervalWidth) {
  const double heldOutConcordance = Concordance(predictions, design).value();
  const PredictionTable firstPredictions = selectFirstPredictions(predictions);
  const std::optional<Discrimination> discrimination = computeDiscrimination(firstPredictions, design);
  const double observedWidth =
      discrimination ? 2 * computeWaldQuantile(kInfinity) * discrimination->standardError : kMissing;
  const double patientCount =
      getSize(partitionByGroup(design, firstPredictions.sample)) * square(observedWidth / intervalWidth);
  return {isMissing(patientCount) ? 0 : static_cast<int>(std::ceil(patientCount)),
          {},
          isMissing(heldOutConcordance) ? 0.5 : heldOutConcordance};
}

CohortSize computeClassCohortSize(const PredictionTable& predictions, const Design& design, double intervalWidth) {
  const Metrics metrics = computeMetrics(predictions, design);
  const std::vector<int> classSizes = countClassSizes(design, makeIndexRange(getSize(design.classLabels)));
  const double effectiveSizeRatio =
      computeBalancedEffectiveSize({classSizes.begin(), classSizes.end()}) / getSize(design.classLabels);
  return {findRequiredSampleCount(metrics.balancedAccuracy, effectiveSizeRatio, intervalWidth),
          findRequiredSampleCount(metrics.balancedAccuracy, 1, intervalWidth), metrics.balancedAccuracy};
}

}  // namespace monogene
