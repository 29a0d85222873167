// A genetic algorithm with binary tournament selection, uniform crossover, one mutation per offspring, and elitism.
#include "method/wrapper.hpp"

namespace monogene {
namespace {

using Subset = std::vector<int>;

/// Inherits each gene's membership from a random parent, flips one gene, and keeps 1 to `maxSize` genes.
Subset makeOffspring(const Subset& firstParent, const Subset& secondParent, int poolSize, int maxSize, Random& random) {
  const int mutatedGene = random.nextIndex(poolSize);
  Subset genes;
  for (int gene = 0; gene < poolSize; ++gene) {
    if (std::ranges::binary_search(random.nextIndex(2) == 0 ? firstParent : secondParent, gene) !=
        (gene == mutatedGene))
      genes.push_back(gene);
  }
  if (genes.empty()) return {random.nextIndex(poolSize)};
  while (getSize(genes) > maxSize) genes.erase(genes.begin() + random.nextIndex(getSize(genes)));
  return genes;
}

}  // namespace

SubsetSearch makeGeneticSearch(int populationSize, int generationCount) {
  return [=](SubsetEvaluator& evaluator, int maxSize, Seed seed) {
    Random random(seed);
    // Orders by loss, then by size, and then by the genes' filter ranks.
    const auto isFitter = [&](const Subset& a, const Subset& b) {
      return std::forward_as_tuple(evaluator.computeLoss(a), a.size(), a) <
             std::forward_as_tuple(evaluator.computeLoss(b), b.size(), b);
    };
    std::vector<Subset> subsets{{0}};
    while (getSize(subsets) < populationSize) {
      Subset genes = makeIndexRange(evaluator.poolSize());
      random.shuffle(genes);
      genes.resize(1 + random.nextIndex(maxSize));
      std::ranges::sort(genes);
      subsets.push_back(std::move(genes));
    }
    const auto selectParent = [&] {
      const Subset& firstCandidate = subsets[random.nextIndex(populationSize)];
      return std::min(firstCandidate, subsets[random.nextIndex(populationSize)], isFitter);
    };
    for (int generation = 0; generation < generationCount; ++generation) {
      std::vector<Subset> nextGeneration{std::ranges::min(subsets, isFitter)};
      while (getSize(nextGeneration) < populationSize) {
        const Subset firstParent = selectParent();
        nextGeneration.push_back(makeOffspring(firstParent, selectParent(), evaluator.poolSize(), maxSize, random));
      }
      subsets = std::move(nextGeneration);
    }
    return std::ranges::min(subsets, isFitter);
  };
}

}  // namespace monogene
