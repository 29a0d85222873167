#include "select/shared_splits.hpp"

#include <map>

#include "base/progress.hpp"

namespace monogene {
namespace {

/// Each split costs a pass over the genes, so with more splits one pass that subtracts the left-out samples is faster.
constexpr size_t kMaxSharedSplitCount = 12;
/// Limits the copy, which the memory estimate does not include, to 128 MB.
constexpr Eigen::Index kMaxCopiedValueCount = 16'000'000;

}  // namespace

bool hasFewSharedSplits(const Matrix& values, FoldSpan folds) {
  if (values.size() > kMaxCopiedValueCount || folds.front().design->classCount != 2 ||
      getMaxLeftOutCount(folds) <= Screen::kMaxPrefilterLeftOutCount)
    return false;
  std::map<const Split*, size_t> foldCountBySplit;
  for (const Fold& fold : folds) {
    ++foldCountBySplit[fold.split.get()];
    if (foldCountBySplit.size() > kMaxSharedSplitCount) return false;
  }
  return folds.size() >= PermutationPrefilter::kMinPermutationCount * foldCountBySplit.size();
}

std::vector<Selection> selectPerSharedSplit(const UnivariateRanker& ranker, const Matrix& values,
                                            std::span<const int> genes, FoldSpan folds,
                                            const SelectionCutoff& selectionCutoff) {
  std::map<const Split*, std::vector<int>> foldIndicesBySplit;
  for (int foldIndex = 0; foldIndex < getSize(folds); ++foldIndex)
    foldIndicesBySplit[folds[foldIndex].split.get()].push_back(foldIndex);
  std::vector<Selection> selections(folds.size());
  ProgressScope progress(getSize(foldIndicesBySplit));
  for (const auto& [split, foldIndices] : foldIndicesBySplit) {
    const Matrix trainingValues =
        folds[foldIndices.front()].getTrainingSet(values).copyValues(makeIndexRange(getGeneCount(values)));
    const SampleIndices train = split->listTraining();
    const SplitPtr fullSplit = makeFullSplit(makeIndexRange(getSize(train)), {}, split->seed);
    Folds trainingFolds;
    for (const int foldIndex : foldIndices) {
      // A univariate ranker reads only the class labels.
      const auto design = std::make_shared<Design>();
      design->classLabels.resize(train.size());
      std::ranges::transform(train, design->classLabels.begin(),
                             [&labels = folds[foldIndex].design->classLabels](int sample) { return labels[sample]; });
      trainingFolds.push_back({design, fullSplit});
    }
    std::vector<Selection> splitSelections;
    progress.runSteps(
        1, [&] { splitSelections = ranker.selectAmongGenes(trainingValues, genes, trainingFolds, selectionCutoff); });
    for (size_t i = 0; i < foldIndices.size(); ++i) selections[foldIndices[i]] = std::move(splitSelections[i]);
  }
  return selections;
}

}  // namespace monogene
