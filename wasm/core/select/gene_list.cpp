#include "select/catalogue.hpp"

namespace monogene {
namespace {

class GeneListRanker : public Ranker {
 public:
  GeneListRanker(std::vector<int> geneIndices, std::shared_ptr<const Ranker> test)
      : geneIndices_(std::move(geneIndices)), test_(std::move(test)) {}

  [[nodiscard]] std::vector<ScoredGene> scoreGenes(const TrainingSet& training) const override {
    std::vector<ScoredGene> scoredGenes = test_->scoreGenes(
        {training.copyValues(geneIndices_), training.copyDesign(), makeIndexRange(training.size()), 0});
    for (ScoredGene& scoredGene : scoredGenes) scoredGene.gene = geneIndices_[scoredGene.gene];
    return scoredGenes;
  }

 private:
  std::vector<int> geneIndices_;
  std::shared_ptr<const Ranker> test_;
};

}  // namespace

SelectorPtr makeGeneListSelector(std::vector<int> geneIndices, std::shared_ptr<const Ranker> test) {
  return std::make_shared<GeneListRanker>(std::move(geneIndices), std::move(test));
}

}  // namespace monogene
