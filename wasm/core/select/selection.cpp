#include "select/selection.hpp"

#include <queue>

#include "base/numbers.hpp"

namespace monogene {

GeneIndices Selection::getGenes(int index) const {
  GeneIndices selectedGenes(genes.begin(), genes.begin() + geneCounts[index]);
  for (int mergedCount = 0; mergedCount < index; ++mergedCount) {
    std::inplace_merge(selectedGenes.begin(), selectedGenes.begin() + geneCounts[mergedCount],
                       selectedGenes.begin() + geneCounts[mergedCount + 1]);
  }
  return selectedGenes;
}

void Selection::addCutoff(std::span<int> addedGenes) {
  if (!std::ranges::is_sorted(addedGenes)) std::ranges::sort(addedGenes);
  genes.insert(genes.end(), addedGenes.begin(), addedGenes.end());
  geneCounts.push_back(getSize(genes));
}

void Selection::addAlphaCutoff(std::vector<int> significantGenes) {
  if (fallbackCount == getSize(geneCounts) && significantGenes.empty()) {
    if (fallbackCount++ == 0 && bestGene >= 0) significantGenes.push_back(bestGene);
  } else if (fallbackCount > 0) {
    std::erase(significantGenes, bestGene);
  }
  addCutoff(significantGenes);
}

void Selection::addCountCutoffs(std::vector<int> rankedGenes, std::span<const int> topCounts) {
  for (const int requestedCount : topCounts)
    addCutoff(std::span(rankedGenes).first(std::min(requestedCount, getSize(rankedGenes))).subspan(genes.size()));
}

Selection makeOrderedSelection(std::vector<int> rankedGenes, const SelectionCutoff& selectionCutoff) {
  Selection selection;
  selection.bestGene = rankedGenes.empty() ? -1 : rankedGenes.front();
  selection.tiedCount = rankedGenes.empty() ? 0 : 1;
  selection.addCountCutoffs(std::move(rankedGenes), selectionCutoff.geneCounts);
  return selection;
}

double getTieThreshold(double bestScore) {
  return std::isinf(bestScore) ? bestScore : bestScore - 1e-9 * std::abs(bestScore);
}

std::vector<int> rankTopGenes(std::vector<ScoredGene> genes, int requestedCount) {
  std::ranges::sort(genes, std::greater(), &ScoredGene::score);
  // Indices into `genes` that are tied with the best unselected gene, with the lowest row index on top.
  const auto isLaterRow = [&](int a, int b) { return genes[a].gene > genes[b].gene; };
  std::priority_queue<int, std::vector<int>, decltype(isLaterRow)> tiedQueue(isLaterRow);
  std::vector<bool> isSelected(genes.size());
  std::vector<int> rankedGenes;
  for (int bestIndex = 0, nextIndex = 0; getSize(rankedGenes) < std::min(requestedCount, getSize(genes));) {
    while (isSelected[bestIndex]) ++bestIndex;
    while (nextIndex < getSize(genes) && genes[nextIndex].score >= getTieThreshold(genes[bestIndex].score))
      tiedQueue.push(nextIndex++);
    isSelected[tiedQueue.top()] = true;
    rankedGenes.push_back(genes[tiedQueue.top()].gene);
    tiedQueue.pop();
  }
  return rankedGenes;
}

void findBestGene(std::span<const ScoredGene> genes, Selection& selection) {
  if (genes.empty()) return;
  const double tieThreshold = getTieThreshold(std::ranges::max(genes, {}, &ScoredGene::score).score);
  for (const auto [gene, score] : genes) {
    if (score >= tieThreshold)
      selection.bestGene = selection.tiedCount++ == 0 ? gene : std::min(selection.bestGene, gene);
  }
}

}  // namespace monogene
