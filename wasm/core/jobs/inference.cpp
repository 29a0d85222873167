#include "jobs/inference.hpp"

#include "classify/cutoff_goal.hpp"
#include "method/resource_estimate.hpp"
#include "method/saved_model.hpp"
#include "method/tuned.hpp"
#include "outcomes/outcome.hpp"
#include "outcomes/stratified_evaluation.hpp"

namespace monogene::jobs {

std::vector<OptionInfo> getMethodOptions(const OptionsJob& job) { return listOptionInfos(job.method, job.selector); }

void checkMethod(const MethodCheck& job) { makeMethod(job.method, job.preprocessing, job); }

double estimateMemory(const MemoryEstimateJob& job) {
  return monogene::estimateMatrixCount(job.method, job.preprocessing);
}

CohortSize estimateCohortSize(const CohortSizeJob& job) {
  return getOutcome(job.design).computeCohortSize(job.predictions, job.design, job.intervalWidth);
}

// TypeScript reads the model's JSON too, so it must equal what the core would write.
void checkModel(const ModelCheck& job) {
  const ModelPtr model = loadModel(job.model.json, {job.geneCount, job.classCount});
  ModelShape::require(Json::parse(model->save().dump()) == job.model.json);
}

SchemePlan planScheme(const FoldsJob& job) { return job.scheme.makePlan(job.design, job.classNames, job.seed); }

RecallLimit findRecallLimit(const RecallLimitJob& job) {
  ClassSizeTracker classSizeTracker(job.design);
  int minTrainingCount = getSize(job.design.classLabels);
  for (const SplitPtr& split : job.scheme.makeSplits(job.design, job.seed))
    minTrainingCount = std::min(minTrainingCount, classSizeTracker.countTrainingClassSizes(*split).at(job.targetClass));
  return {countSamplesForRecall(job.target), minTrainingCount, computeMaxRecall(minTrainingCount)};
}

Metrics computePredictionMetrics(const MetricsJob& job) { return computeMetrics(job.predictions, job.design); }

EvaluationResult evaluatePredictions(const EvaluationJob& job) {
  return {job.design.stratumIndices ? evaluateWithStrata(job) : getOutcome(job.design).evaluate(job),
          computeGeneUsage(job.fits)};
}

ComparisonResult compareMethods(const CompareJob& job) {
  return monogene::compareWithComparators(job.primaryPredictions, job.comparatorPredictions, job.design,
                                          getOutcome(job.design).getComparisonMetric(), job.isOnlySignalTest);
}

PanelGain comparePanel(const PanelComparisonJob& job) {
  return testPanelGain(job.primaryPredictions, job.panelPredictions, job.design,
                       getOutcome(job.design).getComparisonMetric());
}

int preselectPanel(const PreselectionJob& job) {
  if (job.scores.empty()) throw std::out_of_range("job.scores is empty");
  return findSimplestAdequate(job.scores, kPreselectionTolerance);
}

int countPermutations(const PermutationsJob& job) {
  return LabelPermutations(job.design, job.permutationCount, 0).size();
}

Significance testSignificance(const SignificanceJob& job) {
  return computeSignificance(job.scores, LabelPermutations(job.design, job.permutationCount, 0));
}

Association testAssociation(const AssociationJob& job) {
  return monogene::testColumnAssociation(job.column, job.design, getOutcome(job.design).getAssociationTests());
}

FollowUpSummary summariseFollowUp(const Design& design) { return computeFollowUpSummary(design); }

}  // namespace monogene::jobs
