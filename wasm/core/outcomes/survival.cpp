// A censored time to an event. The class label is the event indicator, and a prediction is 0 for low risk or 1 for
// high.
#include "classify/risk_cutoff.hpp"
#include "design/likelihood.hpp"
#include "infer/calibrated_constants.hpp"
#include "outcomes/outcome.hpp"
#include "validate/concordance.hpp"

namespace monogene {
namespace {

/// Each fold's contribution to the C-index of `predictions`.
std::vector<double> computeConcordanceByFold(const PredictionTable& predictions, const Design& design) {
  const Concordance concordance(predictions, design);
  std::vector<double> contributions;
  for (const auto& fold : concordance.byFold)
    contributions.push_back(fold.concordantCount / std::max(concordance.total.comparableCount, 1.0));
  return contributions;
}

class SurvivalOutcome : public Outcome {
 public:
  [[nodiscard]] const OutcomeInfo& info() const override { return info_; }

  /// One tally for each patient, whose hits are the predictions of high risk.
  [[nodiscard]] int countTallies(const Design& design) const override { return getSize(design.classLabels); }

  void addPrediction(const Design& /*design*/, int sampleIndex, int predictedLabel,
                     std::span<Tally> tallies) const override {
    ++tallies[sampleIndex].predictionCount;
    tallies[sampleIndex].hitCount += predictedLabel == 1 ? 1 : 0;
  }

  /// The C-index of the predicted risk groups. Each event is paired with every patient of its stratum who was followed
  /// for longer, or was censored at the same time.
  [[nodiscard]] double computeScore(const Design& design, std::span<const Tally> tallies) const override {
    double pairCount = 0;
    double concordantExcess = 0;
    for (SampleIndices& descendingTimeOrder : groupByStratum(design, orderByTime(design))) {
      std::ranges::reverse(descendingTimeOrder);
      double laterCount = 0;
      double laterHighRiskCount = 0;
      forEachTime(design, descendingTimeOrder, [&](std::span<const int> tiedSamples) {
        std::array<Tally, 2> tallyByStatus{};
        for (const int sample : tiedSamples) {
          tallyByStatus[design.classLabels[sample]].predictionCount += tallies[sample].predictionCount;
          tallyByStatus[design.classLabels[sample]].hitCount += tallies[sample].hitCount;
        }
        const auto [censored, events] = tallyByStatus;
        laterCount += censored.predictionCount;
        laterHighRiskCount += censored.hitCount;
        pairCount += events.predictionCount * laterCount;
        concordantExcess += events.hitCount * laterCount - events.predictionCount * laterHighRiskCount;
        laterCount += events.predictionCount;
        laterHighRiskCount += events.hitCount;
      });
    }
    return pairCount > 0 ? 0.5 + concordantExcess / (2 * pairCount) : 0.5;
  }

  [[nodiscard]] std::shared_ptr<const LikelihoodModel> makeLikelihood(const Design& design) const override {
    return makeCoxLikelihood(design);
  }

  [[nodiscard]] Evaluation evaluate(const EvaluationInput& input) const override {
    const auto& [predictions, design, estimator, apparent, prevalence] = input;
    Evaluation evaluation{computeMetrics(predictions, design)};
    if (estimator == Estimator::crossValidated && apparent) {
      evaluation.survivalPerformance = estimateCrossValidatedSurvivalPerformance(predictions, *apparent, design);
    } else if (estimator == Estimator::testSet) {
      evaluation.survivalPerformance = estimateTestSetSurvivalPerformance(predictions, design);
    } else {
      evaluation.survivalPerformance = computeSurvivalPointEstimates(predictions, design);
    }
    return evaluation;
  }

  [[nodiscard]] ExternalValidation validateExternally(const ExternalValidationJob& job) const override {
    std::vector<int> riskGroups(job.decisionScores.size(), Prediction::kNone);
    for (size_t i = 0; i < job.predictedSamples.size(); ++i)
      riskGroups[job.predictedSamples[i]] = job.predictedLabels[i];
    PredictionTable predictions;
    for (int sample = 0; sample < getSize(riskGroups); ++sample) {
      if (!isMissing(job.decisionScores[sample]))
        predictions.add(0, sample, Prediction::fromMargin(-job.decisionScores[sample]), riskGroups[sample], 2);
    }
    if (predictions.size() == 0) return {};
    const SurvivalPerformance performance = estimateTestSetSurvivalPerformance(predictions, job.design);
    if (isMissing(performance.concordance.value)) return {};
    return {.scoreEvaluation = evaluateScore(job.decisionScores, job.design),
            .cutoffVerdict = assessRiskCutoffTransfer(performance),
            .survivalPerformance = performance};
  }

  [[nodiscard]] ComparisonMetric getComparisonMetric() const override {
    return {.computeFoldContributions = computeConcordanceByFold,
            .computeEffectiveSize = computeConcordanceEffectiveSize,
            .varianceInflation = kSurvivalVarianceInflation,
            .negligibleGain = 0.03};
  }

  [[nodiscard]] CohortSize computeCohortSize(const PredictionTable& predictions, const Design& design,
                                             double intervalWidth) const override {
    return computeSurvivalCohortSize(predictions, design, intervalWidth);
  }

  [[nodiscard]] MaxStatistics getGeneTestStatistics() const override { return appendMaxCorrelations; }

  [[nodiscard]] GeneTests testGenes(const Matrix& values, const Design& design) const override {
    return testResidualCorrelations(values, design);
  }

  void addEffectSizes(const Matrix& values, const Design& design, std::span<const int> geneIndices, bool isReversed,
                      GeneTable& table) const override {
    addResidualCorrelations(values, design, geneIndices, isReversed, table);
  }

  [[nodiscard]] GeneEffects estimateGeneEffects(std::span<const double> row, const Design& design) const override {
    return estimateHazardRatios(row, design);
  }

  [[nodiscard]] std::optional<CutoffRule> fitGeneRule(const Matrix& values, const Design& design,
                                                      int geneIndex) const override {
    const std::span<const double> row = getRow(values, geneIndex);
    if (std::ranges::all_of(row, isMissing)) return std::nullopt;
    return fitRiskRule(row, Likelihood(design).computeNullResiduals(), makeIndexRange(getSampleCount(values)),
                       RiskCutoffKind::median);
  }

  /// Times vary widely even among similar patients, so a column that matters explains less of them than of a class.
  [[nodiscard]] AssociationTests getAssociationTests() const override {
    return {.testCategory = testLevelsAgainstResiduals, .testNumber = testRanksAgainstTimes, .minStrength = 0.2};
  }

 private:
  OutcomeInfo info_{.id = OutcomeKind::survival,
                    .predictsClassLabel = false,
                    .firstRequiredClass = 1,
                    .defaultSelector = "logrank",
                    .unsuitableMethodMessage =
                        " needs classes. For a time to event, use sgc-logrank, ccp-cox or lasso-cox, or make classes "
                        "with a horizon."};
};

}  // namespace

const Outcome& getSurvivalOutcome() {
  static const SurvivalOutcome kOutcome;
  return kOutcome;
}

}  // namespace monogene
