#include "folds/class_pairs.hpp"

#include <map>

namespace monogene {
namespace {

/// A fold that leaves out samples of several classes joins a family only if it leaves out at most this many of each,
/// and at most one in `kMinFamilyClassSizeRatio`.
constexpr int kMaxFamilyLeftOutCount = 4;
constexpr int kMinFamilyClassSizeRatio = 8;

/// A family, with its multiclass folds.
struct FamilyMembers {
  FoldFamily family;
  /// The pool's samples that the family's classes lack; only a family of one fold has any.
  std::vector<SampleIndices> leftOutByClass;
  /// Indices into the fold set.
  std::vector<int> foldIndices;
  /// The subset index for each of those folds (rows) and each class (columns), row-major.
  std::vector<int> subsetIndices;
};

FamilyMembers makeEmptyFamily(const Design& design, const SampleIndices& samples) {
  FamilyMembers members;
  members.leftOutByClass.resize(design.classCount);
  members.family.samplesByClass = groupByClass(design, samples);
  for (int label = 0; label < design.classCount; ++label)
    members.family.subsets.push_back({label, {}, getSize(members.family.samplesByClass[label])});
  return members;
}

bool leavesOutFewSamples(const Fold& fold, const std::vector<SampleIndices>& poolByClass) {
  const SampleIndices& leftOut = fold.split->leftOut;
  const std::vector<int>& labels = fold.design->classLabels;
  if (std::ranges::all_of(leftOut, [&](int sample) { return labels[sample] == labels[leftOut.front()]; })) return true;
  const std::vector<int> leftOutCounts = countClassSizes(*fold.design, leftOut);
  return std::ranges::all_of(leftOut, [&](int sample) {
    const int label = labels[sample];
    return leftOutCounts[label] <=
           std::min(kMaxFamilyLeftOutCount, getSize(poolByClass[label]) / kMinFamilyClassSizeRatio);
  });
}

std::vector<FamilyMembers> divideIntoFamilies(FoldSpan foldSet, bool sharesFits) {
  const Design& design = *foldSet.front().design;
  std::vector<FamilyMembers> families;
  FamilyMembers poolMembers = makeEmptyFamily(design, *foldSet.front().split->pool);
  std::vector<FoldFamily::Subset>& subsets = poolMembers.family.subsets;
  std::map<SampleIndices, int> subsetIndexByLeftOut;
  const std::vector<int> wholeClassIndices = makeIndexRange(design.classCount);
  for (int foldIndex = 0; foldIndex < getSize(foldSet); ++foldIndex) {
    const Fold& fold = foldSet[foldIndex];
    if (!sharesFits || fold.needsModel() || !leavesOutFewSamples(fold, poolMembers.family.samplesByClass)) {
      FamilyMembers& members = families.emplace_back(makeEmptyFamily(design, fold.split->listTraining()));
      members.leftOutByClass = groupByClass(design, fold.split->leftOut);
      members.foldIndices.push_back(foldIndex);
      members.subsetIndices = wholeClassIndices;
      continue;
    }
    poolMembers.foldIndices.push_back(foldIndex);
    const std::vector<SampleIndices> leftOutByClass = groupByClass(design, fold.split->leftOut);
    for (int label = 0; label < design.classCount; ++label) {
      const SampleIndices& leftOut = leftOutByClass[label];
      const int subsetIndex =
          leftOut.empty() ? label : subsetIndexByLeftOut.try_emplace(leftOut, getSize(subsets)).first->second;
      if (subsetIndex == getSize(subsets)) subsets.push_back({label, leftOut, subsets[label].size - getSize(leftOut)});
      poolMembers.subsetIndices.push_back(subsetIndex);
    }
  }
  if (!poolMembers.foldIndices.empty()) families.insert(families.begin(), std::move(poolMembers));
  return families;
}

SampleIndices mergeSamples(const SampleIndices& first, const SampleIndices& second) {
  SampleIndices merged(first.size() + second.size());
  std::ranges::merge(first, second, merged.begin());
  return merged;
}

/// Appends the two-class folds of one fold set to a `PairFolds`, pair by pair.
class FoldSetDivider {
 public:
  FoldSetDivider(FoldSpan foldSet, bool sharesFits, PairFolds& pairFolds)
      : foldSet_(foldSet),
        pairFolds_(pairFolds),
        poolByClass_(groupByClass(*foldSet.front().design, *foldSet.front().split->pool)),
        families_(divideIntoFamilies(foldSet, sharesFits)),
        firstIndex_(pairFolds.foldIndices.size()) {}

