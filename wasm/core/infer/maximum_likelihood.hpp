#pragma once

#include <Eigen/Core>

#include "design/design.hpp"

// Regression without a penalty, by Newton's method, for inference on its coefficients. The predictive models use the
// penalised design/regression.hpp instead.
namespace monogene {

struct LikelihoodDerivatives {
  double logLikelihood = 0;
  Eigen::VectorXd score{};
  Eigen::MatrixXd information{};
};

/// Whether `design` has classes in many small strata. An intercept for each stratum of m samples would inflate the
/// other coefficients by about m / (m − 1), so the likelihood is conditioned on each stratum's class sizes instead.
bool needsConditionalLikelihood(const Design& design);

/// The logistic likelihood of label 1, or Cox's partial likelihood with Efron's ties and a baseline for each stratum.
class RegressionLikelihood {
 public:
  /// @param design Two classes, or survival. It must outlive the likelihood.
  /// @param columns Samples × predictors. A logistic regression has only the intercepts that are among them, and
  ///   none if `needsConditionalLikelihood(design)`.
  RegressionLikelihood(const Design& design, Eigen::MatrixXd columns);

  /// @param isIncluded For each sample, whether it counts; empty for all.
  /// @param eventWeights For Cox only: a factor for the terms of each sample's event, equal at equal times; empty for
  /// none.
  [[nodiscard]] LikelihoodDerivatives computeDerivatives(const Eigen::VectorXd& coefficients,
                                                         const std::vector<bool>& isIncluded = {},
                                                         std::span<const double> eventWeights = {}) const;
  [[nodiscard]] int columnCount() const { return static_cast<int>(columns_.cols()); }

 private:
  const Design& design_;
  Eigen::MatrixXd columns_;
  /// Each stratum's samples, from the longest time to the shortest.
  std::vector<SampleIndices> strata_;
  bool isConditional_;
};

/// Inverts a symmetric non-negative definite matrix. A column whose pivot is under `tolerance` × its diagonal element
/// depends on the columns before it, and gets a row and a column of zeros.
Eigen::MatrixXd invertInformation(Eigen::MatrixXd information, double tolerance);

struct LikelihoodMaximum {
  Eigen::VectorXd coefficients{};
  LikelihoodDerivatives derivatives{};
  /// Under separation the likelihood converges too, while some coefficients and their variances grow without bound.
  bool hasConverged = false;
};

/// Maximises `likelihood`, whose columns must be linearly independent.
LikelihoodMaximum maximiseLikelihood(const RegressionLikelihood& likelihood);

/// The `tolerance` of `invertInformation` that drops only what rounding error hides.
inline constexpr double kPivotTolerance = 1e-14;

}  // namespace monogene
