#pragma once

#include <functional>
#include <map>

#include "classify/classifier.hpp"
#include "select/selector.hpp"

namespace monogene {

/// Evaluates subsets of the genes in `pool` by the classifier's loss under inner validation, and caches the losses.
class SubsetEvaluator {
 public:
  SubsetEvaluator(const Classifier& classifier, const TrainingSet& training, std::span<const int> pool);

  [[nodiscard]] int poolSize() const { return getGeneCount(values_); }
  /// See `Scorer`. `subset` holds ascending indices into the pool, which is in the order of the filter's ranking.
  std::int64_t computeLoss(const std::vector<int>& subset);

 private:
  const Classifier& classifier_;
  Matrix values_;
  Folds folds_;
  std::map<std::vector<int>, std::int64_t> lossBySubset_;
};

/// Returns a subset of at most `maxSize` indices into the evaluator's pool.
using SubsetSearch = std::function<std::vector<int>(SubsetEvaluator& evaluator, int maxSize, Seed seed)>;

/// A selector that runs `search` among the top `poolSize` genes by the t-test, evaluating subsets with `classifier`.
SelectorPtr makeWrapperSelector(ClassifierPtr classifier, int poolSize, SubsetSearch search);

/// Greedy forward selection: adds the gene that lowers the loss most, until none lowers it.
std::vector<int> runForwardSearch(SubsetEvaluator& evaluator, int maxSize, Seed seed);
/// A genetic algorithm that evolves `populationSize` subsets for `generationCount` generations.
SubsetSearch makeGeneticSearch(int populationSize, int generationCount);

}  // namespace monogene
