#include "infer/added_value.hpp"

#include "base/batch_sizes.hpp"
#include "base/order.hpp"
#include "base/progress.hpp"
#include "infer/calibrated_constants.hpp"
#include "infer/correlation_search.hpp"
#include "infer/score_evaluation.hpp"

namespace monogene {
namespace {

/// The test needs this many more samples than the covariates have columns.
constexpr int kMinResidualDf = 6;

/// The variance of a residual, and possibly of a gene, depends on the predicted risk. Residuals are therefore permuted
/// only within each stratum's quantiles of that risk or, with more than two classes, within the most probable class.
std::vector<int> assignRiskBlocks(const std::vector<NullModel>& nullModels, const Design& design) {
  std::vector<int> blockIndices(design.classLabels.size());
  for (const SampleIndices& samples : groupByStratum(design)) {
    const std::vector<double> linearPredictors = toStdVector(Vector(nullModels.front().linearPredictors(samples)));
    const int blockCount = std::clamp(getSize(samples) / kSamplesPerRiskStratum, 1, kMaxRiskStratumCount);
    std::vector<double> boundaries;
    for (int blockIndex = 1; blockIndex < blockCount; ++blockIndex)
      boundaries.push_back(quantile(linearPredictors, 1.0 * blockIndex / blockCount));
    for (const int sample : samples) {
      const auto getLinearPredictor = [&](const NullModel& nullModel) { return nullModel.linearPredictors[sample]; };
      blockIndices[sample] = static_cast<int>(
          nullModels.size() > 1
              ? std::ranges::max_element(nullModels, {}, getLinearPredictor) - nullModels.begin()
              : std::ranges::lower_bound(boundaries, getLinearPredictor(nullModels.front())) - boundaries.begin());
    }
  }
  return blockIndices;
}

Eigen::MatrixXd permuteResiduals(const std::vector<NullModel>& nullModels,
                                 const std::vector<std::vector<int>>& permutationIndices) {
  Eigen::MatrixXd targets(permutationIndices.front().size(), permutationIndices.size() * nullModels.size());
  int column = 0;
  for (const std::vector<int>& sourceSamples : permutationIndices) {
    for (const NullModel& nullModel : nullModels) {
      std::ranges::transform(sourceSamples, &targets(0, column), [&](int i) { return nullModel.residuals[i]; });
      nullModel.residualise(targets.col(column++));
    }
  }
  return targets;
}

std::optional<double> estimateAdjustedRatio(std::span<const double> geneValues, const Design& design) {
  if (design.classCount > 2) return std::nullopt;
  const std::optional<RegressionTable> table = fitRegressionTable(geneValues, makePositiveVersusRest(design));
  if (!table || table->terms.front().status != TermStatus::estimated) return std::nullopt;
  return table->terms.front().ratio.value;
}

}  // namespace

AddedValueTest testAddedValue(const Matrix& values, const std::vector<int>& genes, const Design& design,
                              int permutationCount, Seed seed, std::optional<int> ruleGene) {
  const std::vector<int> searchedGenes = genes.empty() ? makeIndexRange(getGeneCount(values)) : genes;
  SampleIndices completeCases = makeIndexRange(getSampleCount(values));
  std::erase_if(completeCases,
                [&](int sample) { return std::ranges::any_of(design.getSampleCovariates(sample), isMissing); });
  const Design completeDesign = design.selectSamples(completeCases);
  // Each stratum has its own intercept, so that a covariate's differences between strata do not bias its coefficient.
  const StratumIntercepts intercepts(completeDesign);
  if (getSize(completeCases) < CovariateEncoder(completeDesign).size() + intercepts.size() + kMinResidualDf)
    return {{.signal = Signal::tooFewSamples, .pByStatistic = {}, .minAttainableP = 1}, -1, getSize(completeCases)};

  std::vector<NullModel> nullModels;
  for (int label = design.classCount == 2 ? 1 : 0; label < design.classCount; ++label)
    nullModels.emplace_back(completeDesign.makeOneVersusRest(label), intercepts);
  const LabelPermutations permutations(completeDesign, permutationCount, seed,
                                       assignRiskBlocks(nullModels, completeDesign));
  // The maxima over the classes' null models, by statistic and then by permutation.
  const auto searchGenes = [&](std::span<const int> geneIndices,
                               const std::vector<std::vector<int>>& permutationIndices,
                               std::array<double, 2> testedMagnitudes) {
    auto maxima = findMaxCorrelations(values, geneIndices, completeCases, nullModels.front(),
                                      permuteResiduals(nullModels, permutationIndices), testedMagnitudes);
    for (std::vector<MaxCorrelation>& correlations : maxima) {
      for (size_t i = 0; i < permutationIndices.size(); ++i) {
        correlations[i] = std::ranges::max(std::span(correlations).subspan(i * nullModels.size(), nullModels.size()),
                                           {}, &MaxCorrelation::magnitude);
      }
      correlations.resize(permutationIndices.size());
    }
    return maxima;
  };
  const std::vector<int> observedIndices = permutations.makePermutationIndices(0, 1).front();
  std::array<double, 2> ruleGeneMagnitudes{1, 1};
  if (ruleGene) {
    const auto correlations = searchGenes(std::array{*ruleGene}, {observedIndices}, ruleGeneMagnitudes);
    ruleGeneMagnitudes = {correlations[0].front().magnitude, correlations[1].front().magnitude};
  }

  const int batchSize = kMaxPermutationsPerBatch / getSize(nullModels);
  PermutationScores maxStatistics(2);
  std::array<int, 2> topGenes{};
  ProgressScope progress(permutations.size());
  for (int batchStart = 0; batchStart < permutations.size(); batchStart += batchSize) {
    const int batchEnd = std::min(batchStart + batchSize, permutations.size());
    progress.runSteps(batchEnd - batchStart, [&] {
      auto permutationIndices = permutations.makePermutationIndices(batchStart, batchEnd);
      permutationIndices.insert(permutationIndices.begin(), observedIndices);
      const auto maxima = searchGenes(searchedGenes, permutationIndices, ruleGeneMagnitudes);
      for (size_t statisticIndex = 0; statisticIndex < maxima.size(); ++statisticIndex) {
        topGenes[statisticIndex] = maxima[statisticIndex].front().gene;
        std::ranges::transform(std::span(maxima[statisticIndex]).subspan(1),
                               std::back_inserter(maxStatistics[statisticIndex]), &MaxCorrelation::magnitude);
      }
    });
  }
  const Significance significance = computeSignificance(maxStatistics, permutations);
  AddedValueTest test{significance, topGenes[significance.bestStatisticIndex], getSize(completeCases)};
  if (!ruleGene) return test;

  for (size_t statisticIndex = 0; statisticIndex < maxStatistics.size(); ++statisticIndex)
    maxStatistics[statisticIndex].front() = ruleGeneMagnitudes[statisticIndex];
  test.ruleGene = {*ruleGene, std::max(computeSignificance(maxStatistics, permutations).p, test.p),
                   estimateAdjustedRatio(getRow(values, *ruleGene), design)};
  return test;
}

}  // namespace monogene
