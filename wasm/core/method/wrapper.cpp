#include "method/wrapper.hpp"
#include "folds/splitters.hpp"
#include "method/method.hpp"
#include "method/selected_model.hpp"
#include "select/t_test.hpp"

namespace monogene {
namespace {

class WrapperSelector : public Selector {
 public:
  WrapperSelector(ClassifierPtr classifier, int poolSize, SubsetSearch search)
      : classifier_(std::move(classifier)), poolSize_(poolSize), search_(std::move(search)) {}

  [[nodiscard]] Selection select(const TrainingSet& training, const SelectionCutoff& selectionCutoff) const override {
    const std::vector<int> pool = rankTopGenes(makeTTest({})->scoreGenes(training), poolSize_);
    if (pool.empty()) return makeOrderedSelection({}, selectionCutoff);
    SubsetEvaluator evaluator(*classifier_, training, pool);
    std::vector<int> genes = search_(evaluator, std::min(selectionCutoff.geneCounts.back(), getSize(pool)),
                                     deriveSeed(training.seed(), RandomStream::search));
    for (int& gene : genes) gene = pool[gene];
    return makeOrderedSelection(std::move(genes), selectionCutoff);
  }

 private:
  ClassifierPtr classifier_;
  int poolSize_;
  SubsetSearch search_;
};

}  // namespace

SubsetEvaluator::SubsetEvaluator(const Classifier& classifier, const TrainingSet& training, std::span<const int> pool)
    : classifier_(classifier),
      values_(training.copyValues(pool)),
      folds_(makeInnerFolds(training.copyDesign(), training.seed())) {}

std::int64_t SubsetEvaluator::computeLoss(const std::vector<int>& subset) {
  const auto [entry, isNew] = lossBySubset_.try_emplace(subset);
  if (!isNew) return entry->second;
  Scorer scorer(*folds_.front().design);
  for (const Fold& fold : folds_) {
    const TrainingSet training = fold.getTrainingSet(values_);
    // A gene that is eligible in the outer training set may not be in an inner one.
    const std::vector<int> genes = findEligibleGenes(training, {}, subset);
    const FoldResult result = fitOnGenes(classifier_, training, genes, genes.empty() ? -1 : genes.front());
    addPredictions(scorer, addTestPredictions(result, values_, fold), fold);
  }
  return entry->second = scorer.loss();
}

SelectorPtr makeWrapperSelector(ClassifierPtr classifier, int poolSize, SubsetSearch search) {
  return std::make_shared<WrapperSelector>(std::move(classifier), poolSize, std::move(search));
}

}  // namespace monogene
