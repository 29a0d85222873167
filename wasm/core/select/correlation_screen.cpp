#include "select/correlation_screen.hpp"

#include "base/progress.hpp"
#include "design/regression.hpp"
#include "select/moment_tile.hpp"

namespace monogene {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXf;

/// A fold's null-model residuals, normalised to unit length, and the orthonormal basis of its covariates. Each vector
/// has one element per sample of the study.
struct Target {
  ArrayXf residuals;
  std::vector<ArrayXf> basis{};
  /// `residuals` equals `scale` times the pool's residuals without the left-out samples, plus an error vector of norm
  /// `errorNorm`.
  float scale = 0;
  float errorNorm = 0;
};

struct PoolTargets {
  FoldSpan folds;
  std::span<CandidateSet> candidateSets;
  /// The pool's residuals, without and with weighting by sample multiplicity. Empty if there are covariates.
  ArrayXf unweightedResiduals{};
  ArrayXf residuals{};
  std::vector<Target> targets{};
};

ArrayXf scatterToSamples(const Vector& trainingValues, const SampleIndices& train, Eigen::Index sampleCount) {
  ArrayXd weights = ArrayXd::Zero(sampleCount);
  for (int i = 0; i < getSize(train); ++i) weights[train[i]] += trainingValues[i];
  return weights.cast<float>();
}

Target makeAdjustedTarget(const Design& design, const SampleIndices& train) {
  const NullModel nullModel(design.selectSamples(train));
  Target target{scatterToSamples(nullModel.residuals, train, getSize(design.classLabels))};
  for (const auto& column : nullModel.basis.colwise())
    target.basis.push_back(scatterToSamples(column, train, getSize(design.classLabels)));
  return target;
}

PoolTargets makePoolTargets(FoldSpan folds, std::span<CandidateSet> candidateSets) {
  const Design& design = *folds.front().design;
  PoolTargets pool{folds, candidateSets};
  if (!design.getCovariates().empty()) {
    for (const Fold& fold : folds) pool.targets.push_back(makeAdjustedTarget(design, fold.split->listTraining()));
    return pool;
  }
  const Likelihood fullLikelihood(design);
  const Likelihood poolLikelihood = fullLikelihood.restrictTo(*folds.front().split->pool);
  const ArrayXd poolResiduals = poolLikelihood.computeNullResiduals();
  pool.unweightedResiduals = poolResiduals.cast<float>();
  pool.residuals = (poolResiduals * poolLikelihood.weights()).cast<float>();
  for (const Fold& fold : folds) {
    const Likelihood foldLikelihood = fullLikelihood.restrictTo(fold.split->listTraining());
    const ArrayXd residuals = foldLikelihood.computeNullResiduals();
    const double sumOfSquares = (residuals.square() * foldLikelihood.weights()).sum();
    const double scale = sumOfSquares > 0 ? 1 / std::sqrt(sumOfSquares) : 0;
    const double errorNorm = ((residuals - poolResiduals) * foldLikelihood.weights()).matrix().norm() * scale;
    pool.targets.push_back({(residuals * foldLikelihood.weights() * scale).cast<float>(),
                            {},
                            static_cast<float>(scale),
                            static_cast<float>(errorNorm)});
  }
  return pool;
}

class CorrelationScreen {
 public:
  explicit CorrelationScreen(const Matrix& values)
      : tile_(values, {}), dotError_(0x1p-21F * static_cast<float>(values.cols() + 8)) {}

  void load(std::span<const int> genes) { tile_.load(genes); }

  void screenPool(const PoolTargets& pool) {
    if (tile_.isComplete) {
      screenPoolWith<float>(pool);
    } else {
      screenPoolWith<FloatVector>(pool);
    }
  }

 private:
  /// Bounds on a gene's training sum of squares, and on the error of its dot product with a unit vector.
  struct SumOfSquaresBounds {
    FloatVector low;
    FloatVector high;
    FloatVector error;
  };

