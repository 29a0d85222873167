#include "infer/cohort_permutations.hpp"

#include "base/batch_sizes.hpp"
#include "base/progress.hpp"
#include "classify/cutoff_rule.hpp"
#include "select/cohort_search.hpp"
#include "select/permutation_prefilter.hpp"

namespace monogene {
namespace {

/// The search pads each cohort to 32 samples, and keeps tables for each, so it suits few cohorts.
constexpr size_t kMaxSearchedCohortCount = 40;

/// Whether the splits leave out each of `sampleCount` samples exactly once, and test on just those.
bool isPartition(const Splits& splits, int sampleCount) {
  SampleIndices leftOut;
  for (const SplitPtr& split : splits) {
    if (split->test != split->leftOut || split->test.empty()) return false;
    leftOut.insert(leftOut.end(), split->leftOut.begin(), split->leftOut.end());
  }
  std::ranges::sort(leftOut);
  return leftOut == makeIndexRange(sampleCount);
}

/// Fits each fold's cutoff to its gene in `bestGenes` (permutations × splits), and appends each permutation's score.
void appendCutoffScores(const Matrix& values, std::span<const Design> designs, const Splits& splits,
                        std::span<const int> bestGenes, std::vector<double>& scores) {
  std::vector<std::vector<int>> foldIndicesByGene(values.rows());
  for (int foldIndex = 0; foldIndex < getSize(bestGenes); ++foldIndex)
    foldIndicesByGene[bestGenes[foldIndex]].push_back(foldIndex);
  std::vector<int> selectedGenes = makeIndexRange(getGeneCount(values));
  std::erase_if(selectedGenes, [&](int gene) { return foldIndicesByGene[gene].empty(); });
  std::vector<std::vector<int>> multiplicities;
  for (const SplitPtr& split : splits)
    multiplicities.push_back(countMultiplicities(split->listTraining(), getSampleCount(values)));

  std::vector<Scorer> scorers(designs.begin(), designs.end());
  GeneSorter sorter(values);
  GeneValues sortedValues;
  forEachTile(selectedGenes, [&](std::span<const int> genes) {
    sorter.sort(genes);
    for (int lane = 0; lane < getSize(genes); ++lane) {
      const std::span<const double> row = getRow(values, genes[lane]);
      for (const int foldIndex : foldIndicesByGene[genes[lane]]) {
        const auto [permutationIndex, splitIndex] = std::pair(foldIndex / splits.size(), foldIndex % splits.size());
        sortedValues.readSorted(row, sorter.order(lane), designs[permutationIndex], multiplicities[splitIndex],
                                splits[splitIndex]->trainingSize());
        const CutoffRule rule = CutoffRule::fit(sortedValues);
        for (const int sample : splits[splitIndex]->test)
          scorers[permutationIndex].add(sample, rule.predictLabel(row[sample]));
      }
    }
  });
  std::ranges::transform(scorers, std::back_inserter(scores), &Scorer::score);
}

}  // namespace

std::optional<std::vector<double>> computeCohortPermutationScores(const MethodSpec& method,
                                                                  const Preprocessing& preprocessing,
                                                                  const Scheme& scheme, const Matrix& values,
                                                                  const LabelPermutations& permutations, int first,
                                                                  int last) {
  const Design& design = permutations.design();
  const bool isDefaultRule = method.id == "sgc-t" && method.options.empty() && !method.regression &&
                             !method.preselectionSizes && !preprocessing.preset && makeSteps(preprocessing).empty();
  if (!isDefaultRule || scheme.kind != SchemeKind::cohort || design.classCount != 2 ||
      last - first < static_cast<int>(PermutationPrefilter::kMinPermutationCount))
    return std::nullopt;
  const Splits splits = scheme.makeSplits(design, 0);
  if (splits.size() > kMaxSearchedCohortCount || !isPartition(splits, getSampleCount(values))) return std::nullopt;

  std::vector<double> scores;
  ProgressScope progress(last - first);
  for (int batchStart = first; batchStart < last; batchStart += kMaxPermutationsPerBatch) {
    std::vector<Design> designs;
    for (std::vector<int>& labels :
         permutations.makePermutationIndices(batchStart, std::min(batchStart + kMaxPermutationsPerBatch, last))) {
      for (int& label : labels) label = design.classLabels[label];
      designs.push_back({.classLabels = std::move(labels)});
    }
    std::optional<std::vector<int>> bestGenes;
    progress.runSteps(getSize(designs), [&] { bestGenes = findBestGenesWithoutEachCohort(values, designs, splits); });
    if (!bestGenes) return std::nullopt;
    appendCutoffScores(values, designs, splits, *bestGenes, scores);
  }
  return scores;
}

}  // namespace monogene
