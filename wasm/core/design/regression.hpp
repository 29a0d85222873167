#pragma once

#include "base/json.hpp"
#include "design/likelihood.hpp"

namespace monogene {

/// Encodes covariates as the columns of a regression, with parameters from a training set. A category gets an indicator
/// for each level. A number gets a linear term and, given enough samples, the nonlinear term of a three-knot natural
/// spline, so that a gene is not credited for a covariate's nonlinearity. A missing value takes the column's training
/// mean.
class CovariateEncoder {
 public:
  explicit CovariateEncoder(const Design& trainingDesign);

  /// The number of columns.
  [[nodiscard]] int size() const { return static_cast<int>(terms_.size()); }
  /// The row for one sample's `covariates`, centred on the training samples.
  [[nodiscard]] Eigen::RowVectorXd encode(std::span<const double> covariates) const;
  /// The matrix of samples × columns for all of `design`.
  [[nodiscard]] Eigen::MatrixXd encode(const Design& design) const;
  [[nodiscard]] Json save() const;

 private:
  struct Term {
    int covariateIndex = 0;
    std::optional<double> level{};
    std::optional<std::array<double, 3>> knots{};
    double mean = 0;
    double scale = 1;

    [[nodiscard]] double evaluateBasis(double value) const;
  };
  void addTerm(Term term, std::span<const double> observedValues);

  std::vector<Term> terms_;
};

/// An intercept for each stratum. It acts as a centred indicator column for each, without storing them, so that time
/// and memory do not grow with the number of strata.
class StratumIntercepts {
 public:
  /// No intercepts.
  StratumIntercepts() = default;
  /// One for each stratum that has samples in `design`; none unless there are at least two.
  explicit StratumIntercepts(const Design& design);

  /// The number of intercepts.
  [[nodiscard]] int size() const { return static_cast<int>(sampleCounts_.size()); }
  /// Adds the indicator columns times `coefficients` to `linearPredictors`.
  void addToPredictors(const Eigen::VectorXd& coefficients, Eigen::VectorXd& linearPredictors) const;
  /// The product of each indicator column with `values`, which has one element for each sample.
  [[nodiscard]] Eigen::VectorXd computeProducts(const Eigen::Ref<const Eigen::VectorXd>& values) const;
  /// Subtracts each stratum's mean from `values`, whose overall mean must be zero.
  void subtractMeans(Eigen::Ref<Eigen::VectorXd> values) const;

 private:
  std::vector<int> interceptIndices_;
  Eigen::VectorXd sampleCounts_;
};

/// Fits a logistic or Cox regression with a small ridge penalty, which keeps the coefficients finite under complete
/// separation and identifies a category's indicators.
/// @param columns Samples × predictors, centred.
/// @return One coefficient for each column and for each of `intercepts`, followed by the common intercept.
Eigen::VectorXd fitRegression(const Eigen::MatrixXd& columns, const Likelihood& likelihood,
                              const StratumIntercepts& intercepts = {});

/// Each sample's linear predictor, for `weights` as `fitRegression` returns them.
Eigen::VectorXd computeLinearPredictors(const Eigen::MatrixXd& columns, const Eigen::VectorXd& weights,
                                        const StratumIntercepts& intercepts = {});

/// The regression on the covariates alone. Without covariates, its residuals are the centred class labels or the
/// log-rank scores.
struct NullModel {
  /// `design` must have two classes, or survival.
  explicit NullModel(const Design& design, StratumIntercepts stratumIntercepts = {});

  /// Projects the intercepts and the covariates out of `values` (one for each sample), and scales the residual to
  /// length 1.
  /// @return False if only rounding error remains; `values` is then all zeros.
  bool residualise(Eigen::Ref<Eigen::VectorXd> values) const;

  StratumIntercepts intercepts;
  /// Samples × orthonormal columns that span the encoded covariates, without the intercepts.
  Eigen::MatrixXd basis;
  Eigen::VectorXd linearPredictors;
  /// Observed minus expected outcomes, after `residualise`.
  Eigen::VectorXd residuals;
};

}  // namespace monogene
