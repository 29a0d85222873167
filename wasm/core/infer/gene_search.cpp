#include "infer/gene_search.hpp"

#include <set>

#include "base/batch_sizes.hpp"
#include "base/progress.hpp"
#include "infer/correlation_search.hpp"
#include "select/t_test.hpp"
#include "select/wilcoxon.hpp"

namespace monogene {
namespace {

/// A contrast is only compared with α, and a study can have hundreds of contrasts.
constexpr int kMaxContrastPermutationCount = 199;

void appendMaxScores(const UnivariateRanker& test, const Matrix& values, std::span<const int> genes, FoldSpan folds,
                     std::vector<double>& scores) {
  const std::vector<Selection> selections = test.selectAmongGenes(values, genes, folds, {.geneCounts = {1}});
  SampleOrders orders(values);
  if (test.needsSortedValues()) {
    std::set<int> bestGenes;
    for (const Selection& selection : selections) bestGenes.insert(selection.bestGene);
    orders.sortGenes(std::vector(bestGenes.lower_bound(0), bestGenes.end()));
  }
  const std::vector<int> multiplicities(values.cols(), 1);
  GeneValues geneValues;
  for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex) {
    double score = 0;
    if (const int gene = selections[foldIndex].bestGene; gene >= 0) {
      if (test.needsSortedValues()) {
        geneValues.readSorted(getRow(values, gene), orders[gene], *folds[foldIndex].design, multiplicities,
                              getSampleCount(values));
      } else {
        geneValues.read(folds[foldIndex].getTrainingSet(values), gene);
      }
      // Clamped, because JSON cannot store infinity.
      score = std::min(test.computeScore(geneValues), std::numeric_limits<double>::max());
    }
    scores.push_back(score);
  }
}

ClassContrast testClassContrast(const Matrix& values, const GeneSearch& search, const Design& fullDesign,
                                std::array<int, 2> classPair, int permutationCount, Seed seed) {
  const auto [firstClass, secondClass] = classPair;
  SampleIndices samples;
  for (int sample = 0; sample < values.cols(); ++sample) {
    const int label = fullDesign.classLabels[sample];
    if (secondClass < 0 || label == firstClass || label == secondClass) samples.push_back(sample);
  }
  const Design design = fullDesign.makeOneVersusRest(firstClass).selectSamples(samples);
  const LabelPermutations permutations(design, std::min(permutationCount, kMaxContrastPermutationCount), seed);
  const auto runPermutationTest = [&](const Matrix& contrastValues) {
    return computeSignificance(computeMaxStatistics(contrastValues, search, permutations, appendMaxClassStatistics),
                               permutations);
  };
  if (secondClass < 0) return {firstClass, secondClass, runPermutationTest(values)};
  const TrainingSet pairSamples(values, fullDesign, samples, seed);
  return {firstClass, secondClass, runPermutationTest(pairSamples.copyValues(makeIndexRange(getGeneCount(values))))};
}

}  // namespace

void appendMaxClassStatistics(const Matrix& values, std::span<const int> geneIndices, const GeneSearch& search,
                              const LabelPermutations& permutations, int first, int last, PermutationScores& scores) {
  const SplitPtr fullSplit = makeFullSplit(makeIndexRange(getSampleCount(values)), {}, 0);
  Folds folds;
  for (Design& design : permutations.makeDesigns(first, last))
    folds.push_back({std::make_shared<Design>(std::move(design)), fullSplit});
  const bool isWelch = search.isWelch && folds.front().design->classCount == 2;
  ProgressScope progress(2);
  progress.runSteps(1, [&] {
    appendMaxScores(*makeTTest({isWelch, false, search.eligibility}), values, geneIndices, folds, scores[0]);
  });
  progress.runSteps(
      1, [&] { appendMaxScores(*makeWilcoxonTest(search.eligibility), values, geneIndices, folds, scores[1]); });
}

void appendMaxCorrelations(const Matrix& values, std::span<const int> geneIndices, const GeneSearch& /*search*/,
                           const LabelPermutations& permutations, int first, int last, PermutationScores& scores) {
  const Design& design = permutations.design();
  const NullModel nullModel(design);
  Eigen::MatrixXd targets(values.cols(), 1 + last - first);
  targets.col(0) = nullModel.residuals;
  int column = 1;
  // Without groups and strata, permuting the outcomes only permutes their residuals.
  if (!design.stratumIndices && design.countGroups() == values.cols()) {
    for (const std::vector<int>& sourceSamples : permutations.makePermutationIndices(first, last))
      std::ranges::transform(sourceSamples, &targets(0, column++), [&](int i) { return nullModel.residuals[i]; });
  } else {
    for (const Design& permutedDesign : permutations.makeDesigns(first, last))
      targets.col(column++) = NullModel(permutedDesign).residuals;
  }
  const auto maxima =
      findMaxCorrelations(values, geneIndices, makeIndexRange(getSampleCount(values)), nullModel, targets);
  for (size_t statisticIndex = 0; statisticIndex < maxima.size(); ++statisticIndex)
    std::ranges::transform(std::span(maxima[statisticIndex]).subspan(1), std::back_inserter(scores[statisticIndex]),
                           &MaxCorrelation::magnitude);
}

PermutationScores computeMaxStatistics(const Matrix& values, const GeneSearch& search,
                                       const LabelPermutations& permutations, MaxStatistics appendMaxStatistics) {
  std::vector<int> genes = search.genes.empty() ? makeIndexRange(getGeneCount(values)) : search.genes;
  std::ranges::sort(genes);
  const int permutationCount = permutations.size();
  PermutationScores scores(2);
  ProgressScope progress(permutationCount);
  for (int batchStart = 0; batchStart < permutationCount; batchStart += kMaxPermutationsPerBatch) {
    const int batchEnd = std::min(batchStart + kMaxPermutationsPerBatch, permutationCount);
    progress.runSteps(batchEnd - batchStart,
                      [&] { appendMaxStatistics(values, genes, search, permutations, batchStart, batchEnd, scores); });
  }
  return scores;
}

ClassContrasts testClassContrasts(const Matrix& values, const GeneSearch& search, const Design& design,
                                  int permutationCount, Seed seed) {
  ClassContrasts contrasts;
  std::vector<bool> differsFromAllClasses(design.classCount, true);
  ProgressScope progress(design.classCount * (design.classCount + 1) / 2.0);
  for (int firstClass = 0; firstClass < design.classCount; ++firstClass) {
    for (int secondClass = firstClass + 1; secondClass < design.classCount; ++secondClass, progress.advance()) {
      contrasts.pairs.push_back(
          testClassContrast(values, search, design, {firstClass, secondClass}, permutationCount, seed));
      if (contrasts.pairs.back().significance.signal != Signal::real)
        differsFromAllClasses[firstClass] = differsFromAllClasses[secondClass] = false;
    }
  }
  for (int label = 0; label < design.classCount; ++label, progress.advance()) {
    if (!differsFromAllClasses[label]) continue;
    ClassContrast marker = testClassContrast(values, search, design, {label, -1}, permutationCount, seed);
    if (marker.significance.signal == Signal::real) contrasts.markers.push_back(std::move(marker));
  }
  return contrasts;
}

}  // namespace monogene
