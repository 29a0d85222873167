#include "method/grid_accumulator.hpp"

#include "method/selected_model.hpp"

namespace monogene {
namespace {

void copySelectionInfo(FoldResult& result, const Selection& selection, int cutoffIndex) {
  result.tiedCount = selection.tiedCount;
  result.usedFallback = cutoffIndex < selection.fallbackCount;
}

void classifyAtCutoffs(const Classifier& classifier, FastPath* fastPath, const Matrix& values, const Fold& fold,
                       const Selection& selection, std::span<FoldResult> resultsByCutoff) {
  if (fastPath != nullptr && !fold.needsModel() && !selection.genes.empty())
    fastPath->predictFold(fold, selection, resultsByCutoff);
  for (int cutoffIndex = 0; cutoffIndex < getSize(resultsByCutoff); ++cutoffIndex) {
    FoldResult& result = resultsByCutoff[cutoffIndex];
    if (result.predictions.empty()) {
      result = addTestPredictions(fitAtCutoff(classifier, fold.getTrainingSet(values), selection, cutoffIndex), values,
                                  fold);
      continue;
    }
    copySelectionInfo(result, selection, cutoffIndex);
    result.setGenes(std::span(selection.genes).first(selection.geneCounts[cutoffIndex]), fold.shouldListAllGenes);
    std::ranges::sort(result.genes);
  }
}

}  // namespace

FoldResult fitAtCutoff(const Classifier& classifier, const TrainingSet& training, const Selection& selection,
                       int cutoffIndex) {
  FoldResult result = fitOnGenes(classifier, training, selection.getGenes(cutoffIndex), selection.bestGene);
  copySelectionInfo(result, selection, cutoffIndex);
  return result;
}

GridAccumulator::GridAccumulator(std::span<const ClassifierPtr> classifiers, const Matrix& values, int cutoffCount,
                                 size_t foldCount)
    : classifiers_(classifiers),
      values_(values),
      resultsByCutoff_(cutoffCount),
      grid_(cutoffCount * classifiers.size()) {
  for (FoldResults& results : grid_) results.reserve(foldCount);
  for (const ClassifierPtr& classifier : classifiers) fastPaths_.push_back(classifier->makeFastPath(values));
}

void GridAccumulator::addFold(const Fold& fold, const Selection& selection) {
  for (size_t classifierIndex = 0; classifierIndex < classifiers_.size(); ++classifierIndex) {
    classifyAtCutoffs(*classifiers_[classifierIndex], fastPaths_[classifierIndex].get(), values_, fold, selection,
                      resultsByCutoff_);
    for (size_t cutoffIndex = 0; cutoffIndex < resultsByCutoff_.size(); ++cutoffIndex)
      grid_[cutoffIndex * classifiers_.size() + classifierIndex].push_back(
          std::exchange(resultsByCutoff_[cutoffIndex], {}));
  }
}

}  // namespace monogene
