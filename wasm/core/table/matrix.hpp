#pragma once

#include <Eigen/Core>
#include <span>

#include "base/numbers.hpp"

namespace monogene {

/// Genes in rows, samples in columns; NaN marks a missing value.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::VectorXd;
/// One sample's value of each gene.
using Sample = Eigen::Ref<const Vector, 0, Eigen::InnerStride<>>;

inline int getGeneCount(const Matrix& values) { return static_cast<int>(values.rows()); }
inline int getSampleCount(const Matrix& values) { return static_cast<int>(values.cols()); }

/// A view of the values of row `gene` in all samples.
inline std::span<const double> getRow(const Matrix& values, int gene) {
  return {values.data() + static_cast<size_t>(gene) * values.cols(), static_cast<size_t>(values.cols())};
}

/// Calls `visit(sampleIndex, sampleValues)` for each column of `values`. `sampleValues` is a contiguous temporary copy
/// that `visit` may modify. Columns are copied in blocks, for cache efficiency.
template <class Visit>
void forEachSample(const Matrix& values, Visit visit) {
  constexpr int kBlockWidth = 16;
  const size_t geneCount = values.rows();
  // The stride is padded to avoid cache conflicts between columns.
  const size_t stride = (geneCount | 511U) + 9;
  std::vector<double> buffer(stride * kBlockWidth);
  for (int first = 0; first < values.cols(); first += kBlockWidth) {
    const int width = std::min(kBlockWidth, getSampleCount(values) - first);
    const double* row = values.data() + first;
    for (size_t gene = 0; gene < geneCount; ++gene, row += values.cols()) {
      for (int i = 0; i < width; ++i) buffer[i * stride + gene] = row[i];
    }
    for (int i = 0; i < width; ++i) visit(first + i, std::span(buffer).subspan(i * stride, geneCount));
  }
}

/// Copies a range of numbers, such as a matrix row or column.
template <class Column>
std::vector<double> toStdVector(const Column& column) {
  return {column.begin(), column.end()};
}

}  // namespace monogene
