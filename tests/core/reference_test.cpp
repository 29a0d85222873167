// Compares the core with reference implementations in R, Weka and scikit-learn.
#include "fixtures.hpp"
#include "method/selectors.hpp"
#include "preprocess/scaling.hpp"
#include "preprocess/step.hpp"
#include "preprocess/two_colour.hpp"
#include "studies.hpp"

namespace monogene {
namespace {

/// The parameter names a study of two or three classes, each with 40 training samples followed by 20 test samples.
class Reference : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] static Json loadExpected(const std::string& program, const std::string& name) {
    return loadFixture(program).at(GetParam()).at(name);
  }
  [[nodiscard]] TrainingSet getTrainingSet(Seed seed = 1) const {
    return {study_.values, study_.design, trainingSamples_, seed};
  }

  /// Fits the method `key` and returns `extractValue(prediction)` for each test sample.
  template <class Extractor>
  std::vector<double> predictTestSamples(const std::string& key, Extractor extractValue, Seed seed = 1) const {
    const ModelPtr model = study_.createMethod(key)->fit(getTrainingSet(seed)).model;
    std::vector<double> results;
    for (int sample = 40; sample < 60; ++sample)
      results.push_back(extractValue(model->predict(study_.values.col(sample))));
    return results;
  }

  [[nodiscard]] std::vector<double> computeGeneScores(const std::string& selector) const {
    std::vector<double> scores;
    for (const ScoredGene& scoredGene :
         makeRanker(selector, {0, 0, study_.design.classCount})->scoreGenes(getTrainingSet()))
      scores.push_back(scoredGene.score);
    return scores;
  }

  Json data_ = loadFixture("studies").at(GetParam());
  TestStudy study_{data_.at("values"), data_.at("classOf")};
  SampleIndices trainingSamples_ = makeIndexRange(40);
};

double getLabel(const Prediction& prediction) { return prediction.label; }
double getMargin(const Prediction& prediction) { return prediction.classScores[0]; }
double computeFirstClassProbability(const Prediction& prediction) {
  double total = 0;
  for (const double score : prediction.classScores) total += std::exp(score - prediction.classScores[0]);
  return 1 / total;
}

TEST_P(Reference, GeneTestsAgreeWithRAndLimma) {
  for (const char* selector : {"t", "wilcoxon", "moderated-t"})
    expectAllNear(computeGeneScores(selector), loadExpected("r", selector), 1e-7);
  if (study_.design.classCount == 2) expectAllNear(computeGeneScores("welch"), loadExpected("r", "welch"), 1e-7);
}

TEST_P(Reference, SelectorsAgreeWithWeka) {
  for (const char* selector : {"chi-square", "info-gain", "symmetric-uncertainty", "relief-f"}) {
    SCOPED_TRACE(selector);
    expectAllNear(computeGeneScores(selector), loadExpected("weka", selector), 1e-7);
  }
}

TEST_P(Reference, KnnAgreesWithRClassPackage) {
  expectAllNear(predictTestSamples("knn:top=all:k=1", getLabel), loadExpected("r", "knn1"), 0);
  if (study_.design.classCount == 2)
    expectAllNear(predictTestSamples("knn:top=all:k=5", getLabel), loadExpected("r", "knn5"), 0);
}

TEST_P(Reference, SvmAgreesWithE1071) {
  if (study_.design.classCount > 2)
    return expectAllNear(predictTestSamples("svm:top=all", getLabel), loadExpected("r", "svm"), 0);
  expectAllNear(predictTestSamples("svm:top=all", getMargin), loadExpected("r", "svm"), 1e-4);
  expectAllNear(predictTestSamples("svm:top=all:cost=0.002", getMargin), loadExpected("r", "softSvm"), 1e-4);
}

TEST_P(Reference, ForestAgreesWithRangerOverSeeds) {
  expectAllNear(predictTestSamples("rf:top=all:trees=4000",
                                   [](const Prediction& prediction) { return prediction.classScores[0] / 4000; }),
                loadExpected("r", "forest"), 0.03);
}

TEST_P(Reference, NetworkAgreesWithNnetOverSeeds) {
  std::vector<double> mean(20);
  for (Seed seed = 0; seed < 10; ++seed) {
    std::ranges::transform(mean, predictTestSamples("ann:top=10", computeFirstClassProbability, seed), mean.begin(),
                           [](double sum, double probability) { return sum + probability / 10; });
  }
  expectAllNear(mean, loadExpected("r", "network"), 0.08);
}

