#pragma once

#include "select/selector.hpp"

namespace monogene {

/// The candidate genes and t-test variant of a single-gene rule. The permutation test of the top gene must use the
/// same.
struct GeneSearch {
  bool isWelch = false;
  Eligibility eligibility{};
  /// The row indices of a prespecified gene list; empty for all genes.
  std::vector<int> genes{};
};

}  // namespace monogene
