#pragma once

#include "classify/classifier.hpp"
#include "gene/moments.hpp"

namespace monogene {

/// Calls `visit(gene, classMoments)` for each gene of `features`, with its per-class moments over the indices
/// `samples`.
template <class Visit>
void forEachGeneMoments(const Features& features, const SampleIndices& samples, Visit visit) {
  const std::vector<SampleIndices> samplesByClass = groupByClass(features.design, samples);
  std::vector<Moments> classMoments(samplesByClass.size());
  for (int gene = 0; gene < features.geneCount(); ++gene) {
    for (size_t classIndex = 0; classIndex < samplesByClass.size(); ++classIndex)
      classMoments[classIndex] = computeMoments(getRow(features.values, gene), samplesByClass[classIndex]);
    visit(gene, std::span<const Moments>(classMoments));
  }
}

}  // namespace monogene
