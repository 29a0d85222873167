#include "explore/shared_samples.hpp"

#include "base/order.hpp"
#include "base/random.hpp"
#include "gene/moments.hpp"
#include "table/gram.hpp"

namespace monogene {
namespace {

constexpr int kSignatureGeneCount = 500;
/// The signature's genes are selected among at most this many, evenly spaced.
constexpr int kSignatureSearchCount = 4000;
constexpr int kMinSignatureGeneCount = 20;
constexpr double kMaxSignatureScore = 3;
constexpr int kMaxRemovedComponentCount = 10;
constexpr int kPowerIterationCount = 8;
/// With rows of unit length, a pair of copies alone gives a component with an eigenvalue of 2, which must stay.
constexpr double kMinRemovedEigenvalue = 4;
/// Among 1,525 samples of eight public cohorts, no pair exceeds 0.42.
constexpr double kMinPairCorrelation = 0.5;
/// In standard deviations of Fisher's z between the two cohorts: above zero, and above the runner-up.
constexpr double kMinPairScore = 6;
constexpr double kMinPairMargin = 3;
constexpr double kMaxPairCorrelation = 0.999;
/// The ratio of a normal distribution's standard deviation to its median absolute deviation.
constexpr double kMadToStandardDeviation = 1.4826;

/// The genes whose lowest rank by variance in any of `cohorts` is highest.
std::vector<int> selectSignatureGenes(const Matrix& values, const std::vector<SampleIndices>& cohorts) {
  std::vector<int> genes;
  for (int gene = 0; gene < values.rows(); gene += getGeneCount(values) / kSignatureSearchCount + 1)
    genes.push_back(gene);
  std::vector<double> worstRanks(genes.size());
  for (const SampleIndices& cohort : cohorts) {
    std::vector<double> negatedSums;
    for (const int gene : genes) {
      const double sumOfSquares = computeMoments(getRow(values, gene), cohort).sumOfSquares;
      negatedSums.push_back(std::isfinite(sumOfSquares) ? -sumOfSquares : 0);
    }
    const std::vector<double> ranks = computeMidRanks(negatedSums);
    for (size_t i = 0; i < genes.size(); ++i) worstRanks[i] = std::max(worstRanks[i], ranks[i]);
  }
  std::vector<int> selectedGenes = argsort(worstRanks);
  selectedGenes.resize(std::min(kSignatureGeneCount, getSize(genes)));
  for (int& gene : selectedGenes) gene = genes[gene];
  return selectedGenes;
}

void normaliseSignatures(Matrix& signatures) {
  for (int sample = 0; sample < signatures.rows(); ++sample) signatures.row(sample).normalize();
}

/// Samples by `genes`: winsorised z-scores within each cohort, with each row centred and of unit length.
Matrix buildSignatures(const Matrix& values, const std::vector<int>& genes, const std::vector<SampleIndices>& cohorts) {
  Matrix signatures = Matrix::Zero(values.cols(), getSize(genes));
  for (int i = 0; i < getSize(genes); ++i) {
    const std::span<const double> row = getRow(values, genes[i]);
    for (const SampleIndices& cohort : cohorts) {
      const Moments moments = computeMoments(row, cohort);
      const double scale = std::sqrt((moments.n - 1) / moments.sumOfSquares);
      for (const int sample : cohort) {
        const double score = (row[sample] - moments.mean) * scale;
        if (std::isfinite(score)) signatures(sample, i) = std::clamp(score, -kMaxSignatureScore, kMaxSignatureScore);
      }
    }
  }
  for (int sample = 0; sample < signatures.rows(); ++sample)
    signatures.row(sample).array() -= signatures.row(sample).mean();
  normaliseSignatures(signatures);
  return signatures;
}

/// Removes the leading principal components from `signatures` by power iteration and deflation.
void removeSharedComponents(Matrix& signatures) {
  Random random(1);
  Eigen::RowVectorXd direction(signatures.cols());
  Vector scores(signatures.rows());
  for (int component = 0; component < kMaxRemovedComponentCount; ++component) {
    for (double& score : scores) score = random.nextUniform() - 0.5;
    for (int iteration = 0; iteration < kPowerIterationCount; ++iteration) {
      direction.setZero();
      for (int sample = 0; sample < scores.size(); ++sample) direction += scores[sample] * signatures.row(sample);
      direction.normalize();
      for (int sample = 0; sample < scores.size(); ++sample) scores[sample] = signatures.row(sample).dot(direction);
    }
    if (scores.squaredNorm() < kMinRemovedEigenvalue) break;
    for (int sample = 0; sample < scores.size(); ++sample) signatures.row(sample) -= scores[sample] * direction;
  }
  normaliseSignatures(signatures);
}

/// Appends to `pairs` those between the cohorts `first` and `second`.
void appendOutlyingPairs(const Eigen::MatrixXd& correlations, int geneCount, const SampleIndices& first,
                         const SampleIndices& second, std::vector<SampleIndices>& pairs) {
  const auto toFisherZ = [](double correlation) { return std::atanh(std::min(correlation, kMaxPairCorrelation)); };
  std::vector<double> magnitudes;
  for (const int a : first) {
    for (const int b : second) magnitudes.push_back(std::abs(correlations(b, a)));
  }
  const double standardDeviation =
      std::max(kMadToStandardDeviation * toFisherZ(median(std::move(magnitudes))), 1 / std::sqrt(geneCount));
  for (const int a : first) {
    const int b = *std::ranges::max_element(second, {}, [&](int sample) { return correlations(sample, a); });
    if (correlations(b, a) < kMinPairCorrelation) continue;
    double runnerUp = 0;
    for (const int sample : second) runnerUp = std::max(runnerUp, sample == b ? 0 : correlations(sample, a));
    for (const int sample : first) runnerUp = std::max(runnerUp, sample == a ? 0 : correlations(sample, b));
    const double score = toFisherZ(correlations(b, a)) / standardDeviation;
    if (score >= kMinPairScore && score - toFisherZ(runnerUp) / standardDeviation >= kMinPairMargin)
      pairs.push_back({std::min(a, b), std::max(a, b)});
  }
}

}  // namespace

std::vector<SampleIndices> findCrossCohortPairs(const Matrix& values, const std::vector<int>& cohortIndices) {
  if (values.rows() < kMinSignatureGeneCount || cohortIndices.empty()) return {};
  std::vector<SampleIndices> cohorts(std::ranges::max(cohortIndices) + 1);
  for (int sample = 0; sample < getSize(cohortIndices); ++sample) cohorts[cohortIndices[sample]].push_back(sample);
  std::erase_if(cohorts, [](const SampleIndices& cohort) { return cohort.size() < 3; });
  const std::vector<int> genes = selectSignatureGenes(values, cohorts);
  Matrix signatures = buildSignatures(values, genes, cohorts);
  removeSharedComponents(signatures);
  const Eigen::MatrixXd correlations = computeGramMatrix(Eigen::MatrixXd(signatures));
  std::vector<SampleIndices> pairs;
  for (size_t second = 1; second < cohorts.size(); ++second) {
    for (size_t first = 0; first < second; ++first)
      appendOutlyingPairs(correlations, getSize(genes), cohorts[first], cohorts[second], pairs);
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace monogene
