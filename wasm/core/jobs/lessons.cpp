#include "jobs/lessons.hpp"

#include "infer/performance.hpp"

namespace monogene::jobs {
namespace {

GeneValues readSortedGene(const SingleGeneJob& job) {
  const Matrix values = Eigen::Map<const Matrix>(job.values.data(), 1, getSize(job.values));
  GeneValues geneValues;
  geneValues.read({values, job.design, makeIndexRange(getSampleCount(values)), 0}, 0);
  geneValues.sort();
  return geneValues;
}

template <class Evaluate>
auto mapSimulatedStudies(const SimulationJob& job, Evaluate evaluate) {
  std::vector<std::invoke_result_t<Evaluate, SimulatedStudy>> results;
  for (int studyIndex = 0; studyIndex < job.studyCount; ++studyIndex)
    results.push_back(
        evaluate(SimulatedStudy(job.simulation, deriveSeed(job.seed, RandomStream::simulation, studyIndex))));
  return results;
}

MethodPtr makeSimulationMethod(const MethodSpec& method, const Simulation& simulation) {
  return makeMethod(method, {}, {simulation.geneCount, simulation.patientCount * simulation.replicateCount, 2});
}

}  // namespace

std::vector<CutoffSummary> summariseCutoffs(const CutoffsJob& job) {
  const GeneValues geneValues = readSortedGene(job);
  std::vector<CutoffSummary> summaries;
  for (const double cutoff : job.cutoffs) summaries.push_back(summariseCutoff(geneValues, cutoff));
  return summaries;
}

TwoSampleTests runTwoSampleTests(const SingleGeneJob& job) { return computeTwoSampleTests(readSortedGene(job)); }

PredictiveValues computePredictiveValues(const PredictiveValuesJob& job) {
  const auto [sensitivity, specificity, prevalence] = job;
  return {computePredictiveValue(sensitivity, specificity, prevalence),
          computePredictiveValue(specificity, sensitivity, 1 - prevalence),
          std::lerp(specificity, sensitivity, prevalence)};
}

std::vector<LeakageEstimates> simulateLeakageOnNoise(const NoiseLeakageJob& job) {
  return mapSimulatedStudies(job, [&](const SimulatedStudy& study) {
    return computeLeakageEstimates(study.values, study.design, job.topGeneCount);
  });
}

std::vector<LeakageEstimates> simulateLeakageOnPermutations(const Matrix& values, const PermutedLeakageJob& job) {
  std::vector<LeakageEstimates> estimates;
  for (int permutationIndex = job.first; permutationIndex < job.last; ++permutationIndex)
    estimates.push_back(computeLeakageEstimates(
        values, permuteOutcomes(job.design, deriveSeed(job.seed, RandomStream::permutation, permutationIndex)),
        job.topGeneCount));
  return estimates;
}

std::vector<NoiseCurves> simulateNoiseCurves(const SimulationJob& job) {
  int studyIndex = 0;
  return mapSimulatedStudies(job, [&](const SimulatedStudy& study) {
    return computeNoiseCurves(study.values, study.design, deriveSeed(job.seed, RandomStream::folds, studyIndex++));
  });
}

std::vector<LeaveOneOutAccuracies> simulateRepeatedPatients(const RepeatedPatientsJob& job) {
  const MethodPtr method = makeSimulationMethod(job.method, job.simulation);
  return mapSimulatedStudies(job, [&](const SimulatedStudy& study) {
    const Design ungroupedDesign{study.design.classLabels, 2, makeIndexRange(getSampleCount(study.values))};
    return LeaveOneOutAccuracies{computeLeaveOneOutAccuracy(*method, study.values, ungroupedDesign),
                                 computeLeaveOneOutAccuracy(*method, study.values, study.design)};
  });
}

std::vector<std::vector<double>> simulateTrueAccuracies(const AccuraciesJob& job) {
  std::vector<MethodPtr> methods;
  for (const MethodSpec& method : job.methods) methods.push_back(makeSimulationMethod(method, job.simulation));
  return monogene::estimateTrueAccuracies(job.simulation, methods, job.studyCount, job.seed);
}

}  // namespace monogene::jobs
