// The contract that every method must satisfy. New registry entries are included automatically.
#include "base/input_error.hpp"
#include "classify/gradient_screen.hpp"
#include "gene/moments.hpp"
#include "infer/cohort_permutations.hpp"
#include "jobs/catalogue.hpp"
#include "method/saved_model.hpp"
#include "studies.hpp"
#include "validate/metrics.hpp"
#include "validate/resampling.hpp"

namespace monogene {
namespace {

/// A method and its preprocessing: the parameter of the contract tests.
struct MethodCase {
  std::string key;
  bool isBinaryOnly = false;
  Preprocessing preprocessing{};
  std::string preprocessingName{};

  /// Gives `parameters` the outcome, covariates and class count that the method requires.
  [[nodiscard]] StudyParameters adaptParameters(StudyParameters parameters) const {
    const MethodSpec spec = parseMethodSpec(key);
    parameters.hasSurvivalTimes =
        spec.id != kBestMethodId && getClassifierEntry(spec.id).outcome == OutcomeKind::survival;
    parameters.hasCovariates = spec.regression.has_value();
    if (isBinaryOnly || parameters.hasSurvivalTimes) parameters.classCount = 2;
    return parameters;
  }
};

std::ostream& operator<<(std::ostream& out, const MethodCase& methodCase) {
  return out << methodCase.key << ' ' << methodCase.preprocessingName;
}

std::vector<MethodCase> listMethodCases() {
  const std::map<std::string, std::string> fastOptionsById{
      {"rf", ":trees=15"},          {"ann", ":top=5"},
      {"lasso", ":top=6"},          {"lasso-cox", ":top=6"},
      {"forward", ":pool=4:top=2"}, {"genetic", ":pool=5:top=3:population=4:generations=2"},
      {"list", ":genes=[0,1,5,9]"}};
  const auto appendFastOptions = [&](const std::string& id) {
    return id + (fastOptionsById.contains(id) ? fastOptionsById.at(id) : "");
  };
  const Catalogue catalogue = buildCatalogue();
  std::vector<MethodCase> cases;
  for (const MethodInfo& method : catalogue.methods) cases.push_back({appendFastOptions(method.id)});
  for (const SelectorInfo& selector : catalogue.selectors) {
    if (selector.outcome == OutcomeKind::survival) continue;
    cases.push_back({"dlda:select=" + appendFastOptions(selector.id) + (selector.isRanker ? ":top=7" : ""),
                     !selector.supportsMulticlass});
    if (selector.isRanker) cases.push_back({"sgc:select=" + appendFastOptions(selector.id)});
  }
  for (const char* key : {"best",
                          "dlda:alpha=tune",
                          "knn:top=tune:k=tune",
                          "svm:top=10:cost=tune",
                          "ktsp:pairs=tune",
                          "centroid:top=all",
                          "knn:select=wilcoxon:alpha=0.05",
                          "ccp:select=welch:alpha=0.2",
                          "dlda:select=moderated-t:alpha=0.05",
                          "tsp:select=t:top=10",
                          "sgc-logrank:cut=maxstat",
                          "sgc-logrank:select=list:genes=[0,1,5]",
                          "ccp-cox:top=tune",
                          "panel:top=1",
                          "panel:top=5",
                          "panel:top=all",
                          "panel:top=tune",
                          "panel:top=3:select=list:genes=[0,1,5,9]",
                          "ccp-cox:top=2:select=list:genes=[0,1,5]",
                          "tsp:select=list:genes=[0,1,5,9]",
                          "sgc-t:regression=gene",
                          "sgc-t:regression=alone",
                          "sgc-logrank:regression=gene",
                          "sgc-logrank:regression=alone"}) {
    cases.push_back({key});
  }
  for (const char* key : {"sgc-t:cut=balanced", "sgc-w:cut=sensitivity:target=0.5", "tgc-2:cut=specificity:target=0.5",
                          "knn:top=5:cut=balanced", "panel:cut=balanced"})
    cases.push_back({key, true});
  const std::map<std::string, Preprocessing> preprocessingByName{
      {"ct housekeeping",
       {{.transform = Transform::ct, .normalise = Normalisation::housekeeping}, std::vector{10, 11}}},
      {"paper", {{.transform = Transform::log2}, {}, {}, {}, {}, {}, Preset::paper}},
      {"dudoit", {.preset = Preset::dudoit}},
      {"median", {{.normalise = Normalisation::median}}},
      {"quantile", {{.normalise = Normalisation::quantile}}},
      {"housekeeping", {{.normalise = Normalisation::housekeeping}, std::vector{10, 11, 12}}},
      {"exclusion", {.excludedGenes = std::vector{0, 3}}},
      {"filters", {.maxMissing = 0.2, .mostVariable = 0.5, .minFold = 1.2}}};
  for (const auto& [name, preprocessing] : preprocessingByName) {
    for (const char* key :
         {"sgc-t", "sgc-w", "tgc-2", "tsp", "dlda:top=5", "panel", "sgc-logrank", "sgc-t:regression=gene"})
      cases.push_back({key, false, preprocessing, name});
  }
  return cases;
}

/// The number of random studies for each test: MONOGENE_SEEDS, or 5.
Seed getSeedCount() {
  const char* requestedCount = std::getenv("MONOGENE_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  return requestedCount != nullptr ? std::stoi(requestedCount) : 5;
}

/// The fields of `result` that must match exactly.
Json summariseResult(const FoldResult& result) {
  std::vector<int> genes(result.genes.begin(), result.genes.end());
  std::ranges::sort(genes);
  Json summary{{"genes", genes},
               {"geneCount", result.geneCount},
               {"tiedCount", result.tiedCount},
               {"usedFallback", result.usedFallback},
               {"tunedSetting", result.tunedSetting}};
  if (!isMissing(result.cutoff)) summary["cutoff"] = result.cutoff;
  for (const Prediction& prediction : result.predictions) summary["predictedLabels"].push_back(prediction.label);
  return summary;
}

/// Compares two results, including the class scores, which determine the AUC and the ROC curve. The scores need a
/// tolerance, because sums shared between folds round differently from a refit, and the SVM solver is iterative.
testing::AssertionResult areEquivalent(const FoldResult& actual, const FoldResult& expected) {
  constexpr double kTolerance = 1e-4;
  if (summariseResult(actual) != summariseResult(expected))
    return testing::AssertionFailure() << summariseResult(actual) << ", expected " << summariseResult(expected);
  for (size_t i = 0; i < actual.predictions.size(); ++i) {
    const auto isNear = [&](double a, double b) { return a == b || std::abs(a - b) <= kTolerance * (1 + std::abs(b)); };
    if (!std::ranges::equal(actual.predictions[i].classScores, expected.predictions[i].classScores, isNear))
      return testing::AssertionFailure() << "scores " << Json(toStdVector(actual.predictions[i].classScores))
                                         << ", expected " << Json(toStdVector(expected.predictions[i].classScores));
  }
  return testing::AssertionSuccess();
}

class Contract : public testing::TestWithParam<MethodCase> {
 protected:
  /// Calls `check(study, method, seed)` for each of `getSeedCount()` random studies.
  template <class Check>
  void forEachEdgeCaseStudy(Check check) {
    for (Seed iteration = 0; iteration < getSeedCount(); ++iteration) {
      // The seed depends on the key, so that the suite covers hundreds of distinct studies.
      const Seed seed = 1000 * Seed{std::accumulate(GetParam().key.begin(), GetParam().key.end(), 0U)} + iteration;
      const StudyParameters parameters = GetParam().adaptParameters(makeEdgeCaseParameters(seed));
      SCOPED_TRACE("seed " + std::to_string(seed));
      const TestStudy study(parameters, seed);
      check(study, *study.createMethod(GetParam().key, GetParam().preprocessing), seed);
    }
  }
};

TEST_P(Contract, ValidationMatchesRefitting) {
  forEachEdgeCaseStudy([](const TestStudy& study, const Method& method, Seed seed) {
    Folds folds = study.createFolds({}, seed);
    const auto appendFolds = [&](const Folds& extraFolds) {
      folds.insert(folds.end(), extraFolds.begin(), extraFolds.end());
    };
    const auto permutedDesign = std::make_shared<Design>(permuteOutcomes(study.design, seed));
    const SampleIndicesPtr bootstrapPool = makeBootstrapSplit(study.design, study.allSamples, seed)->pool;
    if (seed % 3 == 0) appendFolds(makeFolds(Scheme().makeSplits(study.design, seed), permutedDesign));
    if (seed % 3 == 1)
      appendFolds(makeFolds(makeLeaveOneOutSplits(study.design, bootstrapPool, seed), folds.front().design));
    appendFolds(
        study.createFolds({.kind = std::array{SchemeKind::kfold, SchemeKind::split2, SchemeKind::bootstrap}[seed % 3],
                           .foldCount = 4,
                           .repeatCount = 2},
                          seed));
    if (study.design.stratumIndices) appendFolds(study.createFolds({.kind = SchemeKind::cohort}, seed));
    folds.insert(folds.begin() + 2, makeFinalFold(folds.front().design, seed, folds.front().split->pool));
    const FoldResults results = method.validate(study.values, folds);
    for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex) {
      const FoldResult expected = refit(method, study.values, folds[foldIndex]);
      ASSERT_TRUE(areEquivalent(results[foldIndex], expected)) << "fold " << foldIndex;
      if (folds[foldIndex].needsModel())
        ASSERT_EQ(results[foldIndex].model->save().dump(), expected.model->save().dump());
    }
  });
}

TEST_P(Contract, AHeldOutSampleNeverInfluencesItsModel) {
  forEachEdgeCaseStudy([](const TestStudy& study, const Method& method, Seed seed) {
    const Scheme scheme{.kind = SchemeKind::kfold, .foldCount = 6};
    const Folds folds = study.createFolds(scheme, seed);
    const SampleIndices& heldOut = folds.front().split->test;
    // Every held-out sample changes its outcome, and all but the first change their values and covariates.
    TestStudy altered = study;
    for (const int sample : heldOut) {
      altered.design.classLabels[sample] = (study.design.classLabels[sample] + 1) % study.design.classCount;
      if (study.design.times) (*altered.design.times)[sample] += 11;
      for (size_t covariateIndex = 0; sample != heldOut.front() && covariateIndex < study.design.getCovariates().size();
           ++covariateIndex)
        (*altered.design.covariates)[covariateIndex].values[sample] = 7;
      if (sample != heldOut.front())
        altered.values.col(sample) = 6 * study.values.col(heldOut.front()) - 5 * study.values.col(sample) +
                                     Vector::Constant(study.values.rows(), 3);
    }
    const Folds alteredFolds =
        makeFolds(scheme.makeSplits(study.design, seed), std::make_shared<Design>(altered.design));
    FoldResult before = method.validate(study.values, folds).front();
    FoldResult after = method.validate(altered.values, alteredFolds).front();
    before.predictions.resize(1);
    after.predictions.resize(1);
    ASSERT_TRUE(areEquivalent(before, after));
    ASSERT_EQ(method.fit(folds.front().getTrainingSet(study.values)).model->save().dump(),
              method.fit(alteredFolds.front().getTrainingSet(altered.values)).model->save().dump());
  });
}

TEST_P(Contract, ALoadedModelMakesTheSamePredictions) {
  if (parseMethodSpec(GetParam().key).regression) GTEST_SKIP() << "models with covariates are never saved";
  forEachEdgeCaseStudy([](const TestStudy& study, const Method& method, Seed seed) {
    const int classCount = study.design.classCount;
    const ModelPtr fittedModel =
        method.fit(study.createFolds({.kind = SchemeKind::split2}, seed).front().getTrainingSet(study.values)).model;
    const ModelPtr loadedModel =
        loadModel(Json::parse(fittedModel->save().dump()), {getGeneCount(study.values), classCount});
    const auto predictWithModel = [&](const ModelPtr& model) {
      const PredictionTable predictions = predictAllSamples(*model, study.values, study.design);
      return std::pair(predictions.predicted, predictions.classScores);
    };
    ASSERT_EQ(predictWithModel(fittedModel), predictWithModel(loadedModel));
  });
}

TEST_P(Contract, LearnsAStrongSignal) {
  if (GetParam().key.ends_with("=alone")) GTEST_SKIP() << "the model uses no gene";
  for (const int classCount : {2, GetParam().isBinaryOnly ? 2 : 3}) {
    const TestStudy study(
        GetParam().adaptParameters({.geneCount = 60, .sampleCount = 30, .classCount = classCount, .effectSize = 8}), 1);
    const Folds folds = study.createFolds({.kind = SchemeKind::split2, .repeatCount = 2});
    const FoldResults results =
        study.createMethod(GetParam().key, GetParam().preprocessing)->validate(study.values, folds);
    // A target of 0.5 misclassifies half of a class by design. A median cutoff ignores the class sizes, so survival
    // methods are measured by AUC.
    const double minScore = GetParam().key.ends_with("target=0.5") ? 0.6 : 0.85;
    const Metrics metrics = computeMetrics(collectPredictions(folds, results), study.design);
    EXPECT_GE(study.design.times ? metrics.auc : metrics.accuracy, minScore) << classCount << " classes";
  }
}

TEST_P(Contract, MakesNoPredictionWhenNoGeneVaries) {
  if (GetParam().key.ends_with("=alone")) GTEST_SKIP() << "the model uses no gene";
  TestStudy study(GetParam().adaptParameters({}), 1);
  study.values.setConstant(3);
  const Folds folds = study.createFolds({.kind = SchemeKind::split2});
  const FoldResults results =
      study.createMethod(GetParam().key, GetParam().preprocessing)->validate(study.values, folds);
  for (const Prediction& prediction : results.front().predictions) EXPECT_EQ(prediction.label, Prediction::kNone);
}

INSTANTIATE_TEST_SUITE_P(AllMethods, Contract, testing::ValuesIn(listMethodCases()));

// The screens only start to discard genes when there are many.
TEST(Screens, MatchRefittingWithManyGenes) {
  for (Seed seed = 0; seed < 2 * getSeedCount(); ++seed) {
    StudyParameters parameters = makeEdgeCaseParameters(seed);
    parameters.geneCount = 600;
    const TestStudy study(parameters, seed);
    for (const char* key :
         {"sgc-t", "sgc-w", "sgc-t:select=welch", "tgc-1", "centroid:alpha=0.01", "centroid:top=20",
          "sgc:select=info-gain", "sgc:select=cut-point", "dlda:select=chi-square:top=3",
          "dlda:select=moderated-t:top=9", "dlda:select=moderated-t:alpha=0.01", "panel:top=1", "panel:top=20"}) {
      const MethodPtr method = study.createMethod(key);
      const Folds folds = study.createFolds({});
      const FoldResults results = method->validate(study.values, folds);
      for (size_t foldIndex = seed % 3; foldIndex < folds.size(); foldIndex += 3) {
        ASSERT_TRUE(areEquivalent(results[foldIndex], refit(*method, study.values, folds[foldIndex])))
            << key << ", seed " << seed << ", fold " << foldIndex;
      }
    }
  }
}

TEST(Screens, MatchRefittingWithSurvivalAndCovariates) {
  for (Seed seed = 0; seed < 2 * getSeedCount(); ++seed) {
    for (const char* key : {"sgc-logrank", "ccp-cox", "sgc-logrank:regression=gene", "sgc-t:regression=gene"}) {
      StudyParameters parameters = MethodCase{key, true}.adaptParameters(makeEdgeCaseParameters(seed));
      parameters.geneCount = seed % 2 == 0 ? 400 : 60;
      parameters.sampleCount = seed % 2 == 0 ? 60 : 400;
      parameters.effectSize = std::min(parameters.effectSize, 0.3);
      const TestStudy study(parameters, seed);
      Folds folds = study.createFolds({});
      folds.resize(12);
      for (const SchemeKind kind : {SchemeKind::kfold, SchemeKind::bootstrap})
        std::ranges::move(study.createFolds({.kind = kind}, seed), std::back_inserter(folds));
      const MethodPtr method = study.createMethod(key);
      const FoldResults results = method->validate(study.values, folds);
      for (size_t foldIndex = seed % 2; foldIndex < folds.size(); foldIndex += 2)
        ASSERT_TRUE(areEquivalent(results[foldIndex], refit(*method, study.values, folds[foldIndex])))
            << key << ", seed " << seed << ", fold " << foldIndex;
    }
  }
}

// The single-precision bounds loosen as the sample count grows. With half of so many samples held out, the rank screen
// also iterates over the training samples instead of subtracting the held-out pairs.
TEST(Screens, MatchRefittingWithManySamples) {
  for (Seed seed = 0; seed < getSeedCount(); ++seed) {
    StudyParameters parameters = makeEdgeCaseParameters(seed);
    parameters.sampleCount = seed == 0 ? 5000 : 300 + 100 * static_cast<int>(seed % 4);
    parameters.effectSize = std::min(parameters.effectSize, 0.2);
    const TestStudy study(parameters, seed);
    Folds folds = study.createFolds({});
    folds.resize(40);
    for (const SchemeKind kind : {SchemeKind::kfold, SchemeKind::split1, SchemeKind::bootstrap})
      std::ranges::move(study.createFolds({.kind = kind, .repeatCount = 1}, seed), std::back_inserter(folds));
    for (const char* key : {"sgc-t", "sgc-w", "sgc-t:select=welch", "tgc-2", "dlda:alpha=0.05", "ccp:top=5",
                            "svm:top=8", "knn:top=6", "panel:top=5", "rf:top=20:trees=5"}) {
      if (seed == 0 && std::string_view(key).starts_with("svm")) continue;
      const MethodPtr method = study.createMethod(key);
      const FoldResults results = method->validate(study.values, folds);
      for (size_t foldIndex = 0; foldIndex < folds.size();
           foldIndex += foldIndex + 15 < folds.size() ? 12 : 1 + static_cast<size_t>(foldIndex + 3 < folds.size()))
        ASSERT_TRUE(areEquivalent(results[foldIndex], refit(*method, study.values, folds[foldIndex])))
            << key << ", seed " << seed << ", fold " << foldIndex;
    }
  }
}

// Cutoffs come from segment trees once many folds leave out a small group, or only missing values.
TEST(Cutoffs, MatchRefittingWithManyGroups) {
  for (Seed seed = 0; seed < getSeedCount(); ++seed) {
    TestStudy study({.geneCount = 10,
                     .sampleCount = 210,
                     .effectSize = 0.3 * static_cast<double>(seed % 3),
                     .missingFraction = seed % 2 == 0 ? 0 : 0.2,
                     .hasTies = seed % 4 == 3},
                    seed);
    for (const int sample : study.allSamples) study.design.groupIndices[sample] = sample % 65;
    const SampleIndicesPtr pool = seed == 2 ? makeBootstrapSplit(study.design, study.allSamples, seed)->pool
                                            : std::make_shared<SampleIndices>(study.allSamples);
    const Folds folds =
        makeFolds(makeLeaveOneOutSplits(study.design, pool, seed), std::make_shared<Design>(study.design));
    const MethodPtr method = study.createMethod(seed % 2 == 0 ? "tgc-1" : "sgc-t");
    const FoldResults results = method->validate(study.values, folds);
    for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex) {
      ASSERT_TRUE(areEquivalent(results[foldIndex], refit(*method, study.values, folds[foldIndex])))
          << "seed " << seed << ", fold " << foldIndex;
    }
  }
}

// With many permutations, PermutationPrefilter selects the gene tiles that are scored for each one.
TEST(Screens, MatchRefittingWithManyPermutations) {
  for (Seed seed = 0; seed < 2 * getSeedCount(); ++seed) {
    StudyParameters parameters = makeEdgeCaseParameters(seed);
    parameters = {.geneCount = 400,
                  .sampleCount = parameters.sampleCount + 7 * static_cast<int>(seed % 5),
                  .effectSize = parameters.effectSize,
                  .hasTies = parameters.hasTies,
                  .hasDegenerateGenes = parameters.hasDegenerateGenes};
    const TestStudy study(parameters, seed);
    const Splits splits = Scheme().makeSplits(study.design, seed);
    Folds folds;
    for (Seed iteration = 0; iteration < 70; ++iteration)
      std::ranges::move(makeFolds(splits, std::make_shared<Design>(permuteOutcomes(study.design, iteration))),
                        std::back_inserter(folds));
    for (const char* key : {"sgc-t", "sgc-w", "panel:top=3"}) {
      const MethodPtr method = study.createMethod(key);
      const FoldResults results = method->validate(study.values, folds);
      for (size_t foldIndex = seed; foldIndex < folds.size(); foldIndex += 13)
        ASSERT_TRUE(areEquivalent(results[foldIndex], refit(*method, study.values, folds[foldIndex])))
            << key << ", seed " << seed << ", fold " << foldIndex;
    }
  }
}

TEST(Screens, CohortPermutationScoresMatchTheGeneralPath) {
  int matchCount = 0;
  for (Seed seed = 0; seed < 2 * getSeedCount(); ++seed) {
    TestStudy study({.geneCount = 70,
                     .sampleCount = 36 + 25 * static_cast<int>(seed % 4),
                     .hasTies = seed % 2 == 1,
                     .hasDegenerateGenes = true,
                     .hasGroups = seed % 3 == 2},
                    seed);
    // The cohorts differ in size and in their means, and hold whole groups.
    std::vector<int>& strata = study.design.stratumIndices.emplace();
    for (const int sample : study.allSamples) {
      strata.push_back(std::min(study.design.groupIndices[sample] % 5, 2));
      study.values.col(sample).tail(20).array() += strata.back();
    }
    const Scheme scheme{.kind = SchemeKind::cohort};
    const LabelPermutations permutations(study.design, 65, seed);
    const auto computeScores = [&](const std::string& key) {
      return computeCohortPermutationScores(parseMethodSpec(key), {}, scheme, study.values, permutations, 1, 66);
    };
    if (const auto scores = computeScores("sgc-t")) {
      ASSERT_EQ(*scores, computePermutationScores(*study.createMethod("sgc-t"), study.values,
                                                  permutations.makeDesigns(1, 66), scheme, seed, 1))
          << "seed " << seed;
      ++matchCount;
    }
    EXPECT_FALSE(computeScores("sgc-t:cut=balanced"));
    study.values(69, 3) = kMissing;
    EXPECT_FALSE(computeScores("sgc-t"));
  }
  EXPECT_EQ(matchCount, 2 * getSeedCount());
}

TEST(Screens, BoundEveryGradientOfTheLasso) {
  for (Seed seed = 0; seed < 2 * getSeedCount(); ++seed) {
    const TestStudy study({.sampleCount = 21 + 20 * static_cast<int>(seed), .hasDegenerateGenes = true}, seed);
    const int sampleCount = getSampleCount(study.values);
    const SampleIndices train = makeIndexRange(sampleCount - 1 - static_cast<int>(seed));
    const Eigen::ArrayXd weights =
        (Eigen::ArrayXd::LinSpaced(sampleCount, 0.5, sampleCount - 0.5) < getSize(train)).cast<double>();
    const FixedPointGenes genes(study.values);
    GradientScreen screen(genes, weights);
    Random random(seed);
    Vector residuals = Vector::Zero(sampleCount);
    for (const double stepSize : {1.0, 0.3, 0.01}) {
      for (const int sample : train)
        residuals[sample] = 0.9 * residuals[sample] + stepSize * (random.nextUniform() - 0.5);
      residuals.head(getSize(train)).array() -= 0.99 * residuals.sum() / getSize(train);
      const double penalty = 0.4 / std::sqrt(sampleCount);
      const std::vector<int> candidates = screen.findCandidates(residuals, penalty);
      EXPECT_LT(getSize(candidates), getGeneCount(study.values));
      for (int gene = 0; gene < study.values.rows(); ++gene) {
        const auto [n, mean, sumOfSquares] = computeMoments(getRow(study.values, gene), train);
        if (sumOfSquares == 0) continue;
        double product = 0;
        for (const int sample : train) product += (study.values(gene, sample) - mean) * residuals[sample];
        ASSERT_GE(screen.getBound(gene), std::abs(product) / std::sqrt(n * sumOfSquares)) << "seed " << seed;
        ASSERT_EQ(std::ranges::binary_search(candidates, gene), screen.getBound(gene) > penalty);
      }
    }
  }
}

// Each training set is then copied, and prefiltered although some genes have missing values.
TEST(Screens, MatchRefittingWithManyPermutationsOfLeftOutCohorts) {
  for (Seed seed = 0; seed < 2 * getSeedCount(); ++seed) {
    StudyParameters parameters = makeEdgeCaseParameters(seed);
    parameters.geneCount = 200;
    parameters.sampleCount += 30;
    parameters.classCount = 2;
    parameters.missingFraction = std::array{0.0, 0.02, 0.15}[seed % 3];
    parameters.hasStrata = true;
    const TestStudy study(parameters, seed);
    const Splits splits = Scheme{.kind = SchemeKind::cohort}.makeSplits(study.design, seed);
    Folds folds;
    for (Seed iteration = 0; iteration < 64; ++iteration)
      std::ranges::move(makeFolds(splits, std::make_shared<Design>(permuteOutcomes(study.design, iteration))),
                        std::back_inserter(folds));
    for (const char* key : {"sgc-t", "sgc-w", seed % 2 == 0 ? "dlda:alpha=0.01" : "tgc-1"}) {
      const MethodPtr method = study.createMethod(key);
      const FoldResults results = method->validate(study.values, folds);
      for (size_t foldIndex = seed; foldIndex < folds.size(); foldIndex += 7)
        ASSERT_TRUE(areEquivalent(results[foldIndex], refit(*method, study.values, folds[foldIndex])))
            << key << ", seed " << seed << ", fold " << foldIndex;
    }
  }
}

/// Expects the validation of each of `keys` on `folds` to equal a refit in every `stride`-th fold, and in the last.
void expectRefitResults(const TestStudy& study, const Folds& folds, std::initializer_list<const char*> keys,
                        size_t stride, const Preprocessing& preprocessing = {}) {
  for (const char* key : keys) {
    const MethodPtr method = study.createMethod(key, preprocessing);
    const FoldResults results = method->validate(study.values, folds);
    for (size_t foldIndex = (folds.size() - 1) % stride; foldIndex < folds.size(); foldIndex += stride) {
      ASSERT_TRUE(areEquivalent(results[foldIndex], refit(*method, study.values, folds[foldIndex])))
          << key << ", fold " << foldIndex;
    }
  }
}

// From eight classes on, the screens of all class pairs also serve k-fold. Classes of over 104 samples need wider sums.
TEST(Screens, MatchRefittingWithManyClasses) {
  constexpr std::array<std::array<int, 2>, 4> kClassAndSampleCounts{{{9, 49}, {3, 330}, {18, 76}, {4, 70}}};
  for (Seed seed = 0; seed < 2 * getSeedCount(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    StudyParameters parameters = makeEdgeCaseParameters(seed);
    parameters.geneCount = 36;
    parameters.classCount = kClassAndSampleCounts[seed % 4][0];
    parameters.sampleCount = kClassAndSampleCounts[seed % 4][1];
    parameters.hasGroups = seed % 4 == 3;
    TestStudy study(parameters, seed);
    // Most of these genes' values are at a detection limit.
    study.values.bottomRows(8) =
        study.values.bottomRows(8).unaryExpr([](double value) { return value < 7 ? 7 : value; });
    Folds folds = study.createFolds({});
    folds.resize(14);
    for (const SchemeKind kind : {SchemeKind::kfold, SchemeKind::bootstrap})
      std::ranges::move(study.createFolds({.kind = kind, .foldCount = 2, .repeatCount = 1}, seed),
                        std::back_inserter(folds));
    expectRefitResults(study, folds, {"sgc-t", "sgc-w", seed % 2 == 0 ? "ccp:alpha=0.05" : "tgc-2", "panel:top=3"}, 2);
  }
}

TEST(Screens, MatchRefittingOfPanelsBeyondSinglePrecision) {
  for (const double scale : {1e-27, 1e22}) {
    for (const int scaledGeneCount : {5, 290}) {
      TestStudy study({.geneCount = 300}, 1);
      study.values.bottomRows(scaledGeneCount) *= scale;
      expectRefitResults(study, study.createFolds({.kind = SchemeKind::kfold, .foldCount = 3, .repeatCount = 1}),
                         {"panel:top=4"}, 1);
    }
  }
}

// The classes alternate along these genes, so that the discretisation accepts several cutoffs.
TEST(Screens, MatchRefittingWithSeveralIntervals) {
  for (Seed seed = 0; seed < getSeedCount(); ++seed) {
    TestStudy study({.geneCount = 64, .sampleCount = 60, .effectSize = 0, .hasTies = seed % 2 == 1}, seed);
    for (int gene = 0; gene < 64; ++gene) {
      for (const int sample : study.allSamples)
        study.values(gene, sample) += 2 * (study.design.classLabels[sample] + 2 * (sample / 2 % (1 + gene % 2)));
    }
    expectRefitResults(study, study.createFolds({}),
                       {"sgc:select=chi-square", "dlda:select=info-gain:top=5", "sgc:select=symmetric-uncertainty"}, 3);
  }
}

TEST(GeneCounts, OneRankingMatchesRefittingEachSize) {
  const std::vector sizes{1, 2, 3, 5, 10, 20};
  for (Seed seed = 0; seed < 2 * getSeedCount(); ++seed) {
    const std::string key = std::array{"panel", "ccp-cox", "panel:cut=balanced", "panel"}[seed % 4];
    const TestStudy study(MethodCase{key}.adaptParameters(makeEdgeCaseParameters(seed)), seed);
    const Preprocessing preprocessing{{.normalise = seed % 3 == 0 ? Normalisation::median : Normalisation::none}};
    Folds folds = study.createFolds({.kind = SchemeKind::kfold, .foldCount = 5}, seed);
    folds.push_back(makeFinalFold(folds.front().design, seed, folds.front().split->pool));
    const std::vector<FoldResults> results = makeGeneCountValidation(
        parseMethodSpec(key), preprocessing, getStudyShape(study.values, study.design), sizes)(study.values, folds);
    for (size_t sizeIndex = 0; sizeIndex < sizes.size(); ++sizeIndex) {
      const MethodPtr method = study.createMethod(key + ":top=" + std::to_string(sizes[sizeIndex]), preprocessing);
      for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex) {
        const FoldResult expected = refit(*method, study.values, folds[foldIndex]);
        ASSERT_TRUE(areEquivalent(results[sizeIndex][foldIndex], expected)) << key << ", seed " << seed;
        if (expected.model)
          ASSERT_EQ(results[sizeIndex][foldIndex].model->save().dump(), expected.model->save().dump());
      }
    }
  }
}

TEST(Svm, MatchesRefittingWithThousandsOfGenes) {
  const TestStudy study({.geneCount = 8000, .sampleCount = 26, .effectSize = 0.5}, 1);
  for (const char* key : {"svm:top=all", "svm:top=7900"}) {
    const MethodPtr method = study.createMethod(key);
    const Folds folds = study.createFolds({});
    const FoldResults results = method->validate(study.values, folds);
    for (size_t foldIndex = 0; foldIndex < folds.size(); foldIndex += 8)
      ASSERT_TRUE(areEquivalent(results[foldIndex], refit(*method, study.values, folds[foldIndex])))
          << key << ", fold " << foldIndex;
  }
}

TEST(Registry, RejectsInvalidMethodSpecs) {
  const TestStudy study({.sampleCount = 200}, 1);
  for (const auto& [key, expectedMessagePart] :
       std::map<std::string, std::string>{{"knn:k=4", "odd"},
                                          {"svm:cost=-1", "from"},
                                          {"sgc:select=genetic", "each gene"},
                                          {"dlda:select=relief-f:alpha=0.01", "no p-value"},
                                          {"ep:top=500", "40"},
                                          {"rf:select=forward:pool=1000:top=100", "hours"},
                                          {"lda", "no method"}}) {
    try {
      std::ignore = study.createMethod(key);
      ADD_FAILURE() << key << " was accepted";
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(expectedMessagePart), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace monogene
