#include "select/moment_screen.hpp"

#include "select/moment_tile.hpp"

namespace monogene {
namespace {

struct VectorRange {
  FloatVector low;
  FloatVector high;
};

VectorRange makeRange(const FloatVector& value, const FloatVector& error) {
  return {clampBelow(value - error, 0), value + error};
}

/// The range of `meanDifference`² / `variance`.
VectorRange computeRatioRange(const VectorRange& meanDifference, const VectorRange& variance) {
  return {meanDifference.low * meanDifference.low / variance.high * kRoundDownFactor,
          meanDifference.high * meanDifference.high / clampBelow(variance.low, 1e-30F) * kRoundUpFactor};
}

/// Returns the range of Welch's squared standard error, and narrows `df` to the range of the Welch–Satterthwaite
/// degrees of freedom.
template <class Count>
[[gnu::noinline]] VectorRange computeWelchVariance(const LaneSums<Count>& a, const LaneSums<Count>& b,
                                                   const FloatVector& error, VectorRange& df) {
  const auto computeSquaredError = [&](const LaneSums<Count>& laneSums) {
    const Count weight = 1 / (laneSums.n * (laneSums.n - 1));
    return makeRange((laneSums.sumOfSquares - laneSums.sum * laneSums.sum / laneSums.n) * weight, error * weight);
  };
  const VectorRange firstVariance = computeSquaredError(a);
  const VectorRange secondVariance = computeSquaredError(b);
  const auto computeDf = [&](const FloatVector& total, const FloatVector& varianceA, const FloatVector& varianceB) {
    return total * total / clampBelow(varianceA * varianceA / (a.n - 1) + varianceB * varianceB / (b.n - 1), 1e-37F);
  };
  const VectorRange total{firstVariance.low + secondVariance.low, firstVariance.high + secondVariance.high};
  df = {elementwiseMax(computeDf(total.low, firstVariance.high, secondVariance.high) * kRoundDownFactor,
                       splat(elementwiseMin(a.n, b.n) - 1)),
        elementwiseMin(computeDf(total.high, firstVariance.low, secondVariance.low) * kRoundUpFactor, df.high)};
  return total;
}

/// Converts a scalar or per-lane condition to a lane mask.
unsigned toConditionMask(bool condition) { return condition ? ~0U : 0; }
unsigned toConditionMask(const IntVector& condition) { return toLaneMask(condition); }

class MomentScreen : public Screen {
 public:
  MomentScreen(const Matrix& values, const TestOptions& options)
      : tile_(values, options.eligibility), options_(options) {}

  void load(std::span<const int> genes) override {
    tile_.load(genes);
    outOfRangeMask_ = toLaneMask(tile_.isOutOfRange);
    unreliableMask_ = outOfRangeMask_ | toLaneMask(tile_.violationCounts > splat(0));
  }

  void screenFoldSet(const FoldSet& foldSet, std::span<CandidateSet> candidateSets) override {
    if (tile_.isComplete) {
      screenFoldSetWith<float>(foldSet, candidateSets);
    } else {
      screenFoldSetWith<FloatVector>(foldSet, candidateSets);
    }
  }

  [[nodiscard]] bool canPrefilter(const FoldSet& foldSet) const override {
    return foldSet.design().classCount == 2 && foldSet.maxLeftOutCount <= kMaxPrefilterLeftOutCount;
  }

  void prefilterFoldSet(const FoldSet& foldSet, Prefilter& prefilter) override {
    if (tile_.isComplete) {
      prefilterFoldSetWith<float>(foldSet, prefilter);
    } else {
      prefilterFoldSetWith<FloatVector>(foldSet, prefilter);
    }
  }

  // With a unit sum of squares, the correlation with the class is the class sum divided by √(n₁n₂/n). docs/screens.md
  // derives the bound.
  [[nodiscard]] std::optional<SumBound> computeSumBound(const FoldSet& widestFoldSet) override {
    if (options_.isWelch || (!tile_.isComplete && widestFoldSet.maxLeftOutCount > 0)) return std::nullopt;
    const auto trainingSize = static_cast<float>(getSize(widestFoldSet.pool()) - widestFoldSet.maxLeftOutCount);
    const auto [sum, norm] =
        widestFoldSet.maxLeftOutCount > 0 ? tile_.getLeftOutBounds(widestFoldSet) : MomentTile::LeftOutBounds{};
    const float largestClassFraction = std::min(
        static_cast<float>(widestFoldSet.samplesByClass[widestFoldSet.largestClass].size()) / trainingSize, 1.0F);
    const FloatVector slope = elementwiseSqrt(clampBelow(0.999F - norm * norm - sum * sum / trainingSize, 0) *
                                              widestFoldSet.getMinObservedFraction(tile_.observedCounts()));
    // An unused lane or a constant gene holds zeros, and so is admitted only if the required sum is zero.
    const IntVector isOutOfRange = tile_.isOutOfRange && tile_.violationCounts < splat(kInfinity);
    return SumBound{tile_.values(), isOutOfRange ? FloatVector{} : slope, sum * largestClassFraction + 1e-3F};
  }

