#include "classify/classifier.hpp"

namespace monogene {
namespace {

constexpr int kMaxListedGeneCount = 100;

}  // namespace

GeneValues Features::getSortedGene(int gene) const {
  GeneValues sortedValues;
  sortedValues.read(TrainingSet(values, design, makeIndexRange(size()), seed), gene);
  sortedValues.sort();
  return sortedValues;
}

int findOrAppendGene(GeneIndices& usedGenes, int gene) {
  const int index = static_cast<int>(std::ranges::find(usedGenes, gene) - usedGenes.begin());
  if (index == getSize(usedGenes)) usedGenes.push_back(gene);
  return index;
}

void FoldResult::setGenes(std::span<const int> usedGenes, bool shouldListAllGenes) {
  geneCount = getSize(usedGenes);
  genes = shouldListAllGenes || geneCount <= kMaxListedGeneCount ? GeneIndices(usedGenes.begin(), usedGenes.end())
                                                                 : GeneIndices();
}

}  // namespace monogene
