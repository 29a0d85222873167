#pragma once

#include "base/record.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// An unsupervised description of the samples of a matrix of genes × samples.
struct SampleOverview {
  explicit SampleOverview(const Matrix& values);

  /// Each sample's 5th, 25th, 50th, 75th and 95th percentile.
  std::vector<std::array<double, 5>> percentiles;
  /// Each sample's first two principal components, from the most variable genes.
  std::vector<std::array<double, 2>> components;
  /// The fraction of the variance that each component explains.
  std::array<double, 2> explainedVariance{};
};

BOOST_DESCRIBE_STRUCT(SampleOverview, (), (percentiles, components, explainedVariance))
template <>
inline constexpr auto kNullableMembers<SampleOverview> = std::tuple(&SampleOverview::percentiles);

/// A matrix of samples × the `maxGeneCount` most variable among every `stride`-th gene, centred, with zero for NaN.
Eigen::MatrixXd selectVariableGenes(const Matrix& values, int maxGeneCount, int stride = 1);

}  // namespace monogene
