// The correlations of all genes with all permuted targets are one matrix product. It is bounded in 16-bit fixed point,
// once for a gene's values and ranks together, and only a gene that could exceed the current maximum is recomputed in
// double precision. docs/screens.md derives the bounds.
#include "infer/correlation_search.hpp"

#include <bit>

#include "base/fixed_point.hpp"
#include "base/order.hpp"
#include "base/progress.hpp"
#include "base/simd.hpp"
#include "select/score_test.hpp"
#include "table/sample_order.hpp"

namespace monogene {
namespace {

/// With more candidates among two genes and a tile of targets, computing all their products is faster.
constexpr int kMaxSeparateProductCount = 14;

/// Writes twice the zero-based mid-rank, plus one, of each observed value of `row`; a missing value stays NaN.
void computeDoubledRanks(std::span<const double> row, SampleOrder order, Eigen::Ref<Vector> ranks) {
  if (order.size() < row.size()) ranks.setConstant(kMissing);
  forEachTiedRun(row, order, [&](int first, int last) {
    for (int i = first; i < last; ++i) ranks[order[i]] = first + last;
  });
}

/// Up to `kLaneCount` genes. A gene's residualised values are m + d and its residualised ranks m − d, where the
/// midpoint m is much longer than the half-difference d.
class ResidualTile {
 public:
  ResidualTile(const Matrix& values, const SampleIndices& samples, const NullModel& nullModel)
      : residuals{Eigen::MatrixXd(samples.size(), kLaneCount), Eigen::MatrixXd(samples.size(), kLaneCount)},
        midpoints(kLaneCount, getSize(samples)),
        halfDifferences(kLaneCount, getSize(samples)),
        values_(values),
        samples_(samples),
        nullModel_(nullModel),
        rows_(kLaneCount, getSize(samples)),
        sorter_(rows_),
        buffer_(samples.size()) {}

  /// Loads the rows `tile`. The span must stay valid until the next call.
  void load(std::span<const int> tile) {
    genes = tile;
    for (int lane = 0; lane < getSize(genes); ++lane) {
      const double* row = getRow(values_, genes[lane]).data();
      std::ranges::transform(samples_, &rows_(lane, 0), [row](int sample) { return row[sample]; });
    }
    sorter_.sort(makeIndexRange(getSize(genes)));
    for (int lane = 0; lane < getSize(genes); ++lane) loadLane(lane);
  }

  std::span<const int> genes;
  /// Samples × genes, by values and by ranks. A column has unit length, or is zero if the gene is not eligible.
  std::array<Eigen::MatrixXd, 2> residuals;
  FixedPointRows midpoints;
  FixedPointRows halfDifferences;
  /// The norm of each half-difference, which bounds its product with any target, in fixed point.
  std::array<int, kLaneCount> halfDifferenceNorms{};

 private:
  [[gnu::noinline]] void loadLane(int lane) {
    residuals[0].col(lane) = rows_.row(lane);
    computeDoubledRanks(getRow(rows_, lane), sorter_.order(lane), residuals[1].col(lane));
    for (Eigen::MatrixXd& columns : residuals) {
      if (!residualiseGene(columns.col(lane), nullModel_)) columns.col(lane).setZero();
    }
    const std::span<const double> bufferValues(buffer_.data(), samples_.size());
    buffer_ = residuals[0].col(lane) + residuals[1].col(lane);
    midpoints.setRow(lane, bufferValues, 0, 0.5);
    buffer_ = residuals[0].col(lane) - residuals[1].col(lane);
    halfDifferences.setRow(lane, bufferValues, 0, 0.5);
    halfDifferenceNorms[lane] = static_cast<int>(buffer_.norm() / 2 * FixedPointRows::kProductScale);
  }

  const Matrix& values_;
  const SampleIndices& samples_;
  const NullModel& nullModel_;
  Matrix rows_;
  GeneSorter sorter_;
  Vector buffer_;
};

/// The running maxima of the targets, which are held in tiles of `kLaneCount`, one target in each lane.
class CorrelationSearch {
 public:
  CorrelationSearch(const Eigen::MatrixXd& targets, std::array<double, 2> testedMagnitudes)
      : targets_(targets),
        testedMagnitudes_(testedMagnitudes),
        tileCount_((static_cast<int>(targets.cols()) + kLaneCount - 1) / kLaneCount),
        targetRows_(static_cast<int>(targets.cols()), static_cast<int>(targets.rows())),
        pairCount_(targetRows_.getPackedRow(0).size()),
        targetTiles_(tileCount_ * pairCount_) {
    // No product reaches the minimum of an unused lane.
    minProducts_.fill(std::vector(tileCount_, IntVector{} + std::numeric_limits<int>::max()));
    maxima_.fill(std::vector<MaxCorrelation>(targets.cols()));
    for (int target = 0; target < targets.cols(); ++target) {
      targetRows_.setRow(target, {targets.col(target).data(), static_cast<size_t>(targets.rows())});
      for (size_t i = 0; i < pairCount_; ++i)
        targetTiles_[target / kLaneCount * pairCount_ + i][target % kLaneCount] = targetRows_.getPackedRow(target)[i];
      for (auto& minProducts : minProducts_) minProducts[target / kLaneCount][target % kLaneCount] = 0;
    }
  }

