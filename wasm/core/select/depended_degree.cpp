// Wang and Gotoh's α depended degree.
#include "select/catalogue.hpp"
#include "select/interval_ranker.hpp"

namespace monogene {
namespace {

double computePurity(const PerClass<int>& counts) { return 1.0 * std::ranges::max(counts) / sumCounts(counts); }

// Distinct purities differ by at least 1/n², so a tie-breaking term below that cannot reorder them.
double computeMinPurityScore(const Discretisation& discretisation, const GeneValues& geneValues) {
  const double purity = computePurity(std::ranges::min(discretisation.classCounts, {}, computePurity));
  const double relativeGain =
      computeInformationGain(discretisation, geneValues) / (std::log2(geneValues.classCount()) * 1.001);
  return purity + 1 / (square<double>(geneValues.trainingSize()) * (discretisation.size() - relativeGain));
}

}  // namespace

SelectorPtr makeDependedDegreeSelector(std::optional<double> minPurity, const Eligibility& eligibility) {
  if (!minPurity) return std::make_shared<IntervalRanker>(eligibility, computeMinPurityScore);
  return std::make_shared<IntervalRanker>(
      eligibility, [purityThreshold = *minPurity](const Discretisation& discretisation, const GeneValues& geneValues) {
        double pureSampleCount = 0;
        for (const PerClass<int>& counts : discretisation.classCounts)
          pureSampleCount += computePurity(counts) >= purityThreshold ? sumCounts(counts) : 0;
        return pureSampleCount / geneValues.size();
      });
}

}  // namespace monogene
