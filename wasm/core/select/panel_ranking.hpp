#pragma once

#include "gene/moments.hpp"
#include "select/selection.hpp"

// The ranking of genes for a small panel, by the effect (m₂ − m₁) / √(v₁ + v₂ + s₀²) of two classes with means m and
// variances v. The prior variance s₀² is the median variance of the eligible genes.
namespace monogene {

/// The genes of one panel, as row indices, most extreme first.
struct PanelGenes {
  std::vector<int> upGenes;
  std::vector<int> downGenes;
};

/// The most extreme genes on both sides, from which the panels of all sizes up to a maximum are taken.
class PanelRanking {
 public:
  /// A ranking without any eligible gene.
  PanelRanking() = default;
  /// @param effects The signed effects of all eligible genes, or at least of the ⌈`maxSize` / 2⌉ most extreme ones on
  ///   each side and those tied with them.
  PanelRanking(std::vector<ScoredGene> effects, double priorVariance, int maxSize);

  /// Takes ⌈`size` / 2⌉ genes from the side of the largest absolute effect, and the remainder from the other side.
  /// `size` is reduced to the number of eligible genes.
  [[nodiscard]] PanelGenes selectGenes(int size) const;
  [[nodiscard]] double priorVariance() const { return priorVariance_; }

 private:
  double priorVariance_ = kMissing;
  bool isFirstSideUp_ = true;
  /// Row indices, most extreme first.
  std::vector<int> firstSideGenes_;
  std::vector<int> secondSideGenes_;
};

/// The sample variance, with n − 1 degrees of freedom.
inline double computeVariance(const Moments& moments) { return moments.sumOfSquares / (moments.n - 1); }

/// The signed effect of a gene with the moments `firstClass` and `secondClass`.
double computePanelEffect(const Moments& firstClass, const Moments& secondClass, double priorVariance);

/// Ranks the eligible rows among `geneIndices` of the two-class `training`, for panels of up to `maxSize` genes. This
/// is the reference implementation for `rankPanelGenesPerFold`.
PanelRanking rankPanelGenes(const TrainingSet& training, std::span<const int> geneIndices, int maxSize);

}  // namespace monogene
