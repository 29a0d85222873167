#pragma once

#include "design/design.hpp"

namespace monogene {

/// The association of a sample sheet's column with the outcome.
struct Association {
  /// Of Pearson's chi-square test for categories against classes, and otherwise of an F-test.
  double p = 1;
  /// Cramér's V, or the correlation ratio: 0 for none, 1 if one determines the other.
  double strength = 0;
  /// Whether it is strong enough, with few enough levels, that a rule could be detecting the column instead.
  bool mayConfound = false;
  /// Whether it is so strong that the column is the outcome under another name.
  bool duplicatesOutcome = false;
  /// Whether the column and the class labels determine one another.
  bool isExact = false;
};
BOOST_DESCRIBE_STRUCT(Association, (), (p, strength, mayConfound, duplicatesOutcome, isExact))

/// A p-value, and a measure of association from 0 to 1.
struct AssociationTest {
  double p = 1;
  double strength = 0;
};

// Each of these takes one observed value of the column for every sample of `design`.

/// Pearson's chi-square test of `levelIndices` against the class labels, with Cramér's V.
AssociationTest testLevelsAgainstClasses(const std::vector<int>& levelIndices, const Design& design);
/// The F-test of the null model's residuals by `levelIndices`, with the correlation ratio.
AssociationTest testLevelsAgainstResiduals(const std::vector<int>& levelIndices, const Design& design);
/// The F-test of the ranks of `values` by class. The strength is 1 if the classes do not overlap.
AssociationTest testRanksAgainstClasses(const std::vector<double>& values, const Design& design);
/// The same against the event indicator. The strength is at least Spearman's correlation with the times.
AssociationTest testRanksAgainstTimes(const std::vector<double>& values, const Design& design);

/// The tests that suit one kind of outcome.
struct AssociationTests {
  AssociationTest (*testCategory)(const std::vector<int>& levelIndices, const Design& design);
  AssociationTest (*testNumber)(const std::vector<double>& values, const Design& design);
  /// The strength above which a category could confound the outcome.
  double minStrength;
};

/// Tests `column` against the outcome, on the samples in which it is observed.
Association testColumnAssociation(const Covariate& column, const Design& design, const AssociationTests& tests);

}  // namespace monogene
