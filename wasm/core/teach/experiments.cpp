#include "teach/experiments.hpp"

#include "method/registry.hpp"
#include "validate/metrics.hpp"
#include "validate/scheme.hpp"

namespace monogene {
namespace {

constexpr int kTestPatientCount = 300;

FoldResult fitAllSamples(const Method& method, const Matrix& values, const Design& design) {
  const Fold finalFold = makeFinalFold(std::make_shared<Design>(design), 0);
  return method.validate(values, {&finalFold, 1}).front();
}

double computeModelAccuracy(const Model& model, const Matrix& values, const Design& design) {
  return scorePredictions(predictAllSamples(model, values, design), design).score();
}

}  // namespace

double computeLeaveOneOutAccuracy(const Method& method, const Matrix& values, const Design& design) {
  const Folds folds = makeFolds(Scheme().makeSplits(design, 0), std::make_shared<Design>(design));
  return scoreFolds(folds, method.validate(values, folds)).score();
}

LeakageEstimates computeLeakageEstimates(const Matrix& values, const Design& design, int topGeneCount) {
  const MethodSpec methodSpec =
      topGeneCount == 1 ? MethodSpec{.id = "sgc-t"} : MethodSpec{.id = "dlda", .options = {{"top", topGeneCount}}};
  const MethodPtr method = makeMethod(methodSpec, {}, getStudyShape(values, design));
  const FoldResult finalFit = fitAllSamples(*method, values, design);
  const Matrix selectedValues = values(finalFit.genes, Eigen::placeholders::all);
  return {computeModelAccuracy(*finalFit.model, values, design),
          computeLeaveOneOutAccuracy(*method, selectedValues, design),
          computeLeaveOneOutAccuracy(*method, values, design)};
}

NoiseCurves computeNoiseCurves(const Matrix& values, Design design, Seed seed) {
  // Half of the patients have the event within three years, and each is followed for three to ten.
  Random random(seed);
  design.times.emplace();
  for (int& status : design.classLabels) {
    const double eventTime = -3 * std::log2(1 - random.nextUniform());
    const double followUpTime = 3 + 7 * random.nextUniform();
    status = eventTime <= followUpTime ? 1 : 0;
    design.times->push_back(std::min(eventTime, followUpTime));
  }
  const MethodPtr method =
      makeMethod({.id = "sgc-logrank", .options = {{"cut", "maxstat"}}}, {}, getStudyShape(values, design));
  const PredictionTable apparentPredictions =
      predictAllSamples(*fitAllSamples(*method, values, design).model, values, design);
  const Folds folds = makeFolds(Scheme{.kind = SchemeKind::kfold, .repeatCount = 10}.makeSplits(design, seed),
                                std::make_shared<Design>(design));
  return {estimateTestSetSurvivalPerformance(apparentPredictions, design),
          estimateCrossValidatedSurvivalPerformance(collectPredictions(folds, method->validate(values, folds)),
                                                    apparentPredictions, design)};
}

std::vector<std::vector<double>> estimateTrueAccuracies(const Simulation& simulation,
                                                        const std::vector<MethodPtr>& methods, int studyCount,
                                                        Seed seed) {
  Simulation testSimulation = simulation;
  testSimulation.patientCount = kTestPatientCount;
  const SimulatedStudy testStudy(testSimulation, deriveSeed(seed, RandomStream::fit));
  std::vector<std::vector<double>> accuracies(methods.size());
  for (int studyIndex = 0; studyIndex < studyCount; ++studyIndex) {
    const SimulatedStudy trainingStudy(simulation, deriveSeed(seed, RandomStream::simulation, studyIndex));
    for (size_t methodIndex = 0; methodIndex < methods.size(); ++methodIndex) {
      accuracies[methodIndex].push_back(
          computeModelAccuracy(*fitAllSamples(*methods[methodIndex], trainingStudy.values, trainingStudy.design).model,
                               testStudy.values, testStudy.design));
    }
  }
  return accuracies;
}

}  // namespace monogene
