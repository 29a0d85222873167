#include "infer/signature.hpp"

#include "base/progress.hpp"
#include "gene/moments.hpp"
#include "validate/comparable_pairs.hpp"

namespace monogene {
namespace {

constexpr int kHistogramBinCount = 50;
constexpr int kSignaturesPerBatch = 256;
/// Two concordances that differ by less are equal but for rounding.
constexpr double kConcordanceTolerance = 1e-12;

/// Scores signatures, and finds each gene's missing values once for all of them.
class SignatureScorer {
 public:
  SignatureScorer(const Matrix& values, const Design& design)
      : values_(values), design_(design), imputationByGene_(values.rows()) {}

  /// See `computeSignatureScores`.
  [[nodiscard]] Eigen::RowVectorXd computeScores(const Signature& signature) {
    std::vector<int> missingCounts(values_.cols());
    Eigen::RowVectorXd scores = computeSampleMeans(signature.upGenes, missingCounts);
    scores -= computeSampleMeans(signature.downGenes, missingCounts);
    for (int sample = 0; sample < scores.size(); ++sample) {
      if (missingCounts[sample] == getSize(signature.upGenes) + getSize(signature.downGenes)) scores[sample] = kMissing;
    }
    return scores;
  }

 private:
  /// Each sample that lacks a gene, with the gene's mean in its stratum.
  using Imputation = std::vector<std::pair<int, double>>;

  const Imputation& getImputation(int gene) {
    std::optional<Imputation>& imputation = imputationByGene_[gene];
    if (imputation) return *imputation;
    const std::span<const double> row = getRow(values_, gene);
    Imputation& entries = imputation.emplace();
    if (!isMissing(values_.row(gene).sum())) return entries;
    for (const SampleIndices& samples : groupByStratum(design_)) {
      const double mean = computeMoments(row, samples).mean;
      for (const int sample : samples) {
        if (isMissing(row[sample])) entries.emplace_back(sample, mean);
      }
    }
    return entries;
  }

  /// Each sample's mean over `genes`; zero if there are none. Adds its number of missing values to `missingCounts`.
  [[gnu::noinline]] Eigen::RowVectorXd computeSampleMeans(std::span<const int> genes, std::vector<int>& missingCounts) {
    Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(values_.cols());
    Eigen::RowVectorXd imputedRow;
    const auto isComplete = [&](int gene) { return getImputation(gene).empty(); };
    for (size_t i = 0; i < genes.size();) {
      if (i + 4 <= genes.size() && std::ranges::all_of(genes.subspan(i, 4), isComplete)) {
        sums = sums + values_.row(genes[i]) + values_.row(genes[i + 1]) + values_.row(genes[i + 2]) +
               values_.row(genes[i + 3]);
        i += 4;
        continue;
      }
      imputedRow = values_.row(genes[i]);
      for (const auto& [sample, mean] : getImputation(genes[i++])) {
        imputedRow[sample] = mean;
        ++missingCounts[sample];
      }
      sums += imputedRow;
    }
    return sums / std::max(getSize(genes), 1);
  }

  const Matrix& values_;
  const Design& design_;
  std::vector<std::optional<Imputation>> imputationByGene_;
};

/// Whether `row` varies, and has a value in half of the samples.
bool canBeDrawn(std::span<const double> row) {
  size_t observedCount = 0;
  double firstValue = kMissing;
  bool isVarying = false;
  for (const double value : row) {
    if (isMissing(value)) continue;
    if (observedCount++ == 0) firstValue = value;
    isVarying = isVarying || value != firstValue;
    if (isVarying && 2 * observedCount >= row.size()) return true;
  }
  return false;
}

/// Draws a signature of the sizes of `original` without replacement, by a partial shuffle of `genes`.
Signature drawSignature(std::vector<int>& genes, const Signature& original, Random& random) {
  const int upCount = getSize(original.upGenes);
  const int size = upCount + getSize(original.downGenes);
  for (int i = 0; i < size; ++i) std::swap(genes[i], genes[i + random.nextIndex(getSize(genes) - i)]);
  return {{genes.begin(), genes.begin() + upCount}, {genes.begin() + upCount, genes.begin() + size}};
}

}  // namespace

std::vector<double> computeSignatureScores(const Matrix& values, const Signature& signature, const Design& design) {
  return toStdVector(SignatureScorer(values, design).computeScores(signature));
}

std::optional<RandomSignatures> compareWithRandomSignatures(const Matrix& values, const Signature& signature,
                                                            const Design& design, int drawCount, Seed seed) {
  const ComparablePairs pairs(design);
  const double distance = std::abs(pairs.computeConcordance(computeSignatureScores(values, signature, design)) - 0.5);
  std::vector<int> genes = makeIndexRange(getGeneCount(values));
  std::erase_if(genes, [&](int gene) { return !canBeDrawn(getRow(values, gene)); });
  const int size = getSize(signature.upGenes) + getSize(signature.downGenes);
  if (isMissing(distance) || getSize(genes) <= size) return std::nullopt;

  RandomSignatures result{
      .geneCount = getSize(genes), .isExhaustive = size == 1, .histogram = std::vector<int>(kHistogramBinCount)};
  const auto addConcordance = [&](double concordance) {
    if (isMissing(concordance)) return;
    ++result.signatureCount;
    result.asExtremeCount += std::abs(concordance - 0.5) >= distance - kConcordanceTolerance ? 1 : 0;
    // Each single gene is taken in the signature's direction.
    const double directed = result.isExhaustive && signature.upGenes.empty() ? 1 - concordance : concordance;
    ++result.histogram[std::min(static_cast<int>(directed * kHistogramBinCount), kHistogramBinCount - 1)];
  };
  Random random(deriveSeed(seed, RandomStream::simulation));
  const int stepCount = result.isExhaustive ? getSize(genes) : drawCount;
  ProgressScope progress(stepCount);
  SignatureScorer scorer(values, design);
  const auto computeRandomConcordances = [&](int signatureCount) {
    Matrix scores(signatureCount, values.cols());
    for (auto row : scores.rowwise()) row = scorer.computeScores(drawSignature(genes, signature, random));
    return pairs.computeConcordances(scores, makeIndexRange(signatureCount));
  };
  for (int first = 0; first < stepCount; first += kSignaturesPerBatch) {
    const int batchSize = std::min(kSignaturesPerBatch, stepCount - first);
    std::ranges::for_each(result.isExhaustive
                              ? pairs.computeConcordances(values, std::span(genes).subspan(first, batchSize))
                              : computeRandomConcordances(batchSize),
                          addConcordance);
    progress.advance(batchSize);
  }
  const bool isCounted =
      result.isExhaustive &&
      canBeDrawn(getRow(values, (signature.upGenes.empty() ? signature.downGenes : signature.upGenes).front()));
  result.p = (result.asExtremeCount + (isCounted ? 0.0 : 1.0)) / (result.signatureCount + (isCounted ? 0 : 1));
  return result;
}

}  // namespace monogene
