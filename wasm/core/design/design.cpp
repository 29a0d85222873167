#include "design/design.hpp"

#include <algorithm>
#include <set>

#include "base/numbers.hpp"
#include "base/order.hpp"

namespace monogene {

namespace {

template <class T>
std::vector<T> selectElements(const std::vector<T>& elements, std::span<const int> samples) {
  std::vector<T> selected(samples.size());
  std::ranges::transform(samples, selected.begin(), [&](int sample) { return elements[sample]; });
  return selected;
}

}  // namespace

std::vector<double> Design::getSampleCovariates(int sample) const {
  std::vector<double> sampleCovariates;
  for (const Covariate& covariate : getCovariates()) sampleCovariates.push_back(covariate.values[sample]);
  return sampleCovariates;
}

int Design::countGroups() const { return getSize(std::set(groupIndices.begin(), groupIndices.end())); }

int Design::countStrata() const {
  return stratumIndices && !stratumIndices->empty() ? std::ranges::max(*stratumIndices) + 1 : 1;
}

Design Design::selectSamples(std::span<const int> samples) const {
  Design subset{selectElements(classLabels, samples), classCount, selectElements(groupIndices, samples), positiveClass};
  if (times) subset.times = selectElements(*times, samples);
  if (stratumIndices) subset.stratumIndices = selectElements(*stratumIndices, samples);
  if (specimenIndices) subset.specimenIndices = selectElements(*specimenIndices, samples);
  if (covariates) {
    for (Covariate& covariate : subset.covariates.emplace(*covariates))
      covariate.values = selectElements(covariate.values, samples);
  }
  return subset;
}

Design Design::makeOneVersusRest(int label) const {
  Design binaryDesign = *this;
  binaryDesign.classCount = 2;
  binaryDesign.positiveClass = label == positiveClass ? 1 : 0;
  for (int& sampleLabel : binaryDesign.classLabels) sampleLabel = sampleLabel == label ? 1 : 0;
  return binaryDesign;
}

std::vector<SampleIndices> groupByClass(const Design& design, const SampleIndices& samples) {
  std::vector<SampleIndices> samplesByClass(design.classCount);
  const std::vector<int> classSizes = countClassSizes(design, samples);
  std::vector<int*> nextElements;
  for (int label = 0; label < design.classCount; ++label) {
    samplesByClass[label].resize(classSizes[label]);
    nextElements.push_back(samplesByClass[label].data());
  }
  for (const int sample : samples) *nextElements[design.classLabels[sample]]++ = sample;
  return samplesByClass;
}

std::vector<int> countClassSizes(const Design& design, const SampleIndices& samples) {
  std::vector<int> classSizes(design.classCount);
  for (const int sample : samples) ++classSizes[design.classLabels[sample]];
  return classSizes;
}

std::vector<SampleIndices> groupByStratum(const Design& design, const SampleIndices& samples) {
  std::vector<SampleIndices> samplesByStratum(design.countStrata());
  for (const int sample : samples) samplesByStratum[design.getStratum(sample)].push_back(sample);
  return samplesByStratum;
}

std::vector<SampleIndices> groupByStratum(const Design& design) {
  return groupByStratum(design, makeIndexRange(getSize(design.classLabels)));
}

SampleIndices orderByTime(const Design& design) {
  return design.times ? argsort(*design.times) : makeIndexRange(getSize(design.classLabels));
}

}  // namespace monogene
