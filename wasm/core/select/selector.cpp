#include "select/selector.hpp"

#include "base/progress.hpp"

namespace monogene {

bool Eligibility::isEligible(const GeneValues& geneValues) const {
  const auto observed = geneValues.observed();
  if (2 * geneValues.size() < geneValues.trainingSize() || std::ranges::min(geneValues.countClassSizes()) < 2)
    return false;
  if (requiresComplete &&
      (geneValues.size() < geneValues.trainingSize() ||
       std::ranges::any_of(observed, [&](const Observation& observation) { return isViolation(observation.value); }))) {
    return false;
  }
  return std::ranges::any_of(
      observed, [&](const Observation& observation) { return observation.value != observed.back().value; });
}

std::vector<int> findEligibleGenes(const TrainingSet& training, const Eligibility& eligibility) {
  return findEligibleGenes(training, eligibility, makeIndexRange(training.geneCount()));
}

std::vector<int> findEligibleGenes(const TrainingSet& training, const Eligibility& eligibility,
                                   std::vector<int> genes) {
  GeneValues values;
  std::erase_if(genes, [&](int gene) {
    values.read(training, gene);
    return !eligibility.isEligible(values);
  });
  return genes;
}

std::vector<Selection> Selector::selectPerFold(const Matrix& values, FoldSpan folds,
                                               const SelectionCutoff& selectionCutoff) const {
  std::vector<Selection> selections;
  ProgressScope progress(getSize(folds));
  for (const Fold& fold : folds) {
    selections.push_back(select(fold.getTrainingSet(values), selectionCutoff));
    progress.advance();
  }
  return selections;
}

double Ranker::computeScoreThreshold(double /*alpha*/, int /*classCount*/) const {
  throw std::logic_error("computeScoreThreshold requires a ranker with p-values");
}

Selection Ranker::selectFromScores(const std::vector<ScoredGene>& genes, int classCount,
                                   const SelectionCutoff& selectionCutoff) const {
  Selection selection;
  findBestGene(genes, selection);
  double previousThreshold = kMissing;
  for (const double alpha : selectionCutoff.alphas) {
    const double scoreThreshold = computeScoreThreshold(alpha, classCount);
    std::vector<int> significantGenes;
    for (const auto [gene, score] : genes) {
      if (score > scoreThreshold && !(score > previousThreshold)) significantGenes.push_back(gene);
    }
    selection.addAlphaCutoff(std::move(significantGenes));
    previousThreshold = scoreThreshold;
  }
  if (!selectionCutoff.geneCounts.empty())
    selection.addCountCutoffs(rankTopGenes(genes, selectionCutoff.geneCounts.back()), selectionCutoff.geneCounts);
  return selection;
}

}  // namespace monogene
