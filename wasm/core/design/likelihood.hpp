#pragma once

#include <Eigen/Core>

#include "design/design.hpp"

// Throughout, a linear predictor is the log odds of the second class, or a log hazard, and each array has one element
// for every sample of the design.
namespace monogene {

/// One family of regression likelihood. `weights` holds the number of times that each sample counts.
class LikelihoodModel {
 public:
  LikelihoodModel() = default;
  LikelihoodModel(const LikelihoodModel&) = delete;
  LikelihoodModel& operator=(const LikelihoodModel&) = delete;
  virtual ~LikelihoodModel() = default;

  /// The first two derivatives of the log-likelihood by each linear predictor.
  struct Derivatives {
    /// Observed minus expected outcome, for one copy of the sample.
    Eigen::ArrayXd residuals;
    /// An upper bound on the curvature, for one copy of the sample.
    Eigen::ArrayXd variances;
  };
  [[nodiscard]] virtual Derivatives computeDerivatives(const Eigen::ArrayXd& linearPredictors,
                                                       const Eigen::ArrayXd& weights) const = 0;
  /// −2 × log-likelihood.
  [[nodiscard]] virtual double computeDeviance(const Eigen::ArrayXd& linearPredictors,
                                               const Eigen::ArrayXd& weights) const = 0;
  /// The linear predictor of the null model, which all samples share.
  [[nodiscard]] virtual double computeNullPredictor(const Eigen::ArrayXd& weights) const = 0;
  /// The residuals of the null model.
  [[nodiscard]] virtual Eigen::ArrayXd computeNullResiduals(const Eigen::ArrayXd& weights) const = 0;
  /// The linear predictor above which a fitted regression predicts the label 1, given its training samples' values.
  [[nodiscard]] virtual double computeCutoff(const Eigen::ArrayXd& linearPredictors,
                                             const Eigen::ArrayXd& weights) const = 0;
};

/// The likelihood of a design's outcome on a set of its samples. Copies share the model, and so are cheap.
class Likelihood {
 public:
  using Derivatives = LikelihoodModel::Derivatives;

  /// Counts every sample once. `design` must outlive the likelihood.
  explicit Likelihood(const Design& design);
  /// The same likelihood on `samples` alone, a training set in which a sample may be repeated.
  [[nodiscard]] Likelihood restrictTo(const SampleIndices& samples) const;

  /// The derivatives at `linearPredictors`; zero for a sample that does not count.
  [[nodiscard]] Derivatives computeDerivatives(const Eigen::ArrayXd& linearPredictors) const;
  /// −2 × log-likelihood.
  [[nodiscard]] double computeDeviance(const Eigen::ArrayXd& linearPredictors) const {
    return model_->computeDeviance(linearPredictors, weights_);
  }
  [[nodiscard]] double computeNullPredictor() const { return model_->computeNullPredictor(weights_); }
  /// The residuals of the null model; zero for a sample that does not count. For survival, the log-rank scores.
  [[nodiscard]] Eigen::ArrayXd computeNullResiduals() const {
    return model_->computeNullResiduals(weights_) * weights_.min(1);
  }
  /// See `LikelihoodModel::computeCutoff`.
  [[nodiscard]] double computeCutoff(const Eigen::ArrayXd& linearPredictors) const {
    return model_->computeCutoff(linearPredictors, weights_);
  }

  /// The number of times that each sample counts.
  [[nodiscard]] const Eigen::ArrayXd& weights() const { return weights_; }

 private:
  std::shared_ptr<const LikelihoodModel> model_;
  Eigen::ArrayXd weights_;
};

/// The class labels of `design`, which must be 0 or 1, as the response of a regression.
Eigen::ArrayXd getResponse(const Design& design);

/// The logistic likelihood of two classes.
std::shared_ptr<const LikelihoodModel> makeLogisticLikelihood(const Design& design);
/// Cox's partial likelihood, stratified, with Breslow's method for ties. `design` must outlive the result.
std::shared_ptr<const LikelihoodModel> makeCoxLikelihood(const Design& design);

/// −2 × the logistic log-likelihood of one sample, whose label is 1 if `isSecondClass`.
inline double computeLogisticDeviance(double linearPredictor, bool isSecondClass) {
  const double negatedLogOdds = isSecondClass ? -linearPredictor : linearPredictor;
  return 2 * (std::max(negatedLogOdds, 0.0) + std::log1p(std::exp(-std::abs(negatedLogOdds))));
}

}  // namespace monogene
