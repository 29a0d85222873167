// Bø and Jonassen's greedy pairs: repeatedly selects the best remaining gene, and then the gene that separates the
// classes best in combination with it.
#include "gene/moments.hpp"
#include "select/catalogue.hpp"

namespace monogene {
namespace {

class GreedyPairsSelector : public Selector {
 public:
  [[nodiscard]] Selection select(const TrainingSet& training, const SelectionCutoff& selectionCutoff) const override {
    const std::vector<int> genes = findEligibleGenes(training, {});
    // Each row becomes the gene's within-class residuals, normalised to unit length. `effectSizes` holds the
    // differences between the class means in the same units.
    Matrix residuals = training.copyValues(genes);
    imputeMeans(residuals);
    std::array<SampleIndices, 2> samplesByClass;
    for (int i = 0; i < training.size(); ++i) samplesByClass[training.label(i)].push_back(i);
    Vector effectSizes(genes.size());
    for (int gene = 0; gene < getSize(genes); ++gene) {
      const std::array classMoments{computeMoments(getRow(residuals, gene), samplesByClass[0]),
                                    computeMoments(getRow(residuals, gene), samplesByClass[1])};
      const double norm = std::sqrt(
          std::max(computeWithinSumOfSquares(classMoments), 1e-10 * combineMoments(classMoments).sumOfSquares));
      for (int i = 0; i < training.size(); ++i)
        residuals(gene, i) = (residuals(gene, i) - classMoments[training.label(i)].mean) / norm;
      effectSizes[gene] = (classMoments[0].mean - classMoments[1].mean) / norm;
    }

    std::vector<int> remainingGenes = makeIndexRange(getSize(genes));
    std::vector<int> selectedGenes;
    const auto selectBestGene = [&](auto computeScore) {
      std::vector<ScoredGene> scoredGenes;
      for (const int gene : remainingGenes) scoredGenes.push_back({gene, computeScore(gene)});
      Selection selection;
      findBestGene(scoredGenes, selection);
      std::erase(remainingGenes, selection.bestGene);
      selectedGenes.push_back(genes[selection.bestGene]);
      return selection.bestGene;
    };
    const int requestedCount = std::min(selectionCutoff.geneCounts.back(), getSize(genes));
    while (getSize(selectedGenes) < requestedCount) {
      const int firstGene = selectBestGene([&](int gene) { return std::abs(effectSizes[gene]); });
      if (getSize(selectedGenes) == requestedCount) break;
      const Vector correlations = residuals * residuals.row(firstGene).transpose();
      // The squared t of the pair's projection on its diagonal discriminant axis, up to a constant.
      selectBestGene([&](int gene) {
        const double squaredEffectSum = square(effectSizes[firstGene]) + square(effectSizes[gene]);
        return squaredEffectSum > 0 ? squaredEffectSum * squaredEffectSum /
                                          std::max(squaredEffectSum + 2 * effectSizes[firstGene] * effectSizes[gene] *
                                                                          correlations[gene],
                                                   1e-10 * squaredEffectSum)
                                    : 0;
      });
    }
    return makeOrderedSelection(std::move(selectedGenes), selectionCutoff);
  }
};

}  // namespace

SelectorPtr makeGreedyPairsSelector() { return std::make_shared<GreedyPairsSelector>(); }

}  // namespace monogene
