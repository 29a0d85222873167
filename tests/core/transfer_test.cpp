// Cutoff goals, probability calibration and external validation.
#include "base/input_error.hpp"
#include "jobs/jobs.hpp"
#include "studies.hpp"

namespace monogene {
namespace {

/// One gene with the values 1 to 18, times `sign`. Class 1 has 4 and 11 to 18, so each class has nine samples.
TestStudy makeOverlappingStudy(int sign) {
  Json row = Json::array();
  std::vector<int> classLabels;
  for (int value = 1; value <= 18; ++value) {
    row.push_back(sign * value);
    classLabels.push_back(value == 4 || value > 10 ? 1 : 0);
  }
  return {Json::array({row}), classLabels};
}

TEST(CutoffGoal, MeetsTheTargetInEitherDirection) {
  for (const int sign : {1, -1}) {
    TestStudy study = makeOverlappingStudy(sign);
    const auto fitCutoff = [&](const std::string& goal) {
      return sign * study.createMethod("sgc-t:cut=" + goal)->fit(study.getTrainingSet()).cutoff;
    };
    EXPECT_EQ(fitCutoff("sensitivity:target=0.9"), 3.5);
    EXPECT_EQ(fitCutoff("sensitivity:target=0.8"), 10.5);
    EXPECT_EQ(fitCutoff("specificity:target=0.8"), 9.5);
    EXPECT_EQ(fitCutoff("balanced"), 10.5);
    EXPECT_THROW(fitCutoff("sensitivity:target=0.95"), InputError);
    study.design.positiveClass = 0;
    EXPECT_EQ(fitCutoff("specificity:target=0.9"), 3.5);
  }
}

TEST(CutoffGoal, AScoreReachesItsTargetOnHeldOutSamples) {
  const TestStudy study({.sampleCount = 200, .effectSize = 0.4}, 1);
  const Folds folds = study.createFolds({.kind = SchemeKind::kfold});
  const auto measureSensitivity = [&](const char* key) {
    return computeMetrics(collectPredictions(folds, study.createMethod(key)->validate(study.values, folds)),
                          study.design)
        .recall[1];
  };
  EXPECT_LT(measureSensitivity("dlda:top=5"), 0.8);
  EXPECT_NEAR(measureSensitivity("dlda:top=5:cut=sensitivity:target=0.9"), 0.9, 0.05);
}

TEST(Probabilities, AreCalibrated) {
  const auto measureCalibration = [](double effectSize) {
    const TestStudy study({.geneCount = 500, .sampleCount = 100, .effectSize = effectSize}, 1);
    return computeCalibration(*study.createMethod("sgc-t"), study.values,
                              study.createFolds({.kind = SchemeKind::kfold}));
  };
  EXPECT_NEAR(measureCalibration(0).brierScore, 0.25, 0.03);
  const Calibration calibration = measureCalibration(1.5);
  EXPECT_LT(calibration.brierScore, 0.17);
  for (const auto& [predicted, observed] : calibration.bins) EXPECT_NEAR(predicted, observed.value, 0.3);
}

// pROC 1.18: ci.auc(roc(classLabels, decisionScores)), and binom.test(8, 10).
TEST(ExternalValidation, AgreesWithR) {
  const Design design{{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, 2, makeIndexRange(10)};
  const ExternalValidation validation = jobs::validateExternally(
      {design, {1, 2, 3, 5, 7, 3, 6, 8, 9, 10}, makeIndexRange(10), {0, 0, 0, 0, 1, 0, 1, 1, 1, 1}});
  const Estimate auc = validation.scoreEvaluation.value_or(ScoreEvaluation()).estimate;
  EXPECT_DOUBLE_EQ(auc.value, 0.86);
  EXPECT_NEAR(auc.low, 0.61835941, 1e-6);
  const Estimate accuracy = validation.performance.value_or(Performance()).accuracy;
  EXPECT_NEAR(accuracy.low, 0.4439045, 1e-6);
  EXPECT_NEAR(accuracy.high, 0.9747893, 1e-6);
}

TEST(ExternalValidation, TwoSamplesPerClassAreInconclusive) {
  const ExternalValidation validation = jobs::validateExternally({{{0, 0, 1, 1}, 2, makeIndexRange(4)}, {1, 2, 3, 4}});
  EXPECT_EQ(validation.scoreEvaluation.value_or(ScoreEvaluation{.verdict = TransferVerdict::yes}).verdict,
            TransferVerdict::unclear);
}

/// Two cohorts of 200, of which 90% and 10% have label 1. In both, each class has five equally common scores, from −3.5
/// or from −1.5. A score is predicted as label 1 if it is positive after adding `shift` or −`shift`, by cohort.
ExternalValidationJob makeUnequalCohorts(double shift) {
  ExternalValidationJob job{.design = {.groupIndices = makeIndexRange(400)}, .predictedSamples = makeIndexRange(400)};
  std::vector<int> stratumIndices;
  for (int i = 0; i < 400; ++i) {
    const int label = (i % 200 < 20) == (i < 200) ? 0 : 1;
    stratumIndices.push_back(i / 200);
    job.design.classLabels.push_back(label);
    job.decisionScores.push_back(i % 5 - 3.5 + 2 * label + (i < 200 ? shift : -shift));
    job.predictedLabels.push_back(job.decisionScores.back() > 0 ? 1 : 0);
  }
  job.design.stratumIndices = stratumIndices;
  return job;
}

TEST(ExternalValidation, CohortsWithDifferentClassFractionsNeitherFailNorRescueACutoff) {
  const ExternalValidation validation = jobs::validateExternally(makeUnequalCohorts(0));
  EXPECT_NEAR(validation.maxBalancedAccuracy.value_or(0), 0.7, 1e-12);
  EXPECT_EQ(validation.cutoffVerdict, TransferVerdict::yes);
  EXPECT_EQ(jobs::validateExternally(makeUnequalCohorts(10)).cutoffVerdict, TransferVerdict::no);
}

TEST(EffectiveSize, CountsOnlyComparisonsWithinStrata) {
  EXPECT_DOUBLE_EQ(computeWithinStrataEffectiveSize(makeUnequalCohorts(0).design, makeIndexRange(400)), 144);
}

TEST(Rescaling, InvertsAnAffineTransformOfEachGene) {
  const TestStudy study({}, 1);
  const FinalFit fit = jobs::fitModel(study.values, {parseMethodSpec("dlda:top=3"), study.design});
  const PredictJob job{fit.model.value_or(SavedModel()), 2, fit.genes};
  const PredictResult originalResult = jobs::predictSamples(study.values, job);
  Matrix transformedValues = study.values;
  for (int gene = 0; gene < transformedValues.rows(); ++gene)
    transformedValues.row(gene) = 40 - gene - (gene + 1.5) * transformedValues.row(gene).array();
  const PredictResult rescaledResult = jobs::predictSamples(
      transformedValues, {job.model, 2, job.genes, 0, Rescaling{originalResult.distributions, true}});
  for (const int sample : study.allSamples)
    EXPECT_NEAR(rescaledResult.decisionScores[sample], originalResult.decisionScores[sample], 1e-9);
}

}  // namespace
}  // namespace monogene
