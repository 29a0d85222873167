#include "infer/score_evaluation.hpp"

#include <map>

#include "base/order.hpp"

namespace monogene {
namespace {

/// `scores` with NaN outside `samples`.
std::vector<double> maskScores(std::span<const double> scores, const SampleIndices& samples) {
  std::vector<double> maskedScores(scores.size(), kMissing);
  for (const int sample : samples) maskedScores[sample] = scores[sample];
  return maskedScores;
}

/// The vertical mean of the strata's ROC curves, each weighted by its number of pairs.
RocCurve computeFixedScoreRoc(std::span<const double> scores, const Design& design) {
  struct Change {
    double jump = 0;
    double slopeChange = 0;
  };
  std::map<double, Change> changeByFalsePositiveRate{{0, {}}, {1, {}}};
  double pairCount = 0;
  for (const SampleIndices& samples : groupByStratum(design)) {
    const std::vector<double> stratumScores = maskScores(scores, samples);
    SampleIndices order = argsort(stratumScores);
    std::ranges::reverse(order);
    const double negativeCount = countClassSizes(design, order)[0];
    double falsePositiveCount = 0;
    forEachTiedRun(stratumScores, order, [&](int first, int last) {
      const std::vector<int> tiedSizes = countClassSizes(design, {order.begin() + first, order.begin() + last});
      const double rise = tiedSizes[1] * negativeCount;
      const double startRate = falsePositiveCount / negativeCount;
      falsePositiveCount += tiedSizes[0];
      if (rise == 0) return;
      pairCount += rise;
      if (tiedSizes[0] == 0) {
        changeByFalsePositiveRate[startRate].jump += rise;
        return;
      }
      const double slope = rise * negativeCount / tiedSizes[0];
      changeByFalsePositiveRate[startRate].slopeChange += slope;
      changeByFalsePositiveRate[falsePositiveCount / negativeCount].slopeChange -= slope;
    });
  }
  RocCurve curve;
  double height = 0;
  double slope = 0;
  for (const auto& [rate, change] : changeByFalsePositiveRate) {
    height += curve.empty() ? 0 : slope * (rate - curve.back()[0]);
    curve.push_back({rate, std::min(height / pairCount, 1.0)});
    height += change.jump;
    slope += change.slopeChange;
    if (change.jump > 0) curve.push_back({rate, std::min(height / pairCount, 1.0)});
  }
  return curve;
}

}  // namespace

StratifiedPerformance poolDiscriminations(std::span<const double> scores, const Design& design,
                                          const Estimate& overall) {
  StratifiedPerformance performance;
  std::vector<Effect> effects;
  for (SampleIndices samples : groupByStratum(design)) {
    std::erase_if(samples, [&](int sample) { return isMissing(scores[sample]); });
    StratumPerformance& stratum = performance.strata.emplace_back(countClassSizes(design, samples));
    Effect& effect = effects.emplace_back();
    if (samples.empty()) continue;
    Design stratumDesign = design.selectSamples(samples);
    stratumDesign.stratumIndices.reset();
    std::vector<double> stratumScores;
    for (const int sample : samples) stratumScores.push_back(scores[sample]);
    const std::optional<Discrimination> discrimination = computeDiscrimination(stratumScores, stratumDesign);
    if (!discrimination) continue;
    stratum.discrimination = discrimination->estimate;
    stratum.verdict = discrimination->verdict;
    effect = discrimination->toEffect();
  }
  performance.discrimination = performance.poolStrata(effects, PoolingScale::logit, design, overall);
  return performance;
}

Design makePositiveVersusRest(const Design& design) {
  return design.makeOneVersusRest(design.times ? 1 : design.positiveClass);
}

std::optional<ScoreEvaluation> evaluateScore(std::span<const double> scores, const Design& design) {
  const std::optional<Discrimination> discrimination = computeDiscrimination(scores, design);
  if (!discrimination) return std::nullopt;
  ScoreEvaluation evaluation{.discrimination = *discrimination,
                             .estimate = discrimination->estimate,
                             .verdict = discrimination->verdict,
                             .roc = design.times ? RocCurve() : computeFixedScoreRoc(scores, design),
                             .regression = fitRegressionTable(scores, design)};
  if (design.countStrata() < 2) return evaluation;
  evaluation.stratified = poolDiscriminations(scores, design, discrimination->estimate);
  if (const PooledEstimate& pooled = evaluation.stratified->discrimination; !pooled.weights.empty()) {
    evaluation.estimate = pooled.estimate;
    evaluation.verdict = decideTransferVerdict({pooled.estimate.low, pooled.estimate.high}, design);
  }
  return evaluation;
}

}  // namespace monogene
