#include "explore/partition_similarity.hpp"

#include "base/distributions.hpp"
#include "base/order.hpp"
#include "base/random.hpp"
#include "explore/overview.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

/// The gene count is `kProfileCellCount` / sample count, within these limits.
constexpr int kMinProfileGeneCount = 64;
constexpr int kMaxProfileGeneCount = 500;
constexpr int kProfileCellCount = 100000;
/// The variable genes are selected among this many times as many, evenly spaced.
constexpr int kProfileSearchFactor = 4;
/// The gene counts from which a sample's mean and its variance can be estimated and removed.
constexpr int kMinCentringGeneCount = 4;
constexpr int kMinScalingGeneCount = 20;
/// Standardised residuals are winsorised at this value.
constexpr double kMaxResidual = 3;
constexpr int kMaxSampledPairCount = 1000;
/// A sum of squares below this fraction of its reference is rounding error.
constexpr double kRankTolerance = 1e-9;
/// The number of genes that are tested at once.
constexpr int kEffectBlockSize = 64;
/// A gene with fewer values above its minimum is too discrete for an F-test.
constexpr int kMinDetectedCount = 6;

/// A partition without missing or empty levels.
struct Factor {
  std::vector<int> levels;
  std::vector<int> sizes;
};

enum class MissingLevels : std::uint8_t { separate, pooled };

/// Renumbers the levels that `partition` has at `samples`, in order of first occurrence.
Factor makeFactor(const Partition& partition, const std::vector<int>& samples, MissingLevels missingLevels) {
  Factor factor;
  std::vector<int> newLevels(std::ranges::max(partition) + 2, -1);
  for (const int sample : samples) {
    int& level = newLevels[partition[sample] + 1];
    if (level < 0 || (partition[sample] < 0 && missingLevels == MissingLevels::separate)) {
      level = getSize(factor.sizes);
      factor.sizes.push_back(0);
    }
    factor.levels.push_back(level);
    ++factor.sizes[level];
  }
  return factor;
}

/// The mean of the `rows` of each level of `factor`.
Matrix computeLevelMeans(const Matrix& rows, const Factor& factor) {
  Matrix means = Matrix::Zero(getSize(factor.sizes), rows.cols());
  for (int i = 0; i < rows.rows(); ++i)
    means.row(factor.levels[i]) += rows.row(i) * (1.0 / factor.sizes[factor.levels[i]]);
  return means;
}

/// A linear model with the main effects of some factors. The factor with the most levels is absorbed by centring, so
/// that only the others need indicator variables.
class AdditiveModel {
 public:
  explicit AdditiveModel(const std::vector<Factor>& factors)
      : absorbed_(*std::ranges::max_element(factors, {}, [](const Factor& factor) { return factor.sizes.size(); })) {
    const int n = getSize(absorbed_.levels);
    for (const Factor& factor : factors) {
      if (factor.levels == absorbed_.levels) continue;
      for (int level = 1; level < getSize(factor.sizes); ++level) {
        Matrix indicator(n, 1);
        for (int i = 0; i < n; ++i) indicator(i, 0) = factor.levels[i] == level ? 1 : 0;
        removeEffects(indicator);
        if (indicator.squaredNorm() > kRankTolerance) basis_.emplace_back(indicator.col(0).normalized());
      }
    }
  }

  [[nodiscard]] int residualDf() const {
    return getSize(absorbed_.levels) - getSize(absorbed_.sizes) - getSize(basis_);
  }

  /// Replaces each column of `rows` (observations by variables) with its residuals.
  void removeEffects(Matrix& rows) const {
    const Matrix means = computeLevelMeans(rows, absorbed_);
    for (int i = 0; i < rows.rows(); ++i) rows.row(i) -= means.row(absorbed_.levels[i]);
    Eigen::RowVectorXd coefficients(rows.cols());
    for (const Vector& direction : basis_) {
      coefficients.setZero();
      for (int i = 0; i < rows.rows(); ++i) coefficients += direction[i] * rows.row(i);
      for (int i = 0; i < rows.rows(); ++i) rows.row(i) -= direction[i] * coefficients;
    }
  }

