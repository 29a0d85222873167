#include "method/pipeline.hpp"

#include "base/batch_sizes.hpp"
#include "base/progress.hpp"
#include "method/grid_accumulator.hpp"
#include "method/selected_model.hpp"

namespace monogene {
namespace {

constexpr size_t kMaxBatchGrowthFactor = 8;

class Pipeline : public Method {
 public:
  Pipeline(SelectorPtr selector, SelectionCutoff selectionCutoff, ClassifierPtr classifier)
      : selector_(std::move(selector)),
        selectionCutoff_(std::move(selectionCutoff)),
        classifier_(std::move(classifier)) {}

  [[nodiscard]] FoldResult fit(const TrainingSet& training) const override {
    return fitAtCutoff(*classifier_, training, selector_->select(training, selectionCutoff_), 0);
  }

  [[nodiscard]] FoldResults validate(const Matrix& values, FoldSpan folds) const override {
    return std::move(validateGrid(*selector_, selectionCutoff_, {&classifier_, 1}, values, folds).front());
  }

 private:
  SelectorPtr selector_;
  SelectionCutoff selectionCutoff_;
  ClassifierPtr classifier_;
};

FoldResults predictWithFits(const std::vector<FitResult>& fits, const Matrix& values, FoldSpan folds) {
  FoldResults results;
  results.reserve(fits.size());
  for (const FitResult& fit : fits)
    results.push_back(addTestPredictions(makeFoldResult(fit), values, folds[results.size()]));
  return results;
}

class AllGenesMethod : public Method {
 public:
  explicit AllGenesMethod(ClassifierPtr classifier) : classifier_(std::move(classifier)) {}

  [[nodiscard]] FoldResult fit(const TrainingSet& training) const override {
    return fitOnGenes(*classifier_, training, makeIndexRange(training.geneCount()), 0);
  }

  [[nodiscard]] FoldResults validate(const Matrix& values, FoldSpan folds) const override {
    return predictWithFits(classifier_->fitPerFold(values, folds), values, folds);
  }

 private:
  ClassifierPtr classifier_;
};

}  // namespace

MethodPtr makeSelectionPipeline(SelectorPtr selector, SelectionCutoff selectionCutoff, ClassifierPtr classifier) {
  return std::make_shared<Pipeline>(std::move(selector), std::move(selectionCutoff), std::move(classifier));
}

MethodPtr makeAllGenesMethod(ClassifierPtr classifier) {
  return std::make_shared<AllGenesMethod>(std::move(classifier));
}

JointValidation makeRankingValidation(ClassifierPtr classifier, std::vector<int> geneCounts) {
  return
      [classifier = std::move(classifier), geneCounts = std::move(geneCounts)](const Matrix& values, FoldSpan folds) {
        std::vector<FoldResults> results;
        for (const std::vector<FitResult>& fits : classifier->fitPerGeneCount(values, folds, geneCounts))
          results.push_back(predictWithFits(fits, values, folds));
        return results;
      };
}

std::vector<FoldResults> validateGrid(const Selector& selector, const SelectionCutoff& selectionCutoff,
                                      std::span<const ClassifierPtr> classifiers, const Matrix& values,
                                      FoldSpan folds) {
  GridAccumulator grid(classifiers, values, selectionCutoff.getCutoffCount(), folds.size());
  const bool mayListAllGenes =
      selectionCutoff.geneCounts.empty() || selectionCutoff.geneCounts.back() == SelectionCutoff::kAll;
  const size_t maxListSize = mayListAllGenes
                                 ? getGeneCount(values)
                                 : 12 * std::min(selectionCutoff.geneCounts.back(), getGeneCount(values)) + 100;

  ProgressScope progress(2.0 * getSize(folds));
  // Each batch costs one pass over the genes, so it is as large as the previous batch's list sizes suggest will fit.
  for (size_t expectedListSize = maxListSize; !folds.empty();) {
    const FoldSpan batch = folds.first(std::min(kMaxSelectedGenesPerBatch / expectedListSize + 1, folds.size()));
    folds = folds.subspan(batch.size());
    std::vector<Selection> selections;
    progress.runSteps(getSize(batch), [&] { selections = selector.selectPerFold(values, batch, selectionCutoff); });
    for (size_t foldIndex = 0; foldIndex < batch.size(); ++foldIndex, progress.advance())
      grid.addFold(batch[foldIndex], selections[foldIndex]);
    if (!mayListAllGenes) continue;
    expectedListSize = maxListSize / kMaxBatchGrowthFactor + 1;
    for (const Selection& selection : selections)
      expectedListSize =
          std::clamp(4 * selection.genes.size(), expectedListSize, std::max(expectedListSize, maxListSize));
  }
  return std::move(grid).takeResults();
}

}  // namespace monogene
