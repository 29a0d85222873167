// Information gain, and symmetric uncertainty, which corrects its bias towards genes with many intervals.
#include "select/catalogue.hpp"
#include "select/interval_ranker.hpp"

namespace monogene {
namespace {

double boundInformationGain(double gainBits, double /*entropyBits*/, std::array<int, 2> classSizes) {
  return gainBits / (classSizes[0] + classSizes[1]);
}

double computeSymmetricUncertainty(const Discretisation& discretisation, const GeneValues& geneValues) {
  std::vector<int> intervalSizes;
  std::ranges::transform(discretisation.classCounts, std::back_inserter(intervalSizes), sumCounts);
  return 2 * computeInformationGain(discretisation, geneValues) * geneValues.size() /
         (computeTotalEntropy(intervalSizes) + computeTotalEntropy(geneValues.countClassSizes()));
}

// The entropy of the intervals is at least their information gain.
double boundSymmetricUncertainty(double gainBits, double entropyBits, std::array<int, 2> /*classSizes*/) {
  return 2 * gainBits / (gainBits + entropyBits);
}

}  // namespace

SelectorPtr makeInformationGainSelector(const Eligibility& eligibility) {
  return std::make_shared<IntervalRanker>(eligibility, computeInformationGain, boundInformationGain);
}

SelectorPtr makeSymmetricUncertaintySelector(const Eligibility& eligibility) {
  return std::make_shared<IntervalRanker>(eligibility, computeSymmetricUncertainty, boundSymmetricUncertainty);
}

}  // namespace monogene
