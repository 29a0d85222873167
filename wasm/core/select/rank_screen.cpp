#include "select/rank_screen.hpp"

#include "base/order.hpp"
#include "select/sorted_screen.hpp"
#include "select/wilcoxon.hpp"

namespace monogene {
namespace {

FloatVector computeRankSumVariance(const FloatVector& firstSize, const FloatVector& secondSize) {
  return firstSize * secondSize * (firstSize + secondSize + 1) / 3;
}

/// The "sign sum" is Σ sign(x − y) over all pairs of a class 0 value x and a class 1 value y. It equals 2U − n₁n₂,
/// where U is the Mann–Whitney statistic.
class RankScreen : public SortedScreen {
 public:
  RankScreen(const Matrix& values, const UnivariateRanker& wilcoxon)
      : SortedScreen(values, wilcoxon),
        ranks_(values.cols()),
        observedFlags_(values.cols()),
        pairSignSums_(values.cols()),
        allSamples_(makeIndexRange(getSampleCount(values))) {}

  void load(std::span<const int> genes) override {
    SortedScreen::load(genes);
    rankedPool_ = nullptr;
    isComplete_ = true;
    violationCounts_ = splat(kInfinity);
    for (int lane = 0; lane < getSize(genes); ++lane) {
      const SampleOrder order = sorter_.order(lane);
      isComplete_ = isComplete_ && order.size() == observedFlags_.size();
      if (order.empty() || getLaneValues(lane)[order.front()] == getLaneValues(lane)[order.back()]) continue;
      violationCounts_[lane] = static_cast<float>(ranker_.eligibility().countViolations(getLaneValues(lane)));
    }
    std::ranges::fill(observedFlags_, splat(isComplete_ ? 1 : 0));
    for (int lane = 0; !isComplete_ && lane < getSize(genes); ++lane) {
      for (const int sample : sorter_.order(lane)) observedFlags_[sample][lane] = 1;
    }
  }

  [[nodiscard]] bool canPrefilter(const FoldSet& foldSet) const override {
    return foldSet.design().classCount == 2 && foldSet.maxLeftOutCount <= kMaxPrefilterLeftOutCount;
  }

  // Leaving out a sample changes the sign sum by at most the size of the other class.
  void prefilterFoldSet(const FoldSet& foldSet, Prefilter& prefilter) override {
    const FloatVector signSum = elementwiseAbs(computePoolSignSum(foldSet));
    const FloatVector observedCount = foldSet.isFullPool ? poolObservedCounts_ : countObserved(foldSet.pool());
    const FloatVector minorityCount = countObserved(foldSet.samplesByClass[1 - foldSet.largestClass]);
    const FloatVector minClassSize = elementwiseMin(minorityCount, observedCount - minorityCount);
    const FloatVector maxClassSize = observedCount - minClassSize;
    const auto leftOutCount = static_cast<float>(foldSet.maxLeftOutCount);
    const FloatVector low = (signSum - leftOutCount * maxClassSize) /
                            elementwiseSqrt(computeRankSumVariance(minClassSize, maxClassSize)) * (1 - 1e-5F);
    const FloatVector high =
        (signSum + leftOutCount * maxClassSize) /
        elementwiseSqrt(computeRankSumVariance(elementwiseMax(minClassSize - leftOutCount, splat(1)),
                                               elementwiseMax(maxClassSize - leftOutCount, splat(1))));
    const IntVector isReliable = violationCounts_ == splat(0) && minClassSize - leftOutCount >= splat(2) &&
                                 low > splat(0) &&
                                 2 * (observedCount - leftOutCount) >= static_cast<float>(foldSet.pool().size());
    forEachLane(
        toLaneMask(getUsableLanes(foldSet) && high * (1 + 1e-5F) >= splat(prefilter.minScore())), [&](int lane) {
          prefilter.addCandidate({genes_[lane], isReliable[lane] != 0 ? low[lane] : ScoreBounds::kUnknownEligibility,
                                  high[lane] * (1 + 1e-5F)});
        });
  }

