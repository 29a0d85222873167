#pragma once

#include "infer/evaluation.hpp"
#include "infer/probability.hpp"
#include "preprocess/preprocessing.hpp"
#include "preprocess/scale_reference.hpp"

// The jobs that apply a fitted model to new samples. `values` is the model's genes × the new samples.
namespace monogene {

/// A gene's distribution in a cohort, after the model's preprocessing.
struct GeneDistribution {
  int gene = 0;
  double mean = 0;
  double standardDeviation = 0;
};
BOOST_DESCRIBE_STRUCT(GeneDistribution, (), (gene, mean, standardDeviation))

struct Rescaling {
  /// The distributions in the training samples.
  std::vector<GeneDistribution> targets{};
  /// Whether exactly one of the two cohorts holds cycle thresholds, where a lower value means more expression.
  bool isReversed = false;
  /// The distributions in the new laboratory, parallel to `targets`. By default, those of the new samples.
  std::optional<std::vector<GeneDistribution>> sources{};
};
BOOST_DESCRIBE_STRUCT(Rescaling, (), (targets, isReversed, sources))

struct PredictJob {
  SavedModel model{};
  int classCount = 2;
  /// The rows whose distributions are returned.
  std::vector<int> genes{};
  /// The values of this many of the first `genes` are returned too.
  int reportedGeneCount = 0;
  std::optional<Rescaling> rescaling{};
  std::optional<PlattScaling> plattScaling{};
  /// Steps to fit to the new samples themselves and apply first, for a model of values standardised within strata.
  std::optional<Preprocessing> cohortPreprocessing{};
};
BOOST_DESCRIBE_STRUCT(PredictJob, (),
                      (model, classCount, genes, reportedGeneCount, rescaling, plattScaling, cohortPreprocessing))

struct PredictResult {
  PredictionTable predictions{};
  /// For two classes: each sample's decision score towards class 1, and its probability of that class.
  std::vector<double> decisionScores{};
  std::vector<double> probabilities{};
  std::vector<GeneDistribution> distributions{};
  /// Reported genes × samples, as the model's rule received them.
  std::vector<std::vector<double>> values{};
};
BOOST_DESCRIBE_STRUCT(PredictResult, (), (predictions, decisionScores, probabilities, distributions, values))
template <>
inline constexpr auto kNullableMembers<PredictResult> =
    std::tuple(&PredictResult::decisionScores, &PredictResult::probabilities, &PredictResult::values);

namespace jobs {

/// Records the scale of the training samples, by reference genes and `modelGenes`.
ScaleReference createScaleReference(const Matrix& values, const std::vector<int>& modelGenes);
/// Compares the scale of new samples with `reference`.
ScaleComparison compareScale(const Matrix& values, const ScaleReference& reference);
/// Predicts every sample, after rescaling if the job requests it.
PredictResult predictSamples(const Matrix& values, const PredictJob& job);
/// Evaluates a model's output against the new samples' observed outcomes.
ExternalValidation validateExternally(const ExternalValidationJob& job);

}  // namespace jobs

}  // namespace monogene
