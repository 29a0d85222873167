#include "select/panel_ranking.hpp"

#include "base/order.hpp"
#include "select/selector.hpp"

namespace monogene {

PanelRanking::PanelRanking(std::vector<ScoredGene> effects, double priorVariance, int maxSize)
    : priorVariance_(priorVariance) {
  if (effects.empty()) return;
  std::vector<ScoredGene> magnitudes = effects;
  for (ScoredGene& magnitude : magnitudes) magnitude.score = std::abs(magnitude.score);
  Selection topGene;
  findBestGene(magnitudes, topGene);
  isFirstSideUp_ = std::ranges::find(effects, topGene.bestGene, &ScoredGene::gene)->score >= 0;
  const auto negateEffects = [&] {
    for (ScoredGene& effect : effects) effect.score = -effect.score;
  };
  if (!isFirstSideUp_) negateEffects();
  firstSideGenes_ = rankTopGenes(effects, maxSize - maxSize / 2);
  negateEffects();
  // Tied genes can head both sides, so the second side lists enough genes to skip those of the first.
  secondSideGenes_ = rankTopGenes(std::move(effects), maxSize);
}

PanelGenes PanelRanking::selectGenes(int size) const {
  size = std::min(size, getSize(secondSideGenes_));
  PanelGenes genes{{firstSideGenes_.begin(), firstSideGenes_.begin() + (size - size / 2)}, {}};
  genes.downGenes.reserve(size / 2);
  for (auto gene = secondSideGenes_.begin(); getSize(genes.downGenes) < size / 2; ++gene) {
    if (std::ranges::find(genes.upGenes, *gene) == genes.upGenes.end()) genes.downGenes.push_back(*gene);
  }
  if (!isFirstSideUp_) std::swap(genes.upGenes, genes.downGenes);
  return genes;
}

double computePanelEffect(const Moments& firstClass, const Moments& secondClass, double priorVariance) {
  return (secondClass.mean - firstClass.mean) /
         std::sqrt(computeVariance(firstClass) + computeVariance(secondClass) + priorVariance);
}

PanelRanking rankPanelGenes(const TrainingSet& training, std::span<const int> geneIndices, int maxSize) {
  std::vector<ScoredGene> effects;
  std::vector<PerClass<Moments>> classMoments;
  std::vector<double> variances;
  GeneValues geneValues;
  for (const int gene : geneIndices) {
    geneValues.read(training, gene);
    if (!Eligibility().isEligible(geneValues)) continue;
    MomentAccumulator accumulator{.origin = geneValues.observed().front().value};
    for (const Observation& observation : geneValues.observed()) accumulator.add(observation.value);
    const double variance = computeVariance(accumulator.getMoments());
    if (variance <= 0 || !std::isfinite(variance)) continue;
    variances.push_back(variance);
    classMoments.push_back(computeClassMoments(geneValues));
    effects.push_back({gene, 0});
  }
  const double priorVariance = median(std::move(variances));
  for (size_t i = 0; i < effects.size(); ++i)
    effects[i].score = computePanelEffect(classMoments[i][0], classMoments[i][1], priorVariance);
  return {std::move(effects), priorVariance, maxSize};
}

}  // namespace monogene