  /// @param designByClass For each class, the design in which it is class 1.
  void appendFolds(std::span<const DesignPtr> designByClass) && {
    pairFolds_.foldIndices.resize(firstIndex_ + foldSet_.size() * pairFolds_.pairs.size());
    for (size_t pairIndex = 0; pairIndex < pairFolds_.pairs.size(); ++pairIndex) {
      const auto [firstClass, secondClass] = pairFolds_.pairs[pairIndex];
      pool_ = std::make_shared<const SampleIndices>(mergeSamples(poolByClass_[firstClass], poolByClass_[secondClass]));
      for (FamilyMembers& members : families_) appendContrasts(members, pairIndex, designByClass[secondClass]);
    }
    for (FamilyMembers& members : families_) pairFolds_.families.push_back(std::move(members.family));
  }

 private:
  void appendContrasts(FamilyMembers& members, size_t pairIndex, const DesignPtr& design) {
    FoldFamily& family = members.family;
    const auto [firstClass, secondClass] = pairFolds_.pairs[pairIndex];
    const int classCount = getSize(family.samplesByClass);
    const int firstContrast = getSize(family.contrasts);
    const SampleIndices familyLeftOut =
        mergeSamples(members.leftOutByClass[firstClass], members.leftOutByClass[secondClass]);
    splits_.clear();
    splitIndexBySubset_.assign(family.subsets.size(), -1);
    for (size_t memberIndex = 0; memberIndex < members.foldIndices.size(); ++memberIndex) {
      const int* subsetIndices = &members.subsetIndices[memberIndex * classCount];
      const std::array contrast{subsetIndices[firstClass], subsetIndices[secondClass]};
      const Split& split = *foldSet_[members.foldIndices[memberIndex]].split;
      // The higher subset index nearly identifies a contrast. If it collides, the fit is merely repeated.
      int& splitIndex = splitIndexBySubset_[std::max(contrast[0], contrast[1])];
      if (splitIndex < 0 || family.contrasts[firstContrast + splitIndex].subsetIndices != contrast) {
        splitIndex = getSize(splits_);
        family.contrasts.push_back({contrast, getSize(pairFolds_.folds)});
        family.reducesBothClasses = family.reducesBothClasses || std::min(contrast[0], contrast[1]) >= classCount;
        SampleIndices leftOut = familyLeftOut.empty() ? mergeSamples(family.subsets[contrast[0]].leftOut,
                                                                     family.subsets[contrast[1]].leftOut)
                                                      : familyLeftOut;
        splits_.push_back(std::make_shared<Split>(pool_, std::move(leftOut), SampleIndices(), split.seed));
        pairFolds_.folds.push_back({design, splits_.back(), true});
      }
      SampleIndices& test = splits_[splitIndex]->test;
      test.insert(test.end(), split.test.begin(), split.test.end());
      pairFolds_.foldIndices[firstIndex_ + members.foldIndices[memberIndex] * pairFolds_.pairs.size() + pairIndex] =
          family.contrasts[firstContrast + splitIndex].foldIndex;
    }
    family.contrastOffsets.push_back(getSize(family.contrasts));
  }

  FoldSpan foldSet_;
  PairFolds& pairFolds_;
  std::vector<SampleIndices> poolByClass_;
  std::vector<FamilyMembers> families_;
  size_t firstIndex_;
  /// The pool of the current pair, and its splits in the current family.
  SampleIndicesPtr pool_;
  std::vector<std::shared_ptr<Split>> splits_;
  std::vector<int> splitIndexBySubset_;
};

}  // namespace

std::vector<ClassPair> listClassPairs(int classCount) {
  std::vector<ClassPair> pairs;
  for (int firstClass = 0; firstClass < classCount; ++firstClass) {
    for (int secondClass = firstClass + 1; secondClass < classCount; ++secondClass)
      pairs.push_back({firstClass, secondClass});
  }
  return pairs;
}

PairFolds::PairFolds(FoldSpan multiclassFolds, bool sharesFits)
    : pairs(listClassPairs(multiclassFolds.front().design->classCount)) {
  const Design* previousDesign = nullptr;
  std::vector<DesignPtr> designByClass;
  for (const FoldSpan foldSet : splitIntoFoldSets(multiclassFolds)) {
    const Design& design = *foldSet.front().design;
    if (std::exchange(previousDesign, &design) != &design) {
      designByClass.clear();
      for (int label = 0; label < design.classCount; ++label)
        designByClass.push_back(std::make_shared<Design>(design.makeOneVersusRest(label)));
    }
    FoldSetDivider(foldSet, sharesFits, *this).appendFolds(designByClass);
    ++foldSetCount;
  }
}

}  // namespace monogene
