#pragma once

#include "infer/score_evaluation.hpp"
#include "infer/signature.hpp"
#include "infer/survival_performance.hpp"
#include "jobs/description.hpp"

// The job that tests a gene or signature that is fixed in advance.
namespace monogene {

struct MarkerJob : GenesJob, Signature {
  /// The reference marker, if there is one: a row, or a number for each sample.
  std::optional<int> referenceGene{};
  std::optional<Covariate> referenceColumn{};
  int randomSignatureCount = 0;
  Seed seed = 0;
};
BOOST_DESCRIBE_STRUCT(MarkerJob, (GenesJob, Signature), (referenceGene, referenceColumn, randomSignatureCount, seed))

/// One gene of a signature.
struct SignatureGene {
  /// The AUC or C-index of its expression alone, in the direction that the signature gives it.
  double concordance = kMissing;
  int missingCount = 0;
};
BOOST_DESCRIBE_STRUCT(SignatureGene, (), (concordance, missingCount))
template <>
inline constexpr auto kNullableMembers<SignatureGene> = std::tuple(&SignatureGene::concordance);

struct MarkerResult {
  /// One for each sample. More expression of the up genes is higher, also for cycle thresholds.
  std::vector<double> scores{};
  /// The same in standard deviations from the mean of the sample's stratum.
  std::vector<double> standardScores{};
  /// The up genes, and then the down genes.
  std::vector<SignatureGene> signatureGenes{};
  std::optional<ScoreEvaluation> evaluation{};
  std::optional<RandomSignatures> randomSignatures{};
  /// Against the reference marker, with higher values taken as positive.
  std::optional<PairedComparison> comparison{};
  /// The same with lower values taken as positive; present if the reference is better that way.
  std::optional<PairedComparison> reversedComparison{};
  /// For survival: the patients above their stratum's median score, against the others.
  std::optional<SurvivalPerformance> medianSplit{};
};
BOOST_DESCRIBE_STRUCT(MarkerResult, (),
                      (scores, standardScores, signatureGenes, evaluation, randomSignatures, comparison,
                       reversedComparison, medianSplit))
template <>
inline constexpr auto kNullableMembers<MarkerResult> = std::tuple(&MarkerResult::scores, &MarkerResult::standardScores);

namespace jobs {

/// Scores and evaluates a signature. With more than two classes, the positive one is compared with all others.
/// @param values Genes × samples.
MarkerResult testMarker(const Matrix& values, const MarkerJob& job);

}  // namespace jobs

}  // namespace monogene
