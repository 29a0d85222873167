// Cohorts and batches: compares the core with metafor, pROC and survival, and checks what stays within a stratum.
#include <set>

#include "design/likelihood.hpp"
#include "fixtures.hpp"
#include "infer/label_permutations.hpp"
#include "infer/missingness.hpp"
#include "infer/stratified_test.hpp"
#include "outcomes/outcome.hpp"
#include "outcomes/stratified_evaluation.hpp"
#include "preprocess/standardisation.hpp"
#include "preprocess/step.hpp"
#include "select/catalogue.hpp"
#include "studies.hpp"
#include "validate/concordance.hpp"
#include "validate/life_table.hpp"

namespace monogene {
namespace {

std::vector<double> listPooledFields(const PooledEstimate& pooled) {
  return {pooled.estimate.value, pooled.estimate.low, pooled.estimate.high,
          pooled.iSquared,       pooled.tauSquared,   pooled.heterogeneityP};
}

class FourCohorts : public testing::Test {
 protected:
  FourCohorts() {
    study_.design.stratumIndices = stratumIndices_;
    standardiseWithinStrata({stratumIndices_}, study_.values);
  }

  void useSurvival() {
    study_.design.classLabels = reference_.at("event").get<std::vector<int>>();
    study_.design.times = reference_.at("time").get<std::vector<double>>();
  }

  /// The predictions of gene 0 with the cutoff 0.
  [[nodiscard]] PredictionTable predictWithFirstGene(const std::vector<int>& foldIndices) const {
    return makePredictionTable(foldIndices, toStdVector(Vector(-study_.values.row(0))));
  }

  [[nodiscard]] Evaluation evaluateLeftOutCohorts() const {
    return evaluateWithStrata({predictWithFirstGene(stratumIndices_), study_.design, Estimator::leftOutStrata,
                               predictWithFirstGene(std::vector<int>(stratumIndices_.size()))});
  }