TEST_P(Reference, NaiveBayesAndTreeAgreeWithScikitLearn) {
  expectAllNear(predictTestSamples("nb:top=all", computeFirstClassProbability), loadExpected("scikit-learn", "bayes"),
                1e-8);
  // scikit-learn breaks ties between splits at random, so the fixture is null where its seeds disagree.
  std::vector<double> labels = predictTestSamples("tree:top=all:prune=no", getLabel);
  const Json expectedLabels = loadExpected("scikit-learn", "tree");
  for (size_t i = 0; i < labels.size(); ++i) labels[i] = expectedLabels[i].is_null() ? kMissing : labels[i];
  expectAllNear(labels, expectedLabels, 0);
}

TEST_P(Reference, ShrunkenCentroidsAgreeWithPamr) {
  const auto computeProbability = [](const Prediction& prediction) {
    return prediction.classScores.size() == 2 ? 1 / (1 + std::exp(-getMargin(prediction)))
                                              : computeFirstClassProbability(prediction);
  };
  expectAllNear(predictTestSamples("pam:threshold=0.8", computeProbability), loadExpected("pamr", "fixed"), 1e-8);
  expectAllNear(predictTestSamples("pam", computeProbability), loadExpected("pamr", "tuned"), 1e-8);
}

TEST_P(Reference, LassoAgreesWithGlmnet) {
  if (study_.design.classCount > 2)
    GTEST_SKIP() << "glmnet is multinomial, whereas the core uses one-versus-one voting";
  // The fixture is fully converged, and the core stops at glmnet's default tolerance.
  expectAllNear(predictTestSamples("lasso:lambda=0.05", getMargin), loadExpected("r", "lasso"), 0.05);
  expectAllNear(predictTestSamples("lasso", getMargin), loadExpected("r", "tunedLasso"), 0.05);
}

TEST_P(Reference, FixturesUseTheSameInnerFolds) {
  std::vector<int> foldNumbers(40);
  const Folds folds = makeInnerFolds(getTrainingSet().copyDesign(), 1);
  for (int foldIndex = 0; foldIndex < getSize(folds); ++foldIndex) {
    for (const int sample : folds[foldIndex].split->test) foldNumbers[sample] = foldIndex + 1;
  }
  EXPECT_EQ(Json(foldNumbers), data_.at("innerFold"));
}

INSTANTIATE_TEST_SUITE_P(Studies, Reference, testing::Values("two", "three"),
                         [](const auto& info) { return info.param; });

Matrix parseMatrix(const Json& rows) { return TestStudy(rows, std::vector<int>(rows[0].size())).values; }

void expectMatrixNear(const Matrix& actual, const Json& expected) {
  for (int gene = 0; gene < actual.rows(); ++gene) expectAllNear(toStdVector(actual.row(gene)), expected[gene], 1e-8);
}

TEST(Preprocessing, AgreesWithLimmaAndEdgeR) {
  const Json data = loadFixture("preprocessing");
  const auto loadScaled = [&](const char* input, const Scaling& scaling) {
    Matrix values = parseMatrix(data.at(input));
    applyScaling(scaling, values);
    return values;
  };
  const auto applyPreprocessing = [](const Matrix& values, const Preprocessing& preprocessing) {
    return preprocessAllSamples(values, makeSteps(preprocessing));
  };
  expectMatrixNear(loadScaled("counts", {.transform = Transform::log_cpm}), data.at("logCpm"));
  expectMatrixNear(loadScaled("logs", {.normalise = Normalisation::standardise}), data.at("standardised"));
  expectMatrixNear(loadScaled("logs", {.normalise = Normalisation::centre}), data.at("centred"));
  const Matrix logs = parseMatrix(data.at("logs"));
  expectMatrixNear(applyPreprocessing(logs, {{.normalise = Normalisation::quantile}}), data.at("quantiles"));
  expectMatrixNear(applyPreprocessing(logs, {{.normalise = Normalisation::median}}), data.at("toReference"));
  expectMatrixNear(applyPreprocessing(logs, {{.normalise = Normalisation::housekeeping}, makeIndexRange(5)}),
                   data.at("housekeeping"));
  expectMatrixNear(applyPreprocessing(logs, {.mostVariable = 0.5}), data.at("mostVariable"));
  expectMatrixNear(
      applyPreprocessing(loadScaled("counts", {.transform = Transform::log10, .floor = 100, .ceiling = 16000}),
                         {.preset = Preset::dudoit}),
      data.at("dudoit"));
}

TEST(Preprocessing, TwoColourArraysAgreeWithLimma) {
  const Json data = loadFixture("preprocessing").at("twoColour");
  const std::vector<double> red = data.at("red");
  const std::vector<double> green = data.at("green");
  const std::vector<double> tips = data.at("tip");
  for (const char* method : {"median", "linear", "lowess", "print-tip"}) {
    SCOPED_TRACE(method);
    expectAllNear(computeLogRatios({red, green, tips}, method), data.at(method), 1e-7);
  }
}

}  // namespace
}  // namespace monogene
