#include "validate/scheme.hpp"

#include "base/input_error.hpp"

namespace monogene {
namespace {

/// Throws an `InputError` if all samples of a required class are in one group.
void checkClassesSpanGroups(const Design& design, const std::vector<std::string>& classNames) {
  const auto samplesByClass = groupByClass(design, makeIndexRange(getSize(design.classLabels)));
  for (int label = design.outcome().info().firstRequiredClass; label < design.classCount; ++label) {
    const SampleIndices& samples = samplesByClass[label];
    const auto isInFirstGroup = [&](int sample) {
      return design.groupIndices[sample] == design.groupIndices[samples.front()];
    };
    if (std::ranges::all_of(samples, isInFirstGroup)) {
      throw InputError("All “" + classNames[label] +
                       "” samples are in one group, so leaving that group out leaves none for training. The class "
                       "is confounded with the group.");
    }
  }
}

}  // namespace

Splits Scheme::makeSplits(const Design& design, Seed seed, SampleIndicesPtr pool) const {
  if (!pool) pool = std::make_shared<SampleIndices>(makeIndexRange(getSize(design.classLabels)));
  Splits allSplits;
  for (int repeatIndex = 0; repeatIndex < repeatCount; ++repeatIndex)
    std::ranges::move(getSplitter(kind).makeSplits(*this, design, pool, seed, repeatIndex),
                      std::back_inserter(allSplits));
  return allSplits;
}

SchemePlan Scheme::makePlan(const Design& design, const std::vector<std::string>& classNames, Seed seed) const {
  checkClassesSpanGroups(design, classNames);
  const int groupCount = design.countGroups();
  const std::string unitName = groupCount < getSize(design.classLabels) ? " groups" : " samples";
  if (foldCount && *foldCount > groupCount) {
    throw InputError(std::to_string(*foldCount) + " folds are more than the " + std::to_string(groupCount) + unitName +
                     ". Use 2 to " + std::to_string(groupCount) + ".");
  }
  const Splits allSplits = makeSplits(design, seed);
  ClassSizeTracker classSizeTracker(design);
  for (const SplitPtr& split : allSplits) {
    if (split->test.empty())
      throw InputError("This split leaves no sample to test. There are too few" + unitName + " for it.");
    const std::vector<int> classSizes = classSizeTracker.countTrainingClassSizes(*split);
    const auto minClassSize =
        std::min_element(classSizes.begin() + design.outcome().info().firstRequiredClass, classSizes.end());
    if (*minClassSize < 2) {
      throw InputError("A training set would hold " + std::string(*minClassSize == 0 ? "no" : "only one") + " “" +
                       classNames[minClassSize - classSizes.begin()] +
                       "” sample, and a rule needs two. Leave out fewer" + unitName + " at a time.");
    }
  }
  return {getSplitter(kind).describe(*this, design, getSize(allSplits)), getSize(allSplits)};
}

}  // namespace monogene
