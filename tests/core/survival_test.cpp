// Survival and covariates: compares the core with R, and the fast gene test with a naive search.
#include <ranges>

#include "base/order.hpp"
#include "classify/risk_cutoff.hpp"
#include "fixtures.hpp"
#include "infer/added_value.hpp"
#include "infer/correlation_search.hpp"
#include "infer/discrimination.hpp"
#include "infer/gene_search.hpp"
#include "infer/survival_performance.hpp"
#include "select/score_test.hpp"
#include "studies.hpp"
#include "validate/concordance.hpp"
#include "validate/metrics.hpp"

namespace monogene {
namespace {

class Survival : public testing::Test {
 protected:
  Survival() { study_.design.times = reference_.at("time"); }

  [[nodiscard]] std::vector<double> computeCorrelations() const {
    std::vector<double> correlations;
    for (const ScoredGene& scoredGene : makeScoreTest()->scoreGenes(study_.getTrainingSet()))
      correlations.push_back(scoredGene.score);
    return correlations;
  }

  /// The predictions of gene 0 with its median as the cutoff.
  [[nodiscard]] PredictionTable predictRiskGroups() const {
    return predictAllSamples(
        *study_.createMethod("sgc-logrank:select=list:genes=[0]")->fit(study_.getTrainingSet()).model, study_.values,
        study_.design);
  }