  void updateMaxima(const ResidualTile& tile) {
    for (int tileIndex = 0; tileIndex < tileCount_; ++tileIndex) screenTargetTile(tile, tileIndex);
  }

  std::array<std::vector<MaxCorrelation>, 2> takeMaxima() && { return std::move(maxima_); }

 private:
  /// The lowest fixed-point value of m·t ± d·t at which the exact correlation can reach `magnitude`.
  [[nodiscard]] int computeMinProduct(double magnitude) const {
    return static_cast<int>(magnitude * FixedPointRows::kProductScale - 2 * targetRows_.productError());
  }

  [[gnu::noinline]] void screenTargetTile(const ResidualTile& tile, int tileIndex) {
    const std::span<const IntVector> targetTile(&targetTiles_[tileIndex * pairCount_], pairCount_);
    const auto getMinProducts = [&](int statistic) {
      return __builtin_elementwise_max(minProducts_[statistic][tileIndex], IntVector{} + observedProducts_[statistic]);
    };
    const std::array minProducts{getMinProducts(0), getMinProducts(1)};
    const IntVector lowerMinProducts = __builtin_elementwise_min(minProducts[0], minProducts[1]);
    for (int firstLane = 0; firstLane < getSize(tile.genes); firstLane += 2) {
      const auto products = computePairedDotProducts(targetTile, tile.midpoints.getPackedRow(firstLane).data());
      const auto findCandidates = [&](int offset) {
        return toLaneMask(__builtin_elementwise_abs(products[offset]) >=
                          lowerMinProducts - tile.halfDifferenceNorms[firstLane + offset]);
      };
      const std::array candidateMasks{findCandidates(0), firstLane + 1 < getSize(tile.genes) ? findCandidates(1) : 0};
      const int candidateCount = std::popcount(candidateMasks[0]) + std::popcount(candidateMasks[1]);
      if (candidateCount == 0) continue;

      std::array<IntVector, 2> corrections{};
      if (candidateCount > kMaxSeparateProductCount)
        corrections = computePairedDotProducts(targetTile, tile.halfDifferences.getPackedRow(firstLane).data());
      for (int offset = 0; offset < 2; ++offset) {
        if (candidateMasks[offset] == 0) continue;
        const int lane = firstLane + offset;
        forEachLane(candidateCount > kMaxSeparateProductCount ? 0 : candidateMasks[offset], [&](int targetLane) {
          corrections[offset][targetLane] = targetRows_.computeDotProduct(tileIndex * kLaneCount + targetLane,
                                                                          tile.halfDifferences.getPackedRow(lane));
        });
        for (int statistic = 0; statistic < 2; ++statistic) {
          const IntVector product = products[offset] + (statistic == 0 ? corrections[offset] : -corrections[offset]);
          forEachLane(
              candidateMasks[offset] & toLaneMask(__builtin_elementwise_abs(product) >= minProducts[statistic]),
              [&](int targetLane) { updateMaximum(tile, lane, statistic, tileIndex * kLaneCount + targetLane); });
        }
      }
    }
  }

  [[gnu::noinline]] void updateMaximum(const ResidualTile& tile, int lane, int statistic, int target) {
    const double magnitude = std::abs(tile.residuals[statistic].col(lane).dot(targets_.col(target)));
    if (getTieThreshold(magnitude) <= maxima_[statistic][target].magnitude) return;
    maxima_[statistic][target] = {tile.genes[lane], magnitude};
    minProducts_[statistic][target / kLaneCount][target % kLaneCount] = computeMinProduct(magnitude);
    if (target == 0)
      observedProducts_[statistic] = computeMinProduct(std::min(magnitude, testedMagnitudes_[statistic]));
  }

  const Eigen::MatrixXd& targets_;
  std::array<double, 2> testedMagnitudes_;
  int tileCount_;
  FixedPointRows targetRows_;
  size_t pairCount_;
  /// Tiles × pairs of samples.
  std::vector<IntVector> targetTiles_;
  /// For each statistic: the product that can raise each target's maximum, and the one that can affect a p-value.
  std::array<std::vector<IntVector>, 2> minProducts_;
  std::array<int, 2> observedProducts_{};
  std::array<std::vector<MaxCorrelation>, 2> maxima_;
};

}  // namespace

std::array<std::vector<MaxCorrelation>, 2> findMaxCorrelations(const Matrix& values, std::span<const int> searchedGenes,
                                                               const SampleIndices& samples, const NullModel& nullModel,
                                                               const Eigen::MatrixXd& targets,
                                                               std::array<double, 2> testedMagnitudes) {
  CorrelationSearch search(targets, testedMagnitudes);
  ResidualTile tile(values, samples, nullModel);
  ProgressScope progress(getSize(searchedGenes));
  forEachTile(searchedGenes, [&](std::span<const int> genes) {
    tile.load(genes);
    search.updateMaxima(tile);
    progress.advance(getSize(genes));
  });
  return std::move(search).takeMaxima();
}

}  // namespace monogene
