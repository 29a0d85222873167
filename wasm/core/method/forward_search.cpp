#include "method/wrapper.hpp"

namespace monogene {

std::vector<int> runForwardSearch(SubsetEvaluator& evaluator, int maxSize, Seed /*seed*/) {
  std::vector<int> selectedGenes;
  for (auto minLoss = std::numeric_limits<std::int64_t>::max(); getSize(selectedGenes) < maxSize && minLoss > 0;) {
    int bestGene = -1;
    for (int gene = 0; gene < evaluator.poolSize(); ++gene) {
      if (std::ranges::count(selectedGenes, gene) > 0) continue;
      std::vector<int> subset = selectedGenes;
      subset.push_back(gene);
      std::ranges::sort(subset);
      if (const auto loss = evaluator.computeLoss(subset); loss < minLoss) {
        minLoss = loss;
        bestGene = gene;
      }
    }
    if (bestGene < 0) break;
    selectedGenes.push_back(bestGene);
  }
  return selectedGenes;
}

}  // namespace monogene
