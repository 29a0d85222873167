#pragma once

#include "infer/added_value.hpp"
#include "infer/gene_search.hpp"
#include "infer/probability.hpp"
#include "method/registry.hpp"
#include "validate/fits.hpp"
#include "validate/metrics.hpp"
#include "validate/roc.hpp"
#include "validate/scheme.hpp"

// The jobs that fit and test a method. `values` is the study's matrix of genes × samples.
namespace monogene {

struct MethodJob {
  MethodSpec method{};
  Design design{};
  Preprocessing preprocessing{};
  Seed seed = 0;
};
BOOST_DESCRIBE_STRUCT(MethodJob, (), (method, design, preprocessing, seed))

/// The folds, permutations or searched genes `first` to `last` − 1: the chunk of a job that one worker computes.
struct IndexRange {
  int first = 0;
  int last = 0;
};
BOOST_DESCRIBE_STRUCT(IndexRange, (), (first, last))

struct SchemeJob : MethodJob {
  Scheme scheme{};
};
BOOST_DESCRIBE_STRUCT(SchemeJob, (MethodJob), (scheme))

/// What to return of the fit to all samples, which is cheapest to compute as one more fold.
struct FinalFitRequest {
  bool includesModel = false;
  /// Its predictions on its own training samples.
  bool includesApparent = false;
};
BOOST_DESCRIBE_STRUCT(FinalFitRequest, (), (includesModel, includesApparent))

struct ValidateJob : SchemeJob, IndexRange {
  std::optional<FinalFitRequest> finalFit{};
  /// Refits each fold from scratch, as the reference for the fast paths.
  std::optional<bool> shouldRefit{};
  /// A second scheme, validated in full, for a method whose one search serves any number of folds.
  std::optional<Scheme> secondScheme{};
};
BOOST_DESCRIBE_STRUCT(ValidateJob, (SchemeJob, IndexRange), (finalFit, shouldRefit, secondScheme))

struct ValidateSizesJob : ValidateJob {
  /// Ascending values of the method's option "top".
  std::vector<int> geneCounts{};
};
BOOST_DESCRIBE_STRUCT(ValidateSizesJob, (ValidateJob), (geneCounts))

struct FinalFit : FitSummary {
  std::optional<SavedModel> model{};
};
BOOST_DESCRIBE_STRUCT(FinalFit, (FitSummary), (model))

struct HeldOutResult {
  PredictionTable predictions{};
  std::vector<FitSummary> fits{};
};
BOOST_DESCRIBE_STRUCT(HeldOutResult, (), (predictions, fits))

struct ValidationResult : HeldOutResult {
  std::optional<HeldOutResult> secondResult{};
  std::optional<FinalFit> finalFit{};
  std::optional<PredictionTable> apparent{};
};
BOOST_DESCRIBE_STRUCT(ValidationResult, (HeldOutResult), (secondResult, finalFit, apparent))

struct PermuteJob : SchemeJob, IndexRange {
  int permutationCount = 0;
};
BOOST_DESCRIBE_STRUCT(PermuteJob, (SchemeJob, IndexRange), (permutationCount))

struct GeneTestJob : MethodJob {
  int permutationCount = 0;
};
BOOST_DESCRIBE_STRUCT(GeneTestJob, (MethodJob), (permutationCount))

struct AddedValueJob : GeneTestJob {
  /// The row of the one-gene rule's gene.
  std::optional<int> ruleGene{};
};
BOOST_DESCRIBE_STRUCT(AddedValueJob, (GeneTestJob), (ruleGene))

struct MaxStatisticsJob : GeneTestJob, IndexRange {};
BOOST_DESCRIBE_STRUCT(MaxStatisticsJob, (GeneTestJob, IndexRange), ())

struct RocJob : SchemeJob {
  /// See `computeRocCurves`.
  bool needsInnerValidation = false;
};
BOOST_DESCRIBE_STRUCT(RocJob, (SchemeJob), (needsInnerValidation))

struct GeneCurveJob : SchemeJob {
  std::vector<int> geneCounts{};
};
BOOST_DESCRIBE_STRUCT(GeneCurveJob, (SchemeJob), (geneCounts))

namespace jobs {

/// Fits the method to all samples.
FinalFit fitModel(const Matrix& values, const MethodJob& job);
/// Validates the method on a range of the scheme's folds.
ValidationResult validateMethod(const Matrix& values, const ValidateJob& job);
/// The result of `validateMethod` for each of the job's gene counts, from one ranking for each fold.
std::vector<ValidationResult> validateSizes(const Matrix& values, const ValidateSizesJob& job);
/// The score of the whole validation under each permutation in the job's range.
std::vector<double> validatePermutations(const Matrix& values, const PermuteJob& job);
/// The maximum statistics of a range of the searched genes, under every permutation.
PermutationScores computeGeneTestScores(const Matrix& values, const MaxStatisticsJob& job);
/// Tests whether any gene adds to the design's covariates.
AddedValueTest runAddedValueTest(const Matrix& values, const AddedValueJob& job);
/// Runs the gene test on each pair of classes, and on each class against the rest.
ClassContrasts testContrasts(const Matrix& values, const GeneTestJob& job);
/// One held-out ROC curve for each class.
std::vector<RocCurve> computeRoc(const Matrix& values, const RocJob& job);
/// The calibration of held-out probabilities.
Calibration assessCalibration(const Matrix& values, const SchemeJob& job);
/// The probability scaling of the model that `fitModel` returns.
PlattScaling fitPlattScaling(const Matrix& values, const MethodJob& job);
/// The held-out metrics for each of the job's gene counts.
std::vector<Metrics> computeGeneCurve(const Matrix& values, const GeneCurveJob& job);

}  // namespace jobs

}  // namespace monogene