  Json reference_ = loadFixture("survival");
  TestStudy study_{reference_.at("values"), reference_.at("event")};
};

TEST_F(Survival, ScoresAreMartingaleResidualsOfTheNullCoxModel) {
  expectAllNear(toStdVector(Likelihood(study_.design).computeNullResiduals()), reference_.at("scores"), 1e-8);
  expectAllNear(computeCorrelations(), reference_.at("correlations"), 1e-8);
}

TEST_F(Survival, CurvesLogRankAndHazardRatioMatchR) {
  const SurvivalPerformance performance = estimateTestSetSurvivalPerformance(predictRiskGroups(), study_.design);
  std::vector<double> survival;
  std::vector<double> atRisk;
  for (const SurvivalStep& step : performance.curves | std::views::join) {
    survival.push_back(step.survival.value);
    atRisk.push_back(step.atRisk);
  }
  expectAllNear(survival, reference_.at("survival"), 1e-8);
  expectAllNear(atRisk, reference_.at("atRisk"), 0);
  expectAllNear({square(performance.logRank)}, reference_.at("logRank"), 1e-7);
  expectAllNear({performance.hazardRatio.value, performance.hazardRatio.low, performance.hazardRatio.high},
                reference_.at("hazardRatio"), 1e-5);
}

TEST_F(Survival, ConcordanceMatchesR) {
  const Concordance concordance(predictRiskGroups(), study_.design);
  const Discrimination discrimination =
      computeDiscrimination(predictRiskGroups(), study_.design).value_or(Discrimination());
  expectAllNear({concordance.value(), discrimination.standardError}, reference_.at("concordance"), 1e-8);
  expectAllNear({scorePredictions(predictRiskGroups(), study_.design).score()}, reference_.at("callsConcordance"),
                1e-8);
}

TEST_F(Survival, OptimalCutoffMatchesMaxstat) {
  std::vector<double> untiedTimes;
  for (const int sample : study_.allSamples)
    untiedTimes.push_back(study_.design.getTime(sample) + (sample + 1) / 1000.0);
  study_.design.times = untiedTimes;
  const Eigen::ArrayXd scores = Likelihood(study_.design).computeNullResiduals();
  std::vector<double> maxValuesBelowCutoff;
  for (int gene = 0; gene < study_.values.rows(); ++gene) {
    const double cutoff =
        fitRiskRule(getRow(study_.values, gene), scores, study_.allSamples, RiskCutoffKind::maxstat).cut;
    const auto row = study_.values.row(gene).array();
    maxValuesBelowCutoff.push_back((row <= cutoff).select(row, -kInfinity).maxCoeff());
  }
  expectAllNear(maxValuesBelowCutoff, reference_.at("maxstat"), 1e-9);
}

TEST_F(Survival, LassoMatchesGlmnet) {
  for (const auto& [lambdaIndex, key] : {std::pair(0, "lasso-cox:lambda=0.2"), std::pair(1, "lasso-cox:lambda=0.05")}) {
    const Json savedModel = study_.createMethod(key)->fit(study_.getTrainingSet()).model->save();
    std::vector<double> weights(study_.values.rows());
    for (size_t i = 0; i < savedModel.at("genes").size(); ++i)
      weights[savedModel.at("genes")[i].get<int>()] = -savedModel.at("model").at("weights")[0][i].get<double>();
    expectAllNear(weights, reference_.at("lasso")[lambdaIndex], 5e-3);
  }
}

TEST_F(Survival, CovariateAdjustmentMatchesR) {
  study_.design.covariates = {{reference_.at("stage"), true}};
  const Vector linearPredictors = NullModel(study_.design).linearPredictors;
  expectAllNear(toStdVector(Vector(linearPredictors.array() - linearPredictors.mean())), reference_.at("stageMargins"),
                1e-3);
  expectAllNear(computeCorrelations(), reference_.at("partial"), 1e-3);
}

TEST_F(Survival, APatientWithRepeatedPredictionsCountsOnce) {
  const PredictionTable predictions = predictRiskGroups();
  PredictionTable repeatedPredictions = predictions;
  for (int i = 0; i < predictions.size(); ++i)
    repeatedPredictions.add(1, i, Prediction::fromMargin(1), predictions.predicted[i], 2);
  EXPECT_DOUBLE_EQ(computeSurvivalPointEstimates(repeatedPredictions, study_.design).logRank,
                   computeSurvivalPointEstimates(predictions, study_.design).logRank);
}

TEST(SurvivalGeneTest, MaxCorrelationMatchesANaiveSearch) {
  for (Seed seed = 0; seed < 12; ++seed) {
    StudyParameters parameters = makeEdgeCaseParameters(seed);
    parameters.classCount = 2;
    parameters.sampleCount += static_cast<int>(seed % 3) * 100;
    parameters.hasSurvivalTimes = true;
    const TestStudy study(parameters, seed);
    Matrix ranks = study.values;
    for (int gene = 0; gene < ranks.rows(); ++gene)
      std::ranges::copy(computeMidRanks(getRow(study.values, gene)), ranks.row(gene).begin());
    const LabelPermutations permutations(study.design, 20, seed);
    const PermutationScores maxima = computeMaxStatistics(study.values, {}, permutations, appendMaxCorrelations);
    PermutationScores expectedMaxima(2);
    for (const Design& permutedDesign : permutations.makeDesigns(0, permutations.size())) {
      for (const int statistic : {0, 1}) {
        const auto scoredGenes =
            makeScoreTest()->scoreGenes({statistic == 0 ? study.values : ranks, permutedDesign, study.allSamples, 0});
        std::vector<double>& expected = expectedMaxima[statistic];
        expected.push_back(std::ranges::max(scoredGenes, {}, &ScoredGene::score).score);
        // A maximum below the observed one may be understated.
        ASSERT_NEAR(std::max(maxima[statistic][expected.size() - 1], expected.front()),
                    std::max(expected.back(), expected.front()), 1e-8)
            << seed;
      }
      ASSERT_NEAR(maxima[0].front(), expectedMaxima[0].front(), 1e-8) << seed;
    }
    const Significance significance = computeSignificance(maxima, permutations);
    const Significance expected = computeSignificance(expectedMaxima, permutations);
    EXPECT_EQ(std::pair(significance.p, significance.pByStatistic), std::pair(expected.p, expected.pByStatistic));
  }
}

TEST(SurvivalGeneTest, UnderstatesNoMaximumThatReachesATestedMagnitude) {
  const TestStudy study({.geneCount = 75, .sampleCount = 43, .effectSize = 4, .hasSurvivalTimes = true}, 1);
  const NullModel nullModel(study.design);
  const auto permutations = LabelPermutations(study.design, 36, 1).makePermutationIndices(0, 37);
  Eigen::MatrixXd targets(43, 37);
  for (int i = 0; i < 37; ++i) targets.col(i) = nullModel.residuals(permutations[i]);
  const auto maxima =
      findMaxCorrelations(study.values, makeIndexRange(75), study.allSamples, nullModel, targets, {0.3, 0.3});
  Eigen::MatrixXd genes = study.values.transpose();
  for (int gene = 0; gene < genes.cols(); ++gene) nullModel.residualise(genes.col(gene));
  for (int i = 0; i < 37; ++i) {
    const double expected = genes.transpose().lazyProduct(targets.col(i)).cwiseAbs().maxCoeff();
    EXPECT_NEAR(std::max(maxima[0][i].magnitude, 0.3), std::max(expected, 0.3), 1e-12) << i;
  }
}

TEST(SurvivalGeneTest, PermutesTimeAndStatusTogetherByPatient) {
  const Design design{{1, 1, 0, 0, 1, 1}, 2, {0, 0, 1, 1, 2, 2}, 1, std::vector{3.0, 3.0, 5.0, 5.0, 8.0, 8.0}};
  const LabelPermutations permutations(design, 1000, 1);
  ASSERT_EQ(permutations.size(), 6);
  for (const Design& permutedDesign : permutations.makeDesigns(0, 6)) {
    for (const int firstSample : {0, 2, 4}) {
      EXPECT_EQ(permutedDesign.getTime(firstSample), permutedDesign.getTime(firstSample + 1));
      EXPECT_EQ(permutedDesign.classLabels[firstSample], permutedDesign.getTime(firstSample) == 5 ? 0 : 1);
    }
  }
}

TEST(AddedValue, StratumInterceptsMatchIndicatorColumns) {
  for (const bool hasSurvivalTimes : {false, true}) {
    TestStudy study({.sampleCount = 40, .hasSurvivalTimes = hasSurvivalTimes}, 1);
    std::vector<int>& strata = study.design.stratumIndices.emplace();
    // The odd strata are empty.
    for (const int sample : study.allSamples) strata.push_back(2 * (sample / 3));
    study.design.covariates = {{toStdVector(study.values.row(0))}};
    const NullModel nullModel(study.design, StratumIntercepts(study.design));
    Design indicatorDesign = study.design;
    indicatorDesign.covariates->push_back({{strata.begin(), strata.end()}, true});
    const NullModel expected(indicatorDesign);
    EXPECT_EQ(nullModel.intercepts.size(), 14);
    expectAllNear(toStdVector(nullModel.linearPredictors), toStdVector(expected.linearPredictors), 1e-6);
    EXPECT_NEAR(computePartialCorrelation(study.getTrainingSet(), 1, nullModel),
                computePartialCorrelation(study.getTrainingSet(), 1, expected), 1e-6);
  }
}

TEST(AddedValue, IsSignificantOnlyForSignalThatCovariatesDoNotExplain) {
  for (const int classCount : {2, 3}) {
    TestStudy study({.sampleCount = 90, .classCount = classCount, .effectSize = 3}, 1);
    study.design.covariates = {{{study.design.classLabels.begin(), study.design.classLabels.end()}, true}};
    EXPECT_EQ(testAddedValue(study.values, {}, study.design, 200, 1).signal, Signal::noEvidence);
    study.design.covariates = {{toStdVector(study.values.row(30))}};
    const AddedValueTest addedValue = testAddedValue(study.values, {20, 1}, study.design, 200, 1);
    EXPECT_EQ(addedValue.signal, Signal::real);
    EXPECT_EQ(addedValue.gene, 1);
  }
}

}  // namespace
}  // namespace monogene
