#include "validate/fits.hpp"

#include <map>

namespace monogene {

FitSummary summariseFit(const FoldResult& result) {
  FitSummary fit{.geneCount = result.geneCount,
                 .genes = {result.genes.begin(), result.genes.end()},
                 .tiedCount = result.tiedCount};
  if (!isMissing(result.cutoff)) fit.cutoff = result.cutoff;
  if (result.usedFallback) fit.usedFallback = true;
  if (!result.tunedSetting.empty()) fit.tunedSetting = result.tunedSetting;
  return fit;
}

GeneUsage computeGeneUsage(std::span<const FitSummary> fits) {
  GeneUsage usage;
  std::map<int, size_t> indexByGene;
  for (const FitSummary& fit : fits) {
    usage.meanGeneCount += fit.geneCount;
    for (const int gene : fit.genes) {
      const auto [entry, isNew] = indexByGene.try_emplace(gene, usage.stability.size());
      if (isNew) usage.stability.push_back({gene, 0});
      ++usage.stability[entry->second].fraction;
    }
  }
  usage.meanGeneCount /= getSize(fits);
  if (std::ranges::any_of(fits, [](const FitSummary& fit) { return getSize(fit.genes) < fit.geneCount; }))
    usage.stability.clear();
  for (GeneFrequency& frequency : usage.stability) frequency.fraction /= getSize(fits);
  std::ranges::stable_sort(usage.stability, std::greater(), &GeneFrequency::fraction);
  return usage;
}

}  // namespace monogene