  /// Entry (i, j) of I − H: the covariance of two residuals if the errors are independent with unit variance.
  [[nodiscard]] double computeResidualCovariance(int i, int j) const {
    double covariance = i == j ? 1 : 0;
    if (absorbed_.levels[i] == absorbed_.levels[j]) covariance -= 1.0 / absorbed_.sizes[absorbed_.levels[i]];
    for (const Vector& direction : basis_) covariance -= direction[i] * direction[j];
    return covariance;
  }

 private:
  Factor absorbed_;
  /// Orthonormal, and orthogonal to the indicators of `absorbed_`.
  std::vector<Vector> basis_;
};

/// The residuals of `rows` (observations by genes), scaled so that no gene, observation or outlier dominates.
Matrix computeStandardisedResiduals(Matrix rows, const AdditiveModel& model) {
  const double minSumOfSquares = kRankTolerance * rows.squaredNorm() / static_cast<double>(rows.cols());
  model.removeEffects(rows);
  Eigen::RowVectorXd scales = rows.colwise().squaredNorm();
  for (double& scale : scales) scale = scale > minSumOfSquares ? std::sqrt(model.residualDf() / scale) : 0;
  for (int i = 0; i < rows.rows(); ++i) {
    rows.row(i) = rows.row(i).cwiseProduct(scales).cwiseMax(-kMaxResidual).cwiseMin(kMaxResidual);
    const double sumOfSquares = rows.row(i).squaredNorm();
    if (rows.cols() >= kMinScalingGeneCount && sumOfSquares > kRankTolerance)
      rows.row(i) *= std::sqrt(std::max(model.computeResidualCovariance(i, i), 0.0) / sumOfSquares);
  }
  model.removeEffects(rows);
  return rows;
}

/// (tr Σ)² / tr Σ² for the genes' covariance matrix Σ, from the variance of the inner products of pairs of residuals.
double estimateEffectiveGeneCount(const Matrix& residuals, const AdditiveModel& model) {
  const auto n = static_cast<int>(residuals.rows());
  const double trace = residuals.squaredNorm() / model.residualDf();
  double sumOfSquares = 0;
  double totalWeight = 0;
  const auto addPair = [&](int i, int j) {
    const double covariance = model.computeResidualCovariance(i, j);
    sumOfSquares += square(residuals.row(i).dot(residuals.row(j)) / trace - covariance);
    totalWeight += model.computeResidualCovariance(i, i) * model.computeResidualCovariance(j, j) - square(covariance);
  };
  if (n * (n - 1) / 2 <= kMaxSampledPairCount) {
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < i; ++j) addPair(i, j);
    }
  } else {
    Random random(1);
    for (int pair = 0; pair < kMaxSampledPairCount; ++pair) {
      const int i = random.nextIndex(n);
      addPair(i, (i + 1 + random.nextIndex(n - 1)) % n);
    }
  }
  const auto geneCount = static_cast<double>(residuals.cols());
  return sumOfSquares > kRankTolerance ? std::clamp(totalWeight / sumOfSquares, 1.0, geneCount) : geneCount;
}

/// The fit of a query's adjustments, to which its tested partition is added.
class ReducedModel {
 public:
  /// @param profiles Samples by genes.
  ReducedModel(const Matrix& profiles, const std::vector<Partition>& partitions, const SimilarityQuery& query)
      : samples_(makeIndexRange(static_cast<int>(profiles.rows()))) {
    if (query.unitIndex) {
      const Factor units = makeFactor(partitions[*query.unitIndex], samples_, MissingLevels::separate);
      residuals_ = computeLevelMeans(profiles, units);
      samples_.resize(units.sizes.size());
      for (int sample = getSize(units.levels) - 1; sample >= 0; --sample) samples_[units.levels[sample]] = sample;
    } else {
      residuals_ = profiles;
    }
    const Factor intercept{std::vector<int>(samples_.size()), {getSize(samples_)}};
    factors_.push_back(intercept);
    for (const int index : query.adjustmentIndices)
      factors_.push_back(makeFactor(partitions[index], samples_, MissingLevels::pooled));
    const AdditiveModel model(factors_);
    residualDf_ = model.residualDf();
    if (residualDf_ < 2) return;
    residuals_ = computeStandardisedResiduals(std::move(residuals_), model);
    sumOfSquares_ = residuals_.squaredNorm();
    if (sumOfSquares_ > 0) effectiveGeneCount_ = estimateEffectiveGeneCount(residuals_, model);
  }

