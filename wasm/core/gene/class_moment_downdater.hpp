#pragma once

#include <array>
#include <optional>

#include "gene/moments.hpp"

namespace monogene {

/// Derives a row's two-class moments in a fold from those of the fold's pool, in time proportional to the number of
/// left-out samples. A row has one value for each sample of the study.
class ClassMomentDowndater {
 public:
  using ClassMoments = std::array<Moments, 2>;

  /// For the folds that share the design and pool of `fold`.
  explicit ClassMomentDowndater(const Fold& fold)
      : fold_(fold), poolByClass_(groupByClass(*fold.design, *fold.split->pool)) {}

  /// Whether downdating `fold` is faster than a pass over its training samples.
  static bool isWorthwhile(const Fold& fold);
  [[nodiscard]] bool hasPool(const Fold& fold) const { return fold.sharesPool(fold_); }

  [[nodiscard]] ClassMoments computePoolMoments(std::span<const double> row) const {
    return {computeMoments(row, poolByClass_[0]), computeMoments(row, poolByClass_[1])};
  }
  /// The moments of `row` in the training set of `fold`; nullopt if their rounding error could exceed 1e-8 of a
  /// standard deviation.
  static std::optional<ClassMoments> downdate(std::span<const double> row, const ClassMoments& poolMoments,
                                              const Fold& fold);

 private:
  Fold fold_;
  std::vector<SampleIndices> poolByClass_;
};

}  // namespace monogene
