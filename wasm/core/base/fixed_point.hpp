#pragma once

#include <span>
#include <vector>

namespace monogene {

/// Vectors of at most unit length in 16-bit fixed point, whose dot products take a quarter of the instructions of
/// double precision. They serve screens only: `productError` bounds the difference from the exact product.
class FixedPointRows {
 public:
  /// The integer that represents 1 in an element, and in a product.
  static constexpr double kElementScale = 32000;
  static constexpr double kProductScale = kElementScale * kElementScale;

  /// Creates `rowCount` rows of `length` zeros.
  FixedPointRows(int rowCount, int length);

  /// Sets row `rowIndex` to (`values` − `origin`) × `scale`, whose Euclidean norm must not exceed 1.
  void setRow(int rowIndex, std::span<const double> values, double origin = 0, double scale = 1);
  /// A row with two elements in each int, padded with zeros to whole SIMD vectors. Consecutive rows are contiguous.
  [[nodiscard]] std::span<const int> getPackedRow(int rowIndex) const {
    return {packedPairs_.data() + rowIndex * pairCount_, pairCount_};
  }
  [[nodiscard]] int getElement(int rowIndex, int index) const {
    return static_cast<short>(packedPairs_[rowIndex * pairCount_ + (index >> 1)] >> (16 * (index & 1)));
  }
  /// The dot product of row `rowIndex` with `packedRow`, a row of the same length.
  [[nodiscard]] int computeDotProduct(int rowIndex, std::span<const int> packedRow) const;

  /// The largest norm of a row's rounding error, in units of `kElementScale`.
  [[nodiscard]] double rowError() const { return rowError_; }
  /// The largest error of a dot product, in units of `kProductScale`.
  [[nodiscard]] double productError() const { return rowError_ * (2 * kElementScale + rowError_); }

 private:
  size_t pairCount_;
  std::vector<int> packedPairs_;
  double rowError_;
};

}  // namespace monogene
