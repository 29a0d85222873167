#include "explore/partition_similarity.hpp"

#include <gtest/gtest.h>

namespace monogene {
namespace {

Matrix makeSingleGene(const std::vector<double>& values) {
  return Eigen::Map<const Matrix>(values.data(), 1, getSize(values));
}

TEST(PartitionSimilarity, EqualsOneWayAnovaForOneGene) {
  const auto similarities =
      computePartitionSimilarities(makeSingleGene({1, 3, 4, 6, 8, 10}), {{0, 0, 1, 1, 2, 2}}, {{.partitionIndex = 0}});
  // F = 37/3 on 2 and 3 degrees of freedom, for which p = (1 + 2F/3)^−1.5.
  EXPECT_NEAR(similarities[0].correlation, 0.85, 1e-9);
  EXPECT_NEAR(similarities[0].minusLogP, 1.5 * std::log(83.0 / 9), 1e-9);
}

TEST(PartitionSimilarity, IsUntestableWithoutDegreesOfFreedom) {
  const std::vector<Partition> partitions{{0, 0, 1, 1, 2, 2}, {-1, -1, -1, -1, -1, -1}};
  const std::vector<SimilarityQuery> queries{
      {.partitionIndex = 0, .adjustmentIndices = {0}}, {.partitionIndex = 1}, {.partitionIndex = 0, .unitIndex = 0}};
  for (const auto& similarity : computePartitionSimilarities(makeSingleGene({1, 3, 4, 6, 8, 10}), partitions, queries))
    EXPECT_FALSE(similarity.isTestable);
}

}  // namespace
}  // namespace monogene
