// The lasso, with its penalty chosen as glmnet's cv.glmnet does.
#include "classify/catalogue.hpp"
#include "classify/lasso_path.hpp"
#include "folds/splitters.hpp"

namespace monogene {
namespace {

constexpr int kPenaltyCount = 100;
/// logit(1 − 1e-5), which keeps predicted probabilities at least 1e-5 away from 0 and 1.
constexpr double kMaxLinearPredictor = 11.512915;

/// The search stops once the held-out deviance exceeds its minimum by this much, at least `kEarlyStopStepCount`
/// penalties after the minimum.
constexpr double kEarlyStopDevianceIncrease = 12;
constexpr int kEarlyStopStepCount = 6;

/// Returns the index of the largest penalty whose cross-validated deviance is within one standard error of the minimum.
int choosePenaltyByOneStandardError(const Features& features, const FixedPointGenes& genes,
                                    const Eigen::ArrayXd& penalties) {
  const Folds folds = makeInnerFolds(features.design, features.seed);
  Eigen::ArrayXXd deviances = Eigen::ArrayXXd::Zero(penalties.size(), getSize(folds));
  Vector foldWeights(folds.size());
  for (int foldIndex = 0; foldIndex < getSize(folds); ++foldIndex) {
    const Split& split = *folds[foldIndex].split;
    foldWeights[foldIndex] = getSize(split.test);
    LassoPath path(features, genes, Likelihood(features.design).restrictTo(split.listTraining()));
    for (int penaltyIndex = 0; penaltyIndex < penalties.size(); ++penaltyIndex) {
      path.solve(penalties[penaltyIndex]);
      for (const int sample : split.test) {
        const double linearPredictor =
            std::clamp(path.linearPredictors()[sample], -kMaxLinearPredictor, kMaxLinearPredictor);
        deviances(penaltyIndex, foldIndex) +=
            computeLogisticDeviance(linearPredictor, features.design.classLabels[sample] == 1) / foldWeights[foldIndex];
      }
    }
  }
  foldWeights /= foldWeights.sum();
  const Eigen::ArrayXd meanDeviances = deviances.matrix() * foldWeights;
  const auto bestIndex = std::ranges::min_element(meanDeviances) - meanDeviances.begin();
  const double standardError =
      std::sqrt((deviances.row(bestIndex) - meanDeviances[bestIndex]).square().matrix().dot(foldWeights) /
                std::max(getSize(folds) - 1, 1));
  return static_cast<int>(
      std::ranges::find_if(meanDeviances,
                           [&](double mean) { return mean <= meanDeviances[bestIndex] + standardError; }) -
      meanDeviances.begin());
}

/// Returns the index of the penalty with the minimum cross-validated partial likelihood deviance: that of all samples
/// minus that of each fold's training samples (Verweij and van Houwelingen 1993). For survival, the one-standard-error
/// rule usually selects no gene.
int choosePenaltyByPartialDeviance(const Features& features, const FixedPointGenes& genes,
                                   const Eigen::ArrayXd& penalties) {
  const Likelihood fullLikelihood(features.design);
  std::vector<LassoPath> paths;
  for (const Fold& fold : makeInnerFolds(features.design, features.seed))
    paths.emplace_back(features, genes, fullLikelihood.restrictTo(fold.split->listTraining()));
  int bestIndex = 0;
  double minDeviance = kInfinity;
  for (int penaltyIndex = 0; penaltyIndex < penalties.size(); ++penaltyIndex) {
    double deviance = 0;
    for (LassoPath& path : paths) {
      path.solve(penalties[penaltyIndex]);
      deviance += fullLikelihood.computeDeviance(path.linearPredictors()) - path.deviance();
    }
    if (deviance < minDeviance) std::tie(minDeviance, bestIndex) = std::pair(deviance, penaltyIndex);
    if (deviance > minDeviance + kEarlyStopDevianceIncrease && penaltyIndex >= bestIndex + kEarlyStopStepCount) break;
  }
  return bestIndex;
}

/// The steps in which logistic and Cox regression differ.
struct LassoFamily {
  int (*choosePenalty)(const Features& features, const FixedPointGenes& genes, const Eigen::ArrayXd& penalties);
  FitResult (LassoPath::*makeModel)() const;
};

class LassoClassifier : public Classifier {
 public:
  LassoClassifier(const Json& options, LassoFamily family)
      : penalty_(toOptionalNumber(options.at("lambda"))), family_(family) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    const FixedPointGenes genes(features.values);
    LassoPath path(features, genes, Likelihood(features.design));
    const double minPenaltyRatio = features.size() < features.geneCount() ? 1e-2 : 1e-4;
    const Eigen::ArrayXd penalties =
        path.computeMaxPenalty() * Eigen::ArrayXd::LinSpaced(kPenaltyCount, 0, std::log(minPenaltyRatio)).exp();
    const double selectedPenalty = penalty_ ? *penalty_ : penalties[family_.choosePenalty(features, genes, penalties)];
    for (const double penalty : penalties) {
      if (penalty > selectedPenalty) path.solve(penalty);
    }
    path.solve(selectedPenalty);
    return (path.*family_.makeModel)();
  }

 private:
  std::optional<double> penalty_;
  LassoFamily family_;
};

}  // namespace

ClassifierEntry entries::lasso() {
  return {.id = "lasso",
          .name = "Lasso",
          .summary = "Logistic regression with a penalty that sets most genes' weights to zero.",
          .citation =
              "Friedman J, Hastie T, Tibshirani R (2010). Regularization paths for generalized linear models via "
              "coordinate descent. J Stat Softw 33:1.",
          .options = {{.id = "lambda",
                       .label = "Penalty",
                       .defaultValue = "auto",
                       .min = 0.0001,
                       .max = 10,
                       .keywords = {"auto"}}},
          .defaultTop = "all",
          .supportsMulticlass = false,
          .relativeFitCost = 2000,
          .matrixCount = 1.2,
          .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
            return std::make_shared<LassoClassifier>(
                options, LassoFamily{choosePenaltyByOneStandardError, &LassoPath::makeLogisticModel});
          }};
}

ClassifierEntry entries::lassoCox() {
  ClassifierEntry entry = lasso();
  entry.id = "lasso-cox";
  entry.name = "Lasso Cox";
  entry.summary = "Cox regression with a penalty that sets most genes' weights to zero.";
  entry.citation =
      "Simon N, Friedman J, Hastie T, Tibshirani R (2011). Regularization paths for Cox's proportional hazards model "
      "via "
      "coordinate descent. J Stat Softw 39(5):1.";
  entry.outcome = OutcomeKind::survival;
  entry.usage = Usage::compared;
  entry.selector = "logrank";
  entry.cutoffSupport = CutoffSupport::never;
  entry.make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
    return std::make_shared<LassoClassifier>(options,
                                             LassoFamily{choosePenaltyByPartialDeviance, &LassoPath::makeCoxModel});
  };
  return entry;
}

}  // namespace monogene
