#include "jobs/cohort.hpp"

#include "gene/moments.hpp"
#include "method/saved_model.hpp"
#include "outcomes/outcome.hpp"
#include "preprocess/step.hpp"

namespace monogene::jobs {
namespace {

GeneDistribution computeGeneDistribution(const Matrix& values, int gene) {
  ModelShape::require(gene >= 0 && gene < values.rows());
  const auto [n, mean, sumOfSquares] = computeMoments(getRow(values, gene), makeIndexRange(getSampleCount(values)));
  return {gene, mean, n > 1 ? std::sqrt(sumOfSquares / (n - 1)) : 0};
}

/// Gives each target gene its training mean and standard deviation. A constant gene becomes missing.
void rescaleGenes(Matrix& values, const Rescaling& rescaling) {
  for (size_t i = 0; i < rescaling.targets.size(); ++i) {
    const GeneDistribution& target = rescaling.targets[i];
    GeneDistribution observed = computeGeneDistribution(values, target.gene);
    if (rescaling.sources) observed = rescaling.sources->at(i);
    const double factor =
        observed.standardDeviation > 0 ? target.standardDeviation / observed.standardDeviation : kMissing;
    auto row = values.row(target.gene).array();
    row = (row - observed.mean) * (rescaling.isReversed ? -factor : factor) + target.mean;
  }
}

}  // namespace

ScaleReference createScaleReference(const Matrix& values, const std::vector<int>& modelGenes) {
  return buildScaleReference(values, modelGenes);
}

ScaleComparison compareScale(const Matrix& values, const ScaleReference& reference) {
  return compareWithReference(reference, values);
}

PredictResult predictSamples(const Matrix& values, const PredictJob& job) {
  ModelPtr model = loadModel(job.model.json, {getGeneCount(values), job.classCount});
  const auto steps = makeSteps(job.cohortPreprocessing.value_or(Preprocessing()));
  const bool needsTransform = job.rescaling || !steps.empty() || job.model.json.at("kind") == "prepared";
  Matrix transformedValues = steps.empty() && needsTransform ? values : preprocessAllSamples(values, steps);
  if (const ModelPtr innerModel = model->applyPreprocessing(transformedValues)) model = innerModel;
  const Matrix& inputValues = needsTransform ? transformedValues : values;
  PredictResult result;
  for (const int gene : job.genes) result.distributions.push_back(computeGeneDistribution(inputValues, gene));
  if (job.rescaling) rescaleGenes(transformedValues, *job.rescaling);
  for (int i = 0; i < std::min(job.reportedGeneCount, getSize(job.genes)); ++i)
    result.values.push_back(toStdVector(inputValues.row(job.genes[i])));
  for (int sample = 0; sample < values.cols(); ++sample) {
    const Prediction prediction = model->predict(inputValues.col(sample));
    result.predictions.add(0, sample, prediction, prediction.label, job.classCount);
    result.decisionScores.push_back(job.classCount == 2 ? getDecisionScore(prediction) : kMissing);
    result.probabilities.push_back(job.plattScaling ? job.plattScaling->computeProbability(result.decisionScores.back())
                                                    : kMissing);
  }
  return result;
}

ExternalValidation validateExternally(const ExternalValidationJob& job) {
  return getOutcome(job.design).validateExternally(job);
}

}  // namespace monogene::jobs
