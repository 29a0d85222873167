#pragma once

#include "jobs/validation.hpp"
#include "teach/experiments.hpp"
#include "teach/one_gene.hpp"

// The jobs of the lessons. Most simulate their own data, and return one result for each simulated study.
namespace monogene {

struct SingleGeneJob {
  std::vector<double> values{};
  Design design{};
};
BOOST_DESCRIBE_STRUCT(SingleGeneJob, (), (values, design))
template <>
inline constexpr auto kNullableMembers<SingleGeneJob> = std::tuple(&SingleGeneJob::values);

struct CutoffsJob : SingleGeneJob {
  std::vector<double> cutoffs{};
};
BOOST_DESCRIBE_STRUCT(CutoffsJob, (SingleGeneJob), (cutoffs))

struct SimulationJob {
  Simulation simulation{};
  int studyCount = 0;
  Seed seed = 0;
};
BOOST_DESCRIBE_STRUCT(SimulationJob, (), (simulation, studyCount, seed))

struct NoiseLeakageJob : SimulationJob {
  int topGeneCount = 1;
};
BOOST_DESCRIBE_STRUCT(NoiseLeakageJob, (SimulationJob), (topGeneCount))

struct PermutedLeakageJob : IndexRange {
  Design design{};
  int topGeneCount = 1;
  Seed seed = 0;
};
BOOST_DESCRIBE_STRUCT(PermutedLeakageJob, (IndexRange), (design, topGeneCount, seed))

struct RepeatedPatientsJob : SimulationJob {
  MethodSpec method{};
};
BOOST_DESCRIBE_STRUCT(RepeatedPatientsJob, (SimulationJob), (method))

struct LeaveOneOutAccuracies {
  double bySample;
  double byPatient;
};
BOOST_DESCRIBE_STRUCT(LeaveOneOutAccuracies, (), (bySample, byPatient))

struct AccuraciesJob : SimulationJob {
  std::vector<MethodSpec> methods{};
};
BOOST_DESCRIBE_STRUCT(AccuraciesJob, (SimulationJob), (methods))

struct PredictiveValuesJob {
  double sensitivity = 0;
  double specificity = 0;
  double prevalence = 0;
};
BOOST_DESCRIBE_STRUCT(PredictiveValuesJob, (), (sensitivity, specificity, prevalence))

struct PredictiveValues {
  double positive;
  double negative;
  double accuracy;
};
BOOST_DESCRIBE_STRUCT(PredictiveValues, (), (positive, negative, accuracy))
template <>
inline constexpr auto kNullableMembers<PredictiveValues> =
    std::tuple(&PredictiveValues::positive, &PredictiveValues::negative);

namespace jobs {

/// The entropy and recall at each of the job's cutoffs.
std::vector<CutoffSummary> summariseCutoffs(const CutoffsJob& job);
/// The t-test and Wilcoxon's test of one gene.
TwoSampleTests runTwoSampleTests(const SingleGeneJob& job);
/// Applies Bayes' rule to a sensitivity, specificity and prevalence, all fractions.
PredictiveValues computePredictiveValues(const PredictiveValuesJob& job);
/// Compares leaky and honest estimates on simulated studies.
std::vector<LeakageEstimates> simulateLeakageOnNoise(const NoiseLeakageJob& job);
/// The same on `values` (genes × samples) with permuted labels, one result for each permutation in the job's range.
std::vector<LeakageEstimates> simulateLeakageOnPermutations(const Matrix& values, const PermutedLeakageJob& job);
/// Apparent and held-out survival curves, for times that no gene predicts.
std::vector<NoiseCurves> simulateNoiseCurves(const SimulationJob& job);
/// Leave-one-out accuracy with and without grouping a patient's replicates.
std::vector<LeaveOneOutAccuracies> simulateRepeatedPatients(const RepeatedPatientsJob& job);
/// Methods × studies: each fitted model's accuracy on new simulated samples.
std::vector<std::vector<double>> simulateTrueAccuracies(const AccuraciesJob& job);

}  // namespace jobs

}  // namespace monogene
