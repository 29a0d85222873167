#pragma once

#include "base/record.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// The level of each sample, from 0 to below the sample count, or −1 if it is missing.
using Partition = std::vector<int>;

/// Asks whether samples that share a level of one partition are more similar than others. All members are indices into
/// the list of partitions.
struct SimilarityQuery {
  /// The tested partition. A sample with a missing level is a group of its own.
  int partitionIndex = 0;
  /// The partitions whose additive effects are removed first, such as the class. Missing levels count as one level.
  std::vector<int> adjustmentIndices{};
  /// If set, the observations are the means of this partition's groups, each with the levels of its first sample.
  std::optional<int> unitIndex{};
};
BOOST_DESCRIBE_STRUCT(SimilarityQuery, (), (partitionIndex, adjustmentIndices, unitIndex))

struct PartitionSimilarity {
  /// False if no degrees of freedom or no variance are left; the other members then keep their defaults.
  bool isTestable = false;
  /// The intraclass correlation, pooled over genes.
  double correlation = 0;
  /// The upper limit of its approximate 95% confidence interval.
  double correlationUpperBound = 1;
  /// −ln p, one-sided, for the null hypothesis that the correlation is zero.
  double minusLogP = 0;
};
BOOST_DESCRIBE_STRUCT(PartitionSimilarity, (), (isTestable, correlation, correlationUpperBound, minusLogP))

/// Answers each query by an analysis of variance that is pooled over at most 500 variable genes. The degrees of freedom
/// of F are multiplied by the effective number of independent genes, as in Dempster's non-exact test.
/// Time is linear in the sample count. Consecutive queries with equal adjustments and units share their reduced model.
/// @param values Genes by samples.
/// @param partitions Each has one level for each column of `values`.
std::vector<PartitionSimilarity> computePartitionSimilarities(const Matrix& values,
                                                              const std::vector<Partition>& partitions,
                                                              const std::vector<SimilarityQuery>& queries);

/// The effect of a partition, such as a batch, on the means of single genes.
struct PartitionEffect {
  /// −ln p of the gene with the largest effect, with Bonferroni's correction for the number of genes.
  double topGeneMinusLogP = 0;
  /// −ln p of the samples' means over all genes.
  double commonShiftMinusLogP = 0;
  /// The median over genes of the fraction of the variance that the partition explains, adjusted for its level count.
  double medianVarianceFraction = 0;
};
BOOST_DESCRIBE_STRUCT(PartitionEffect, (), (topGeneMinusLogP, commonShiftMinusLogP, medianVarianceFraction))

/// Tests `partition` gene by gene, by an additive analysis of variance. It detects what `computePartitionSimilarities`
/// is blind to: an effect on a few genes, and an equal shift of all.
/// @param values Genes by samples.
/// @param adjustments Partitions whose effects are removed first. In all partitions, missing levels count as one level.
PartitionEffect computePartitionEffect(const Matrix& values, const Partition& partition,
                                       const std::vector<Partition>& adjustments);

}  // namespace monogene