  void screenFoldSet(const FoldSet& foldSet, std::span<CandidateSet> candidateSets) override {
    if (foldSet.design().classCount > 2 && foldSet.maxLeftOutCount == 0) {
      for (CandidateSet& candidateSet : candidateSets) screenKruskalWallis(foldSet, candidateSet);
      return;
    }
    // With many left-out samples, comparing them pairwise costs more than a pass over the sorted training values.
    if (foldSet.design().classCount > 2 || square(foldSet.maxLeftOutCount) > 40 * getSize(foldSet.pool())) {
      SortedScreen::screenFoldSet(foldSet, candidateSets);
      return;
    }
    const RankCounts poolCounts{computePoolSignSum(foldSet),
                                {countObserved(foldSet.samplesByClass[0]), countObserved(foldSet.samplesByClass[1])}};
    if (foldSet.maxLeftOutCount > 0) computePairSignSums(foldSet);
    const IntVector usableLanes = getUsableLanes(foldSet);
    for (size_t foldIndex = 0; foldIndex < candidateSets.size(); ++foldIndex)
      screenFold(foldSet, foldIndex, poolCounts, usableLanes, candidateSets[foldIndex]);
  }

  [[nodiscard]] std::optional<SumBound> computeSumBound(const FoldSet& widestFoldSet) override {
    if (!isComplete_ && widestFoldSet.maxLeftOutCount > 0) return std::nullopt;
    rankPool(widestFoldSet.pool());
    return SumBound{
        ranks_, widestFoldSet.getMinObservedFraction(poolObservedCounts_),
        splat(widestFoldSet.maxLeftOutCount * getSize(widestFoldSet.samplesByClass[widestFoldSet.largestClass]))};
  }

  [[nodiscard]] float computeRequiredSum(const FoldSet& foldSet, double score) const override {
    const auto [minClassSize, maxClassSize] = foldSet.getMinClassSizes();
    return static_cast<float>(0.999 * score *
                              std::sqrt(minClassSize * maxClassSize * (minClassSize + maxClassSize + 1) / 3));
  }

 private:
  struct RankCounts {
    FloatVector signSum;
    std::array<FloatVector, 2> classSizes;
  };

  /// For a fold that leaves out nothing: computes the Kruskal–Wallis H from the class rank sums, and scores exactly
  /// only the genes that may be selected.
  void screenKruskalWallis(const FoldSet& foldSet, CandidateSet& candidateSet) {
    rankPool(foldSet.pool());
    FloatVector betweenSumOfSquares{};
    for (const SampleIndices& classSamples : foldSet.samplesByClass)
      betweenSumOfSquares += square(sumOverSamples(ranks_, classSamples)) / clampBelow(countObserved(classSamples), 1);
    const FloatVector threshold = static_cast<float>(square(candidateSet.minScore()) * (1 - 1e-4)) *
                                  poolObservedCounts_ * (poolObservedCounts_ + 1);
    const Fold& fold = foldSet.folds.front();
    forEachLane(toLaneMask(getUsableLanes(foldSet) && 3 * betweenSumOfSquares >= threshold), [&](int lane) {
      screenLane(lane, fold, multiplicityTracker_.getMultiplicities(fold.split), candidateSet);
    });
  }

  void screenFold(const FoldSet& foldSet, size_t foldIndex, RankCounts counts, IntVector isActive,
                  CandidateSet& candidateSet) {
    const Fold& fold = foldSet.folds[foldIndex];
    const std::array leftOutByClass{foldSet.getLeftOut(foldIndex, 0), foldSet.getLeftOut(foldIndex, 1)};
    auto& [signSum, classSizes] = counts;
    signSum -= sumOverSamples(pairSignSums_, fold.split->leftOut);
    for (int classIndex = 0; classIndex < 2; ++classIndex)
      classSizes[classIndex] -= countObserved(leftOutByClass[classIndex]);
    const FloatVector threshold = static_cast<float>(square(candidateSet.minScore()) * (1 - 1e-5)) *
                                  computeRankSumVariance(classSizes[0], classSizes[1]);
    const auto leftOutPairCount = static_cast<float>(leftOutByClass[0].size() * leftOutByClass[1].size());
    isActive &= square(elementwiseAbs(signSum) + leftOutPairCount) >= threshold ||
                splat(static_cast<float>(candidateSet.minScore())) <= splat(0);
    isActive &= elementwiseMin(classSizes[0], classSizes[1]) >= splat(2) &&
                2 * (classSizes[0] + classSizes[1]) >= static_cast<float>(fold.split->trainingSize());
    if (toLaneMask(isActive) == 0) return;

    // A pair of two left-out samples was subtracted twice.
    signSum += computeSignSum(leftOutByClass[0], leftOutByClass[1]);
    forEachLane(toLaneMask(isActive), [&](int lane) {
      const double z = computeWilcoxonZ(signSum[lane], classSizes[0][lane], classSizes[1][lane]);
      if (z < candidateSet.minScore()) return;
      if (z > 0 && violationCounts_[lane] == 0) {
        candidateSet.addCandidate({genes_[lane], z, z});
      } else {
        screenLane(lane, fold, multiplicityTracker_.getMultiplicities(fold.split), candidateSet);
      }
    });
  }

