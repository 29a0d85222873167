#include "select/class_pair_screen.hpp"

#include <map>

#include "base/progress.hpp"

namespace monogene {

// A family costs a pass over its samples. With few classes, subtracting each k-fold's test samples costs less.
bool ClassPairRanker::isPairScreenFaster(const Matrix& values, const PairFolds& pairFolds,
                                         const SelectionCutoff& selectionCutoff) {
  constexpr size_t kMinPairCountForKFold = 28;
  constexpr int kMaxFamiliesPerFoldSet = 3;
  const int maxGeneCount = selectionCutoff.geneCounts.empty() ? 0 : selectionCutoff.geneCounts.back();
  return maxGeneCount <= getGeneCount(values) / 2 &&
         (pairFolds.pairs.size() >= kMinPairCountForKFold ||
          getSize(pairFolds.families) <= kMaxFamiliesPerFoldSet * pairFolds.foldSetCount);
}

std::vector<Selection> ClassPairRanker::selectPerClassPair(const Matrix& values, const PairFolds& pairFolds,
                                                           const SelectionCutoff& selectionCutoff) const {
  std::map<int, std::vector<double>> criticalValuesBySize;
  std::vector<CandidateSet> candidateSets;
  candidateSets.reserve(pairFolds.folds.size());
  for (const Fold& fold : pairFolds.folds) {
    const auto [entry, isNew] = criticalValuesBySize.try_emplace(fold.split->trainingSize());
    for (size_t i = 0; isNew && i < selectionCutoff.alphas.size(); ++i)
      entry->second.push_back(computeCriticalValue(selectionCutoff.alphas[i], 2, entry->first));
    candidateSets.emplace_back(selectionCutoff, entry->second);
  }

  const std::unique_ptr<ClassPairScreen> screen = makePairScreen(values, pairFolds);
  screen->selectsOneGene = selectionCutoff.geneCounts == std::vector{1};
  ProgressScope progress(getGeneCount(values));
  forEachTile(makeIndexRange(getGeneCount(values)), [&](std::span<const int> tile) {
    screen->screenTile(tile, candidateSets);
    progress.advance(getSize(tile));
  });

  std::vector<double> thresholds;
  for (const double alpha : selectionCutoff.alphas) thresholds.push_back(computeScoreThreshold(alpha, 2));
  std::vector<Selection> selections;
  selections.reserve(candidateSets.size());
  GeneValues geneValues;
  const CandidateSet::ExactScore computeExactScore = [&](const ScoreBounds& bounds) {
    if (needsSortedValues()) return bounds.low;
    geneValues.read(pairFolds.folds[selections.size()].getTrainingSet(values), bounds.gene);
    return eligibility().isEligible(geneValues) ? computeScore(geneValues) : kMissing;
  };
  for (CandidateSet& candidateSet : candidateSets) {
    selections.push_back(candidateSet.finishSelection(computeExactScore, thresholds));
    selections.back().tiedCount += screen->countUnlistedTies(getSize(selections) - 1);
  }
  return selections;
}

}  // namespace monogene
