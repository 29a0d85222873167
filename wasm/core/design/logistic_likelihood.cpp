#include <algorithm>

#include "design/likelihood.hpp"

namespace monogene {
namespace {

using Eigen::ArrayXd;

class LogisticLikelihood : public LikelihoodModel {
 public:
  explicit LogisticLikelihood(const Design& design) : response_(getResponse(design)) {}

  [[nodiscard]] Derivatives computeDerivatives(const ArrayXd& linearPredictors,
                                               const ArrayXd& /*weights*/) const override {
    const ArrayXd probabilities = 1 / (1 + (-linearPredictors).exp());
    return {response_ - probabilities, probabilities * (1 - probabilities)};
  }

  [[nodiscard]] double computeDeviance(const ArrayXd& linearPredictors, const ArrayXd& weights) const override {
    double deviance = 0;
    for (int i = 0; i < linearPredictors.size(); ++i)
      deviance += weights[i] * computeLogisticDeviance(linearPredictors[i], response_[i] > 0);
    return deviance;
  }

  [[nodiscard]] double computeNullPredictor(const ArrayXd& weights) const override {
    const double prevalence = std::clamp((weights * response_).sum() / weights.sum(), 1e-9, 1 - 1e-9);
    return std::log(prevalence / (1 - prevalence));
  }

  [[nodiscard]] ArrayXd computeNullResiduals(const ArrayXd& weights) const override {
    return computeDerivatives(ArrayXd::Constant(weights.size(), computeNullPredictor(weights)), weights).residuals;
  }

  /// The prior log odds, so that both classes have equal weight.
  [[nodiscard]] double computeCutoff(const ArrayXd& /*linearPredictors*/, const ArrayXd& weights) const override {
    return computeNullPredictor(weights);
  }

 private:
  ArrayXd response_;
};

}  // namespace

std::shared_ptr<const LikelihoodModel> makeLogisticLikelihood(const Design& design) {
  return std::make_shared<LogisticLikelihood>(design);
}

}  // namespace monogene
