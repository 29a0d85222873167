// Ranks genes as MetaIntegrator does (Haynes et al. 2017): by the z of the DerSimonian–Laird random-effects mean of
// Hedges' g over the strata. A gene whose effect differs between strata loses rank.
#include "base/distributions.hpp"
#include "gene/hedges_g.hpp"
#include "select/catalogue.hpp"

namespace monogene {
namespace {

class MetaAnalysisRanker : public Ranker {
 public:
  explicit MetaAnalysisRanker(const Eligibility& eligibility) : eligibility_(eligibility) {}

  [[nodiscard]] std::vector<ScoredGene> scoreGenes(const TrainingSet& training) const override {
    const Design design = training.copyDesign();
    std::vector<std::vector<SampleIndices>> samplesByStratumAndClass;
    for (const SampleIndices& samples : groupByStratum(design))
      samplesByStratumAndClass.push_back(groupByClass(design, samples));
    std::vector<ScoredGene> scoredGenes;
    std::vector<double> row(training.size());
    std::vector<StudyEffect> effects;
    for (const int gene : findEligibleGenes(training, eligibility_)) {
      for (int i = 0; i < training.size(); ++i) row[i] = training.value(gene, i);
      effects.clear();
      for (const std::vector<SampleIndices>& samplesByClass : samplesByStratumAndClass) {
        if (const auto g =
                computeHedgesG(computeMoments(row, samplesByClass[0]), computeMoments(row, samplesByClass[1])))
          effects.push_back(*g);
      }
      const StudyEffect mean =
          effects.empty() ? StudyEffect{0, 1} : computeWeightedMean(effects, estimateMomentTauSquared(effects));
      scoredGenes.push_back({gene, std::abs(mean.value) / std::sqrt(mean.variance)});
    }
    return scoredGenes;
  }

  [[nodiscard]] double computeScoreThreshold(double alpha, int /*classCount*/) const override {
    return std::sqrt(computeChiSquareCritical(alpha, 1));
  }

  // z² is F with a very large denominator df, whose tail is computed in logarithms.
  [[nodiscard]] double computeMinusLogP(double score, const Design& /*design*/) const override {
    return computeFMinusLogP(square(score), 1, 1e9);
  }

 private:
  Eligibility eligibility_;
};

}  // namespace

SelectorPtr makeMetaAnalysisSelector(const Eligibility& eligibility) {
  return std::make_shared<MetaAnalysisRanker>(eligibility);
}

}  // namespace monogene
