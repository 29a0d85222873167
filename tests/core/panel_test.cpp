// The panel on examples that are worked by hand, the preselection of its size, and the test of its gain.
#include "infer/comparison.hpp"
#include "method/tuned.hpp"
#include "outcomes/outcome.hpp"
#include "studies.hpp"

namespace monogene {
namespace {

// Within each class, every gene that varies has variance 1. The mean differences are 2, −6, 4, none and −1, so the
// total variances 0.8 + 0.3 d² are 2, 11.6, 5.6 and 1.1, and their median is 3.8.
TestStudy makePanelExample() {
  return {Json::parse("[[1,2,3,3,4,5], [7,8,9,1,2,3], [3,2,1,5,6,7], [4,4,4,4,4,4], [2,3,4,1,2,3]]"),
          {0, 0, 0, 1, 1, 1}};
}

Json fitPanelExample(const std::string& key) {
  const TestStudy study = makePanelExample();
  return study.createMethod(key)->fit(study.getTrainingSet()).model->save();
}

TEST(Panel, TakesTheOddGeneFromTheSideOfTheLargestEffect) {
  const Json model = fitPanelExample("panel:top=3");
  EXPECT_EQ(model.at("genes"), Json({2, 1, 4}));
  EXPECT_EQ(model.at("model").at("upCount"), 1);
  EXPECT_EQ(model.at("fill"), Json({4.0, 5.0, 2.5}));
  // The scores are −1.5, −3.5 and −5.5 in class 0, and 4 throughout class 1.
  const double minWidth = std::sqrt(3.8) / 4;
  EXPECT_NEAR(model.at("model").at("rule").at("cut"), (-3.5 * minWidth + 4 * (2 + minWidth)) / (2 + 2 * minWidth),
              1e-12);
  EXPECT_EQ(model.at("model").at("rule").at("lowClass"), 0);
}

TEST(Panel, UsesEveryEligibleGeneIfThereAreTooFew) {
  EXPECT_EQ(fitPanelExample("panel:top=20").at("genes"), Json({2, 0, 1, 4}));
  EXPECT_EQ(fitPanelExample("panel:select=list:genes=[0,2,3]").at("genes"), Json({2, 0}));
}

TEST(Panel, ImputesAMissingGeneUnlessItIsTheOnlyOne) {
  const TestStudy study = makePanelExample();
  Vector sample = study.values.col(5);
  sample[1] = kMissing;
  const auto predictLabel = [&](const char* key) {
    return study.createMethod(key)->fit(study.getTrainingSet()).model->predict(sample).label;
  };
  EXPECT_EQ(predictLabel("panel:top=1"), Prediction::kNone);
  EXPECT_EQ(predictLabel("panel:top=3"), 1);
}

TEST(Panel, PreselectsTheSmallestSizeWithinTheTolerance) {
  EXPECT_EQ(findSimplestAdequate(std::vector{0.80, 0.88, 0.95, 0.90}, kPreselectionTolerance), 1);
  EXPECT_EQ(findSimplestAdequate(std::vector{0.80, 0.87, 0.90}, kPreselectionTolerance), 2);
}

/// Tests a panel without errors against a rule that misclassifies one sample in each of the first `errorCount` of ten
/// folds of `sampleCount` samples, or the reverse if `isPanelWrong`.
PanelGain testGainWithErrors(int sampleCount, int errorCount, bool isPanelWrong = false) {
  Design design{.classCount = 2, .groupIndices = makeIndexRange(sampleCount)};
  std::vector<int> foldIndices;
  std::vector<double> margins;
  for (int sample = 0; sample < sampleCount; ++sample) {
    design.classLabels.push_back(sample % 2);
    foldIndices.push_back(sample / (sampleCount / 10));
    margins.push_back(sample % 2 == 0 ? 1 : -1);
  }
  PredictionTable panel = makePredictionTable(foldIndices, margins);
  for (int foldIndex = 0; foldIndex < errorCount; ++foldIndex) margins[1UL * foldIndex * sampleCount / 10] *= -1;
  PredictionTable primary = makePredictionTable(foldIndices, margins);
  if (isPanelWrong) std::swap(primary, panel);
  return testPanelGain(primary, panel, design, getClassOutcome().getComparisonMetric());
}

TEST(PanelGain, FollowsTheCorrectedTTest) {
  // Five of ten differences are 1/4, so s² = 10/64/9, and the variance is (1/10 + 1/9) s² + 1/40².
  const double standardError = std::sqrt((0.1 + 1.0 / 9) * 10 / 64 / 9 + 1.0 / 1600);
  const PanelGain gain = testGainWithErrors(40, 5);
  EXPECT_NEAR(gain.gain, 0.125, 1e-12);
  // The 95% quantile of t with 9 degrees of freedom.
  EXPECT_NEAR(gain.gainUpperBound, 0.125 + 1.833113 * standardError, 1e-6);
  EXPECT_EQ(gain.verdict, MoreGenesVerdict::better);
}

TEST(PanelGain, NeedsEnoughSamplesToCallAgreementTheSame) {
  EXPECT_EQ(testGainWithErrors(40, 0).verdict, MoreGenesVerdict::same);
  const PanelGain smallStudy = testGainWithErrors(20, 0);
  EXPECT_EQ(smallStudy.verdict, MoreGenesVerdict::unclear);
  // 1/n = 0.05 / (1.833 + 0.883) gives n = 54.3.
  EXPECT_EQ(smallStudy.requiredSampleCount, 60);
  EXPECT_EQ(testGainWithErrors(40, 10, true).verdict, MoreGenesVerdict::worse);
}

}  // namespace
}  // namespace monogene
