// Definitions and tie-breaking rules, on examples small enough to compute by hand.
#include "method/selectors.hpp"
#include "preprocess/scale_reference.hpp"
#include "studies.hpp"
#include "teach/experiments.hpp"

namespace monogene {
namespace {

const std::vector<int> kDefaultClassLabels{0, 0, 0, 1, 1, 1};

FoldResult fitMethod(const char* key, const char* rows, const std::vector<int>& classLabels = kDefaultClassLabels) {
  const TestStudy study(Json::parse(rows), classLabels);
  return study.createMethod(key)->fit(study.getTrainingSet());
}

int predictLabel(const FoldResult& result, const std::vector<double>& sample) {
  return result.model->predict(Eigen::Map<const Vector>(sample.data(), getSize(sample))).label;
}

TEST(SingleGene, CutoffIsTheMidpointAndBelongsToTheLowSide) {
  const FoldResult rule = fitMethod("sgc-t", "[[5,1,4,2,6,3], [1,2,3,7,8,9]]");
  EXPECT_EQ(rule.genes, GeneIndices{1});
  EXPECT_EQ(rule.cutoff, 5);
  EXPECT_EQ(predictLabel(rule, {0, 5}), 0);
  EXPECT_EQ(predictLabel(rule, {0, 5.01}), 1);
  EXPECT_EQ(predictLabel(rule, {0, kMissing}), Prediction::kNone);
}

TEST(SingleGene, TakesTheLowestTiedCutoffAndNeverSplitsEqualValues) {
  EXPECT_EQ(fitMethod("sgc-t", "[[1,2,4,3,5,6]]").cutoff, 2.5);
  EXPECT_EQ(fitMethod("sgc-t", "[[1,2,2,2,3,3]]").cutoff, 2.5);
}

TEST(SingleGene, CountsTiesAndTakesTheEarliestRow) {
  const FoldResult rule = fitMethod("sgc-w", "[[1,5,2,4,3,6], [1,2,3,4,5,6], [9,8,7,1,1,1]]");
  EXPECT_EQ(rule.genes, GeneIndices{1});
  EXPECT_EQ(rule.tiedCount, 2);
}

TEST(SingleGene, AGeneConstantWithinEachClassHasInfiniteT) {
  EXPECT_EQ(fitMethod("sgc-t", "[[1,1.001,1,900,900,900], [0.1,0.1,0.1,0.2,0.2,0.2]]").genes, GeneIndices{1});
}

TEST(SingleGene, AGeneNeedsTwoValuesInEachClass) {
  EXPECT_EQ(fitMethod("sgc-t", "[[1,1.1,1.2,9,null,null], [1,3,5,4,6,7]]").genes, GeneIndices{1});
}

TEST(TwoGenes, Tgc2UsesTheGeneFurtherFromItsCutoff) {
  // The cutoffs are 5 and 50, as are the mean absolute values.
  const FoldResult rule = fitMethod("tgc-2", "[[1,2,3,7,8,9], [5,20,35,65,80,95]]");
  EXPECT_EQ(predictLabel(rule, {7, 40}), 1);
  EXPECT_EQ(predictLabel(rule, {7, 20}), 0);
  EXPECT_EQ(predictLabel(rule, {kMissing, 49}), 0);
}

TEST(CompoundCovariate, ClipsEachT) {
  // t is −122.5 for the first gene, clipped to −10, and 6.12 for the second. The midpoints are 52 and 4.5.
  const FoldResult rule = fitMethod("ccp:top=all", "[[1,2,3,101,102,103], [6,7,8,1,2,3]]");
  EXPECT_NEAR(rule.model->predict(Eigen::Vector2d(53, 6.5)).classScores[0], -10 * 1 + 5 / std::sqrt(2.0 / 3) * 2, 1e-9);
}

TEST(Selection, FallsBackOnTheBestGeneWhenNonePasses) {
  const FoldResult rule = fitMethod("dlda", "[[5,1,4,2,6,3], [1,2,5,4,8,9]]");
  EXPECT_TRUE(rule.usedFallback);
  EXPECT_EQ(rule.genes, GeneIndices{1});
}

// Twenty samples. Gene 0 puts nine samples of class 0 in a pure interval, and the tenth among class 1. Gene 1 does the
// same with a different tenth sample.
TestStudy makeRoughSetStudy() {
  std::vector<int> classLabels(20, 1);
  std::fill_n(classLabels.begin(), 10, 0);
  std::vector rows(2, std::vector<double>(classLabels.begin(), classLabels.end()));
  rows[0][0] = rows[1][1] = 1;
  return {rows, classLabels};
}

TEST(RoughSet, DependedDegreeIsTheFractionInPureIntervals) {
  const TestStudy study = makeRoughSetStudy();
  const auto scoreFirstGene = [&](const char* id) {
    return makeRanker(id, {2, 20, 2})->scoreGenes(study.getTrainingSet()).front().score;
  };
  EXPECT_DOUBLE_EQ(scoreFirstGene("depended-degree"), 9.0 / 20);
  EXPECT_NEAR(scoreFirstGene("alpha-degree"), 10.0 / 11, 1.0 / 400);
  EXPECT_NEAR(scoreFirstGene("cut-point"), 1 - 11.0 / 20 * (std::log2(11) - 10 * std::log2(10) / 11), 1e-12);
}

TEST(RoughSet, APairResolvesWhatOneGeneLeavesImpure) {
  const TestStudy study = makeRoughSetStudy();
  const FoldResult pair = study.createMethod("rough-set:purity=1")->fit(study.getTrainingSet());
  const Json rules = pair.model->save().at("model").at("rules");
  std::vector<int> coveredCounts;
  for (const Json& rule : rules) coveredCounts.push_back(rule.at("covered"));
  EXPECT_EQ(coveredCounts, (std::vector{8, 1, 1, 10}));
  EXPECT_EQ(predictLabel(pair, {1, 0}), 0);
  EXPECT_EQ(predictLabel(pair, {1, 1}), 1);
}

TEST(RoughSet, AnImpureIntervalMakesNoPrediction) {
  TestStudy study = makeRoughSetStudy();
  study.values.row(1) = study.values.row(0);
  EXPECT_EQ(predictLabel(study.createMethod("rough-set:purity=1")->fit(study.getTrainingSet()), {1, 1}),
            Prediction::kNone);
}

TEST(Wrappers, SelectASuppressorGene) {
  // Gene 0 is the class plus a large nuisance, which gene 1 measures.
  TestStudy study({.geneCount = 6, .sampleCount = 60, .effectSize = 0}, 3);
  for (const int sample : study.allSamples)
    study.values(0, sample) = study.values(1, sample) + study.design.classLabels[sample];
  for (const char* key : {"svm:cost=100:select=forward:pool=6:top=2", "svm:cost=100:select=genetic:pool=6:top=2"}) {
    EXPECT_EQ(study.createMethod(key)->fit(study.getTrainingSet()).genes, (GeneIndices{0, 1})) << key;
  }
}

TEST(Voting, CountsAGeneOnceHoweverManyPairsUseIt) {
  const TestStudy study({.geneCount = 300, .classCount = 3}, 1);
  EXPECT_EQ(study.createMethod("ccp:top=all")->validate(study.values, study.createFolds({})).front().geneCount, 300);
}

TEST(ScaleReference, FlagsOnlyShiftedOrRescaledSamples) {
  const Vector baseline = Vector::LinSpaced(500, 4, 12);
  const auto simulateCohort = [&](Seed seed) -> Matrix {
    return SimulatedStudy({.patientCount = 30, .geneCount = 500}, seed).values.colwise() + baseline;
  };
  const ScaleReference reference = buildScaleReference(simulateCohort(1), {});
  const auto countOutliers = [](const std::vector<bool>& flags) { return std::ranges::count(flags, true); };
  EXPECT_EQ(countOutliers(compareWithReference(reference, simulateCohort(2)).isOffsetOutlier) +
                countOutliers(compareWithReference(reference, simulateCohort(2)).isIqrOutlier),
            0);
  EXPECT_EQ(countOutliers(compareWithReference(reference, simulateCohort(2).array() + 1).isOffsetOutlier), 30);
  EXPECT_EQ(countOutliers(compareWithReference(reference, simulateCohort(2) / 3.3).isIqrOutlier), 30);
  Matrix cohortWithOutlier = simulateCohort(2);
  cohortWithOutlier.col(4).array() += 3;
  EXPECT_EQ(countOutliers(compareWithReference(reference, cohortWithOutlier).isOffsetOutlier), 1);
}

TEST(Lessons, OnlyTheLeakyEstimatesFindSignalInNoise) {
  Eigen::Array3d mean = Eigen::Array3d::Zero();
  for (Seed seed = 0; seed < 20; ++seed) {
    const SimulatedStudy noise({.patientCount = 20, .geneCount = 300}, seed);
    const auto [resubstitution, selectionBeforeValidation, crossValidated] =
        computeLeakageEstimates(noise.values, noise.design, 10);
    mean += Eigen::Array3d(resubstitution, selectionBeforeValidation, crossValidated) / 20;
  }
  EXPECT_GT(mean.head<2>().minCoeff(), 0.85);
  EXPECT_LT(mean[2], 0.58);
}

}  // namespace
}  // namespace monogene
