#include <set>

#include "base/input_error.hpp"
#include "infer/label_permutations.hpp"
#include "studies.hpp"
#include "teach/experiments.hpp"
#include "validate/metrics.hpp"
#include "validate/resampling.hpp"
#include "validate/roc.hpp"

namespace monogene {
namespace {

std::set<int> collectGroups(const Design& design, const SampleIndices& samples) {
  std::set<int> groups;
  for (const int sample : samples) groups.insert(design.groupIndices[sample]);
  return groups;
}

TEST(Schemes, NeverSplitAGroupInOuterOrInnerFolds) {
  const TestStudy study({.sampleCount = 45, .hasGroups = true}, 1);
  using enum SchemeKind;
  for (const SchemeKind kind : {loocv, kfold, split1, split2, bootstrap}) {
    for (const SplitPtr& outer : Scheme{.kind = kind, .repeatCount = 3}.makeSplits(study.design, 7)) {
      Splits splits = makeInnerSplits(study.design, *outer);
      for (const SplitPtr& inner : splits) EXPECT_TRUE(std::ranges::includes(outer->listTraining(), inner->test));
      splits.push_back(outer);
      for (const SplitPtr& split : splits) {
        const std::set<int> trainingGroups = collectGroups(study.design, split->listTraining());
        for (const int group : collectGroups(study.design, split->test))
          EXPECT_FALSE(trainingGroups.contains(group)) << static_cast<int>(kind);
      }
    }
  }
}

TEST(Schemes, FoldsAreStratifiedAndTestEachSampleOncePerRepeat) {
  const TestStudy study({.sampleCount = 56}, 1);
  std::vector<int> testCounts(56);
  for (const SplitPtr& split : Scheme{.kind = SchemeKind::kfold, .repeatCount = 3}.makeSplits(study.design, 2)) {
    const std::vector<int> classSizes = countClassSizes(study.design, split->test);
    EXPECT_EQ(classSizes[0], 3);
    EXPECT_NEAR(classSizes[1], 2.5, 0.5);
    for (const int sample : split->test) ++testCounts[sample];
  }
  EXPECT_EQ(testCounts, std::vector(56, 3));
}

TEST(Schemes, RejectASingleGroupClassAndMoreFoldsThanSamples) {
  EXPECT_THROW((void)Scheme().makePlan({{0, 0, 0, 1, 1, 1}, 2, {0, 1, 2, 3, 3, 3}}, {"a", "b"}, 1), InputError);
  EXPECT_THROW((void)(Scheme{.kind = SchemeKind::kfold, .foldCount = 7}.makePlan(
                   {{0, 0, 0, 1, 1, 1}, 2, makeIndexRange(6)}, {"a", "b"}, 1)),
               InputError);
}

TEST(Permutations, PermuteWithinMixedGroupsAndBetweenPureGroups) {
  const Design design{{0, 1, 0, 1, 0, 0, 1, 1}, 2, {0, 0, 1, 1, 2, 2, 3, 3}};
  std::set<std::vector<int>> distinctLabels;
  for (Seed seed = 0; seed < 200; ++seed) {
    const std::vector<int> labels = permuteOutcomes(design, seed).classLabels;
    EXPECT_TRUE(labels[0] != labels[1] && labels[2] != labels[3] && labels[4] == labels[5] && labels[6] == labels[7] &&
                labels[4] != labels[6]);
    distinctLabels.insert(labels);
  }
  EXPECT_EQ(distinctLabels.size(), 8);
}

TEST(Lessons, CrossValidationOfPermutedPairsIsAtChance) {
  TestStudy study({.geneCount = 60, .sampleCount = 24, .effectSize = 3}, 1);
  const std::vector<SampleIndices> samplesByClass = groupByClass(study.design, study.allSamples);
  for (const SampleIndices& classSamples : samplesByClass) {
    for (int i = 0; i < getSize(classSamples); ++i) study.design.groupIndices[classSamples[i]] = i;
  }
  double total = 0;
  for (Seed seed = 0; seed < 200; ++seed)
    total += computeLeakageEstimates(study.values, permuteOutcomes(study.design, seed), 10).crossValidated;
  EXPECT_NEAR(total / 200, 0.5, 0.03);
}

TEST(Permutations, ScoresDoNotDependOnPartitioning) {
  const TestStudy study({}, 1);
  const auto computeScores = [&](int first, int last) {
    const LabelPermutations permutations(study.design, 19, 5);
    return computePermutationScores(*study.createMethod("sgc-t"), study.values, permutations.makeDesigns(first, last),
                                    {}, 5, first);
  };
  std::vector<double> concatenatedScores = computeScores(0, 7);
  std::ranges::copy(computeScores(7, 20), std::back_inserter(concatenatedScores));
  EXPECT_EQ(concatenatedScores, computeScores(0, 20));
}

TEST(Metrics, BalancedAccuracyOfMajorityPredictionIsAtChance) {
  const Metrics metrics =
      computeMetrics(makePredictionTable({0, 1, 2, 3}, {1, 1, 1, 1}), {{0, 0, 0, 1}, 2, makeIndexRange(4)});
  EXPECT_EQ(metrics.accuracy, 0.75);
  EXPECT_EQ(metrics.baselineAccuracy, 0.75);
  EXPECT_EQ(metrics.balancedAccuracy, 0.5);
}

TEST(Metrics, AucIsComputedWithinFoldsAndNeverPooled) {
  const Design design{{0, 1, 0, 1, 0, 1}, 2, makeIndexRange(6)};
  EXPECT_DOUBLE_EQ(computeAuc(makePredictionTable({0, 0, 1, 1, 2, 2}, {9, 8, -1, -2, 3, 3}), design, 1), 2.5 / 3);
  EXPECT_TRUE(isMissing(computeAuc(makePredictionTable(makeIndexRange(6), {1, -1, 1, -1, 1, -1}), design, 1)));
}

TEST(Metrics, The632PlusEstimateOfAnOverfittedRuleIsAtChance) {
  const Design design{{0, 1, 0, 1}, 2, makeIndexRange(4)};
  EXPECT_NEAR(computeAccuracy632Plus(makePredictionTable(makeIndexRange(4), {1, 1, -1, -1}),
                                     makePredictionTable(makeIndexRange(4), {1, -1, 1, -1}), design),
              0.5, 1e-12);
}

/// The highest sensitivity on `curve` at a false-positive rate of at most `maxFalsePositiveRate`.
double findSensitivity(const RocCurve& curve, double maxFalsePositiveRate) {
  double maxSensitivity = 0;
  for (const auto [falsePositiveRate, sensitivity] : curve)
    maxSensitivity = falsePositiveRate <= maxFalsePositiveRate ? sensitivity : maxSensitivity;
  return maxSensitivity;
}

TEST(Roc, DoesNotOverstateTheSensitivityOfAFixedGene) {
  // One negative lies above half of the positives, and is absent from most small test folds.
  std::vector<double> row;
  std::vector<int> classLabels;
  for (int i = 0; i < 80; ++i) {
    row.push_back(i == 0 ? 59.5 : i);
    classLabels.push_back(i / 40);
  }
  const TestStudy study(Json::array({row}), classLabels);
  for (const auto& [key, needsInnerValidation] : {std::pair("sgc-t", false), std::pair("centroid", true)}) {
    const RocCurve curve =
        computeRocCurves(*study.createMethod(key), study.values,
                         study.createFolds({.kind = SchemeKind::kfold, .repeatCount = 3}), needsInnerValidation)[1];
    EXPECT_LE(findSensitivity(curve, 0), 0.5) << key;
    EXPECT_GE(findSensitivity(curve, 0.1), 0.9) << key;
  }
}

}  // namespace
}  // namespace monogene
