#include "base/entropy.hpp"
#include "gene/entropy_cutoff.hpp"
#include "select/catalogue.hpp"
#include "select/sorted_screen.hpp"

namespace monogene {
namespace {

class CutPointRanker : public SortingRanker {
 public:
  using SortingRanker::SortingRanker;

  [[nodiscard]] double computeScore(const GeneValues& geneValues) const override {
    const std::optional<EntropyCutoff> cutoff = findBestCutoff(geneValues.observed(), geneValues.classCount());
    return cutoff
               ? std::max(computeTotalEntropy(geneValues.countClassSizes()) / geneValues.size() - cutoff->entropy, 0.0)
               : 0;
  }
};

}  // namespace

SelectorPtr makeCutPointSelector(const Eligibility& eligibility) {
  return std::make_shared<CutPointRanker>(eligibility);
}

}  // namespace monogene
