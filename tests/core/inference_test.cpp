#include <set>

#include "explore/replicates.hpp"
#include "infer/comparison.hpp"
#include "infer/gene_search.hpp"
#include "infer/grade.hpp"
#include "infer/missingness.hpp"
#include "infer/performance.hpp"
#include "outcomes/outcome.hpp"
#include "select/t_test.hpp"
#include "select/wilcoxon.hpp"
#include "studies.hpp"

namespace monogene {
namespace {

TEST(LabelPermutations, AreExhaustiveWhenFewExist) {
  // Two mixed pairs and four single-class groups: 2 × 2 × 6 permutations.
  const Design design{{0, 1, 0, 1, 0, 0, 1, 1, 1}, 2, {0, 0, 1, 1, 2, 3, 4, 5, 5}};
  const LabelPermutations permutations(design, 24, 1);
  ASSERT_EQ(permutations.size(), 24);
  std::set<std::vector<int>> distinctLabels;
  for (const auto& [first, last] : {std::pair(0, 10), std::pair(10, 24)}) {
    for (const Design& permutedDesign : permutations.makeDesigns(first, last))
      distinctLabels.insert(permutedDesign.classLabels);
  }
  EXPECT_EQ(distinctLabels.size(), 24);
  EXPECT_EQ(permutations.makeDesigns(0, 1)[0].classLabels, design.classLabels);
  EXPECT_FALSE(LabelPermutations(design, 23, 1).isExhaustive());
}

TEST(LabelPermutations, EqualClassSizesDoubleTheMinAttainableP) {
  EXPECT_DOUBLE_EQ(LabelPermutations({{0, 0, 0, 1, 1, 1}, 2, makeIndexRange(6)}, 1000, 1).minAttainableP(), 2.0 / 20);
  EXPECT_DOUBLE_EQ(LabelPermutations({{0, 0, 0, 1, 1, 1, 1}, 2, makeIndexRange(7)}, 1000, 1).minAttainableP(),
                   1.0 / 35);
}

TEST(Significance, AdjustsForTwoStatistics) {
  const LabelPermutations permutations({{0, 0, 0, 1, 1, 1}, 2, makeIndexRange(6)}, 3, 1);
  const Significance significance = computeSignificance({{1, 4, 2, 3}, {9, 1, 2, 3}}, permutations);
  EXPECT_EQ(significance.pByStatistic, (std::vector{1.0, 0.25}));
  EXPECT_EQ(significance.bestStatisticIndex, 1);
  EXPECT_EQ(significance.p, 0.5);
  EXPECT_EQ(significance.signal, Signal::tooFewSamples);
}

TEST(GeneSearch, MatchesANaiveSearch) {
  for (Seed seed = 0; seed < 24; ++seed) {
    StudyParameters parameters = makeEdgeCaseParameters(seed);
    parameters.classCount = 2 + static_cast<int>(seed % 3);
    parameters.sampleCount = seed < 21 ? 24 : 300;
    parameters.geneCount = 200;
    const TestStudy study(parameters, seed);
    // With many two-class permutations, PermutationPrefilter skips genes once earlier genes have set a lower bound.
    const LabelPermutations permutations(study.design, seed % 3 == 0 ? 70 : 12, seed);
    const PermutationScores maxima = computeMaxStatistics(study.values, {}, permutations, appendMaxClassStatistics);
    int permutationIndex = 0;
    for (const Design& design : permutations.makeDesigns(0, permutations.size())) {
      for (int statistic = 0; statistic < 2; ++statistic) {
        double maxScore = 0;
        const auto test = statistic == 0 ? makeTTest({}) : makeWilcoxonTest({});
        for (const ScoredGene& scoredGene : test->scoreGenes({study.values, design, study.allSamples, 0}))
          maxScore = std::max(maxScore, scoredGene.score);
        maxScore = std::min(maxScore, std::numeric_limits<double>::max());
        EXPECT_NEAR(maxima[statistic][permutationIndex], maxScore, 1e-8 * maxScore) << "seed " << seed;
      }
      ++permutationIndex;
    }
  }
}

TEST(Intervals, MatchR) {
  // prop.test(8, 10, correct = FALSE) and binom.test(8, 10).
  EXPECT_NEAR(computeWilsonInterval(0.8, 10).low, 0.4901625, 1e-6);
  EXPECT_NEAR(computeWilsonInterval(0.8, 10).high, 0.9433178, 1e-6);
  EXPECT_NEAR(computeClopperPearsonInterval(0.8, 10).low, 0.4439045, 1e-6);
  EXPECT_NEAR(computeClopperPearsonInterval(0.8, 10).high, 0.9747893, 1e-6);
  EXPECT_EQ(computeClopperPearsonInterval(1, 10).high, 1);
  EXPECT_LT(computeNewcombeInterval(1, 10).low, 0.9);
}

TEST(Intervals, CountAGroupAsOneSample) {
  EXPECT_EQ(computeEffectiveClassSizes({{0, 0, 0, 0, 1, 1}, 2, {0, 0, 1, 1, 2, 3}}, makeIndexRange(6)),
            (std::vector{2.0, 2.0}));
}

TEST(Performance, PredictiveValuesDependOnPrevalence) {
  const Design design{{0, 0, 0, 0, 1, 1, 1, 1}, 2, makeIndexRange(8)};
  const PredictionTable predictions = makePredictionTable(std::vector(8, 0), {1, 1, 1, -1, -1, -1, -1, -1});
  EXPECT_DOUBLE_EQ(estimateTestSetPerformance(predictions, design, {}).positivePredictiveValue.value, 0.8);
  EXPECT_DOUBLE_EQ(estimateTestSetPerformance(predictions, design, 0.2).positivePredictiveValue.value, 0.5);
  EXPECT_DOUBLE_EQ(estimateTestSetPerformance(predictions, design, 0.2).negativePredictiveValue.value, 1);
}

TEST(Grades, TheWeakestPairComesFirst) {
  const Design design{{0, 0, 1, 1, 2, 2}, 3, makeIndexRange(6)};
  PredictionTable predictions;
  for (const int label : {0, 0, 1, 2, 1, 2})
    predictions.add(0, predictions.size(), Prediction::fromConfidence(label, 1, 3), label, 3);
  const std::vector<PairGrade> grades = computeGrades(predictions, design);
  EXPECT_EQ(std::tuple(grades[0].firstClass, grades[0].secondClass, grades[0].strength),
            std::tuple(1, 2, Strength::weak));
  EXPECT_EQ(grades[2].strength, Strength::strong);
}

TEST(Comparison, GivesPlainIntervalsThatAllowForOverlappingTrainingSets) {
  // The per-fold differences 0, ½, 0 and ½ have variance 1/12, which the overlap correction multiplies by 1/4 + 1/3.
  // The two factors of 1.8 are kClassVarianceInflation and kAgreementErrorScale.
  std::vector<int> classLabels;
  std::vector<int> foldIndices;
  std::vector<double> correctMargins;
  std::vector<double> primaryMargins;
  for (int i = 0; i < 40; ++i) {
    classLabels.push_back(i % 2);
    foldIndices.push_back(i / 10);
    correctMargins.push_back(i % 2 == 0 ? 1 : -1);
    primaryMargins.push_back(i / 10 % 2 == 0 ? correctMargins.back() : 1);
  }
  const Design design{classLabels, 2, makeIndexRange(40)};
  const std::vector comparators(2, makePredictionTable(foldIndices, correctMargins));
  const ComparisonResult comparison =
      compareWithComparators(makePredictionTable(foldIndices, primaryMargins), std::span(comparators).first(1), design,
                             getClassOutcome().getComparisonMetric(), false);
  EXPECT_DOUBLE_EQ(comparison.differences[0].mean, 0.25);
  EXPECT_NEAR(comparison.differences[0].low, 0.25 - 3.182446 * std::sqrt(1.8 * 7 / 144 + square(1.8 / 40)), 1e-6);
  EXPECT_DOUBLE_EQ(compareWithComparators(makePredictionTable(foldIndices, primaryMargins), comparators, design,
                                          getClassOutcome().getComparisonMetric(), false)
                       .differences[1]
                       .low,
                   comparison.differences[0].low);
  EXPECT_DOUBLE_EQ(comparison.differences[0].high, 0.25);
  EXPECT_EQ(compareWithComparators(comparators[0], comparators, design, getClassOutcome().getComparisonMetric(), false)
                .verdict,
            MoreGenesVerdict::same);
}

TEST(Missingness, ListsGenesWhoseMissingnessDependsOnClass) {
  TestStudy study({.sampleCount = 40, .missingFraction = 0.05}, 1);
  EXPECT_TRUE(computeMissingness(study.values, study.design).genes.empty());
  for (const int sample : study.allSamples)
    study.values(7, sample) = study.design.classLabels[sample] == 0 ? kMissing : sample;
  const Missingness missingness = computeMissingness(study.values, study.design);
  EXPECT_EQ(missingness.genes, std::vector{7});
  EXPECT_EQ(missingness.singleClassGeneCount, 1);
}

TEST(Replicates, AreDetectedDespiteOffsetsAndNotConfusedWithClasses) {
  TestStudy study({.geneCount = 300, .sampleCount = 24}, 1);
  for (const int sample : study.allSamples)
    study.values.col(sample).head(200).array() += 20 * study.design.classLabels[sample];
  EXPECT_TRUE(findReplicateSets(study.values, study.design).empty());
  for (const int replicate : {9, 15}) study.values.col(replicate) = study.values.col(3).array() + replicate;
  EXPECT_EQ(findReplicateSets(study.values, study.design), (std::vector<SampleIndices>{{3, 9, 15}}));
}

}  // namespace
}  // namespace monogene
