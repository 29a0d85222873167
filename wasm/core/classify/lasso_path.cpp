#include "classify/lasso_path.hpp"
#include "classify/linear_model.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

/// glmnet's default convergence threshold, on the maximum change in deviance from one coordinate update.
constexpr double kTolerance = 1e-7;
constexpr int kMaxIterations = 1000;

}  // namespace

LassoPath::LassoPath(const Features& features, const FixedPointGenes& genes, Likelihood likelihood)
    : features_(features),
      likelihood_(std::move(likelihood)),
      sampleCount_(likelihood_.weights().sum()),
      screen_(genes, likelihood_.weights()),
      offset_(likelihood_.computeNullPredictor()),
      linearPredictors_(Eigen::ArrayXd::Constant(features.size(), offset_)),
      derivatives_(likelihood_.computeDerivatives(linearPredictors_)),
      deviance_(likelihood_.computeDeviance(linearPredictors_)),
      nullDeviance_(deviance_ / sampleCount_) {}

double LassoPath::computeMaxPenalty() {
  const Vector residuals = likelihood_.computeNullResiduals();
  double maxPenalty = 0;
  for (const int gene : screen_.findCandidates(residuals, 0)) {
    if (screen_.getBound(gene) > maxPenalty)
      maxPenalty = std::max(maxPenalty, std::abs(computeGradient(makeTerm(gene), residuals)));
  }
  return maxPenalty;
}

LassoPath::Term LassoPath::makeTerm(int gene) const {
  const Eigen::ArrayXd& sampleWeights = likelihood_.weights();
  const auto values = features_.values.row(gene).transpose().array();
  const double origin = values[argmax(sampleWeights)];
  const auto deviations = (values - origin) * sampleWeights;
  const Moments moments =
      MomentAccumulator{origin, sampleCount_, deviations.sum(), deviations.square().sum()}.getMoments();
  const double scale = moments.sumOfSquares > 0 ? std::sqrt(moments.n / moments.sumOfSquares) : 0;
  return {gene, moments.mean, scale, (values - moments.mean) * scale};
}

double LassoPath::computeGradient(const Term& term, const Vector& residuals) const {
  return ((features_.values.row(term.gene).array() - term.centre) * residuals.transpose().array()).sum() * term.scale /
         sampleCount_;
}

[[gnu::noinline]] double LassoPath::runCoordinateSweep(double penalty, bool isActiveSetOnly) {
  const double n = sampleCount_;
  double maxChange = 0;
  for (auto& [gene, centre, scale, values, weight, curvature] : terms_) {
    if (isActiveSetOnly && weight == 0) continue;
    const double gradient = (values * workingResiduals_).sum() / n;
    if (weight == 0 && std::abs(gradient) <= penalty) continue;
    if (curvature == 0) curvature = (values.square() * variances_).sum() / n;
    const double unpenalisedUpdate = gradient + curvature * weight;
    const double delta =
        std::copysign(std::max(std::abs(unpenalisedUpdate) - penalty, 0.0), unpenalisedUpdate) / curvature - weight;
    weight += delta;
    workingResiduals_ -= delta * variances_ * values;
    maxChange = std::max(maxChange, curvature * delta * delta);
  }
  const double delta = workingResiduals_.sum() / variances_.sum();
  offset_ += delta;
  workingResiduals_ -= delta * variances_;
  return std::max(maxChange, variances_.sum() / n * delta * delta);
}

// Solves the penalised quadratic approximation at the current linear predictors, and returns their weighted mean
// squared change.
double LassoPath::runNewtonStep(double penalty) {
  variances_ = derivatives_.variances.max(1e-5 * likelihood_.weights());
  workingResiduals_ = derivatives_.residuals;
  for (Term& term : terms_) term.curvature = 0;
  const double tolerance = kTolerance * nullDeviance_;
  for (int iteration = 0; iteration < kMaxIterations && runCoordinateSweep(penalty, false) > tolerance; ++iteration) {
    for (int pass = 0; pass < kMaxIterations && runCoordinateSweep(penalty, true) > tolerance;) ++pass;
  }
  Eigen::ArrayXd predictorChanges = offset_ - linearPredictors_;
  for (const Term& term : terms_) {
    if (term.weight != 0) predictorChanges += term.weight * term.values;
  }
  linearPredictors_ += predictorChanges;
  derivatives_ = likelihood_.computeDerivatives(linearPredictors_);
  return (variances_ * predictorChanges.square()).sum() / sampleCount_;
}

// Adds to `terms_` the genes that violate the Karush–Kuhn–Tucker (KKT) conditions, and returns whether there were any.
bool LassoPath::addKktViolators(double penalty) {
  const Vector residuals = derivatives_.residuals;
  const size_t previousTermCount = terms_.size();
  for (const int gene : screen_.findCandidates(residuals, penalty)) {
    Term term = makeTerm(gene);
    const bool isViolator = std::abs(computeGradient(term, residuals)) > penalty * (1 + 1e-9);
    if (isViolator || term.scale == 0) screen_.exclude(gene);
    if (isViolator) terms_.push_back(std::move(term));
  }
  return terms_.size() > previousTermCount;
}

void LassoPath::solve(double penalty) {
  if (deviance_ <= 0.001 * nullDeviance_ * sampleCount_) return;
  for (bool hasViolators = true; hasViolators; hasViolators = addKktViolators(penalty)) {
    for (int iteration = 0; iteration < kMaxIterations && runNewtonStep(penalty) > 100 * kTolerance * nullDeviance_;)
      ++iteration;
  }
  deviance_ = likelihood_.computeDeviance(linearPredictors_);
}

std::tuple<GeneIndices, Vector, Vector> LassoPath::getActiveWeights() const {
  std::vector<const Term*> activeTerms;
  for (const Term& term : terms_) {
    if (term.weight != 0) activeTerms.push_back(&term);
  }
  std::ranges::sort(activeTerms, {}, &Term::gene);
  GeneIndices genes;
  Vector centre(activeTerms.size());
  Vector weights(activeTerms.size());
  for (const Term* term : activeTerms) {
    centre[getSize(genes)] = term->centre;
    weights[getSize(genes)] = term->weight * term->scale;
    genes.push_back(term->gene);
  }
  return {std::move(genes), std::move(centre), std::move(weights)};
}

FitResult LassoPath::makeLogisticModel() const {
  const auto [genes, centre, weights] = getActiveWeights();
  return {std::make_shared<LinearModel>(centre, -weights.transpose(), Vector::Constant(1, -offset_)), genes};
}

FitResult LassoPath::makeCoxModel() const {
  const auto [genes, centre, weights] = getActiveWeights();
  // With no gene, all patients have the same risk, so the model is null.
  return {genes.empty() ? nullptr : makeRiskModel(features_.values(genes, Eigen::placeholders::all), centre, weights),
          genes};
}

}  // namespace monogene
