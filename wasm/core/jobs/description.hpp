#pragma once

#include "classify/cutoff_rule.hpp"
#include "explore/alternative_genes.hpp"
#include "explore/gene_effects.hpp"
#include "explore/gene_table.hpp"
#include "explore/gene_tests.hpp"
#include "explore/overview.hpp"
#include "explore/partition_similarity.hpp"
#include "infer/missingness.hpp"
#include "preprocess/preprocessing.hpp"
#include "preprocess/scale.hpp"

// The jobs that describe all of a study's samples, and so validate nothing. `values` is genes × samples.
namespace monogene {

struct SummaryJob {
  /// The scale that the file's format or headings declare.
  std::optional<Scale> declaredScale{};
};
BOOST_DESCRIBE_STRUCT(SummaryJob, (), (declaredScale))

struct SimilarityJob {
  std::vector<Partition> partitions{};
  std::vector<SimilarityQuery> queries{};
};
BOOST_DESCRIBE_STRUCT(SimilarityJob, (), (partitions, queries))

struct PartitionEffectJob {
  Partition partition{};
  std::vector<Partition> adjustments{};
};
BOOST_DESCRIBE_STRUCT(PartitionEffectJob, (), (partition, adjustments))

struct SharedSamplesJob {
  /// The cohort of each sample, from 0.
  std::vector<int> cohortIndices{};
};
BOOST_DESCRIBE_STRUCT(SharedSamplesJob, (), (cohortIndices))

struct GenesJob {
  Design design{};
  Preprocessing preprocessing{};
};
BOOST_DESCRIBE_STRUCT(GenesJob, (), (design, preprocessing))

struct RankJob : GenesJob {
  /// The id of the selector that ranks the genes.
  std::string selector{};
  /// The id of the selector that gives the p-values.
  std::string test{};
  /// That test's maximum over all genes under each permutation; empty to omit the family-wise p-values.
  std::vector<double> maxStatistics{};
};
BOOST_DESCRIBE_STRUCT(RankJob, (GenesJob), (selector, test, maxStatistics))

struct ClassSplitJob : GenesJob {
  /// The id of the selector that scores the gene.
  std::string test{};
  int geneIndex = 0;
};
BOOST_DESCRIBE_STRUCT(ClassSplitJob, (GenesJob), (test, geneIndex))

struct AlternativeGenesJob : GenesJob {
  std::string test{};
  /// The top gene, followed by the candidates.
  std::vector<int> genes{};
  int resampleCount = 0;
  Seed seed = 0;
};
BOOST_DESCRIBE_STRUCT(AlternativeGenesJob, (GenesJob), (test, genes, resampleCount, seed))

struct GeneRanking : GeneTable {
  /// The rows that the selector can score, best first.
  TypedArray<int> order;
  /// For every row; NaN if it cannot be scored.
  TypedArray<double> scores;
};
BOOST_DESCRIBE_STRUCT(GeneRanking, (GeneTable), (order, scores))

struct ProfilesJob : GenesJob {
  std::vector<int> genes{};
};
BOOST_DESCRIBE_STRUCT(ProfilesJob, (GenesJob), (genes))

/// A gene's preprocessed value in each sample, with its one-gene rule on all samples if the outcome has one.
struct GeneProfile {
  std::vector<double> values;
  std::optional<CutoffRule> rule{};
};
BOOST_DESCRIBE_STRUCT(GeneProfile, (), (values, rule))
template <>
inline constexpr auto kNullableMembers<GeneProfile> = std::tuple(&GeneProfile::values);

namespace jobs {

/// Summarises the untransformed values, and infers their scale.
ValueSummary summariseValues(const Matrix& values, const SummaryJob& job);
/// Each sample's percentiles and principal components, after `preprocessing`.
SampleOverview computeOverview(const Matrix& values, const Preprocessing& preprocessing);
std::vector<SampleIndices> findReplicates(const Matrix& values, const Design& design);
/// Tests whether samples that share a level of a partition are more similar than others; one result for each query.
std::vector<PartitionSimilarity> testSimilarity(const Matrix& values, const SimilarityJob& job);
/// Tests whether a partition shifts single genes, or all genes together.
PartitionEffect testPartitionEffect(const Matrix& values, const PartitionEffectJob& job);
/// Finds the pairs of samples of different cohorts that seem to be one specimen.
std::vector<SampleIndices> findSharedSamples(const Matrix& values, const SharedSamplesJob& job);
/// Tests whether missing values depend on the class.
Missingness analyseMissingness(const Matrix& values, const Design& design);
/// Summarises the genes' univariate tests.
SignalSummary summariseSignal(const Matrix& values, const GenesJob& job);
/// Ranks all genes, with their p-values and effect sizes.
GeneRanking rankGenes(const Matrix& values, const RankJob& job);
/// For each class, its side (0 or 1) of the division into two sets that the job's gene separates best.
std::vector<int> splitClasses(const Matrix& values, const ClassSplitJob& job);
/// Finds the candidates that bootstrap resampling cannot distinguish from the top gene.
std::vector<AlternativeGene> listAlternativeGenes(const Matrix& values, const AlternativeGenesJob& job);
/// One profile for each of the job's genes.
std::vector<GeneProfile> getGeneProfiles(const Matrix& values, const ProfilesJob& job);
/// The effect sizes by stratum of each of the job's genes, for a rise in expression.
std::vector<GeneEffects> computeGeneEffects(const Matrix& values, const ProfilesJob& job);

}  // namespace jobs

}  // namespace monogene
