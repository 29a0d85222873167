#include "jobs/marker.hpp"

#include "base/order.hpp"
#include "preprocess/step.hpp"
#include "validate/comparable_pairs.hpp"

namespace monogene::jobs {
namespace {

SurvivalPerformance splitAtMedian(const std::vector<double>& scores, const Design& design) {
  PredictionTable predictions;
  for (SampleIndices samples : groupByStratum(design)) {
    std::erase_if(samples, [&](int sample) { return isMissing(scores[sample]); });
    std::vector<double> stratumScores;
    for (const int sample : samples) stratumScores.push_back(scores[sample]);
    const double cutoff = median(stratumScores);
    // If most scores equal the maximum, as for a down gene that is mostly undetected, they are the high group.
    const bool includesCutoff = std::ranges::none_of(stratumScores, [&](double score) { return score > cutoff; });
    for (const int sample : samples) {
      const bool isHigh = scores[sample] > cutoff || (includesCutoff && scores[sample] == cutoff);
      predictions.add(0, sample, Prediction::fromMargin(-scores[sample]), isHigh ? 1 : 0, 2);
    }
  }
  return estimateTestSetSurvivalPerformance(predictions, design);
}

/// The up genes and then the down genes of `job`, each as a marker in its own direction.
std::vector<SignatureGene> describeSignatureGenes(const Matrix& values, const MarkerJob& job, const Design& design) {
  std::vector<int> genes = job.upGenes;
  genes.insert(genes.end(), job.downGenes.begin(), job.downGenes.end());
  Matrix scores = values(genes, Eigen::placeholders::all);
  scores.bottomRows(getSize(job.downGenes)) *= -1;
  if (job.preprocessing.transform == Transform::ct) scores *= -1;
  std::vector<SignatureGene> signatureGenes;
  for (const double concordance : ComparablePairs(design).computeConcordances(scores, makeIndexRange(getSize(genes)))) {
    const auto missingCount = std::ranges::count_if(getRow(scores, getSize(signatureGenes)), isMissing);
    signatureGenes.push_back({concordance, static_cast<int>(missingCount)});
  }
  return signatureGenes;
}

MarkerResult testPreprocessedMarker(const Matrix& values, const MarkerJob& job) {
  const auto toValueSignature = [&](const Signature& signature) {
    return job.preprocessing.transform == Transform::ct ? Signature{signature.downGenes, signature.upGenes} : signature;
  };
  const auto computeScores = [&](const Signature& signature) {
    return computeSignatureScores(values, toValueSignature(signature), job.design);
  };
  const Design design = makePositiveVersusRest(job.design);
  MarkerResult result{computeScores(job)};
  result.signatureGenes = describeSignatureGenes(values, job, design);

  result.standardScores = standardiseScores(result.scores, design);
  result.evaluation = evaluateScore(result.scores, design);
  if (!result.evaluation) return result;
  result.randomSignatures =
      compareWithRandomSignatures(values, toValueSignature(job), design, job.randomSignatureCount, job.seed);
  if (design.times) result.medianSplit = splitAtMedian(result.standardScores, design);
  if (!job.referenceGene && !job.referenceColumn) return result;

  std::vector<double> referenceScores =
      job.referenceGene ? computeScores({.upGenes = {*job.referenceGene}}) : job.referenceColumn->values;
  result.comparison = compareDiscrimination(result.scores, referenceScores, design);
  if (result.comparison && result.comparison->reference.estimate.value < 0.5) {
    for (double& score : referenceScores) score = -score;
    result.reversedComparison = compareDiscrimination(result.scores, referenceScores, design);
  }
  return result;
}

}  // namespace

MarkerResult testMarker(const Matrix& values, const MarkerJob& job) {
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    return testPreprocessedMarker(preprocessedValues, job);
  });
}

}  // namespace monogene::jobs
