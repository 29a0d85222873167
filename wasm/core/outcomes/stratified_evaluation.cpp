#include "outcomes/stratified_evaluation.hpp"

#include "infer/wald.hpp"
#include "outcomes/outcome.hpp"

namespace monogene {
namespace {

struct StratumEvaluation {
  Evaluation evaluation{};
  StratumPerformance performance{};
  Effect discrimination{};
};

std::vector<PredictionTable> splitByStratum(const PredictionTable& predictions, const Design& design) {
  std::vector<PredictionTable> tables(design.countStrata());
  for (int row = 0; row < predictions.size(); ++row) {
    PredictionTable& table = tables[design.getStratum(predictions.sample[row])];
    table.fold.push_back(predictions.fold[row]);
    table.sample.push_back(predictions.sample[row]);
    table.predicted.push_back(predictions.predicted[row]);
    table.hasPrediction.push_back(predictions.hasPrediction[row]);
    std::ranges::copy(predictions.getClassScores(row), std::back_inserter(table.classScores));
  }
  return tables;
}

/// The AUC or C-index, with its interval if the estimator gives one.
Estimate getDiscrimination(const Evaluation& evaluation) {
  if (evaluation.survivalPerformance) return evaluation.survivalPerformance->concordance;
  return evaluation.performance ? evaluation.performance->auc : Estimate{evaluation.metrics.auc};
}

/// An AUC or C-index with the standard error that the side of its score interval towards 0.5 implies for its logit.
Effect deriveEffectFromInterval(const Estimate& estimate, const std::vector<int>& classSizes) {
  const auto computeLogit = [](double value) { return std::log(value / (1 - value)); };
  const int sampleCount = std::accumulate(classSizes.begin(), classSizes.end(), 0);
  const double value = toConcordanceEffect({estimate.value}, std::ranges::max(classSizes), sampleCount).value;
  const double logitError = std::abs(computeLogit(value) - computeLogit(value > 0.5 ? estimate.low : estimate.high)) /
                            computeWaldQuantile(kInfinity);
  return {value, logitError * value * (1 - value)};
}

/// `input` holds the predictions of one stratum.
StratumEvaluation evaluateStratum(const EvaluationInput& input) {
  const auto& [predictions, design, estimator, apparent, prevalence] = input;
  SampleIndices samples = predictions.sample;
  std::ranges::sort(samples);
  samples.erase(std::ranges::unique(samples).begin(), samples.end());
  StratumEvaluation result{.performance = {countClassSizes(design, samples)}};
  if (samples.empty()) return result;
  auto& [evaluation, performance, effect] = result;
  evaluation = getOutcome(design).evaluate(input);
  if (evaluation.survivalPerformance) {
    performance.hazardRatio = evaluation.survivalPerformance->hazardRatio;
  } else if (std::ranges::count(performance.classSizes, 0) + 1 < design.classCount) {
    performance.balancedAccuracy = evaluation.performance ? evaluation.performance->balancedAccuracy
                                                          : Estimate{evaluation.metrics.balancedAccuracy};
  }
  performance.discrimination = getDiscrimination(evaluation);
  if (estimator == Estimator::testSet && design.classCount == 2) {
    const std::optional<Discrimination> discrimination = computeDiscrimination(predictions, design);
    performance.discrimination = discrimination ? discrimination->estimate : Estimate{performance.discrimination.value};
    if (!discrimination) return result;
    performance.verdict = discrimination->verdict;
    effect = discrimination->toEffect();
  } else if (!isMissing(performance.discrimination.low)) {
    performance.verdict =
        decideTransferVerdict({performance.discrimination.low, performance.discrimination.high}, design);
    effect = deriveEffectFromInterval(performance.discrimination, performance.classSizes);
  }
  return result;
}

/// Widens `estimate`, a proportion, to cover the cluster-robust interval with the strata as clusters.
/// `getValueAndSize(metrics)` gives one stratum's proportion and its number of samples.
template <class GetValueAndSize>
void widenForHeterogeneity(Estimate& estimate, std::span<const StratumEvaluation> strata,
                           GetValueAndSize getValueAndSize) {
  double sumOfSquares = 0;
  double totalSize = 0;
  double stratumCount = 0;
  for (const StratumEvaluation& stratum : strata) {
    if (stratum.evaluation.metrics.totalCount == 0) continue;
    const auto [value, size] = getValueAndSize(stratum);
    if (isMissing(value)) continue;
    sumOfSquares += square(size * (value - estimate.value));
    totalSize += size;
    ++stratumCount;
  }
  if (stratumCount < 2) return;
  const double halfWidth =
      computeWaldQuantile(kInfinity) * std::sqrt(sumOfSquares * stratumCount / (stratumCount - 1)) / totalSize;
  estimate.low = std::clamp(estimate.value - halfWidth, 0.0, estimate.low);
  estimate.high = std::clamp(estimate.value + halfWidth, estimate.high, 1.0);
}

void widenPerformance(Performance& performance, std::span<const StratumEvaluation> strata, int positiveClass) {
  widenForHeterogeneity(performance.accuracy, strata, [](const StratumEvaluation& stratum) {
    return std::pair(stratum.evaluation.metrics.accuracy, stratum.evaluation.metrics.totalCount);
  });
  widenForHeterogeneity(performance.balancedAccuracy, strata, [](const StratumEvaluation& stratum) {
    return std::pair(stratum.performance.balancedAccuracy.value, stratum.evaluation.metrics.totalCount);
  });
  for (int label = 0; label < getSize(performance.recall); ++label) {
    widenForHeterogeneity(performance.recall[label], strata, [&](const StratumEvaluation& stratum) {
      return std::pair(stratum.evaluation.metrics.recall[label], stratum.performance.classSizes[label]);
    });
  }
  if (performance.recall.size() > 2) return;
  const auto widenPredictiveValue = [&](Estimate& estimate, int label, double prevalence) {
    const Estimate& recall = performance.recall[label];
    const Estimate& otherRecall = performance.recall[1 - label];
    estimate.low = std::min(estimate.low, computePredictiveValue(recall.low, otherRecall.low, prevalence));
    estimate.high = std::max(estimate.high, computePredictiveValue(recall.high, otherRecall.high, prevalence));
  };
  widenPredictiveValue(performance.positivePredictiveValue, positiveClass, performance.prevalence);
  widenPredictiveValue(performance.negativePredictiveValue, 1 - positiveClass, 1 - performance.prevalence);
}

}  // namespace

Evaluation evaluateWithStrata(const EvaluationInput& input) {
  const Design& design = input.design;
  const bool leavesOutStrata = input.estimator == Estimator::leftOutStrata;
  EvaluationInput partialInput = input;
  if (leavesOutStrata) partialInput.estimator = Estimator::crossValidated;
  Evaluation evaluation = getOutcome(design).evaluate(partialInput);

  // A left-out stratum is a test set of its fold's model.
  if (leavesOutStrata) partialInput.estimator = Estimator::testSet;
  std::vector<PredictionTable> predictionsByStratum = splitByStratum(input.predictions, design);
  std::vector<PredictionTable> apparentByStratum = splitByStratum(input.apparent.value_or(PredictionTable()), design);
  std::vector<StratumEvaluation> strata;
  std::vector<Effect> discriminations;
  std::vector<Effect> logHazardRatios;
  StratifiedPerformance stratified;
  for (size_t stratumIndex = 0; stratumIndex < predictionsByStratum.size(); ++stratumIndex) {
    partialInput.predictions = std::move(predictionsByStratum[stratumIndex]);
    if (input.apparent) partialInput.apparent = std::move(apparentByStratum[stratumIndex]);
    if (input.estimator == Estimator::bootstrap) partialInput.apparent.reset();
    const StratumEvaluation& stratum = strata.emplace_back(evaluateStratum(partialInput));
    stratified.strata.push_back(stratum.performance);
    discriminations.push_back(stratum.discrimination);
    logHazardRatios.push_back(toLogRatioEffect(stratum.performance.hazardRatio));
  }

  stratified.discrimination =
      stratified.poolStrata(discriminations, PoolingScale::logit, design, getDiscrimination(evaluation));
  const Estimate& discrimination = stratified.discrimination.estimate;
  if (std::optional<SurvivalPerformance>& survival = evaluation.survivalPerformance) {
    const PooledEstimate& hazardRatio = stratified.hazardRatio.emplace(
        stratified.poolStrata(logHazardRatios, PoolingScale::logRatio, design, survival->hazardRatio));
    if (leavesOutStrata && !isMissing(discrimination.value)) {
      survival->hazardRatio = hazardRatio.estimate;
      survival->concordance = discrimination;
      survival->strength = gradeConcordance(discrimination.value);
    }
  } else if (leavesOutStrata && evaluation.performance) {
    evaluation.metrics.auc = discrimination.value;
    evaluation.performance->auc = discrimination;
    widenPerformance(*evaluation.performance, strata, design.positiveClass);
  }
  evaluation.stratified = std::move(stratified);
  return evaluation;
}

}  // namespace monogene
