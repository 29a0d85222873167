#include "infer/survival_performance.hpp"

#include <map>
#include <set>

#include "base/distributions.hpp"
#include "infer/discrimination.hpp"
#include "infer/intervals.hpp"
#include "infer/significance.hpp"
#include "validate/concordance.hpp"
#include "validate/life_table.hpp"

namespace monogene {
namespace {

/// The effective sample size as a fraction of `samples`, where samples of one group with one time count as replicates.
double computeEffectiveSizeRatio(const Design& design, const SampleIndices& samples) {
  Design patientDesign = design;
  std::map<std::pair<int, double>, int> patientIndexByKey;
  for (int i = 0; i < getSize(design.groupIndices); ++i)
    patientDesign.groupIndices[i] =
        patientIndexByKey.try_emplace({design.groupIndices[i], design.getTime(i)}, i).first->second;
  std::ranges::fill(patientDesign.classLabels, 0);
  return computeEffectiveClassSizes(patientDesign, samples)[0] / getSize(std::set(samples.begin(), samples.end()));
}

/// One step for each row of `table`. Each patient counts as `sampleWeight` of one; a missing `sampleWeight` gives no
/// intervals.
std::vector<SurvivalStep> computeKaplanMeier(const LifeTable& table, int group, double sampleWeight) {
  std::vector<SurvivalStep> steps;
  double survival = 1;
  double greenwoodSum = 0;
  for (const LifeTable::Row& row : table.rows()) {
    const auto [atRisk, events, censored] = std::array{row.atRisk[group], row.events[group], row.censored[group]};
    if (events + censored == 0) {
      steps.push_back({row.time, atRisk, 0, 0, {survival}});
      continue;
    }
    const bool dropsToZero = atRisk - events < 1e-9;
    // The size of an uncensored sample whose binomial variance equals Greenwood's.
    double effectiveSize = dropsToZero ? atRisk / survival : atRisk;
    survival = dropsToZero ? 0 : survival * (1 - events / atRisk);
    if (!dropsToZero) greenwoodSum += events / (atRisk * (atRisk - events));
    if (!dropsToZero && greenwoodSum > 0) effectiveSize = (1 - survival) / (survival * greenwoodSum);
    const auto [low, high] =
        isMissing(sampleWeight) ? ConfidenceInterval() : computeWilsonInterval(survival, sampleWeight * effectiveSize);
    steps.push_back({row.time, atRisk, events, censored, {survival, low, high}});
  }
  return steps;
}

Estimate estimateHazardRatio(const LifeTable& table, double sampleWeight) {
  const auto [logHazardRatio, standardError] = table.estimateLogHazardRatio();
  if (!std::isfinite(logHazardRatio)) return {};
  const double halfWidth = standardError * std::sqrt(computeChiSquareCritical(kAlpha, 1) / sampleWeight);
  return {std::exp(logHazardRatio), std::exp(logHazardRatio - halfWidth), std::exp(logHazardRatio + halfWidth)};
}

SurvivalPerformance computeWeightedSurvivalPerformance(const PredictionTable& predictions, const Design& design,
                                                       double sampleWeight) {
  const LifeTable table(predictions, design);
  return {{computeKaplanMeier(table, 0, sampleWeight), computeKaplanMeier(table, 1, sampleWeight)},
          estimateHazardRatio(table, sampleWeight),
          {Concordance(predictions, design).value()},
          table.computeLogRank()};
}

/// Removes from each curve the times at which only the other risk group changes.
SurvivalPerformance removeEmptySteps(SurvivalPerformance performance) {
  for (auto& curve : performance.curves)
    std::erase_if(curve, [](const SurvivalStep& step) { return step.events + step.censored == 0; });
  return performance;
}

/// Widens the interval of a proportion, by shifting it towards `apparent`.
Estimate widenProportion(const Estimate& heldOut, double apparent) {
  return widenTowardsApparent(heldOut, [&](double fraction) {
    const double shift = fraction * (apparent - heldOut.value);
    return ConfidenceInterval{std::clamp(heldOut.low + shift, 0.0, 1.0), std::clamp(heldOut.high + shift, 0.0, 1.0)};
  });
}

/// Widens the interval of a ratio, by shifting it towards `apparent` on the log scale.
Estimate widenRatio(const Estimate& heldOut, double apparent) {
  return widenTowardsApparent(heldOut, [&](double fraction) {
    const double factor = std::pow(apparent / heldOut.value, fraction);
    return ConfidenceInterval{heldOut.low * factor, heldOut.high * factor};
  });
}

}  // namespace

double computeConcordanceEffectiveSize(const Design& design, const SampleIndices& samples) {
  const std::set testedSamples(samples.begin(), samples.end());
  const auto eventCount =
      std::ranges::count_if(testedSamples, [&](int sample) { return design.classLabels[sample] == 1; });
  return kEffectiveSamplesPerEvent * static_cast<double>(eventCount) * computeEffectiveSizeRatio(design, samples);
}

SurvivalPerformance computeSurvivalPointEstimates(const PredictionTable& predictions, const Design& design) {
  return removeEmptySteps(computeWeightedSurvivalPerformance(predictions, design, kMissing));
}

SurvivalPerformance estimateTestSetSurvivalPerformance(const PredictionTable& predictions, const Design& design) {
  const double sampleWeight = computeEffectiveSizeRatio(design, predictions.sample);
  SurvivalPerformance performance =
      removeEmptySteps(computeWeightedSurvivalPerformance(predictions, design, sampleWeight));
  performance.p = computeChiSquareTail(sampleWeight * square(performance.logRank), 1);
  if (const auto discrimination = computeDiscrimination(predictions, design))
    performance.concordance = discrimination->estimate;
  return performance;
}

SurvivalPerformance estimateCrossValidatedSurvivalPerformance(const PredictionTable& predictions,
                                                              const PredictionTable& apparentPredictions,
                                                              const Design& design) {
  SurvivalPerformance heldOutPerformance = computeWeightedSurvivalPerformance(
      predictions, design, kSurvivalSampleWeight * computeEffectiveSizeRatio(design, predictions.sample));
  const SurvivalPerformance apparentPerformance =
      computeWeightedSurvivalPerformance(apparentPredictions, design, kMissing);
  for (const int group : {0, 1}) {
    for (size_t row = 0; row < heldOutPerformance.curves[group].size(); ++row) {
      Estimate& survival = heldOutPerformance.curves[group][row].survival;
      survival = widenProportion(survival, apparentPerformance.curves[group][row].survival.value);
    }
  }
  heldOutPerformance = removeEmptySteps(std::move(heldOutPerformance));
  heldOutPerformance.hazardRatio = widenRatio(heldOutPerformance.hazardRatio, apparentPerformance.hazardRatio.value);

  const double concordance = heldOutPerformance.concordance.value;
  if (isMissing(concordance)) return heldOutPerformance;
  const auto [low, high] = computeWilsonInterval(
      concordance, kSurvivalSampleWeight * computeConcordanceEffectiveSize(design, predictions.sample));
  heldOutPerformance.concordance = widenProportion({concordance, low, high}, apparentPerformance.concordance.value);
  heldOutPerformance.strength = gradeConcordance(concordance);
  return heldOutPerformance;
}

}  // namespace monogene