  [[nodiscard]] float computeRequiredSum(const FoldSet& foldSet, double score) const override {
    const auto [minClassSize, maxClassSize] = foldSet.getMinClassSizes();
    const double n = getSize(foldSet.pool());
    return static_cast<float>(std::sqrt(minClassSize * maxClassSize / n / (1 + n / score)));
  }

 private:
  [[nodiscard]] unsigned getUsableMask(const FoldSet& foldSet) const {
    return toLaneMask(tile_.violationCounts <=
                      splat(foldSet.isFullPool ? foldSet.maxLeftOutCount : std::numeric_limits<int>::max()));
  }

  // Leaving samples out shifts a class mean by at most the sum of their deviations divided by the remaining count. It
  // lowers the sum of squares by at most their squared deviations plus a term for the shifted mean.
  template <class Count>
  [[gnu::noinline]] void prefilterFoldSetWith(const FoldSet& foldSet, Prefilter& prefilter) {
    std::array<LaneSums<Count>, 2> sums;
    tile_.computeClassSums<Count>(foldSet, sums);
    const auto& [a, b] = sums;
    const auto leftOutCount = static_cast<float>(foldSet.maxLeftOutCount);
    const auto& [extremeSum, extremeNorm] = tile_.getLeftOutBounds(foldSet);
    const FloatVector meanA = a.sum * (1 / clampBelow(a.n, 1));
    const FloatVector meanB = b.sum * (1 / clampBelow(b.n, 1));
    const Count minClassSize = elementwiseMin(a.n, b.n);
    const Count inverseRemainingCount = 1 / clampBelow(minClassSize - leftOutCount, 2);
    const FloatVector error = clampBelow(a.sumOfSquares + b.sumOfSquares, 1) *
                              (4 * tile_.sumError() * elementwiseSqrt(inverseRemainingCount));
    const FloatVector offset = elementwiseMax(elementwiseAbs(meanA), elementwiseAbs(meanB)) + error;
    const VectorRange meanDifference =
        makeRange(elementwiseAbs(meanA - meanB), (extremeSum + leftOutCount * offset) * inverseRemainingCount + error);
    const FloatVector maxSumOfSquaresLoss =
        square(extremeNorm + elementwiseSqrt(leftOutCount) * offset) * (1 + leftOutCount * inverseRemainingCount) +
        2 * error;
    const FloatVector withinA = a.sumOfSquares - a.sum * meanA;
    const FloatVector withinB = b.sumOfSquares - b.sum * meanB;
    const Count minCountA = clampBelow(a.n - leftOutCount, 2);
    const Count minCountB = clampBelow(b.n - leftOutCount, 2);
    VectorRange variance{};
    Count df = minCountA + minCountB + leftOutCount - 2;
    if (options_.isWelch) {
      const Count weightA = 1 / clampBelow(a.n * (a.n - 1), 2);
      const Count weightB = 1 / clampBelow(b.n * (b.n - 1), 2);
      const FloatVector lossA = elementwiseMin(maxSumOfSquaresLoss, withinA) * weightA;
      const FloatVector lossB = elementwiseMin(maxSumOfSquaresLoss, withinB) * weightB;
      variance = {(withinA - 2 * error) * weightA + (withinB - 2 * error) * weightB -
                      (leftOutCount > 1 ? lossA + lossB : elementwiseMax(lossA, lossB)),
                  (withinA + 2 * error) / (minCountA * (minCountA - 1)) +
                      (withinB + 2 * error) / (minCountB * (minCountB - 1))};
      df = elementwiseMin(minCountA, minCountB) - 1;
    } else {
      variance = {
          (withinA + withinB - maxSumOfSquaresLoss) * ((a.n + b.n) / clampBelow(a.n * b.n * (a.n + b.n - 2), 1)),
          (withinA + withinB + 2 * error) * ((minCountA + minCountB) / (minCountA * minCountB * df))};
    }
    const auto poolSize = static_cast<float>(foldSet.pool().size());
    const unsigned activeMask = findLanesAbove(prefilter.minScore(), meanDifference, variance) &
                                getUsableMask(foldSet) & toConditionMask(minClassSize >= 2) &
                                toConditionMask(2 * (a.n + b.n) >= poolSize - leftOutCount);
    if (activeMask == 0) return;

    const VectorRange tSquared = computeRatioRange(meanDifference, variance);
    const unsigned reliableMask =
        ~(unreliableMask_ | tile_.nearConstantMask) & toConditionMask(minClassSize - leftOutCount >= 2) &
        toConditionMask(2 * (a.n + b.n - leftOutCount) >= poolSize) & toConditionMask(tSquared.low > 0);
    const unsigned fullDfMask = toConditionMask(options_.ranksByStatistic) |
                                (toConditionMask(!options_.isWelch) & toConditionMask(a.n + b.n == poolSize));
    const FloatVector minDf = splat(df);
    forEachLane(activeMask, [&](int lane) {
      ScoreBounds bounds = getLaneBounds(lane, tSquared, reliableMask);
      if (bounds.low > 0 && ((fullDfMask >> lane) & 1U) == 0)
        bounds.low = computeScoreLowerBound(bounds.low, minDf[lane], poolSize - 2);
      prefilter.addCandidate(bounds);
    });
  }

