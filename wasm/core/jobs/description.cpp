#include "jobs/description.hpp"

#include "explore/replicates.hpp"
#include "explore/shared_samples.hpp"
#include "method/selectors.hpp"
#include "outcomes/outcome.hpp"
#include "preprocess/step.hpp"

namespace monogene::jobs {

ValueSummary summariseValues(const Matrix& values, const SummaryJob& job) {
  return computeValueSummary(values, job.declaredScale);
}

SampleOverview computeOverview(const Matrix& values, const Preprocessing& preprocessing) {
  return withPreprocessedValues(values, preprocessing,
                                [](const Matrix& preprocessedValues) { return SampleOverview(preprocessedValues); });
}

std::vector<SampleIndices> findReplicates(const Matrix& values, const Design& design) {
  return findReplicateSets(values, design);
}

std::vector<PartitionSimilarity> testSimilarity(const Matrix& values, const SimilarityJob& job) {
  return computePartitionSimilarities(values, job.partitions, job.queries);
}

PartitionEffect testPartitionEffect(const Matrix& values, const PartitionEffectJob& job) {
  return computePartitionEffect(values, job.partition, job.adjustments);
}

std::vector<SampleIndices> findSharedSamples(const Matrix& values, const SharedSamplesJob& job) {
  return findCrossCohortPairs(values, job.cohortIndices);
}

Missingness analyseMissingness(const Matrix& values, const Design& design) {
  return computeMissingness(values, design);
}

SignalSummary summariseSignal(const Matrix& values, const GenesJob& job) {
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    return SignalSummary(getOutcome(job.design).testGenes(preprocessedValues, job.design));
  });
}

GeneRanking rankGenes(const Matrix& values, const RankJob& job) {
  const auto ranker = makeRanker(job.selector, getStudyShape(values, job.design));
  const auto test = makeRanker(job.test, getStudyShape(values, job.design));
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
    const TrainingSet training(preprocessedValues, job.design, allSamples, 0);
    std::vector<ScoredGene> scoredGenes = ranker->scoreGenes(training);
    TypedArray<double> scores(values.rows(), kMissing);
    for (const auto [gene, score] : scoredGenes) scores[gene] = score;
    const std::vector<ScoredGene> testScores = job.test == job.selector ? scoredGenes : test->scoreGenes(training);
    GeneTable table(preprocessedValues, job.design, *test, testScores, job.maxStatistics);
    // The tests of survival and the meta-analysis allow for strata themselves.
    if (job.design.stratumIndices && job.design.outcome().info().predictsClassLabel && job.test != "meta-analysis")
      table.stratifyPValues(preprocessedValues, job.design, job.test == "wilcoxon");
    std::vector<int> testedGenes;
    std::ranges::transform(testScores, std::back_inserter(testedGenes), &ScoredGene::gene);
    getOutcome(job.design)
        .addEffectSizes(preprocessedValues, job.design, testedGenes, job.preprocessing.transform == Transform::ct,
                        table);
    return GeneRanking{std::move(table), TypedArray(rankTopGenes(std::move(scoredGenes), SelectionCutoff::kAll)),
                       std::move(scores)};
  });
}

std::vector<int> splitClasses(const Matrix& values, const ClassSplitJob& job) {
  const auto test = makeRanker(job.test, getStudyShape(values, job.design));
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    return findBestClassSplit(preprocessedValues, job.design, *test, job.geneIndex);
  });
}

std::vector<AlternativeGene> listAlternativeGenes(const Matrix& values, const AlternativeGenesJob& job) {
  const auto test = makeRanker(job.test, getStudyShape(values, job.design));
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    return findAlternativeGenes(preprocessedValues, job.design, *test, job.genes, job.resampleCount, job.seed);
  });
}

std::vector<GeneProfile> getGeneProfiles(const Matrix& values, const ProfilesJob& job) {
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    std::vector<GeneProfile> profiles;
    for (const int gene : job.genes)
      profiles.push_back({toStdVector(preprocessedValues.row(gene)),
                          getOutcome(job.design).fitGeneRule(preprocessedValues, job.design, gene)});
    return profiles;
  });
}

std::vector<GeneEffects> computeGeneEffects(const Matrix& values, const ProfilesJob& job) {
  const double sign = job.preprocessing.transform == Transform::ct ? -1 : 1;
  return withPreprocessedValues(values, job.preprocessing, [&](const Matrix& preprocessedValues) {
    std::vector<GeneEffects> effects;
    for (const int gene : job.genes) {
      if (gene < 0 || gene >= getGeneCount(values)) throw std::out_of_range("job.genes holds an index that is no row");
      std::vector<double> expression = toStdVector(preprocessedValues.row(gene));
      for (double& value : expression) value *= sign;
      effects.push_back(getOutcome(job.design).estimateGeneEffects(expression, job.design));
    }
    return effects;
  });
}

}  // namespace monogene::jobs
