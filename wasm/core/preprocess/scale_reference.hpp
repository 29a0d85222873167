#pragma once

#include "base/record.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// A gene's row index, and its minimum, median and maximum over the training samples.
struct ReferenceGene {
  int gene;
  double low;
  double median;
  double high;
};

/// A summary of the training samples on a few hundred genes, used to detect new samples that are on a different scale.
struct ScaleReference {
  std::vector<ReferenceGene> referenceGenes;
  /// The minimum, 5th percentile, 95th percentile and maximum of the training samples' offsets. A sample's offset is
  /// its median difference from the reference genes' medians.
  std::array<double, 4> offsetQuantiles{};
  /// The minimum and maximum ratio of a training sample's interquartile range (IQR) to that of the genes' medians.
  std::array<double, 2> iqrRatioRange{};
  /// The median standard deviation of a reference gene after the sample offsets are subtracted.
  double residualStandardDeviation = 0;
};

BOOST_DESCRIBE_STRUCT(ReferenceGene, (), (gene, low, median, high))
BOOST_DESCRIBE_STRUCT(ScaleReference, (), (referenceGenes, offsetQuantiles, iqrRatioRange, residualStandardDeviation))

/// Summarises the training `values` (genes × samples). The reference genes are up to 20 of the rows `modelGenes`, and
/// the more highly expressed half of a systematic sample of genes, which a detection floor does not truncate.
ScaleReference buildScaleReference(const Matrix& values, std::span<const int> modelGenes);

/// How the scale of a new cohort differs from a `ScaleReference`.
struct ScaleComparison {
  /// For each sample, whether its offset or IQR ratio is outside the training range. If the cohort's median is outside
  /// it, all samples are flagged.
  std::vector<bool> isOffsetOutlier;
  std::vector<bool> isIqrOutlier;
  /// The medians of the offset and of the IQR ratio over the cohort.
  double offset = 0;
  double iqrRatio = 1;
  /// If false, too few reference genes were measured, and `isOffsetOutlier` only reports whether most values lie
  /// outside their gene's training range.
  bool hasEnoughGenes = true;
};

BOOST_DESCRIBE_STRUCT(ScaleComparison, (), (isOffsetOutlier, isIqrOutlier, offset, iqrRatio, hasEnoughGenes))
template <>
inline constexpr auto kNullableMembers<ScaleComparison> =
    std::tuple(&ScaleComparison::offset, &ScaleComparison::iqrRatio);

/// Compares the new samples `values` (genes × samples, with the rows that `reference` indexes) with `reference`.
ScaleComparison compareWithReference(const ScaleReference& reference, const Matrix& values);

}  // namespace monogene
