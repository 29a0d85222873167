#include "teach/one_gene.hpp"

#include <numbers>

#include "base/distributions.hpp"
#include "base/entropy.hpp"
#include "select/t_test.hpp"
#include "select/wilcoxon.hpp"

namespace monogene {

CutoffSummary summariseCutoff(const GeneValues& geneValues, double cutoff) {
  std::array<int, 2> lowCounts{};
  std::array<int, 2> highCounts{};
  for (const auto [value, label] : geneValues.observed()) ++(value <= cutoff ? lowCounts : highCounts)[label];
  return {cutoff, (computeTotalEntropy(lowCounts) + computeTotalEntropy(highCounts)) / geneValues.size(),
          1.0 * lowCounts[0] / (lowCounts[0] + highCounts[0]), 1.0 * highCounts[1] / (lowCounts[1] + highCounts[1])};
}

TwoSampleTests computeTwoSampleTests(const GeneValues& sortedValues) {
  const double z = makeWilcoxonTest({})->computeScore(sortedValues);
  return {std::sqrt(computePooledTest(computeClassMoments(sortedValues)).f),
          -makeTTest({})->computeScore(sortedValues) / std::numbers::ln10, z,
          std::log10(computeChiSquareTail(z * z, 1))};
}

}  // namespace monogene
