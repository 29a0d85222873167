#pragma once

#include "classify/classifier.hpp"

namespace monogene {

/// The two-class summary statistics of one gene.
struct GeneContrast {
  /// The mean of class 0 minus the mean of class 1.
  double meanDifference;
  /// The pooled variance, at least 1e-10 of the overall variance.
  double variance;
  /// 1/n₁ + 1/n₂.
  double inverseSizeSum;
};

using GeneWeightFunction = double (*)(const GeneContrast&);

/// Creates the linear classifier that predicts class 0 if Σ weight · (value − midpoint of the class means) > 0, where
/// `computeWeight` gives each gene's weight independently. If the weight is linear in `meanDifference`, it generalises
/// to a nearest-centroid rule for any number of classes.
ClassifierPtr makeDiagonalClassifier(GeneWeightFunction computeWeight);

}  // namespace monogene
