// The evaluation of a fixed score: compares it with R, and checks its degenerate cases.
#include "infer/score_evaluation.hpp"

#include "fixtures.hpp"
#include "infer/signature.hpp"
#include "infer/transfer.hpp"
#include "studies.hpp"
#include "validate/comparable_pairs.hpp"

namespace monogene {
namespace {

/// The ratio, its bounds and the p-value of the first `termCount` terms, in one vector.
std::vector<double> flattenTerms(const RegressionTable& table, int termCount = 4) {
  std::vector<double> numbers;
  for (const RegressionTerm& term : std::span(table.terms).first(termCount))
    numbers.insert(numbers.end(), {term.ratio.value, term.ratio.low, term.ratio.high, term.p});
  return numbers;
}

class FixedScore : public testing::Test {
 protected:
  [[nodiscard]] std::vector<double> loadNumbers(const char* name) const {
    std::vector<double> numbers;
    for (const Json& number : reference_.at(name))
      numbers.push_back(number.is_null() ? kMissing : number.get<double>());
    return numbers;
  }
  [[nodiscard]] Design makeClassDesign() const {
    return {.classLabels = reference_.at("label"),
            .groupIndices = makeIndexRange(getSize(scores_)),
            .covariates = std::vector<Covariate>{{loadNumbers("age")}, {loadNumbers("stage"), true}}};
  }
  [[nodiscard]] Design makeSurvivalDesign() const {
    Design design = makeClassDesign();
    design.classLabels = reference_.at("event").get<std::vector<int>>();
    design.times = loadNumbers("time");
    return design;
  }
  [[nodiscard]] Design addStrata(Design design) const {
    design.stratumIndices = reference_.at("stratum").get<std::vector<int>>();
    return design;
  }
  [[nodiscard]] RegressionTable fitTable(const Design& design) const {
    return fitRegressionTable(scores_, design).value_or(RegressionTable());
  }
  void expectDiscrimination(const Design& design, const char* name) const {
    const auto [value, low, high] = computeDiscrimination(scores_, design).value_or(Discrimination()).estimate;
    expectAllNear({value, low, high}, reference_.at(name), 1e-8);
  }
  [[nodiscard]] double computePairedP(const Design& design) const {
    return compareDiscrimination(scores_, loadNumbers("reference"), design).value_or(PairedComparison()).p;
  }

