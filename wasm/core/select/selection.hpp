#pragma once

#include <boost/container/small_vector.hpp>
#include <limits>
#include <span>
#include <vector>

namespace monogene {

/// Which genes to select: the top `geneCounts[i]`, or those with p < `alphas[i]`. Exactly one of the two lists is
/// non-empty, in ascending order. Several cutoffs give nested gene sets from one ranking.
struct SelectionCutoff {
  /// The gene count that selects all eligible genes.
  static constexpr int kAll = std::numeric_limits<int>::max();

  std::vector<int> geneCounts{};
  std::vector<double> alphas{};

  [[nodiscard]] int getCutoffCount() const { return static_cast<int>(geneCounts.size() + alphas.size()); }
  /// Returns a `SelectionCutoff` with only the cutoff at `index`.
  [[nodiscard]] SelectionCutoff getCutoff(int index) const {
    return geneCounts.empty() ? SelectionCutoff{.alphas = {alphas[index]}}
                              : SelectionCutoff{.geneCounts = {geneCounts[index]}};
  }
};

using GeneIndices = boost::container::small_vector<int, 2>;

/// The nested gene sets that a `SelectionCutoff` selects in one training set. Empty if no gene is eligible.
struct Selection {
  /// Row indices, grouped by the cutoff that adds them, and ascending within each group.
  GeneIndices genes;
  /// The cumulative number of genes at each cutoff.
  GeneIndices geneCounts;
  /// The row index of the top gene; −1 if there is none.
  int bestGene = -1;
  /// The number of genes that are tied for the best score.
  int tiedCount = 0;
  /// The number of leading cutoffs at which no gene has p < α, so that `bestGene` is used as a fallback.
  int fallbackCount = 0;

  /// Returns all genes of the cutoff at `index`, in row order.
  [[nodiscard]] GeneIndices getGenes(int index) const;
  /// Appends a cutoff that adds `addedGenes`, which are sorted in place.
  void addCutoff(std::span<int> addedGenes);
  /// Appends a cutoff that adds `significantGenes`, or falls back to `bestGene`, which must already be set.
  void addAlphaCutoff(std::vector<int> significantGenes);
  /// Appends a cutoff for each of the ascending `topCounts`, from `rankedGenes` (best first).
  void addCountCutoffs(std::vector<int> rankedGenes, std::span<const int> topCounts);
};

/// Builds the selection of a sequential selector from `rankedGenes`, in the order in which they were chosen.
Selection makeOrderedSelection(std::vector<int> rankedGenes, const SelectionCutoff& selectionCutoff);

/// A gene's row index and score; higher is better.
struct ScoredGene {
  int gene;
  double score;
};

/// Returns the minimum score that is tied with `bestScore`, with a relative tolerance of 1e-9.
double getTieThreshold(double bestScore);
/// Returns the row indices of the best `requestedCount` of `genes`, best first. Ties go to the lowest row index.
std::vector<int> rankTopGenes(std::vector<ScoredGene> genes, int requestedCount);
/// Sets `bestGene` and `tiedCount` of a new `selection` from `genes`. Ties go to the lowest row index.
void findBestGene(std::span<const ScoredGene> genes, Selection& selection);

}  // namespace monogene
