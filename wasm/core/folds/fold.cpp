#include "folds/fold.hpp"

namespace monogene {

SampleIndices Split::listTraining() const {
  SampleIndices train(trainingSize());
  auto source = pool->begin();
  auto target = train.begin();
  for (const int sample : leftOut) {
    const auto skipped = std::lower_bound(source, pool->end(), sample);
    target = std::copy(source, skipped, target);
    source = skipped + 1;
  }
  std::copy(source, pool->end(), target);
  return train;
}

SplitPtr makeSplit(SampleIndicesPtr pool, const SampleIndices& train, SampleIndices test, Seed seed) {
  SampleIndices leftOut;
  std::ranges::set_difference(*pool, train, std::back_inserter(leftOut));
  return std::make_shared<Split>(std::move(pool), std::move(leftOut), std::move(test), seed);
}

SplitPtr makeFullSplit(const SampleIndices& samples, SampleIndices test, Seed seed) {
  return std::make_shared<Split>(std::make_shared<SampleIndices>(samples), SampleIndices(), std::move(test), seed);
}

Matrix TrainingSet::copyValues(std::span<const int> genes) const {
  Matrix copy(genes.size(), size());
  double* out = copy.data();
  for (const int gene : genes) {
    const double* row = getRow(values_, gene).data();
    for (const int sample : samples_) *out++ = row[sample];
  }
  return copy;
}

Folds makeFolds(const std::vector<SplitPtr>& splits, const DesignPtr& design) {
  Folds folds;
  folds.reserve(splits.size());
  for (const SplitPtr& split : splits) folds.push_back({design, split});
  return folds;
}

Folds selectFolds(FoldSpan folds, std::span<const int> indices) {
  Folds selectedFolds;
  for (const int index : indices) selectedFolds.push_back(folds[index]);
  return selectedFolds;
}

std::vector<FoldSpan> splitIntoFoldSets(FoldSpan folds) {
  std::vector<FoldSpan> foldSets;
  for (size_t first = 0, last = 0; first < folds.size(); first = last) {
    while (last < folds.size() && folds[last].sharesPool(folds[first])) ++last;
    foldSets.push_back(folds.subspan(first, last - first));
  }
  return foldSets;
}

int getMaxLeftOutCount(FoldSpan folds) {
  int maxCount = 0;
  for (const Fold& fold : folds) maxCount = std::max(maxCount, getSize(fold.split->leftOut));
  return maxCount;
}

std::vector<int> ClassSizeTracker::countTrainingClassSizes(const Split& split) {
  if (std::exchange(pool_, split.pool) != split.pool) poolClassSizes_ = countClassSizes(design_, *pool_);
  std::vector<int> classSizes = poolClassSizes_;
  for (const int sample : split.leftOut) --classSizes[design_.classLabels[sample]];
  return classSizes;
}

std::vector<int> countMultiplicities(const SampleIndices& samples, int sampleCount) {
  std::vector<int> multiplicities(sampleCount);
  for (const int sample : samples) ++multiplicities[sample];
  return multiplicities;
}

}  // namespace monogene
