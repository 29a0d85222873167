#pragma once

#include "validate/comparable_pairs.hpp"
#include "validate/predictions.hpp"

namespace monogene {

/// Harrell's C-index. A pair is comparable if it is known which patient had the event first; tied risks count as half.
struct Concordance {
  /// Pairs only patients of one stratum and one test fold: the models of different folds score on different scales.
  Concordance(const PredictionTable& predictions, const Design& design);

  /// The C-index; NaN if there is no comparable pair.
  [[nodiscard]] double value() const { return total.computeConcordance(); }

  ComparablePairs::Counts total;
  std::vector<ComparablePairs::Counts> byFold;
};

}  // namespace monogene