  [[nodiscard]] PartitionSimilarity testPartition(const Partition& partition) const {
    std::vector<Factor> factors = factors_;
    factors.push_back(makeFactor(partition, samples_, MissingLevels::separate));
    const AdditiveModel model(factors);
    const int withinDf = model.residualDf();
    const int betweenDf = residualDf_ - withinDf;
    if (!(sumOfSquares_ > 0) || withinDf < 1 || betweenDf < 1) return {};

    Matrix withinResiduals = residuals_;
    model.removeEffects(withinResiduals);
    const double minSumOfSquares = kRankTolerance * sumOfSquares_;
    const double withinSumOfSquares = std::max(withinResiduals.squaredNorm(), minSumOfSquares);
    const double betweenSumOfSquares = std::max(sumOfSquares_ - withinSumOfSquares, minSumOfSquares);
    const double f = (betweenSumOfSquares / betweenDf) / (withinSumOfSquares / withinDf);
    const double meanGroupSize = static_cast<double>(samples_.size()) / getSize(factors.back().sizes);
    const auto toCorrelation = [&](double ratio) { return (ratio - 1) / (ratio - 1 + meanGroupSize); };
    const double logStandardError = std::sqrt((2.0 / betweenDf + 2.0 / withinDf) / effectiveGeneCount_);
    return {.isTestable = true,
            .correlation = toCorrelation(f),
            .correlationUpperBound = toCorrelation(f * std::exp(2 * logStandardError)),
            .minusLogP = computeFMinusLogP(f, effectiveGeneCount_ * betweenDf, effectiveGeneCount_ * withinDf)};
  }

 private:
  /// For each observation, the sample whose levels it has.
  std::vector<int> samples_;
  std::vector<Factor> factors_;
  Matrix residuals_;
  int residualDf_ = 0;
  double sumOfSquares_ = 0;
  double effectiveGeneCount_ = 1;
};

/// Samples by variable genes, without each sample's overall intensity.
Matrix selectSampleProfiles(const Matrix& values) {
  const int geneCount =
      std::clamp(kProfileCellCount / getSampleCount(values), kMinProfileGeneCount, kMaxProfileGeneCount);
  Matrix profiles =
      selectVariableGenes(values, geneCount, getGeneCount(values) / (kProfileSearchFactor * geneCount) + 1);
  if (profiles.cols() >= kMinCentringGeneCount) {
    for (int sample = 0; sample < profiles.rows(); ++sample)
      profiles.row(sample).array() -= profiles.row(sample).mean();
  }
  return profiles;
}

/// For each column of `rows` (samples by variables) that varies, the fraction of its residual sum of squares under
/// `reducedModel` that `fullModel` explains.
std::vector<double> computeExplainedFractions(Matrix rows, const AdditiveModel& reducedModel,
                                              const AdditiveModel& fullModel) {
  const Eigen::RowVectorXd totalSums = rows.colwise().squaredNorm();
  reducedModel.removeEffects(rows);
  const Eigen::RowVectorXd reducedSums = rows.colwise().squaredNorm();
  fullModel.removeEffects(rows);
  const Eigen::RowVectorXd fullSums = rows.colwise().squaredNorm();
  std::vector<double> fractions;
  for (int i = 0; i < rows.cols(); ++i) {
    if (reducedSums[i] > kRankTolerance * totalSums[i])
      fractions.push_back(std::clamp(1 - fullSums[i] / reducedSums[i], 0.0, 1 - kRankTolerance));
  }
  return fractions;
}

