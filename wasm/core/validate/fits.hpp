#pragma once

#include "classify/classifier.hpp"

namespace monogene {

/// What one fold's model used.
struct FitSummary {
  int geneCount = 0;
  /// Row indices; empty if there are too many to list.
  std::vector<int> genes{};
  /// The number of genes tied for the best score.
  int tiedCount = 0;
  /// Of a one-gene rule, on the transformed scale.
  std::optional<double> cutoff{};
  /// Whether no gene passed α, so that the best gene was used alone.
  std::optional<bool> usedFallback{};
  /// The option value or method that inner validation selected.
  std::optional<std::string> tunedSetting{};
};
BOOST_DESCRIBE_STRUCT(FitSummary, (), (geneCount, genes, tiedCount, cutoff, usedFallback, tunedSetting))

/// Omits the predictions and the model of `result`.
FitSummary summariseFit(const FoldResult& result);

struct GeneFrequency {
  int gene;
  double fraction;
};
BOOST_DESCRIBE_STRUCT(GeneFrequency, (), (gene, fraction))

struct GeneUsage {
  double meanGeneCount = 0;
  /// The fraction of folds that selected each gene, most frequent first; empty if some fold has too many genes to list.
  std::vector<GeneFrequency> stability{};
};
BOOST_DESCRIBE_STRUCT(GeneUsage, (), (meanGeneCount, stability))

/// Summarises the gene selection over `fits`, one for each fold.
GeneUsage computeGeneUsage(std::span<const FitSummary> fits);

}  // namespace monogene
