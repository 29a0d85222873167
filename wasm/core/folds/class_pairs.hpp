// The two-class folds of one-versus-one voting, in which each distinct training set occurs once.
#pragma once

#include <array>

#include "folds/fold.hpp"

namespace monogene {

using ClassPair = std::array<int, 2>;

/// The pairs of `classCount` classes, in the order (0, 1), (0, 2), …, (1, 2), …
std::vector<ClassPair> listClassPairs(int classCount);

/// Multiclass folds that leave out few of the same samples, so that statistics of whole classes serve them all. A fold
/// that leaves out many is a family of its own, whose classes are those of its training set.
struct FoldFamily {
  /// The training samples of one class in some fold.
  struct Subset {
    int label = 0;
    /// The samples of `samplesByClass[label]` that it lacks.
    SampleIndices leftOut;
    int size = 0;
  };
  /// A two-class training set.
  struct Contrast {
    /// Indices into `subsets`, of the pair's first and second class.
    std::array<int, 2> subsetIndices{};
    /// The index into `PairFolds::folds`.
    int foldIndex = 0;
  };

  /// The contrasts of the pair at `pairIndex` in `listClassPairs`.
  [[nodiscard]] std::span<const Contrast> getContrasts(size_t pairIndex) const {
    return {contrasts.data() + contrastOffsets[pairIndex], contrasts.data() + contrastOffsets[pairIndex + 1]};
  }

  std::vector<SampleIndices> samplesByClass;
  /// The whole classes, each at the index of its label, and then the distinct subsets that lack samples.
  std::vector<Subset> subsets;
  /// Grouped by class pair, as `contrastOffsets` delimits them.
  std::vector<Contrast> contrasts;
  std::vector<int> contrastOffsets{0};
  /// Whether some contrast lacks samples of both its classes.
  bool reducesBothClasses = false;
};

/// The two-class folds that stand for a batch of multiclass folds.
struct PairFolds {
  /// @param sharesFits Whether a fit ignores its split's seed, so that folds with equal training sets can be merged.
  PairFolds(FoldSpan multiclassFolds, bool sharesFits);

  std::vector<ClassPair> pairs;
  /// In each, the pair's second class is class 1. A fold's test samples are those of the multiclass folds that it
  /// stands for, concatenated in their order. Folds that shared a pool still do, within a pair.
  Folds folds;
  /// The index into `folds` for each multiclass fold (rows) and pair (columns), row-major.
  std::vector<int> foldIndices;
  std::vector<FoldFamily> families;
  /// The number of runs of multiclass folds that share their design and pool.
  int foldSetCount = 0;
};

}  // namespace monogene