/// Samples by the genes from `firstGene` on, at most `kEffectBlockSize`, as winsorised z-scores. Missing values and
/// genes that cannot be tested are zero.
Matrix standardiseGeneBlock(const Matrix& values, int firstGene, const std::vector<int>& samples) {
  Matrix block = Matrix::Zero(values.cols(), std::min(kEffectBlockSize, getGeneCount(values) - firstGene));
  for (int i = 0; i < block.cols(); ++i) {
    const std::span<const double> row = getRow(values, firstGene + i);
    const Moments moments = computeMoments(row, samples);
    double minValue = kInfinity;
    for (const double value : row) minValue = std::min(minValue, value);
    const auto detectedCount = std::ranges::count_if(row, [&](double value) { return value > minValue; });
    if (detectedCount < std::min(kMinDetectedCount, getSize(samples) / 2) || !(moments.sumOfSquares > 0)) continue;
    const double scale = std::sqrt((moments.n - 1) / moments.sumOfSquares);
    for (const int sample : samples) {
      if (!isMissing(row[sample]))
        block(sample, i) = std::clamp((row[sample] - moments.mean) * scale, -kMaxResidual, kMaxResidual);
    }
  }
  return block;
}

}  // namespace

std::vector<PartitionSimilarity> computePartitionSimilarities(const Matrix& values,
                                                              const std::vector<Partition>& partitions,
                                                              const std::vector<SimilarityQuery>& queries) {
  std::vector<PartitionSimilarity> similarities(queries.size());
  if (values.size() == 0) return similarities;
  const Matrix profiles = selectSampleProfiles(values);
  if (profiles.cols() == 0) return similarities;
  std::unique_ptr<ReducedModel> reducedModel;
  for (int i = 0; i < getSize(queries); ++i) {
    if (i == 0 || queries[i].adjustmentIndices != queries[i - 1].adjustmentIndices ||
        queries[i].unitIndex != queries[i - 1].unitIndex)
      reducedModel = std::make_unique<ReducedModel>(profiles, partitions, queries[i]);
    similarities[i] = reducedModel->testPartition(partitions[queries[i].partitionIndex]);
  }
  return similarities;
}

PartitionEffect computePartitionEffect(const Matrix& values, const Partition& partition,
                                       const std::vector<Partition>& adjustments) {
  if (values.size() == 0) return {};
  const std::vector<int> samples = makeIndexRange(getSampleCount(values));
  std::vector<Factor> factors{{std::vector<int>(samples.size()), {getSize(samples)}}};
  for (const Partition& adjustment : adjustments)
    factors.push_back(makeFactor(adjustment, samples, MissingLevels::pooled));
  const AdditiveModel reducedModel(factors);
  factors.push_back(makeFactor(partition, samples, MissingLevels::pooled));
  const AdditiveModel fullModel(factors);
  const double withinDf = fullModel.residualDf();
  const double betweenDf = reducedModel.residualDf() - withinDf;
  if (withinDf < 1 || betweenDf < 1) return {};

  std::vector<double> fractions;
  Matrix sampleTotals = Matrix::Zero(values.cols(), 1);
  for (int firstGene = 0; firstGene < values.rows(); firstGene += kEffectBlockSize) {
    Matrix block = standardiseGeneBlock(values, firstGene, samples);
    sampleTotals += block.rowwise().sum();
    std::ranges::copy(computeExplainedFractions(std::move(block), reducedModel, fullModel),
                      std::back_inserter(fractions));
  }
  if (fractions.empty()) return {};
  const auto computeMinusLogP = [&](double fraction) {
    return computeFMinusLogP(fraction / (1 - fraction) * withinDf / betweenDf, betweenDf, withinDf);
  };
  const std::vector<double> shiftFractions = computeExplainedFractions(sampleTotals, reducedModel, fullModel);
  return {
      .topGeneMinusLogP = std::max(computeMinusLogP(std::ranges::max(fractions)) - std::log(getSize(fractions)), 0.0),
      .commonShiftMinusLogP = shiftFractions.empty() ? 0 : computeMinusLogP(shiftFractions.front()),
      .medianVarianceFraction = 1 - (1 - median(fractions)) * (withinDf + betweenDf) / withinDf};
}

}  // namespace monogene
