#include "design/likelihood.hpp"

#include "base/numbers.hpp"

namespace monogene {

Likelihood::Likelihood(const Design& design)
    : model_(design.outcome().makeLikelihood(design)), weights_(Eigen::ArrayXd::Ones(getSize(design.classLabels))) {}

Likelihood Likelihood::restrictTo(const SampleIndices& samples) const {
  Likelihood restricted = *this;
  restricted.weights_.setZero();
  for (const int sample : samples) ++restricted.weights_[sample];
  return restricted;
}

Likelihood::Derivatives Likelihood::computeDerivatives(const Eigen::ArrayXd& linearPredictors) const {
  Derivatives derivatives = model_->computeDerivatives(linearPredictors, weights_);
  derivatives.residuals *= weights_.min(1);
  derivatives.variances *= weights_.min(1);
  return derivatives;
}

Eigen::ArrayXd getResponse(const Design& design) {
  return Eigen::Map<const Eigen::ArrayXi>(design.classLabels.data(), getSize(design.classLabels)).cast<double>();
}

}  // namespace monogene
