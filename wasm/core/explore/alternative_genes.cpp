#include "explore/alternative_genes.hpp"

#include "folds/splitters.hpp"
#include "gene/moments.hpp"
#include "infer/calibrated_constants.hpp"

namespace monogene {

std::vector<int> findBestClassSplit(const Matrix& values, const Design& design, const Ranker& test, int geneIndex) {
  const Matrix row = values.row(geneIndex);
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  std::vector<double> means;
  for (const SampleIndices& classSamples : groupByClass(design, allSamples))
    means.push_back(computeMoments(getRow(row, 0), classSamples).mean);
  Design splitDesign = design.makeOneVersusRest(0);
  std::vector<int> bestSides(means.size());
  double bestScore = -kInfinity;
  for (const double maxLowMean : means) {
    std::vector<int> sides;
    for (const double mean : means) sides.push_back(mean > maxLowMean ? 1 : 0);
    if (std::ranges::count(sides, 1) == 0) continue;
    for (const int sample : allSamples) splitDesign.classLabels[sample] = sides[design.classLabels[sample]];
    const std::vector<ScoredGene> scores = test.scoreGenes({row, splitDesign, allSamples, 0});
    if (scores.empty() || scores.front().score <= bestScore) continue;
    bestScore = scores.front().score;
    bestSides = std::move(sides);
  }
  return bestSides;
}

std::vector<AlternativeGene> findAlternativeGenes(const Matrix& values, const Design& design, const Ranker& test,
                                                  std::span<const int> genes, int resampleCount, Seed seed) {
  Matrix rows = values(genes, Eigen::placeholders::all);
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  std::vector<int> exceedanceCounts(genes.size());
  for (int resample = 0; resample < resampleCount; ++resample) {
    const SplitPtr split = makeBootstrapSplit(design, allSamples, deriveSeed(seed, RandomStream::bootstrap, resample));
    const std::vector<ScoredGene> scores = test.scoreGenes({rows, design, split->listTraining(), 0});
    const double topGeneScore = !scores.empty() && scores.front().gene == 0 ? getTieThreshold(scores.front().score) : 0;
    for (const auto [index, score] : scores) exceedanceCounts[index] += score >= topGeneScore ? 1 : 0;
  }
  imputeMeans(rows);
  rows.colwise() -= rows.rowwise().mean();
  rows.rowwise().normalize();
  std::vector<AlternativeGene> alternatives;
  for (int index = 1; index < getSize(genes); ++index) {
    const double fraction = 1.0 * exceedanceCounts[index] / resampleCount;
    if (fraction > kAlternativeGeneMinFraction)
      alternatives.push_back({genes[index], fraction, rows.row(0).dot(rows.row(index))});
  }
  return alternatives;
}

}  // namespace monogene
