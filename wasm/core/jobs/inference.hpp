#pragma once

#include "explore/association.hpp"
#include "explore/follow_up.hpp"
#include "infer/cohort_size.hpp"
#include "infer/comparison.hpp"
#include "infer/evaluation.hpp"
#include "infer/significance.hpp"
#include "jobs/catalogue.hpp"
#include "validate/fits.hpp"
#include "validate/scheme.hpp"

// The jobs that need no expression matrix: checks, estimates, and statistics of finished predictions.
namespace monogene {

struct OptionsJob {
  std::string method{};
  std::string selector{};
};
BOOST_DESCRIBE_STRUCT(OptionsJob, (), (method, selector))

struct MethodCheck : StudyShape {
  MethodSpec method{};
  Preprocessing preprocessing{};
};
BOOST_DESCRIBE_STRUCT(MethodCheck, (StudyShape), (method, preprocessing))

struct MemoryEstimateJob {
  std::optional<MethodSpec> method{};
  Preprocessing preprocessing{};
};
BOOST_DESCRIBE_STRUCT(MemoryEstimateJob, (), (method, preprocessing))

struct ModelCheck {
  SavedModel model{};
  int geneCount = 0;
  int classCount = 2;
};
BOOST_DESCRIBE_STRUCT(ModelCheck, (), (model, geneCount, classCount))

struct FoldsJob {
  Scheme scheme{};
  Design design{};
  std::vector<std::string> classNames{};
  Seed seed = 0;
};
BOOST_DESCRIBE_STRUCT(FoldsJob, (), (scheme, design, classNames, seed))

struct RecallLimitJob : FoldsJob {
  /// The class whose sensitivity or specificity a cutoff is to reach, and the requested fraction.
  int targetClass = 0;
  double target = 0;
};
BOOST_DESCRIBE_STRUCT(RecallLimitJob, (FoldsJob), (targetClass, target))

struct RecallLimit {
  /// The samples of the class that the target needs in each training set, and the fewest that any of them has.
  int requiredCount = 0;
  int minTrainingCount = 0;
  /// The highest target that `minTrainingCount` samples allow.
  double maxTarget = 0;
};
BOOST_DESCRIBE_STRUCT(RecallLimit, (), (requiredCount, minTrainingCount, maxTarget))

struct MetricsJob {
  PredictionTable predictions{};
  Design design{};
};
BOOST_DESCRIBE_STRUCT(MetricsJob, (), (predictions, design))

struct CohortSizeJob : MetricsJob {
  /// The full width of the 95% interval, as a fraction.
  double intervalWidth = 0;
};
BOOST_DESCRIBE_STRUCT(CohortSizeJob, (MetricsJob), (intervalWidth))

struct EvaluationJob : EvaluationInput {
  std::vector<FitSummary> fits{};
};
BOOST_DESCRIBE_STRUCT(EvaluationJob, (EvaluationInput), (fits))

struct EvaluationResult : Evaluation {
  GeneUsage geneUsage;
};
BOOST_DESCRIBE_STRUCT(EvaluationResult, (Evaluation), (geneUsage))

struct CompareJob {
  PredictionTable primaryPredictions{};
  std::vector<PredictionTable> comparatorPredictions{};
  Design design{};
  bool isOnlySignalTest = false;
};
BOOST_DESCRIBE_STRUCT(CompareJob, (), (primaryPredictions, comparatorPredictions, design, isOnlySignalTest))

struct PanelComparisonJob {
  PredictionTable primaryPredictions{};
  PredictionTable panelPredictions{};
  Design design{};
};
BOOST_DESCRIBE_STRUCT(PanelComparisonJob, (), (primaryPredictions, panelPredictions, design))

struct PreselectionJob {
  /// Each panel's balanced accuracy or C-index, from the smallest panel to the reference panel.
  std::vector<double> scores{};
};
BOOST_DESCRIBE_STRUCT(PreselectionJob, (), (scores))

struct PermutationsJob {
  Design design{};
  int permutationCount = 0;
};
BOOST_DESCRIBE_STRUCT(PermutationsJob, (), (design, permutationCount))

struct SignificanceJob : PermutationsJob {
  PermutationScores scores{};
};
BOOST_DESCRIBE_STRUCT(SignificanceJob, (PermutationsJob), (scores))

struct AssociationJob {
  Covariate column{};
  Design design{};
};
BOOST_DESCRIBE_STRUCT(AssociationJob, (), (column, design))

namespace jobs {

/// The options of a method in combination with a selector.
std::vector<OptionInfo> getMethodOptions(const OptionsJob& job);
/// Throws `InputError` if the method's options are invalid for the study's shape.
void checkMethod(const MethodCheck& job);
/// Peak working memory, in multiples of the expression matrix.
double estimateMemory(const MemoryEstimateJob& job);
/// The size of a validation cohort for a requested interval width.
CohortSize estimateCohortSize(const CohortSizeJob& job);
/// Throws `InputError` if the saved model is damaged, or does not fit the numbers of genes and classes.
void checkModel(const ModelCheck& job);
/// Names the scheme and counts its splits. Throws `InputError` if it cannot validate the design.
SchemePlan planScheme(const FoldsJob& job);
/// Compares a target sensitivity or specificity with what the scheme's training sets allow.
RecallLimit findRecallLimit(const RecallLimitJob& job);
/// Point estimates of classification performance.
Metrics computePredictionMetrics(const MetricsJob& job);
/// All estimates and intervals of one validation.
EvaluationResult evaluatePredictions(const EvaluationJob& job);
/// Tests whether the comparators outperform the primary one-gene rule.
ComparisonResult compareMethods(const CompareJob& job);
/// Tests the gain of the reference panel over the primary one-gene rule.
PanelGain comparePanel(const PanelComparisonJob& job);
/// The index of the smallest panel whose score is within `kPreselectionTolerance` of the reference panel's.
int preselectPanel(const PreselectionJob& job);
/// The number of label assignments that the test will compare, including the observed one.
int countPermutations(const PermutationsJob& job);
/// The permutation p-value of scores that workers computed in chunks.
Significance testSignificance(const SignificanceJob& job);
/// Tests a column of the sample sheet against the outcome.
Association testAssociation(const AssociationJob& job);
/// The quartiles of the follow-up and of the time to the event.
FollowUpSummary summariseFollowUp(const Design& design);

}  // namespace jobs

}  // namespace monogene
