// The jobs that JavaScript calls, and the scorer that they share.
#include "jobs/jobs.hpp"

#include "studies.hpp"

namespace monogene {
namespace {

TEST(Scorer, ScoresMajorityPredictionAtChance) {
  const Design design{{0, 0, 0, 0, 0, 0, 1, 1}, 2, makeIndexRange(8)};
  Scorer majorityScorer(design);
  Scorer informativeScorer(design);
  const std::vector<int> predictedLabels{0, 0, 0, 1, 1, 1, 1, 1};
  for (const int sample : makeIndexRange(8)) {
    majorityScorer.add(sample, 0);
    informativeScorer.add(sample, predictedLabels[sample]);
  }
  EXPECT_DOUBLE_EQ(majorityScorer.score(), 0.5);
  EXPECT_DOUBLE_EQ(informativeScorer.score(), 0.75);
  EXPECT_LT(informativeScorer.loss(), majorityScorer.loss()) << "although it makes three errors against two";
}

// Four minority samples lie among the upper values of the majority class. Nine neighbours always outvote them, which
// minimises the error count but not the balanced error.
TEST(Tuning, MaximisesBalancedAccuracy) {
  Json row = Json::array();
  std::vector<int> classLabels;
  for (const int i : makeIndexRange(60)) {
    row.push_back(i + 0.01 * i * i);
    classLabels.push_back(i == 40 || i == 41 || i == 50 || i == 51 ? 1 : 0);
  }
  const TestStudy study(Json::array({row}), classLabels);
  EXPECT_EQ(study.createMethod("knn:top=1:k=tune")->fit(study.getTrainingSet()).tunedSetting, "k 1");
}

TEST(Jobs, PartialJobsMatchTheFullValidation) {
  const TestStudy study({.classCount = 3, .missingFraction = 0.05}, 3);
  const SchemeJob schemeJob{{parseMethodSpec("dlda:top=3"), study.design, {}, 1},
                            {.kind = SchemeKind::kfold, .foldCount = 4}};
  const ValidationResult allFolds =
      jobs::validateMethod(study.values, {schemeJob, {0, 4}, FinalFitRequest{true, true}});
  const ValidationResult lastFold = jobs::validateMethod(study.values, {schemeJob, {3, 4}});
  EXPECT_EQ(lastFold.predictions.fold.front(), 3);
  EXPECT_EQ(lastFold.fits.front().genes, allFolds.fits.back().genes);
  EXPECT_THROW(jobs::validateMethod(study.values, {schemeJob, {3, 5}}), std::out_of_range);

  const SavedModel model = jobs::fitModel(study.values, schemeJob).model.value_or(SavedModel());
  EXPECT_EQ(model.json, allFolds.finalFit.value_or(FinalFit()).model.value_or(SavedModel()).json);
  EXPECT_EQ(jobs::predictSamples(study.values, {model, 3}).predictions.predicted,
            allFolds.apparent.value_or(PredictionTable()).predicted);

  const EvaluationResult evaluation = jobs::evaluatePredictions(
      {{allFolds.predictions, study.design, Estimator::crossValidated, allFolds.apparent}, allFolds.fits});
  EXPECT_DOUBLE_EQ(jobs::validatePermutations(study.values, {schemeJob, {0, 3}, 10}).front(),
                   evaluation.metrics.balancedAccuracy);
  EXPECT_DOUBLE_EQ(jobs::computeGeneCurve(study.values, {schemeJob, {1, 3}}).back().balancedAccuracy,
                   evaluation.metrics.balancedAccuracy);
  EXPECT_DOUBLE_EQ(evaluation.geneUsage.meanGeneCount, 3);
}

TEST(Jobs, SummaryRankingAndFitAgreeOnTheTopGene) {
  const TestStudy study({.effectSize = 3}, 2);
  const GenesJob genesJob{study.design};
  const int topGene = jobs::summariseSignal(study.values, genesJob).bestGene;
  EXPECT_EQ(jobs::rankGenes(study.values, {genesJob, "t", "t"}).order.front(), topGene);
  const FinalFit fit = jobs::fitModel(study.values, {parseMethodSpec("sgc-t"), study.design});
  EXPECT_EQ(fit.genes, std::vector{topGene});
  EXPECT_EQ(jobs::getGeneProfiles(study.values, {genesJob, {topGene}}).front().rule.value_or(CutoffRule()).cut,
            fit.cutoff);
}

TEST(GeneUsage, IsSortedByDescendingFrequency) {
  const GeneUsage usage = computeGeneUsage(std::vector<FitSummary>{{1, {7}}, {2, {3, 5}}, {1, {5}}, {2, {5, 7}}});
  EXPECT_DOUBLE_EQ(usage.meanGeneCount, 1.5);
  std::vector<std::pair<int, double>> frequencies;
  for (const auto [gene, frequency] : usage.stability) frequencies.emplace_back(gene, frequency);
  EXPECT_EQ(frequencies, (std::vector<std::pair<int, double>>{{5, 0.75}, {7, 0.5}, {3, 0.25}}));
}

}  // namespace
}  // namespace monogene
