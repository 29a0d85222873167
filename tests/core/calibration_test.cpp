// Seeded simulations of type I error and interval coverage. They are small, and so catch only a gross miscalibration;
// tests/bench/calibration.js measures both precisely. With --gtest_output=json, the report lists the measured rates.
#include <gtest/gtest.h>

#include "jobs/inference.hpp"
#include "jobs/validation.hpp"
#include "outcomes/outcome.hpp"
#include "preprocess/standardisation.hpp"
#include "teach/simulation.hpp"
#include "validate/concordance.hpp"

namespace monogene {
namespace {

constexpr int kGeneCount = 48;

struct Scenario {
  OutcomeKind outcome;
  const char* methodId;
};

/// A study in which gene 0 has `effectSize`: a mean difference in standard deviations, or a log hazard ratio.
SimulatedStudy simulateStudy(OutcomeKind outcome, int patientCount, double effectSize, Seed seed,
                             int replicateCount = 1) {
  const bool hasClasses = outcome == OutcomeKind::classes;
  SimulatedStudy study({patientCount, kGeneCount, hasClasses ? 1 : 0, effectSize, replicateCount}, seed);
  if (hasClasses) return study;
  Random random(deriveSeed(seed, RandomStream::simulation, -1));
  std::vector<double> times;
  for (int patient = 0; patient < patientCount; ++patient) {
    const int firstSample = patient * replicateCount;
    const double eventTime = -std::log(1 - random.nextUniform()) / std::exp(effectSize * study.values(0, firstSample));
    const double censoringTime = 3 * random.nextUniform();
    times.insert(times.end(), replicateCount, std::min(eventTime, censoringTime));
    std::fill_n(study.design.classLabels.begin() + firstSample, replicateCount, eventTime <= censoringTime ? 1 : 0);
  }
  study.design.times = std::move(times);
  return study;
}

/// Assigns each sample to one of three batches, mostly by its outcome, shifts the batches apart, and standardises them.
void addConfoundedBatches(SimulatedStudy& study, Seed seed) {
  Random random(deriveSeed(seed, RandomStream::simulation, -2));
  std::vector<int>& stratumIndices = study.design.stratumIndices.emplace();
  for (const int label : study.design.classLabels) {
    const int batch = random.nextUniform() < 0.5 ? 2 * label : random.nextIndex(3);
    study.values.col(getSize(stratumIndices)).array() += 2 * batch;
    stratumIndices.push_back(batch);
  }
  // In floored genes, the standardised floor still identifies the batch.
  study.values.bottomRows(kGeneCount / 2) = study.values.bottomRows(kGeneCount / 2).cwiseMax(3);
  standardiseWithinStrata({stratumIndices}, study.values);
}

/// The fraction of `studyCount` studies in which the verdict's gene test is significant.
double measureRejectionRate(OutcomeKind outcome, double effectSize, int replicateCount, int studyCount,
                            bool hasBatches = false) {
  int rejectionCount = 0;
  for (int seed = 0; seed < studyCount; ++seed) {
    SimulatedStudy study = simulateStudy(outcome, 30, effectSize, seed, replicateCount);
    if (hasBatches) addConfoundedBatches(study, seed);
    const LabelPermutations permutations(study.design, 59, seed);
    const PermutationScores maxima =
        computeMaxStatistics(study.values, {}, permutations, getOutcome(outcome).getGeneTestStatistics());
    rejectionCount += computeSignificance(maxima, permutations).signal == Signal::real ? 1 : 0;
  }
  const double rejectionRate = 1.0 * rejectionCount / studyCount;
  testing::Test::RecordProperty("rejectionRate", std::to_string(rejectionRate));
  return rejectionRate;
}

class CalibrationTest : public testing::TestWithParam<Scenario> {};

TEST_P(CalibrationTest, GeneTestControlsTypeIError) {
  // At a true rate of 5%, 200 studies exceed 9% with probability 0.006.
  EXPECT_LE(measureRejectionRate(GetParam().outcome, 0, 1, 200), 0.09);
}

TEST_P(CalibrationTest, GeneTestControlsTypeIErrorWithReplicates) {
  // At a true rate of 5%, 400 studies exceed 8% with probability 0.004.
  EXPECT_LE(measureRejectionRate(GetParam().outcome, 0, 3, 400), 0.08);
}

TEST_P(CalibrationTest, GeneTestControlsTypeIErrorWithConfoundedBatches) {
  EXPECT_LE(measureRejectionRate(GetParam().outcome, 0, 1, 200, true), 0.09);
}

TEST_P(CalibrationTest, GeneTestDetectsAStrongGene) {
  EXPECT_GE(measureRejectionRate(GetParam().outcome, 2, 1, 20), 0.8);
}

TEST_P(CalibrationTest, CrossValidatedIntervalCoversTheFittedModel) {
  constexpr int kStudyCount = 80;
  const auto [outcome, methodId] = GetParam();
  const bool hasClasses = outcome == OutcomeKind::classes;
  const double effectSize = hasClasses ? 1.2 : 0.7;
  const SimulatedStudy population = simulateStudy(outcome, 600, effectSize, kStudyCount);
  int coveredCount = 0;
  double totalWidth = 0;
  for (int seed = 0; seed < kStudyCount; ++seed) {
    const SimulatedStudy study = simulateStudy(outcome, 50, effectSize, seed);
    const MethodPtr method = makeMethod({.id = methodId}, {}, getStudyShape(study.values, study.design));
    const auto design = std::make_shared<Design>(study.design);
    const Folds folds =
        makeFolds(Scheme{.kind = SchemeKind::kfold, .repeatCount = 3}.makeSplits(study.design, seed), design);
    const ModelPtr model = refit(*method, study.values, makeFinalFold(design, seed)).model;
    const Evaluation evaluation = getOutcome(outcome).evaluate(
        {collectPredictions(folds, method->validate(study.values, folds)), study.design, Estimator::crossValidated,
         predictAllSamples(*model, study.values, study.design)});

    const PredictionTable newPredictions = predictAllSamples(*model, population.values, population.design);
    const double trueValue = hasClasses ? computeMetrics(newPredictions, population.design).balancedAccuracy
                                        : Concordance(newPredictions, population.design).value();
    const Estimate estimate = hasClasses ? evaluation.performance.value_or(Performance()).balancedAccuracy
                                         : evaluation.survivalPerformance.value_or(SurvivalPerformance()).concordance;
    coveredCount += estimate.low <= trueValue && trueValue <= estimate.high ? 1 : 0;
    totalWidth += estimate.high - estimate.low;
  }
  const double coverage = 1.0 * coveredCount / kStudyCount;
  const double meanWidth = totalWidth / kStudyCount;
  RecordProperty("coverage", std::to_string(coverage));
  RecordProperty("meanWidth", std::to_string(meanWidth));
  EXPECT_GE(coverage, 0.9);
  // Coverage must not come from intervals that exclude nothing.
  EXPECT_LE(meanWidth, 0.4);
}

INSTANTIATE_TEST_SUITE_P(Outcomes, CalibrationTest,
                         testing::Values(Scenario{OutcomeKind::classes, "sgc-t"},
                                         Scenario{OutcomeKind::survival, "sgc-logrank"}));

}  // namespace
}  // namespace monogene