  template <class Count>
  void screenFoldSetWith(const FoldSet& foldSet, std::span<CandidateSet> candidateSets) {
    if (foldSet.design().classCount > 2) {
      screenAllFolds<Count>(foldSet, candidateSets, std::vector<LaneSums<Count>>(foldSet.design().classCount));
    } else {
      screenAllFolds<Count>(foldSet, candidateSets, std::array<LaneSums<Count>, 2>());
    }
  }

  template <class Count, class Sums>
  [[gnu::noinline]] void screenAllFolds(const FoldSet& foldSet, std::span<CandidateSet> candidateSets, Sums poolSums) {
    tile_.computeClassSums<Count>(foldSet, poolSums);
    FloatVector sumOfSquares{};
    for (const auto& laneSums : poolSums) sumOfSquares += laneSums.sumOfSquares;
    const FloatVector sumError = tile_.sumError() * clampBelow(sumOfSquares, 1);
    const unsigned usableMask = getUsableMask(foldSet);
    nearConstantMask_ = foldSet.mayLackDistinctSamples ? 0 : tile_.nearConstantMask;
    Sums sums = poolSums;
    for (size_t foldIndex = 0; foldIndex < candidateSets.size(); ++foldIndex) {
      for (size_t classIndex = 0; classIndex < poolSums.size(); ++classIndex)
        sums[classIndex] = poolSums[classIndex] - tile_.computeSums<Count>(foldSet.getLeftOut(foldIndex, classIndex));
      screenFold<Count>(sums, sumError, usableMask, foldSet.folds[foldIndex].split->trainingSize(),
                        candidateSets[foldIndex]);
    }
  }

  template <class Count, class Sums>
  void screenFold(const Sums& sums, const FloatVector& sumError, unsigned activeMask, int trainingSize,
                  CandidateSet& candidateSet) {
    const auto classCount = static_cast<float>(sums.size());
    Count n{};
    Count inverseCountSum{};
    FloatVector withinSumOfSquares{};
    FloatVector meanDifference{};
    for (const auto& laneSums : sums) {
      const Count inverseCount = 1 / laneSums.n;
      const FloatVector mean = laneSums.sum * inverseCount;
      activeMask &= toConditionMask(laneSums.n >= 2);
      n += laneSums.n;
      inverseCountSum += inverseCount;
      withinSumOfSquares += laneSums.sumOfSquares - laneSums.sum * mean;
      meanDifference = mean - meanDifference;
    }
    if (sums.size() > 2) meanDifference = elementwiseSqrt(computeLaneBetweenSumOfSquares(sums, n) * inverseCountSum);
    const VectorRange differenceRange = makeRange(elementwiseAbs(meanDifference), sumError * inverseCountSum);
    const FloatVector error = sumError * (4 * elementwiseSqrt(inverseCountSum));
    VectorRange df{splat(n - classCount), splat(n - classCount)};
    const Count scale = inverseCountSum / (n - classCount);
    const VectorRange variance = options_.isWelch ? computeWelchVariance(sums[0], sums[1], error, df)
                                                  : makeRange(withinSumOfSquares * scale, error * scale);
    activeMask &= toConditionMask(2 * n >= static_cast<float>(trainingSize)) &
                  findLanesAbove(candidateSet.minScore(), differenceRange, variance);
    // If a near-constant gene's one distinct value is in a training class of two or more samples, the within-class sum
    // of squares is at least about 0.5. Below that, the gene is constant in this fold.
    if (nearConstantMask_ != 0)
      activeMask &= ~(nearConstantMask_ & toConditionMask(withinSumOfSquares + error < 0.25F));
    if (activeMask == 0) return;

    // If the mean difference may be zero, the gene may be constant, and so ineligible.
    const unsigned reliableMask = ~unreliableMask_ & toConditionMask(differenceRange.low > 0);
    const float fullDf = static_cast<float>(trainingSize) - classCount;
    if (options_.ranksByStatistic ||
        (!options_.isWelch && (activeMask & toConditionMask(n - classCount < fullDf)) == 0)) {
      addLanes(activeMask, computeRatioRange(differenceRange, variance), reliableMask, candidateSet);
    } else {
      addDfAdjustedLanes(activeMask, computeRatioRange(differenceRange, variance), reliableMask,
                         {df, fullDf, sums.size() > 2}, candidateSet);
    }
  }