  template <class Count>
  [[gnu::noinline]] void screenPoolWith(const PoolTargets& pool) {
    const LaneSums<Count> poolSums = tile_.computeSums<Count>(*pool.folds.front().split->pool);
    const bool canDowndate = pool.unweightedResiduals.size() > 0;
    const FloatVector poolProduct = canDowndate ? tile_.dot(pool.residuals) : FloatVector{};
    const FloatVector errorScale = clampBelow(poolSums.sumOfSquares, 1);
    const FloatVector sumError = tile_.sumError() * errorScale;
    const FloatVector dotError = dotError_ * errorScale;
    const float poolResidualNorm = pool.residuals.matrix().norm();
    const unsigned usableMask = toLaneMask(tile_.violationCounts < splat(kInfinity));
    const unsigned outOfRangeMask = toLaneMask(tile_.isOutOfRange);
    for (size_t foldIndex = 0; foldIndex < pool.folds.size(); ++foldIndex) {
      const Split& split = *pool.folds[foldIndex].split;
      const auto [n, sum, sumOfSquares] = poolSums - tile_.computeSums<Count>(split.leftOut);
      const auto trainingSize = static_cast<float>(split.trainingSize());
      const Count inverseCount = 1 / clampBelow(n, 1);
      const FloatVector maxMeanShift = (elementwiseAbs(sum) + sumError) * inverseCount;
      const FloatVector centredSumOfSquares = sumOfSquares - sum * sum * inverseCount;
      const FloatVector tolerance = dotError + 2 * maxMeanShift * sumError;
      // The tile imputes missing values with the study mean, which is within `maxMeanShift` of the training mean.
      const SumOfSquaresBounds bounds{centredSumOfSquares - tolerance, centredSumOfSquares + tolerance,
                                      dotError + maxMeanShift * elementwiseSqrt(trainingSize - n)};
      unsigned activeMask = usableMask & toLaneMask(splat(2 * n) >= trainingSize);
      if (canDowndate) {
        const Target& target = pool.targets[foldIndex];
        const FloatVector approximateProduct =
            elementwiseAbs(poolProduct - tile_.dot(pool.unweightedResiduals, split.leftOut)) +
            dotError * poolResidualNorm;
        const FloatVector maxProduct =
            approximateProduct * target.scale + target.errorNorm * kRoundUpFactor + bounds.error;
        activeMask &= outOfRangeMask | toLaneMask(maxProduct * maxProduct >=
                                                  static_cast<float>(pool.candidateSets[foldIndex].minScore()) *
                                                      kRoundDownFactor * bounds.low);
      }
      if (activeMask != 0) screenFold(pool.targets[foldIndex], bounds, activeMask, pool.candidateSets[foldIndex]);
    }
  }

  [[gnu::noinline]] void screenFold(const Target& target, SumOfSquaresBounds bounds, unsigned activeMask,
                                    CandidateSet& candidateSet) const {
    const FloatVector product = elementwiseAbs(tile_.dot(target.residuals));
    FloatVector explainedSumOfSquares{};
    for (const ArrayXf& column : target.basis) explainedSumOfSquares += square(tile_.dot(column));
    const FloatVector error = bounds.error * elementwiseSqrt(static_cast<float>(target.basis.size()));
    bounds.low -= square(elementwiseSqrt(explainedSumOfSquares) + error);
    bounds.high -= square(clampBelow(elementwiseSqrt(explainedSumOfSquares) - error, 0));
    const FloatVector low = square(clampBelow(product - bounds.error, 0)) / bounds.high * kRoundDownFactor;
    const FloatVector high = square(product + bounds.error) / bounds.low * kRoundUpFactor;
    const unsigned reliableMask = toLaneMask(bounds.low > 0 && !tile_.isOutOfRange);
    forEachLane(
        activeMask &
            (~reliableMask | toLaneMask(high >= static_cast<float>(candidateSet.minScore()) * kRoundDownFactor)),
        [&](int lane) {
          const bool isReliable = ((reliableMask >> lane) & 1U) != 0;
          candidateSet.addCandidate({tile_.genes[lane], isReliable ? low[lane] : ScoreBounds::kUnknownEligibility,
                                     isReliable ? high[lane] : kInfinity});
        });
  }

  MomentTile tile_;
  float dotError_;
};

}  // namespace

void screenCorrelations(const Matrix& values, FoldSpan folds, std::span<CandidateSet> candidateSets) {
  std::vector<PoolTargets> pools;
  for (const FoldSpan foldSet : splitIntoFoldSets(folds))
    pools.push_back(makePoolTargets(foldSet, candidateSets.subspan(foldSet.data() - folds.data(), foldSet.size())));
  CorrelationScreen screen(values);
  ProgressScope progress(getGeneCount(values));
  forEachTile(makeIndexRange(getGeneCount(values)), [&](std::span<const int> genes) {
    screen.load(genes);
    for (const PoolTargets& pool : pools) screen.screenPool(pool);
    progress.advance(getSize(genes));
  });
}

}  // namespace monogene