  Json reference_ = loadFixture("strata");
  std::vector<int> stratumIndices_ = reference_.at("cohort");
  TestStudy study_{reference_.at("values"), reference_.at("label")};
};

TEST_F(FourCohorts, StandardisationAndClassTestMatchR) {
  std::vector<double> pValues;
  for (int gene = 0; gene < study_.values.rows(); ++gene) {
    expectAllNear(toStdVector(study_.values.row(gene)), reference_.at("standardised")[gene], 1e-8);
    pValues.push_back(std::exp(-StratifiedClassTest(getRow(study_.values, gene), study_.design).minusLogP));
  }
  expectAllNear(pValues, reference_.at("classP"), 1e-8);
}

TEST_F(FourCohorts, AucsMatchProcAndTheirMeanMatchesMetafor) {
  const Evaluation evaluation = evaluateLeftOutCohorts();
  const StratifiedPerformance stratified = evaluation.stratified.value_or(StratifiedPerformance());
  std::vector<double> aucs;
  for (const StratumPerformance& stratum : stratified.strata)
    aucs.insert(aucs.end(), {stratum.discrimination.value, stratum.discrimination.low, stratum.discrimination.high});
  expectAllNear(aucs, reference_.at("aucs"), 1e-8);
  expectAllNear(listPooledFields(stratified.discrimination), reference_.at("pooledAuc"), 1e-7);
  EXPECT_EQ(evaluation.metrics.auc, stratified.discrimination.estimate.value);
  expectAllNear({computeAuc(predictWithFirstGene(std::vector<int>(stratumIndices_.size())), study_.design, 1)},
                reference_.at("stratifiedAuc"), 1e-8);
}

TEST_F(FourCohorts, HedgesGAndItsRankingMatchMetafor) {
  const GeneEffects effects = estimateStandardisedDifferences(getRow(study_.values, 0), study_.design);
  std::vector<double> values;
  std::ranges::transform(effects.strata, std::back_inserter(values), &Estimate::value);
  expectAllNear(values, reference_.at("hedgesG"), 1e-8);
  expectAllNear(listPooledFields(effects.pooled), reference_.at("pooledHedgesG"), 1e-7);
  std::vector<double> scores;
  const auto ranker = std::static_pointer_cast<const Ranker>(makeMetaAnalysisSelector({}));
  std::ranges::transform(ranker->scoreGenes(study_.getTrainingSet()), std::back_inserter(scores), &ScoredGene::score);
  expectAllNear(scores, reference_.at("metaAnalysisZ"), 1e-8);
}

TEST_F(FourCohorts, StratifiedSurvivalStatisticsMatchR) {
  useSurvival();
  expectAllNear(toStdVector(Likelihood(study_.design).computeNullResiduals()), reference_.at("logRankScores"), 1e-8);
  const PredictionTable predictions = predictWithFirstGene(std::vector<int>(stratumIndices_.size()));
  const LifeTable table(predictions, study_.design);
  expectAllNear({square(table.computeLogRank())}, reference_.at("logRank"), 1e-7);
  expectAllNear({std::exp(table.estimateLogHazardRatio().value)}, reference_.at("hazardRatio"), 1e-6);
  expectAllNear({Concordance(predictions, study_.design).value(), scorePredictions(predictions, study_.design).score()},
                reference_.at("concordances"), 1e-8);
}

TEST_F(FourCohorts, PooledSurvivalEstimatesMatchMetafor) {
  useSurvival();
  const StratifiedPerformance stratified = evaluateLeftOutCohorts().stratified.value_or(StratifiedPerformance());
  expectAllNear(listPooledFields(stratified.discrimination), reference_.at("pooledConcordance"), 1e-6);
  expectAllNear(listPooledFields(stratified.hazardRatio.value_or(PooledEstimate())),
                reference_.at("pooledGroupHazardRatio"), 1e-5);
  expectAllNear(listPooledFields(estimateHazardRatios(getRow(study_.values, 0), study_.design).pooled),
                reference_.at("pooledHazardRatio"), 1e-5);
}

TEST_F(FourCohorts, PerfectSeparationInEveryCohortPoolsToNearlyOne) {
  for (const int sample : study_.allSamples) study_.values(0, sample) = study_.design.classLabels[sample] - 0.5;
  EXPECT_GT(evaluateLeftOutCohorts().metrics.auc, 0.995);
}

TEST_F(FourCohorts, AGeneThatOneCohortLacksIsNotMissingByClass) {
  for (const int sample : study_.allSamples) {
    if (stratumIndices_[sample] == 1) study_.values(4, sample) = kMissing;
    if (study_.design.classLabels[sample] == 1 && sample % 3 > 0) study_.values(5, sample) = kMissing;
  }
  EXPECT_EQ(computeMissingness(study_.values, study_.design).genes, std::vector{5});
}

TEST(Standardisation, NormalisesAndFiltersOnTheOriginalScale) {
  // Gene 0 is the housekeeping gene, gene 1 follows it, and only gene 2 varies after the normalisation.
  const TestStudy study(Json::parse("[[1,2,4,11,15,12], [3,4,6,23,27,24], [2,4,7,20,22,17]]"), {0, 1, 0, 1, 0, 1});
  Standardisation standardisation{{0, 0, 0, 1, 1, 1}, {{.normalise = Normalisation::housekeeping}, std::vector{0}}};
  Matrix values = study.values;
  standardiseWithinStrata(standardisation, values);
  EXPECT_TRUE(values.topRows(2).isZero(0));
  expectAllNear(toStdVector(values.row(2)), Json::parse("[-1,0,1,1,0,-1]"), 1e-12);

  standardisation.preprocessing.mostVariable = 0.34;
  standardiseWithinStrata(standardisation, values = study.values);
  EXPECT_TRUE(values.topRows(2).array().isNaN().all());
  EXPECT_FALSE(values.row(2).hasNaN());
  standardisation.preprocessing.isStandardisedWithinStrata = true;
  EXPECT_TRUE(makeSteps(standardisation.preprocessing).empty());
}

/// Patients 0 to 2 have a sample of each class in different batches, patient 3 has both in one, and patients 4 and 5
/// have one class in both batches.
Design makeSpanningDesign() {
  return {.classLabels = {0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1},
          .groupIndices = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5},
          .stratumIndices = std::vector{0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1}};
}

TEST(Strata, PermutationsKeepTheClassSizesOfEachStratumAndTheStructureOfEachGroup) {
  const Design design = makeSpanningDesign();
  const LabelPermutations permutations(design, 1000, 1);
  ASSERT_EQ(permutations.size(), 3 * 2 * 2);
  std::set<std::vector<int>> distinctLabels;
  for (const Design& permuted : permutations.makeDesigns(0, permutations.size())) {
    distinctLabels.insert(permuted.classLabels);
    EXPECT_EQ(permuted.stratumIndices, design.stratumIndices);
    for (const SampleIndices& samples : groupByStratum(design))
      EXPECT_EQ(countClassSizes(permuted, samples), countClassSizes(design, samples));
    for (int sample = 0; sample < 12; sample += 2)
      EXPECT_EQ(permuted.classLabels[sample] == permuted.classLabels[sample + 1], sample >= 8);
  }
  EXPECT_EQ(getSize(distinctLabels), permutations.size());
}

TEST(Strata, ALeftOutStratumTakesItsGroupsOutOfTheTrainingSet) {
  const Splits splits = Scheme{.kind = SchemeKind::cohort}.makeSplits(makeSpanningDesign(), 1);
  ASSERT_EQ(splits.size(), 2U);
  EXPECT_EQ(splits[1]->test, (SampleIndices{1, 3, 5, 9, 11}));
  EXPECT_EQ(splits[1]->listTraining(), (SampleIndices{6, 7}));
}

TEST(Strata, AFoldHoldsBothClassesOfEachSmallBatchThatItTests) {
  Design design{.groupIndices = makeIndexRange(48)};
  std::vector<int>& stratumIndices = design.stratumIndices.emplace();
  for (const int sample : design.groupIndices) {
    stratumIndices.push_back(sample / 8);
    design.classLabels.push_back(sample % 8 < (sample < 24 ? 2 : 4) ? 1 : 0);
  }
  const Splits splits = Scheme{.kind = SchemeKind::kfold}.makeSplits(design, 1);
  EXPECT_EQ(splits.size(), 10U);
  for (const SplitPtr& split : splits) {
    for (const SampleIndices& samples : groupByStratum(design, split->test))
      EXPECT_TRUE(samples.empty() || std::ranges::min(countClassSizes(design, samples)) > 0);
  }
}

}  // namespace
}  // namespace monogene
