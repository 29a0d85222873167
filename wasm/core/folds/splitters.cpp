#include "folds/splitters.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <map>

namespace monogene {
namespace {

constexpr int kInnerFoldCount = 10;
constexpr int kMixedClasses = -1;

int getGroupClass(const Design& design, const SampleIndices& group) {
  const int firstLabel = design.classLabels[group.front()];
  return std::ranges::all_of(group, [&](int sample) { return design.classLabels[sample] == firstLabel; })
             ? firstLabel
             : kMixedClasses;
}

using GroupsByClass = std::map<int, std::vector<SampleIndices>>;

/// Groups that hold several classes come first.
GroupsByClass groupByCommonClass(const Design& design, std::vector<SampleIndices> groups) {
  GroupsByClass groupsByClass;
  for (SampleIndices& group : groups) groupsByClass[getGroupClass(design, group)].push_back(std::move(group));
  return groupsByClass;
}

/// For each class that a training set needs, the number of `groups` that hold a sample of it.
std::vector<int> countGroupsByClass(const Design& design, const std::vector<SampleIndices>& groups) {
  std::vector<int> groupCounts;
  for (int label = design.outcome().info().firstRequiredClass; label < design.classCount; ++label) {
    groupCounts.push_back(static_cast<int>(std::ranges::count_if(groups, [&](const SampleIndices& group) {
      return std::ranges::any_of(group, [&](int sample) { return design.classLabels[sample] == label; });
    })));
  }
  return groupCounts;
}

void appendSamples(SampleIndices& samples, const SampleIndices& addedSamples) {
  samples.insert(samples.end(), addedSamples.begin(), addedSamples.end());
}

SampleIndices excludeSamples(const SampleIndices& samples, const SampleIndices& excluded) {
  SampleIndices remaining;
  remaining.reserve(samples.size());
  std::ranges::set_difference(samples, excluded, std::back_inserter(remaining));
  return remaining;
}

SplitPtr makeHoldOutSplit(const SampleIndicesPtr& pool, const SampleIndices& samples, SampleIndices test, Seed seed) {
  std::ranges::sort(test);
  const SampleIndices train = excludeSamples(samples, test);
  return makeSplit(pool, train, std::move(test), seed);
}

/// Merges `groups` into at most `setCount` non-empty sets. Larger groups come first, and each joins the set with the
/// fewest samples of its classes.
std::vector<SampleIndices> distributeGroups(const Design& design, std::vector<SampleIndices> groups, int setCount,
                                            Random& random) {
  std::vector<SampleIndices> sets(setCount);
  Eigen::MatrixXi classCountsBySet = Eigen::MatrixXi::Zero(setCount, design.classCount);
  for (auto& [label, classGroups] : groupByCommonClass(design, std::move(groups))) {
    random.shuffle(classGroups);
    std::ranges::stable_sort(classGroups, std::greater(), &SampleIndices::size);
    for (const SampleIndices& group : classGroups) {
      const auto computeLoad = [&](int setIndex) {
        int sameClassCount = 0;
        for (const int sample : group) sameClassCount += classCountsBySet(setIndex, design.classLabels[sample]);
        return std::pair(sameClassCount, sets[setIndex].size());
      };
      int setIndex = 0;
      for (int candidateIndex = 1; candidateIndex < setCount; ++candidateIndex)
        setIndex = computeLoad(candidateIndex) < computeLoad(setIndex) ? candidateIndex : setIndex;
      appendSamples(sets[setIndex], group);
      for (const int sample : group) ++classCountsBySet(setIndex, design.classLabels[sample]);
    }
  }
  std::erase(sets, SampleIndices());
  return sets;
}

/// Merges each stratum's `groups` into sets that have about its class fractions, and each of its classes if that keeps
/// a set below twice the size of a fold. Standardised values sum to zero in a stratum, so a test set of one class would
/// leave its label in the training samples' means; it would also have no pair for the AUC.
std::vector<SampleIndices> mergeIntoMatchedSets(const Design& design, std::vector<SampleIndices> groups, int foldCount,
                                                Random& random) {
  const int totalGroupCount = getSize(groups);
  std::vector<std::vector<SampleIndices>> groupsByStratum(design.countStrata());
  for (SampleIndices& group : groups) groupsByStratum[design.getStratum(group.front())].push_back(std::move(group));
  std::vector<SampleIndices> sets;
  for (std::vector<SampleIndices>& stratumGroups : groupsByStratum) {
    if (stratumGroups.empty()) continue;
    const int groupCount = getSize(stratumGroups);
    std::vector<int> groupCountByClass = countGroupsByClass(design, stratumGroups);
    std::ranges::replace(groupCountByClass, 0, groupCount);
    const int matchedSetCount = std::min(std::ranges::min(groupCountByClass), groupCount / 2);
    const int minSetCount = (groupCount * foldCount - 1) / (2 * totalGroupCount) + 1;
    std::ranges::move(
        distributeGroups(design, std::move(stratumGroups), std::clamp(matchedSetCount, minSetCount, foldCount), random),
        std::back_inserter(sets));
  }
  return sets;
}

}  // namespace

std::vector<SampleIndices> partitionByGroup(const Design& design, const SampleIndices& samples) {
  std::vector<int> indexByGroup(*std::ranges::max_element(design.groupIndices) + 1, -1);
  std::vector<SampleIndices> groups;
  for (const int sample : samples) {
    int& groupIndex = indexByGroup[design.groupIndices[sample]];
    if (groupIndex < 0) {
      groupIndex = getSize(groups);
      groups.emplace_back();
    }
    groups[groupIndex].push_back(sample);
  }
  return groups;
}

int getMaxFoldCount(const Design& design, const SampleIndices& samples) {
  return std::ranges::min(countGroupsByClass(design, partitionByGroup(design, samples)));
}

Splits makeLeaveOneOutSplits(const Design& design, const SampleIndicesPtr& pool, Seed seed) {
  Splits splits;
  for (SampleIndices& group : partitionByGroup(design, *pool)) {
    SampleIndices leftOut = group;
    // A sample that a bootstrap drew twice is still predicted only once.
    group.erase(std::ranges::unique(group).begin(), group.end());
    splits.push_back(std::make_shared<Split>(pool, std::move(leftOut), std::move(group),
                                             deriveSeed(seed, RandomStream::fit, getSize(splits))));
  }
  return splits;
}

Splits makeLeaveOneStratumOutSplits(const Design& design, const SampleIndicesPtr& pool, Seed seed) {
  Splits splits;
  for (SampleIndices& test : groupByStratum(design, *pool)) {
    if (test.empty()) continue;
    std::vector<bool> isGroupTested(std::ranges::max(design.groupIndices) + 1);
    for (const int sample : test) isGroupTested[design.groupIndices[sample]] = true;
    SampleIndices train = *pool;
    std::erase_if(train, [&](int sample) { return isGroupTested[design.groupIndices[sample]]; });
    splits.push_back(makeSplit(pool, train, std::move(test), deriveSeed(seed, RandomStream::fit, getSize(splits))));
  }
  return splits;
}

Splits makeStratifiedFolds(const Design& design, const SampleIndicesPtr& pool, const SampleIndices& samples,
                           int foldCount, Seed seed) {
  Random random(seed);
  std::vector<SampleIndices> units = partitionByGroup(design, samples);
  if (design.stratumIndices) units = mergeIntoMatchedSets(design, std::move(units), foldCount, random);
  Splits splits;
  for (SampleIndices& test : distributeGroups(design, std::move(units), foldCount, random)) {
    splits.push_back(
        makeHoldOutSplit(pool, samples, std::move(test), deriveSeed(seed, RandomStream::fit, getSize(splits))));
  }
  return splits;
}

SplitPtr makeStratifiedSplit(const Design& design, const SampleIndicesPtr& pool, double trainingFraction, Seed seed) {
  Random random(seed);
  SampleIndices test;
  for (auto& [label, groups] : groupByCommonClass(design, partitionByGroup(design, *pool))) {
    random.shuffle(groups);
    const auto trainingGroupCount = static_cast<int>(std::lround(trainingFraction * getSize(groups)));
    for (int i = trainingGroupCount; i < getSize(groups); ++i) appendSamples(test, groups[i]);
  }
  return makeHoldOutSplit(pool, *pool, std::move(test), deriveSeed(seed, RandomStream::fit));
}

SplitPtr makeBootstrapSplit(const Design& design, const SampleIndices& samples, Seed seed) {
  Random random(seed);
  SampleIndices train;
  for (const auto& [label, groups] : groupByCommonClass(design, partitionByGroup(design, samples))) {
    for (int i = 0; i < getSize(groups); ++i) appendSamples(train, groups[random.nextIndex(getSize(groups))]);
  }
  boost::sort::pdqsort_branchless(train.begin(), train.end());
  return makeFullSplit(train, excludeSamples(samples, train), deriveSeed(seed, RandomStream::fit));
}

Splits makeInnerSplits(const Design& design, const Split& outerSplit) {
  const SampleIndices train = outerSplit.listTraining();
  const int foldCount = std::clamp(getMaxFoldCount(design, train), 2, kInnerFoldCount);
  return makeStratifiedFolds(design, outerSplit.pool, train, foldCount,
                             deriveSeed(outerSplit.seed, RandomStream::inner));
}

Folds makeInnerFolds(const Design& design, Seed seed) {
  return makeFolds(makeInnerSplits(design, *makeFullSplit(makeIndexRange(getSize(design.classLabels)), {}, seed)),
                   std::make_shared<Design>(design));
}

}  // namespace monogene
