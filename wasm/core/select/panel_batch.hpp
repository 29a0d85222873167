// One pass over the genes finds, for each fold of a batch, the genes that can be at the median variance or among the
// extreme effects. See docs/screens.md.
#pragma once

#include "select/panel_prefilter.hpp"
#include "select/subset_moments.hpp"
#include "select/variance_codes.hpp"

namespace monogene {

class PanelBatch {
 public:
  /// Screens `candidates` in the two-class `folds` of `values` (genes × samples). All arguments must outlive the batch.
  /// @param sideSize The number of extreme effects to find on each side.
  /// @param priorVariances For each fold, its prior variance if that is known, and otherwise NaN.
  /// @param codeBuffer Working memory, which successive batches reuse.
  PanelBatch(const Matrix& values, FoldSpan folds, const PanelCandidates& candidates, int sideSize,
             std::span<const double> priorVariances, std::vector<CodeVector>& codeBuffer);

  /// The bytes of `codeBuffer` that each fold takes.
  static size_t countBytesPerFold(size_t geneCount) { return sizeof(short) * (geneCount + SubsetMoments::kBlockSize); }

  /// The exact prior variance of the fold `foldIndex`; NaN if the screen failed, so that the fold must be refitted.
  [[nodiscard]] double computePriorVariance(int foldIndex) const;
  /// The rows that can have one of the extreme effects in the fold `foldIndex`, given its `priorVariance`.
  [[nodiscard]] std::vector<int> listExtremeGenes(int foldIndex, double priorVariance) const;

 private:
  /// A gene's signed squared effect is `numerator` / (`withinVariance` + prior variance).
  struct GeneEffect {
    int gene;
    float numerator;
    float withinVariance;
  };

  /// What the pass reads for every block. A gene is passed on if its numerator reaches `slope` × its within-class
  /// variance + `offset` on either side.
  struct FoldFilter {
    VarianceCoding coding{};
    std::array<float, 2> slopes{};
    std::array<float, 2> offsets{};
  };

  struct FoldState {
    explicit FoldState(int sideSize) : upEffects(sideSize), downEffects(sideSize) {}

    /// The range that the prior variance is assumed to lie in.
    float minPrior = 0;
    float maxPrior = 0;
    bool hasFailed = false;
    TopThreshold upEffects;
    TopThreshold downEffects;
    std::vector<GeneEffect> effects;
  };

  /// Estimates each fold's range of the prior variance from a sample of the genes.
  void estimatePriorRanges();
  void scanGenes(std::span<const int> genes);
  template <bool kIsComplete>
  void scanBlock(std::span<const int> genes, CodeVector* codes);
  void addEffects(int foldIndex, const int* genes, unsigned laneMask, const std::array<Float4, 2>& numerators,
                  const std::array<Float4, 2>& withinVariances);
  [[nodiscard]] std::span<const CodeVector> getCodes(int foldIndex) const {
    return std::span(codes_).subspan(foldIndex * codeVectorCount_, codeVectorCount_);
  }

  const Matrix& values_;
  FoldSpan folds_;
  const PanelCandidates& candidates_;
  int sideSize_;
  std::span<const double> priorVariances_;
  SubsetMoments moments_;
  std::vector<FoldFilter> filters_;
  std::vector<FoldState> states_;
  /// Folds × `codeVectorCount_`, row-major, for the genes of the last scan.
  std::vector<CodeVector>& codes_;
  size_t codeVectorCount_ = 0;
};

}  // namespace monogene
