#include "gene/gene_values.hpp"

namespace monogene {

void GeneValues::reset(int trainingSize, int classCount) {
  trainingSize_ = trainingSize;
  classCount_ = classCount;
  // One extra element lets the branchless loops write an observation before they know whether it is included.
  if (getSize(storage_) <= trainingSize) storage_.resize(trainingSize + 1);
}

void GeneValues::read(const TrainingSet& training, int gene) {
  reset(training.size(), training.classCount());
  Observation* out = storage_.data();
  for (int i = 0; i < trainingSize_; ++i) {
    *out = {training.value(gene, i), training.label(i)};
    out += isMissing(out->value) ? 0 : 1;
  }
  size_ = out - storage_.data();
}

void GeneValues::readSorted(std::span<const double> row, SampleOrder order, const Design& design,
                            std::span<const int> multiplicities, int trainingSize) {
  reset(trainingSize, design.classCount);
  Observation* out = storage_.data();
  const int* classLabels = design.classLabels.data();
  for (const int sample : order) {
    *out = {row[sample], classLabels[sample]};
    for (int copy = 1; copy < multiplicities[sample]; ++copy) out[copy] = *out;
    out += multiplicities[sample];
  }
  size_ = out - storage_.data();
}

void GeneValues::sort() { std::ranges::sort(std::span(storage_).first(size_), {}, &Observation::value); }

PerClass<int> GeneValues::countClassSizes() const {
  PerClass<int> classSizes(classCount_);
  if (classCount_ == 2) {
    int secondClassCount = 0;
    for (const Observation& observation : observed()) secondClassCount += observation.label;
    return {size() - secondClassCount, secondClassCount};
  }
  for (const Observation& observation : observed()) ++classSizes[observation.label];
  return classSizes;
}

std::span<const int> MultiplicityTracker::getMultiplicities(const SplitPtr& split) {
  if (currentSplit_ && currentSplit_->pool == split->pool) {
    for (const int sample : currentSplit_->leftOut) ++multiplicities_[sample];
    for (const int sample : split->leftOut) --multiplicities_[sample];
  } else {
    multiplicities_ = countMultiplicities(split->listTraining(), getSize(multiplicities_));
  }
  currentSplit_ = split;
  return multiplicities_;
}

}  // namespace monogene
