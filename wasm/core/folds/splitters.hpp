#pragma once

#include "folds/fold.hpp"

// The functions that divide samples. Each keeps a group's samples on one side, and is deterministic given `seed`.
namespace monogene {

using Splits = std::vector<SplitPtr>;

/// The members of each group among `samples`, in order of first appearance.
std::vector<SampleIndices> partitionByGroup(const Design& design, const SampleIndices& samples);
/// The largest possible number of stratified folds of `samples`: the number of groups that hold the rarest class.
int getMaxFoldCount(const Design& design, const SampleIndices& samples);

/// One split for each group in `pool`, which it tests.
Splits makeLeaveOneOutSplits(const Design& design, const SampleIndicesPtr& pool, Seed seed);
/// One split for each stratum in `pool`, which it tests. It does not train on any group that has a sample there.
Splits makeLeaveOneStratumOutSplits(const Design& design, const SampleIndicesPtr& pool, Seed seed);
/// At most `foldCount` folds of `samples`, a subset of `pool`, with similar class fractions. An empty fold is omitted.
/// What a fold holds of a stratum has about that stratum's class fractions.
Splits makeStratifiedFolds(const Design& design, const SampleIndicesPtr& pool, const SampleIndices& samples,
                           int foldCount, Seed seed);
/// A random split of `pool` that trains on about `trainingFraction` (0 to 1) of each class's groups.
SplitPtr makeStratifiedSplit(const Design& design, const SampleIndicesPtr& pool, double trainingFraction, Seed seed);
/// Draws the groups of `samples` with replacement within each class, and tests on the out-of-bag samples.
SplitPtr makeBootstrapSplit(const Design& design, const SampleIndices& samples, Seed seed);
/// Ten stratified folds of the training set of `outerSplit`, or fewer if a class has fewer groups.
Splits makeInnerSplits(const Design& design, const Split& outerSplit);
/// The same folds as `makeInnerSplits`, for a `design` that is a copy of the outer training set.
Folds makeInnerFolds(const Design& design, Seed seed);

}  // namespace monogene