  /// Σ sign(x − y) over all pairs of x in `firstSamples` and y in `secondSamples`, without missing values.
  [[nodiscard]] FloatVector computeSignSum(std::span<const int> firstSamples,
                                           std::span<const int> secondSamples) const {
    FloatVector signSum{};
    FloatVector sampleSignSum{};
    for (size_t i = 0; i < firstSamples.size(); ++i) {
      const int firstSample = firstSamples[i];
      if (i == 0 || firstSample != firstSamples[i - 1]) {
        sampleSignSum = FloatVector{};
        for (const int secondSample : secondSamples) {
          const FloatVector sign =
              elementwiseMin(elementwiseMax(ranks_[firstSample] - ranks_[secondSample], splat(-1)), splat(1));
          sampleSignSum += isComplete_ ? sign : sign * observedFlags_[secondSample];
        }
      }
      signSum += sampleSignSum * observedFlags_[firstSample];
    }
    return signSum;
  }

  /// The sign sum of the pool. For a small pool, comparing all pairs is faster than ranking it again.
  FloatVector computePoolSignSum(const FoldSet& foldSet) {
    const auto& samplesByClass = foldSet.samplesByClass;
    if (!foldSet.isFullPool && samplesByClass[0].size() * samplesByClass[1].size() < 20 * allSamples_.size()) {
      rankPool(allSamples_);
      return computeSignSum(samplesByClass[0], samplesByClass[1]);
    }
    rankPool(foldSet.pool());
    return foldSet.largestClass == 1 ? sumOverSamples(ranks_, samplesByClass[0])
                                     : -sumOverSamples(ranks_, samplesByClass[1]);
  }

  /// Calls `visit(run)` for each run of samples with equal values, in ascending order.
  template <class Visit>
  void forEachRun(int lane, Visit visit) const {
    const SampleOrder order = sorter_.order(lane);
    forEachTiedRun(getLaneValues(lane), order, [&](int first, int last) { visit(order.subspan(first, last - first)); });
  }

  /// Sets `ranks_` to each sample's centred rank: the number of lower minus the number of higher values in `pool`. This
  /// does not depend on the labels.
  void rankPool(const SampleIndices& pool) {
    if (rankedPool_ == &pool) return;
    rankedPool_ = &pool;
    updateMultiplicities(pool);
    poolObservedCounts_ = countObserved(pool);
    if (!isComplete_ || genes_.size() < kLaneCount) std::ranges::fill(ranks_, FloatVector{});
    for (int lane = 0; lane < getSize(genes_); ++lane) {
      if (isUnweighted_) {
        rankLaneUnweighted(lane);
      } else {
        rankLaneWeighted(lane);
      }
    }
  }

  void updateMultiplicities(const SampleIndices& pool) {
    if (std::exchange(multiplicitiesPool_, &pool) == &pool) return;
    multiplicities_ = countMultiplicities(pool, getSize(observedFlags_));
    isUnweighted_ = std::ranges::count(multiplicities_, 1) == getSize(multiplicities_);
  }

  /// For a pool that contains every sample exactly once.
  [[gnu::noinline]] void rankLaneUnweighted(int lane) {
    const SampleOrder order = sorter_.order(lane);
    const double* values = getLaneValues(lane).data();
    float* ranks = reinterpret_cast<float*>(ranks_.data()) + lane;
    const int observedCount = getSize(order);
    for (int first = 0, last = 1; first < observedCount; first = last++) {
      const size_t sample = order[first];
      while (last < observedCount && values[order[last]] == values[sample]) ++last;
      const auto centredRank = static_cast<float>(first + last - observedCount);
      ranks[sample * kLaneCount] = centredRank;
      for (int i = first + 1; i < last; ++i) ranks[size_t{order[i]} * kLaneCount] = centredRank;
    }
  }