  Json reference_ = loadFixture("marker");
  std::vector<double> scores_ = loadNumbers("score");
};

TEST_F(FixedScore, AucAndPairedTestMatchProc) {
  expectDiscrimination(makeClassDesign(), "auc");
  expectAllNear({computePairedP(makeClassDesign())}, reference_.at("pairedAucP"), 1e-8);
}

TEST_F(FixedScore, ConcordanceAndPairedTestMatchSurvival) {
  expectDiscrimination(makeSurvivalDesign(), "concordance");
  expectDiscrimination(addStrata(makeSurvivalDesign()), "stratifiedConcordance");
  expectAllNear({computePairedP(makeSurvivalDesign())}, reference_.at("pairedConcordanceP"), 1e-8);
}

TEST_F(FixedScore, LogisticTableMatchesGlm) {
  expectAllNear(flattenTerms(fitTable(makeClassDesign())), reference_.at("logistic"), 1e-6);
  expectAllNear(flattenTerms(fitTable(addStrata(makeClassDesign()))), reference_.at("stratifiedLogistic"), 1e-6);
}

TEST_F(FixedScore, CoxTableMatchesCoxphAndCoxZph) {
  const RegressionTable table = fitTable(makeSurvivalDesign());
  EXPECT_EQ(table.sampleCount, 88);
  expectAllNear(flattenTerms(table), reference_.at("cox"), 1e-6);
  expectAllNear({table.proportionalHazardsP.value_or(kMissing)}, reference_.at("proportionalHazardsP"), 1e-6);
  const RegressionTable stratifiedTable = fitTable(addStrata(makeSurvivalDesign()));
  expectAllNear(flattenTerms(stratifiedTable), reference_.at("stratifiedCox"), 1e-6);
  expectAllNear({stratifiedTable.proportionalHazardsP.value_or(kMissing)},
                reference_.at("stratifiedProportionalHazardsP"), 1e-6);
}

TEST_F(FixedScore, ASeparatedLevelLeavesTheOtherTermsEstimated) {
  Design design = makeClassDesign();
  for (int sample = 0; sample < getSize(scores_); ++sample)
    design.classLabels[sample] |= design.getSampleCovariates(sample)[1] == 2 ? 1 : 0;
  const RegressionTable table = fitTable(design);
  expectAllNear(flattenTerms(table, 1), reference_.at("quasiSeparated"), 1e-5);
  EXPECT_EQ(table.terms.back().status, TermStatus::separated);
}

TEST_F(FixedScore, ASeparatingScoreHasALikelihoodRatioTestAndNewcombesInterval) {
  Design design{.groupIndices = makeIndexRange(getSize(scores_))};
  for (const double score : scores_) design.classLabels.push_back(score > 0 ? 1 : 0);
  const RegressionTerm term = fitTable(design).terms.at(0);
  EXPECT_EQ(term.status, TermStatus::separated);
  EXPECT_TRUE(isMissing(term.ratio.value));
  expectAllNear({std::log(term.p)}, reference_.at("separatedLogP"), 1e-5);
  const Discrimination discrimination = computeDiscrimination(scores_, design).value_or(Discrimination());
  EXPECT_EQ(discrimination.intervalMethod, IntervalMethod::score);
  EXPECT_LT(discrimination.estimate.low, 0.97);
}

TEST_F(FixedScore, AScoreThatOrdersAllEventsIsSeparated) {
  Design design{.classLabels = std::vector(scores_.size(), 1), .groupIndices = makeIndexRange(getSize(scores_))};
  for (int sample = 0; sample < getSize(scores_); ++sample) scores_[sample] += sample * 1e-4;
  design.times.emplace();
  for (const double score : scores_) design.times->push_back(10 - score);
  EXPECT_EQ(fitTable(design).terms.at(0).status, TermStatus::separated);
}

TEST_F(FixedScore, AScoreThatEqualsACovariateIsRedundant) {
  Design design = makeClassDesign();
  design.covariates = std::vector<Covariate>{{scores_}};
  const RegressionTable table = fitTable(design);
  EXPECT_EQ(table.terms.at(0).status, TermStatus::redundant);
  EXPECT_EQ(table.terms.at(1).status, TermStatus::estimated);
}

TEST_F(FixedScore, ReplicatesAddNoPrecision) {
  for (const Design& design : {makeClassDesign(), makeSurvivalDesign()}) {
    SampleIndices samples;
    std::vector<double> replicatedScores;
    for (int i = 0; i < 3 * getSize(scores_); ++i) {
      samples.push_back(i / 3);
      replicatedScores.push_back(scores_[i / 3]);
    }
    const ScoreEvaluation original = evaluateScore(scores_, design).value_or(ScoreEvaluation());
    const ScoreEvaluation replicated =
        evaluateScore(replicatedScores, design.selectSamples(samples)).value_or(ScoreEvaluation());
    EXPECT_NEAR(replicated.discrimination.standardError / original.discrimination.standardError, 1.04, 0.04);
    const auto getLogWidth = [](const ScoreEvaluation& evaluation) {
      const Estimate ratio = evaluation.regression.value_or(RegressionTable()).terms.at(0).ratio;
      return std::log(ratio.high / ratio.low);
    };
    EXPECT_NEAR(getLogWidth(replicated) / getLogWidth(original), 1.1, 0.3);
  }
}

TEST_F(FixedScore, TheAreaUnderTheRocCurveIsTheAuc) {
  for (const Design& design : {makeClassDesign(), addStrata(makeClassDesign())}) {
    const ScoreEvaluation evaluation = evaluateScore(scores_, design).value_or(ScoreEvaluation());
    const RocCurve& curve = evaluation.roc;
    double area = 0;
    for (size_t i = 1; i < curve.size(); ++i)
      area += (curve[i][0] - curve[i - 1][0]) * (curve[i][1] + curve[i - 1][1]) / 2;
    EXPECT_NEAR(area, evaluation.discrimination.estimate.value, 1e-12);
  }
}

// survival 3.5: clogit(label ~ z + age + strata(stratum)), with the score z standardised within strata.
TEST(RegressionTable, ManySmallStrataMatchClogit) {
  Design design{.groupIndices = makeIndexRange(60)};
  std::vector<double> scores;
  std::vector<int> stratumIndices;
  Covariate age;
  for (int i = 0; i < 60; ++i) {
    scores.push_back(i * 7 % 11 + (i % 5 < 2 ? 3 : 0));
    design.classLabels.push_back(i % 5 < 2 || i % 15 == 2 ? 1 : 0);
    stratumIndices.push_back(i / 5);
    age.values.push_back(i * 13 % 17);
  }
  design.stratumIndices = stratumIndices;
  design.covariates = std::vector{age};
  expectAllNear(
      flattenTerms(fitRegressionTable(scores, design).value_or(RegressionTable()), 2),
      Json{2.23630751, 1.220502554, 4.09755086, 0.00919019217, 1.00085785, 0.899209687, 1.11399648, 0.9874795901},
      1e-6);
  // Strata that are also the groups leave degrees of freedom.
  design.groupIndices = stratumIndices;
  EXPECT_LT(fitRegressionTable(scores, design).value_or(RegressionTable()).terms.at(0).p, 0.1);
}

TEST(Signature, ComparesOneGeneWithAllGenesThatVary) {
  Matrix values(5, 6);
  values << 1, 2, 4, 3, 5, 6, /**/ 6, 5, 4, 3, 2, 1, /**/ 1, 6, 3, 4, 2, 5, /**/ 7, 7, 7, 7, 7, 7, /**/ 1, kMissing, 3,
      2, 1, 3;
  const Design design{{0, 0, 0, 1, 1, 1}, 2, makeIndexRange(6)};
  const RandomSignatures random = compareWithRandomSignatures(values, {{0}}, design, 0, 1).value_or(RandomSignatures());
  EXPECT_EQ(random.signatureCount, 4);
  EXPECT_EQ(random.p, 0.5);
  EXPECT_EQ(computeSignatureScores(values, {{0}, {4}}, design)[1], 0);
  EXPECT_TRUE(isMissing(computeSignatureScores(values, {{4}}, design)[1]));
}

/// The C-index of `scores`, from a loop over all pairs.
double computeConcordanceByBruteForce(std::span<const double> scores, const Design& design) {
  ComparablePairs::Counts counts;
  for (int event = 0; event < getSize(scores); ++event) {
    for (int other = 0; other < getSize(scores); ++other) {
      if (design.classLabels[event] == 0 || design.getStratum(other) != design.getStratum(event) ||
          isMissing(scores[event] + scores[other]) ||
          std::pair(design.getTime(other), -design.classLabels[other]) <= std::pair(design.getTime(event), -1))
        continue;
      counts.concordantCount += scores[event] == scores[other] ? 0.5 : scores[event] > scores[other] ? 1 : 0;
      ++counts.comparableCount;
    }
  }
  return counts.computeConcordance();
}

TEST(ComparablePairs, MatchBruteForceWithTiesStrataAndMissingScores) {
  for (const bool hasSurvivalTimes : {false, true}) {
    const TestStudy study({.geneCount = 10,
                           .sampleCount = 140,
                           .missingFraction = 0.1,
                           .hasTies = !hasSurvivalTimes,
                           .hasSurvivalTimes = hasSurvivalTimes,
                           .hasStrata = true},
                          1);
    const std::vector<int> genes{0, 9};
    const std::vector<double> concordances = ComparablePairs(study.design).computeConcordances(study.values, genes);
    for (size_t i = 0; i < genes.size(); ++i)
      EXPECT_EQ(concordances[i], computeConcordanceByBruteForce(getRow(study.values, genes[i]), study.design));
  }
}

TEST(CutoffTransfer, OneErrorInThirteenIsNoFailure) {
  EXPECT_EQ(assessCutoffTransfer({11.0 / 12, 0.62, 0.998}, 1, 6), TransferVerdict::yes);
  EXPECT_EQ(assessCutoffTransfer({0.5, 0.22, 0.78}, 1, 6), TransferVerdict::no);
}

}  // namespace
}  // namespace monogene
