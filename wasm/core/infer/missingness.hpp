#pragma once

#include "base/record.hpp"
#include "folds/fold.hpp"

namespace monogene {

/// Whether missing values depend on the class. Methods then either skip informative genes or learn the missingness.
struct Missingness {
  /// The genes whose missing values are associated with the class, after Bonferroni's correction.
  std::vector<int> genes;
  /// The number of those genes whose missing values all lie in one class.
  int singleClassGeneCount = 0;
  /// For each class, the fraction of its values that is missing.
  std::vector<double> missingFractions;
  /// Whether the samples' numbers of missing values differ by class, by the Kruskal–Wallis test.
  bool differsByClass = false;
};
BOOST_DESCRIBE_STRUCT(Missingness, (), (genes, singleClassGeneCount, missingFractions, differsByClass))

/// Tests the NaNs of `values` (genes × samples) against the classes of `design`, within its strata.
Missingness computeMissingness(const Matrix& values, const Design& design);

}  // namespace monogene
