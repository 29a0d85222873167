#pragma once

#include "classify/classifier.hpp"
#include "classify/gradient_screen.hpp"
#include "design/likelihood.hpp"

namespace monogene {

/// L1-penalised logistic or Cox regression on standardised genes, solved by coordinate descent along a decreasing
/// sequence of penalties (Friedman, Hastie and Tibshirani 2010). Samples that the likelihood excludes have zero weight,
/// but their linear predictors are still updated.
class LassoPath {
 public:
  /// Starts at the null model. `features`, and `genes`, which holds their values, must outlive the path.
  LassoPath(const Features& features, const FixedPointGenes& genes, Likelihood likelihood);

  /// The smallest penalty at which all coefficients are zero. Call it before `solve`.
  [[nodiscard]] double computeMaxPenalty();
  /// Solves for `penalty`, warm-started from the previous solution. Does nothing once the deviance is at most 0.1% of
  /// the null deviance, since smaller penalties would only inflate the coefficients.
  void solve(double penalty);

  /// The current linear predictor of every sample of `features`.
  [[nodiscard]] const Eigen::ArrayXd& linearPredictors() const { return linearPredictors_; }
  /// The current deviance of the training samples.
  [[nodiscard]] double deviance() const { return deviance_; }
  /// Returns the current solution as a two-class model on the genes with non-zero coefficients.
  [[nodiscard]] FitResult makeLogisticModel() const;
  /// The same as a risk model; the model is null if all coefficients are zero.
  [[nodiscard]] FitResult makeCoxModel() const;

 private:
  /// The genes with a non-zero weight in ascending order, their training means, and the weights on their own scale.
  [[nodiscard]] std::tuple<GeneIndices, Vector, Vector> getActiveWeights() const;

  struct Term {
    int gene;
    double centre;
    /// One over the gene's standard deviation; zero for a constant gene.
    double scale;
    /// The gene's standardised values.
    Eigen::ArrayXd values;
    double weight = 0;
    double curvature = 0;
  };

  [[nodiscard]] Term makeTerm(int gene) const;
  [[nodiscard]] double computeGradient(const Term& term, const Vector& residuals) const;
  double runCoordinateSweep(double penalty, bool isActiveSetOnly);
  double runNewtonStep(double penalty);
  bool addKktViolators(double penalty);

  const Features& features_;
  Likelihood likelihood_;
  double sampleCount_;
  GradientScreen screen_;
  std::vector<Term> terms_;
  double offset_;
  Eigen::ArrayXd linearPredictors_;
  /// The derivatives at `linearPredictors_`.
  Likelihood::Derivatives derivatives_;
  double deviance_;
  /// The deviance of the null model per training sample.
  double nullDeviance_;
  Eigen::ArrayXd variances_;
  Eigen::ArrayXd workingResiduals_;
};

}  // namespace monogene