  void rankLaneWeighted(int lane) {
    auto centredRank = static_cast<int>(-poolObservedCounts_[lane]);
    forEachRun(lane, [&](SampleOrder run) {
      int runSize = 0;
      for (const int sample : run) runSize += multiplicities_[sample];
      for (const int sample : run) ranks_[sample][lane] = static_cast<float>(centredRank + runSize);
      centredRank += 2 * runSize;
    });
  }

  /// Sets `pairSignSums_` to each sample's contribution to the sign sum, at least for the samples that some fold leaves
  /// out.
  void computePairSignSums(const FoldSet& foldSet) {
    if (foldSet.leftOutSamples.size() < kLaneCount) {
      for (const int& sample : foldSet.leftOutSamples) {
        pairSignSums_[sample] = foldSet.design().classLabels[sample] == 0
                                    ? computeSignSum({&sample, 1}, foldSet.samplesByClass[1])
                                    : -computeSignSum({&sample, 1}, foldSet.samplesByClass[0]);
      }
      return;
    }
    updateMultiplicities(foldSet.pool());
    if (!isComplete_) std::ranges::fill(pairSignSums_, FloatVector{});
    const std::array classSizes{countObserved(foldSet.samplesByClass[0]), countObserved(foldSet.samplesByClass[1])};
    for (int lane = 0; lane < getSize(genes_); ++lane) {
      computeLanePairSignSums(lane, foldSet.design().classLabels.data(),
                              {static_cast<int>(classSizes[0][lane]), static_cast<int>(classSizes[1][lane])});
    }
  }

  void computeLanePairSignSums(int lane, const int* classLabels, std::array<int, 2> classSizes) {
    int firstClassSignSum = classSizes[0];
    int secondClassSignSum = -classSizes[1];
    forEachRun(lane, [&](SampleOrder run) {
      int runSize = 0;
      int secondClassCount = 0;
      for (const int sample : run) {
        runSize += multiplicities_[sample];
        secondClassCount += multiplicities_[sample] * classLabels[sample];
      }
      for (const int sample : run) {
        pairSignSums_[sample][lane] =
            static_cast<float>(classLabels[sample] == 0 ? secondClassSignSum + secondClassCount
                                                        : firstClassSignSum - (runSize - secondClassCount));
      }
      firstClassSignSum -= 2 * (runSize - secondClassCount);
      secondClassSignSum += 2 * secondClassCount;
    });
  }

  static FloatVector sumOverSamples(const std::vector<FloatVector>& valuesBySample, std::span<const int> samples) {
    FloatVector total{};
    for (const int sample : samples) total += valuesBySample[sample];
    return total;
  }

  [[nodiscard]] FloatVector countObserved(std::span<const int> samples) const {
    return isComplete_ ? splat(static_cast<float>(samples.size())) : sumOverSamples(observedFlags_, samples);
  }

  [[nodiscard]] IntVector getUsableLanes(const FoldSet& foldSet) const {
    return foldSet.isFullPool ? violationCounts_ <= static_cast<float>(foldSet.maxLeftOutCount)
                              : violationCounts_ < splat(kInfinity);
  }

  std::vector<FloatVector> ranks_;
  std::vector<FloatVector> observedFlags_;
  std::vector<FloatVector> pairSignSums_;
  SampleIndices allSamples_;
  FloatVector poolObservedCounts_{};
  FloatVector violationCounts_{};
  bool isComplete_ = true;
  const SampleIndices* rankedPool_ = nullptr;
  const SampleIndices* multiplicitiesPool_ = nullptr;
  std::vector<int> multiplicities_;
  bool isUnweighted_ = false;
};

}  // namespace

std::unique_ptr<Screen> makeRankScreen(const Matrix& values, const UnivariateRanker& wilcoxon) {
  return std::make_unique<RankScreen>(values, wilcoxon);
}

}  // namespace monogene
