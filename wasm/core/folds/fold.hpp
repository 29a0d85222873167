#pragma once

#include <memory>

#include "base/random.hpp"
#include "design/design.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// One division of samples into a training and a test set.
struct Split {
  /// The samples that are divided. Splits that share a pool differ only in `leftOut`, which the fast paths exploit.
  SampleIndicesPtr pool;
  /// The pool's samples that are not trained on, in ascending order. The training samples are not stored, since that
  /// would take quadratic memory under leave-one-out.
  SampleIndices leftOut;
  /// Empty to request the fitted model itself instead of predictions.
  SampleIndices test;
  /// For any randomness in fitting this split.
  Seed seed = 0;

  [[nodiscard]] int trainingSize() const { return getSize(*pool) - getSize(leftOut); }
  /// Lists the pool without `leftOut`, in ascending order. It takes time proportional to the pool's size.
  [[nodiscard]] SampleIndices listTraining() const;
};

using SplitPtr = std::shared_ptr<const Split>;

/// A split that trains on `train`, a subset of `pool`, and tests on `test`.
SplitPtr makeSplit(SampleIndicesPtr pool, const SampleIndices& train, SampleIndices test, Seed seed);
/// A split that trains on all of `samples`, which form its pool.
SplitPtr makeFullSplit(const SampleIndices& samples, SampleIndices test, Seed seed);

/// A view of the training samples' values and outcomes. Fitting receives nothing else, so it cannot read a held-out
/// sample. The index `i` runs over the training samples, from 0 to `size()` − 1.
class TrainingSet {
 public:
  TrainingSet(const Matrix& values, const Design& design, SampleIndices samples, Seed seed)
      : values_(values), design_(design), samples_(std::move(samples)), seed_(seed) {}

  [[nodiscard]] int size() const { return getSize(samples_); }
  [[nodiscard]] int geneCount() const { return getGeneCount(values_); }
  [[nodiscard]] int classCount() const { return design_.classCount; }
  [[nodiscard]] Seed seed() const { return seed_; }
  [[nodiscard]] double value(int gene, int i) const { return values_(gene, samples_[i]); }
  [[nodiscard]] int label(int i) const { return design_.classLabels[samples_[i]]; }

  /// A matrix of `genes` × training samples.
  [[nodiscard]] Matrix copyValues(std::span<const int> genes) const;
  [[nodiscard]] Design copyDesign() const { return design_.selectSamples(samples_); }

 private:
  const Matrix& values_;
  const Design& design_;
  SampleIndices samples_;
  Seed seed_;
};

/// A split, with the design that it is validated under. A permutation test pairs one split with many designs.
struct Fold {
  DesignPtr design;
  SplitPtr split;
  /// Whether the result lists its genes even when there are many.
  bool shouldListAllGenes = false;

  [[nodiscard]] TrainingSet getTrainingSet(const Matrix& values) const {
    return {values, *design, split->listTraining(), split->seed};
  }
  [[nodiscard]] bool needsModel() const { return split->test.empty(); }
  [[nodiscard]] bool sharesPool(const Fold& other) const {
    return design == other.design && split->pool == other.split->pool;
  }
};

using Folds = std::vector<Fold>;
/// Folds that are validated in one call, so that they can share work.
using FoldSpan = std::span<const Fold>;

/// One fold for each of `splits`, all with `design`.
Folds makeFolds(const std::vector<SplitPtr>& splits, const DesignPtr& design);
/// The elements of `folds` at `indices`.
Folds selectFolds(FoldSpan folds, std::span<const int> indices);
/// Divides `folds` into runs of consecutive folds that share their design and pool.
std::vector<FoldSpan> splitIntoFoldSets(FoldSpan folds);
/// The largest number of pool samples that any of `folds` leaves out.
int getMaxLeftOutCount(FoldSpan folds);

/// Calls `visit(batch)` for successive batches of at most `batchSize` folds.
template <class Visit>
void forEachBatch(FoldSpan folds, size_t batchSize, Visit visit) {
  for (size_t first = 0; first < folds.size(); first += batchSize) {
    visit(folds.subspan(first, std::min(batchSize, folds.size() - first)));
  }
}

/// Counts the training samples of each class in successive splits of one design. For splits that share a pool, a count
/// takes time proportional to the number of left-out samples.
class ClassSizeTracker {
 public:
  explicit ClassSizeTracker(const Design& design) : design_(design) {}

  [[nodiscard]] std::vector<int> countTrainingClassSizes(const Split& split);

 private:
  const Design& design_;
  SampleIndicesPtr pool_;
  std::vector<int> poolClassSizes_;
};

/// For each index below `sampleCount`, the number of times that it occurs in `samples`.
std::vector<int> countMultiplicities(const SampleIndices& samples, int sampleCount);

}  // namespace monogene
