#include "classify/cutoff_fitter.hpp"

namespace monogene {
namespace {

/// Building a gene's `LeaveOneOutCutoffs` costs about as much as fitting this many folds.
constexpr int kMinUsesForCache = 3;
/// The folds that leave out a group are cached up to this size of the group, if the pool has this many such groups.
constexpr int kMaxCachedGroupSize = 16;
constexpr int kMinCachedGroupCount = 50;
/// A pool of up to this many samples, such as one pair of many classes, is sorted faster than the study's order is
/// read.
constexpr int kMaxSortedPoolSize = 100;

}  // namespace

CutoffRule CutoffFitter::fitRule(const Fold& fold, int gene) {
  if (const int poolSize = getSize(*fold.split->pool);
      poolSize <= kMaxSortedPoolSize && 4 * poolSize < values_.cols()) {
    sortedValues_.read(fold.getTrainingSet(values_), gene);
    sortedValues_.sort();
    return goal_.fitRule(sortedValues_, fold.design->positiveClass);
  }
  if (goal_.kind == CutoffGoal::Kind::entropy) {
    if (const std::optional<CutoffRule> rule = findCachedRule(fold, gene)) return *rule;
  }
  readSortedValues(fold, gene, multiplicityTracker_.getMultiplicities(fold.split), fold.split->trainingSize());
  return goal_.fitRule(sortedValues_, fold.design->positiveClass);
}

void CutoffFitter::readSortedValues(const Fold& fold, int gene, std::span<const int> multiplicities, int sampleCount) {
  if (orders_[gene].empty()) orders_.sortGenes({&gene, 1});
  sortedValues_.readSorted(getRow(values_, gene), orders_[gene], *fold.design, multiplicities, sampleCount);
}

std::optional<CutoffRule> CutoffFitter::findCachedRule(const Fold& fold, int gene) {
  const SampleIndices& leftOut = fold.split->leftOut;
  if (getSize(leftOut) > std::clamp(getSize(*fold.split->pool) / kMinCachedGroupCount, 1, kMaxCachedGroupSize))
    return std::nullopt;
  if (!firstFold_.split || !fold.sharesPool(firstFold_)) {
    firstFold_ = fold;
    poolMultiplicities_ = countMultiplicities(*fold.split->pool, getSampleCount(values_));
    cacheByGene_.clear();
  }
  CutoffCache& cache = cacheByGene_[gene];
  if (++cache.useCount == kMinUsesForCache) {
    orders_.sortGenes({&gene, 1});
    cache.rankBySample.assign(values_.cols(), -1);
    int rank = 0;
    for (const int sample : orders_[gene])
      cache.rankBySample[sample] = std::exchange(rank, rank + poolMultiplicities_[sample]);
  }
  if (cache.useCount < kMinUsesForCache) return std::nullopt;
  const auto getCutoffs = [&](auto& cutoffs) -> auto& {
    if (cutoffs) return *cutoffs;
    readSortedValues(fold, gene, poolMultiplicities_, getSize(*fold.split->pool));
    return cutoffs.emplace(sortedValues_.observed());
  };
  leftOutRanks_.clear();
  for (size_t i = 0; i < leftOut.size(); ++i) {
    if (cache.rankBySample[leftOut[i]] < 0) continue;
    const bool isRepeated = i > 0 && leftOut[i] == leftOut[i - 1];
    leftOutRanks_.push_back(isRepeated ? leftOutRanks_.back() + 1 : cache.rankBySample[leftOut[i]]);
  }
  std::optional<SubsetCutoff> cutoff;
  if (leftOutRanks_.size() == 1) {
    cutoff = getCutoffs(cache.singleCutoffs).findCutoffWithout(leftOutRanks_.front());
  } else {
    std::ranges::sort(leftOutRanks_);
    cutoff = getCutoffs(cache.groupCutoffs).findCutoffWithout(leftOutRanks_);
  }
  if (!cutoff) return std::nullopt;
  return CutoffRule::fromCutoff(cutoff->value, cutoff->correctIfFirstIsLow, cutoff->observationCount);
}

}  // namespace monogene
