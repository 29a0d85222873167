// Two or more classes, scored by balanced accuracy.
#include "design/likelihood.hpp"
#include "infer/calibrated_constants.hpp"
#include "outcomes/outcome.hpp"

namespace monogene {
namespace {

/// Each fold's contribution to the balanced accuracy of `predictions`.
std::vector<double> computeBalancedAccuracyByFold(const PredictionTable& predictions, const Design& design) {
  const std::vector<int> predictionCounts = countClassSizes(design, predictions.sample);
  const auto testedClassCount = static_cast<double>(design.classCount - std::ranges::count(predictionCounts, 0));
  std::vector<double> contributions;
  for (const std::vector<int>& rowIndices : predictions.groupRowsByFold()) {
    double& contribution = contributions.emplace_back();
    for (const int row : rowIndices) {
      const int label = design.classLabels[predictions.sample[row]];
      if (predictions.predicted[row] == label) contribution += 1 / (testedClassCount * predictionCounts[label]);
    }
  }
  return contributions;
}

class ClassOutcome : public Outcome {
 public:
  [[nodiscard]] const OutcomeInfo& info() const override { return info_; }

  /// One tally for each class, whose hits are its correct predictions.
  [[nodiscard]] int countTallies(const Design& design) const override { return design.classCount; }

  void addPrediction(const Design& design, int sampleIndex, int predictedLabel,
                     std::span<Tally> tallies) const override {
    const int label = design.classLabels[sampleIndex];
    ++tallies[label].predictionCount;
    tallies[label].hitCount += predictedLabel == label ? 1 : 0;
  }

  /// Balanced accuracy: the mean recall of the classes that were tested.
  [[nodiscard]] double computeScore(const Design& /*design*/, std::span<const Tally> tallies) const override {
    const auto testedClassCount = static_cast<double>(
        std::ranges::count_if(tallies, [](const Tally& tally) { return tally.predictionCount > 0; }));
    double balancedAccuracy = 0;
    for (const auto& [predictionCount, hitCount] : tallies)
      balancedAccuracy += predictionCount > 0 ? 1.0 * hitCount / predictionCount / testedClassCount : 0;
    return balancedAccuracy;
  }

  [[nodiscard]] std::shared_ptr<const LikelihoodModel> makeLikelihood(const Design& design) const override {
    return makeLogisticLikelihood(design);
  }

  [[nodiscard]] Evaluation evaluate(const EvaluationInput& input) const override {
    const auto& [predictions, design, estimator, apparent, prevalence] = input;
    Evaluation evaluation{computeMetrics(predictions, design)};
    if (estimator == Estimator::testSet) {
      evaluation.performance = estimateTestSetPerformance(predictions, design, prevalence);
      if (const auto discrimination = computeDiscrimination(predictions, design))
        evaluation.performance->auc = discrimination->estimate;
    }
    if (estimator == Estimator::bootstrap && apparent)
      evaluation.metrics.accuracy632 = computeAccuracy632Plus(predictions, *apparent, design);
    if (estimator == Estimator::crossValidated && apparent) {
      evaluation.performance = estimateCrossValidatedPerformance(predictions, *apparent, design, prevalence);
      evaluation.grades = computeGrades(predictions, design);
    }
    return evaluation;
  }

  [[nodiscard]] ExternalValidation validateExternally(const ExternalValidationJob& job) const override {
    ExternalValidation validation;
    const Design binaryDesign = makePositiveVersusRest(job.design);
    if (job.design.classCount == 2) validation.scoreEvaluation = evaluateScore(job.decisionScores, binaryDesign);
    if (job.predictedSamples.empty()) return validation;
    PredictionTable predictions;
    for (int i = 0; i < getSize(job.predictedSamples); ++i)
      predictions.add(i, job.predictedSamples[i], {job.predictedLabels[i]}, job.predictedLabels[i],
                      job.design.classCount);
    const Performance performance = estimateTestSetPerformance(predictions, job.design, {});
    validation.metrics = computeMetrics(predictions, job.design);
    validation.performance = performance;
    if (!validation.scoreEvaluation) return validation;
    const double maxAccuracy = computeMaxBalancedAccuracy(job.decisionScores, binaryDesign);
    // The accuracy of all samples together can exceed it, by telling cohorts with different class fractions apart.
    if (!job.design.stratumIndices || maxAccuracy >= getTieThreshold(performance.balancedAccuracy.value))
      validation.maxBalancedAccuracy = maxAccuracy;
    const double minClassSize = std::min(std::ranges::min(computeEffectiveClassSizes(job.design, job.predictedSamples)),
                                         computeWithinStrataEffectiveSize(job.design, job.predictedSamples) / 2);
    validation.cutoffVerdict = validation.scoreEvaluation->verdict == TransferVerdict::yes
                                   ? assessCutoffTransfer(estimateWithinStrataBalancedAccuracy(predictions, job.design),
                                                          maxAccuracy, minClassSize)
                                   : TransferVerdict::unclear;
    return validation;
  }

  [[nodiscard]] ComparisonMetric getComparisonMetric() const override {
    return {.computeFoldContributions = computeBalancedAccuracyByFold,
            .computeEffectiveSize =
                [](const Design& design, const SampleIndices& samples) {
                  return computeBalancedEffectiveSize(computeEffectiveClassSizes(design, samples));
                },
            .varianceInflation = kClassVarianceInflation,
            .negligibleGain = 0.05};
  }

  [[nodiscard]] CohortSize computeCohortSize(const PredictionTable& predictions, const Design& design,
                                             double intervalWidth) const override {
    return computeClassCohortSize(predictions, design, intervalWidth);
  }

  [[nodiscard]] MaxStatistics getGeneTestStatistics() const override { return appendMaxClassStatistics; }

  [[nodiscard]] GeneTests testGenes(const Matrix& values, const Design& design) const override {
    return testClassDifferences(values, design);
  }

  void addEffectSizes(const Matrix& values, const Design& design, std::span<const int> geneIndices, bool isReversed,
                      GeneTable& table) const override {
    addClassDifferences(values, design, geneIndices, isReversed, table);
  }

  [[nodiscard]] GeneEffects estimateGeneEffects(std::span<const double> row, const Design& design) const override {
    return estimateStandardisedDifferences(row, design);
  }

  [[nodiscard]] std::optional<CutoffRule> fitGeneRule(const Matrix& values, const Design& design,
                                                      int geneIndex) const override {
    GeneValues sortedValues;
    sortedValues.read({values, design, makeIndexRange(getSampleCount(values)), 0}, geneIndex);
    sortedValues.sort();
    if (design.classCount != 2 || !Eligibility().isEligible(sortedValues)) return std::nullopt;
    return CutoffRule::fit(sortedValues);
  }

  [[nodiscard]] AssociationTests getAssociationTests() const override {
    return {.testCategory = testLevelsAgainstClasses, .testNumber = testRanksAgainstClasses, .minStrength = 0.4};
  }

 private:
  OutcomeInfo info_{.id = OutcomeKind::classes,
                    .defaultSelector = "t",
                    .unsuitableMethodMessage = " needs a time-to-event outcome: a follow-up time and an event status."};
};

}  // namespace

const Outcome& getClassOutcome() {
  static const ClassOutcome kOutcome;
  return kOutcome;
}

}  // namespace monogene
