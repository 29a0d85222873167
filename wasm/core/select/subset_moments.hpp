// The class moments of many two-class folds, for a block of genes at a time. Folds that train on the same samples of a
// class share them, as the pairs of one-versus-one voting do.
#pragma once

#include <map>

#include "base/simd.hpp"
#include "folds/fold.hpp"

namespace monogene {

using DoubleLanes = double __attribute__((vector_size(2 * sizeof(double))));

/// Rounds two pairs of doubles to four floats.
inline Float4 narrowToFloats(DoubleLanes first, DoubleLanes second) {
  using FloatPair = float __attribute__((vector_size(2 * sizeof(float))));
  return __builtin_shufflevector(__builtin_convertvector(first, FloatPair), __builtin_convertvector(second, FloatPair),
                                 0, 1, 2, 3);
}

/// The moments of eight genes in one set of samples, with a relative error of about 1e-7.
struct OctetMoments {
  std::array<DoubleLanes, 4> mean;
  /// Zero only if the values are equal, and otherwise at least 1e-30.
  std::array<Float4, 2> sumOfSquares;
  /// The number of observed values; set only if the block is not complete.
  std::array<Float4, 2> n;
};

class SubsetMoments {
 public:
  static constexpr int kOctetCount = 4;
  static constexpr int kBlockSize = 8 * kOctetCount;
  using BlockMoments = std::array<OctetMoments, kOctetCount>;

  /// The training samples of a fold's two classes.
  struct Contrast {
    std::array<int, 2> subsetIndices{};
    std::array<int, 2> sizes{};
  };

  /// `values` (genes × samples) must outlive the object. `folds` must have two classes.
  SubsetMoments(const Matrix& values, FoldSpan folds);

  /// One for each fold.
  [[nodiscard]] const std::vector<Contrast>& contrasts() const { return contrasts_; }
  /// Computes every subset's moments for the rows `genes`, at most `kBlockSize`. Unused lanes have no observed value.
  void load(std::span<const int> genes);
  /// Whether the loaded block has `kBlockSize` genes and no missing value.
  [[nodiscard]] bool isComplete() const { return isComplete_; }
  [[nodiscard]] const BlockMoments& operator[](int subsetIndex) const { return moments_[subsetIndex]; }

 private:
  using Octet = std::array<DoubleLanes, 4>;

  struct Subset {
    int index = 0;
    /// Without `Run::leftOut`.
    SampleIndices leftOut;
  };
  /// Subsets that lack some of the same samples, as the inner folds of one outer fold do.
  struct Run {
    SampleIndices leftOut;
    std::vector<Subset> subsets;
  };
  /// The samples of one class in a pool.
  struct PoolClass {
    SampleIndices samples;
    std::vector<Run> runs;
    std::map<SampleIndices, int> subsetIndexByLeftOut;
  };

  int addSubset(PoolClass& poolClass, const SampleIndices& leftOut, std::span<const std::uint8_t> isTested);
  bool transposeOctet(std::span<const int> genes, Octet* out) const;
  template <bool kIsComplete>
  void computeClassMoments(const PoolClass& poolClass, int octetIndex);
  void recomputeOctet(const PoolClass& poolClass, const Run& run, const Subset& subset, int octetIndex,
                      const Octet& margins);

  const Matrix& values_;
  std::vector<PoolClass> poolClasses_;
  std::vector<Contrast> contrasts_;
  /// The samples of any pool.
  SampleIndices usedSamples_;
  std::vector<double> missingRow_;
  SampleIndices remainingSamples_;
  std::span<const int> genes_;
  bool isComplete_ = true;
  /// Octets of the block × samples, row-major.
  std::vector<Octet> octets_;
  std::vector<BlockMoments> moments_;
};

}  // namespace monogene
