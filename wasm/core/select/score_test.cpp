#include "select/score_test.hpp"

#include "base/batch_sizes.hpp"
#include "base/distributions.hpp"
#include "base/progress.hpp"
#include "gene/moments.hpp"
#include "select/correlation_screen.hpp"

namespace monogene {
namespace {

class ScoreTest : public Ranker {
 public:
  [[nodiscard]] std::vector<ScoredGene> scoreGenes(const TrainingSet& training) const override {
    const NullModel nullModel(training.copyDesign());
    std::vector<ScoredGene> scoredGenes;
    for (int gene = 0; gene < training.geneCount(); ++gene) {
      const double correlation = computePartialCorrelation(training, gene, nullModel);
      if (!isMissing(correlation)) scoredGenes.push_back({gene, std::abs(correlation)});
    }
    return scoredGenes;
  }

  [[nodiscard]] std::vector<Selection> selectPerFold(const Matrix& values, FoldSpan folds,
                                                     const SelectionCutoff& selectionCutoff) const override {
    const size_t valuesPerFold = values.cols() * (1 + CovariateEncoder(*folds.front().design).size());
    std::vector<Selection> selections;
    ProgressScope progress(getSize(folds));
    forEachBatch(folds, kMaxTargetValuesPerBatch / valuesPerFold + 1, [&](FoldSpan batch) {
      std::vector<CandidateSet> candidateSets(batch.size(), CandidateSet(selectionCutoff, {}));
      progress.runSteps(getSize(batch), [&] { screenCorrelations(values, batch, candidateSets); });
      for (size_t foldIndex = 0; foldIndex < batch.size(); ++foldIndex)
        selections.push_back(finishSelection(candidateSets[foldIndex], batch[foldIndex].getTrainingSet(values)));
    });
    return selections;
  }

  [[nodiscard]] double computeMinusLogP(double score, const Design& design) const override {
    const double df = countCorrelationDf(design);
    return computeFMinusLogP(df * score * score / std::max(1 - score * score, 0.0), 1, df);
  }

 private:
  static Selection finishSelection(CandidateSet& candidateSet, const TrainingSet& training) {
    std::optional<NullModel> nullModel;
    return candidateSet.finishSelection(
        [&](const ScoreBounds& bounds) {
          if (!nullModel) nullModel.emplace(training.copyDesign());
          return std::abs(computePartialCorrelation(training, bounds.gene, *nullModel));
        },
        {});
  }
};

}  // namespace

bool residualiseGene(Eigen::Ref<Vector> values, const NullModel& nullModel) {
  // Unlike `hasNaN`, the sum is vectorised.
  if (isMissing(values.sum())) {
    const auto [n, mean, sumOfSquares] =
        computeMoments({values.data(), static_cast<size_t>(values.size())}, makeIndexRange(getSize(values)));
    if (2 * n < getSize(values) || sumOfSquares == 0) return false;
    std::ranges::replace_if(values, isMissing, mean);
  }
  return nullModel.residualise(values);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a writable Eigen::Ref is passed by value.
double computePartialCorrelation(Eigen::Ref<Vector> values, const NullModel& nullModel) {
  return residualiseGene(values, nullModel) ? values.dot(nullModel.residuals) : kMissing;
}

double computePartialCorrelation(const TrainingSet& training, int gene, const NullModel& nullModel) {
  Vector values(training.size());
  for (int i = 0; i < training.size(); ++i) values[i] = training.value(gene, i);
  return computePartialCorrelation(values, nullModel);
}

double countCorrelationDf(const Design& design) {
  return std::max(getSize(design.classLabels) - design.countStrata() - 1, 1);
}

std::shared_ptr<const Ranker> makeScoreTest() { return std::make_shared<ScoreTest>(); }

}  // namespace monogene