  template <class Sums, class Count>
  static FloatVector computeLaneBetweenSumOfSquares(const Sums& sums, const Count& n) {
    FloatVector total{};
    for (const auto& laneSums : sums) total += laneSums.sum;
    FloatVector betweenSumOfSquares{};
    for (const auto& laneSums : sums) betweenSumOfSquares += square(laneSums.sum / laneSums.n - total / n) * laneSums.n;
    return betweenSumOfSquares;
  }

  [[nodiscard]] unsigned findLanesAbove(double minScore, const VectorRange& meanDifference,
                                        const VectorRange& variance) const {
    return outOfRangeMask_ |
           toLaneMask(meanDifference.high * meanDifference.high >=
                      static_cast<float>(minScore) * kRoundDownFactor * kRoundDownFactor * variance.low);
  }

  [[nodiscard]] ScoreBounds getLaneBounds(int lane, const VectorRange& tSquared, unsigned reliableMask) const {
    return {tile_.genes[lane],
            ((reliableMask >> lane) & 1U) != 0 ? tSquared.low[lane] : ScoreBounds::kUnknownEligibility,
            ((outOfRangeMask_ >> lane) & 1U) != 0 ? kInfinity : tSquared.high[lane]};
  }

  [[gnu::noinline]] void addLanes(unsigned activeMask, const VectorRange& tSquared, unsigned reliableMask,
                                  CandidateSet& candidateSet) const {
    forEachLane(activeMask, [&](int lane) { candidateSet.addCandidate(getLaneBounds(lane, tSquared, reliableMask)); });
  }

  struct DfInfo {
    const VectorRange& df;
    float fullDf;
    bool isMulticlass;
  };

  /// A gene with fewer degrees of freedom needs a larger statistic for the same p.
  [[gnu::noinline]] void addDfAdjustedLanes(unsigned activeMask, const VectorRange& tSquared, unsigned reliableMask,
                                            const DfInfo& dfInfo, CandidateSet& candidateSet) const {
    const auto& [df, fullDf, isMulticlass] = dfInfo;
    forEachLane(activeMask, [&](int lane) {
      ScoreBounds bounds = getLaneBounds(lane, tSquared, reliableMask);
      if (df.low[lane] < fullDf && isMulticlass) {
        bounds = {bounds.gene, std::min(bounds.low, 0.0), bounds.high * fullDf / df.low[lane]};
      } else if (df.low[lane] < fullDf) {
        if (bounds.low > 0) bounds.low = computeScoreLowerBound(bounds.low, df.low[lane], fullDf);
        bounds.high = computeScoreUpperBound(bounds.high, df.high[lane], fullDf);
      }
      candidateSet.addCandidate(bounds);
    });
  }

  MomentTile tile_;
  TestOptions options_;
  unsigned outOfRangeMask_ = 0;
  unsigned unreliableMask_ = 0;
  unsigned nearConstantMask_ = 0;
};

}  // namespace

// Wallace (1959): the normal deviate z
// with the same tail probability as t satisfies (ν − ½)·L ≤ z² ≤ ν·L, where L = ln(1 + t²/ν).
double computeScoreLowerBound(double tSquared, double df, double fullDf) {
  return fullDf * std::expm1((df - 0.5) / fullDf * std::log1p(tSquared / df));
}
double computeScoreUpperBound(double tSquared, double df, double fullDf) {
  return std::min(tSquared, fullDf * std::expm1(df / (fullDf - 0.5) * std::log1p(tSquared / df)));
}

std::unique_ptr<Screen> makeMomentScreen(const Matrix& values, const TestOptions& options) {
  return std::make_unique<MomentScreen>(values, options);
}

}  // namespace monogene
