#include "design/regression.hpp"

#include <set>

#include "base/minimise.hpp"
#include "base/numbers.hpp"
#include "base/order.hpp"

namespace monogene {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMinSplineSampleCount = 30;
/// Equivalent to a normal prior with standard deviation 2 on each coefficient.
constexpr double kRidgePenalty = 0.25;
/// A residual below this fraction of a vector's sum of squares is rounding error.
constexpr double kResidualTolerance = 1e-12;

}  // namespace

double CovariateEncoder::Term::evaluateBasis(double value) const {
  if (level) return value == *level ? 1 : 0;
  if (!knots) return value;
  const auto [low, middle, high] = *knots;
  const double width = high - low;
  const auto truncatedCube = [&](double knot) { return std::pow(std::max(value - knot, 0.0) / width, 3); };
  return truncatedCube(low) - (truncatedCube(middle) * width - truncatedCube(high) * (middle - low)) / (high - middle);
}

CovariateEncoder::CovariateEncoder(const Design& trainingDesign) {
  for (int covariateIndex = 0; covariateIndex < getSize(trainingDesign.getCovariates()); ++covariateIndex) {
    auto [observedValues, isCategory] = trainingDesign.getCovariates()[covariateIndex];
    std::erase_if(observedValues, isMissing);
    if (isCategory) {
      for (const double level : std::set(observedValues.begin(), observedValues.end()))
        addTerm({covariateIndex, level}, observedValues);
      continue;
    }
    addTerm({covariateIndex}, observedValues);
    const std::array knots{quantile(observedValues, 0.1), median(observedValues), quantile(observedValues, 0.9)};
    if (getSize(observedValues) >= kMinSplineSampleCount && knots[0] < knots[1] && knots[1] < knots[2])
      addTerm({covariateIndex, {}, knots}, observedValues);
  }
}

void CovariateEncoder::addTerm(Term term, std::span<const double> observedValues) {
  Eigen::ArrayXd values(observedValues.size());
  std::ranges::transform(observedValues, values.begin(), [&](double value) { return term.evaluateBasis(value); });
  if (observedValues.empty() || values.minCoeff() == values.maxCoeff()) return;
  term.mean = values.mean();
  if (!term.level) term.scale = 1 / std::sqrt((values - term.mean).square().mean());
  terms_.push_back(term);
}

Eigen::RowVectorXd CovariateEncoder::encode(std::span<const double> covariates) const {
  Eigen::RowVectorXd row(size());
  std::ranges::transform(terms_, row.begin(), [&](const Term& term) {
    const double value = covariates[term.covariateIndex];
    return isMissing(value) ? 0 : (term.evaluateBasis(value) - term.mean) * term.scale;
  });
  return row;
}

MatrixXd CovariateEncoder::encode(const Design& design) const {
  MatrixXd rows(design.classLabels.size(), size());
  for (int sample = 0; size() > 0 && sample < rows.rows(); ++sample)
    rows.row(sample) = encode(design.getSampleCovariates(sample));
  return rows;
}

Json CovariateEncoder::save() const {
  Json termsJson = Json::array();
  for (const auto& [covariateIndex, level, knots, mean, scale] : terms_)
    termsJson.push_back({covariateIndex, level ? Json(*level) : Json(), knots ? Json(*knots) : Json(), mean, scale});
  return termsJson;
}

StratumIntercepts::StratumIntercepts(const Design& design) : interceptIndices_(design.classLabels.size()) {
  std::vector<SampleIndices> strata = groupByStratum(design);
  std::erase_if(strata, [](const SampleIndices& samples) { return samples.empty(); });
  if (strata.size() < 2) return;
  sampleCounts_.resize(getSize(strata));
  for (int index = 0; index < size(); ++index) {
    sampleCounts_[index] = getSize(strata[index]);
    for (const int sample : strata[index]) interceptIndices_[sample] = index;
  }
}

void StratumIntercepts::addToPredictors(const VectorXd& coefficients, VectorXd& linearPredictors) const {
  if (size() == 0) return;
  const double mean = coefficients.dot(sampleCounts_) / getSize(interceptIndices_);
  for (int sample = 0; sample < linearPredictors.size(); ++sample)
    linearPredictors[sample] += coefficients[interceptIndices_[sample]] - mean;
}

VectorXd StratumIntercepts::computeProducts(const Eigen::Ref<const VectorXd>& values) const {
  if (size() == 0) return {};
  VectorXd products = -values.mean() * sampleCounts_;
  for (int sample = 0; sample < values.size(); ++sample) products[interceptIndices_[sample]] += values[sample];
  return products;
}

void StratumIntercepts::subtractMeans(Eigen::Ref<VectorXd> values) const {
  if (size() == 0) return;
  const VectorXd means = computeProducts(values).cwiseQuotient(sampleCounts_);
  for (int sample = 0; sample < values.size(); ++sample) values[sample] -= means[interceptIndices_[sample]];
}

VectorXd computeLinearPredictors(const MatrixXd& columns, const VectorXd& weights,
                                 const StratumIntercepts& intercepts) {
  VectorXd linearPredictors = (columns * weights.head(columns.cols())).array() + weights[weights.size() - 1];
  intercepts.addToPredictors(weights.segment(columns.cols(), intercepts.size()), linearPredictors);
  return linearPredictors;
}

VectorXd fitRegression(const MatrixXd& columns, const Likelihood& likelihood, const StratumIntercepts& intercepts) {
  const auto penalisedCount = columns.cols() + intercepts.size();
  const auto computeLoss = [&](const VectorXd& weights, VectorXd& gradient) {
    const Eigen::ArrayXd linearPredictors = computeLinearPredictors(columns, weights, intercepts);
    const VectorXd residuals = likelihood.computeDerivatives(linearPredictors).residuals;
    gradient = kRidgePenalty * weights;
    gradient.head(columns.cols()) -= columns.transpose().lazyProduct(residuals);
    gradient.segment(columns.cols(), intercepts.size()) -= intercepts.computeProducts(residuals);
    gradient[penalisedCount] = -residuals.sum();
    return (likelihood.computeDeviance(linearPredictors) + kRidgePenalty * weights.head(penalisedCount).squaredNorm()) /
           2;
  };
  return minimise(computeLoss, likelihood.computeNullPredictor() * VectorXd::Unit(penalisedCount + 1, penalisedCount),
                  200);
}

NullModel::NullModel(const Design& design, StratumIntercepts stratumIntercepts)
    : intercepts(std::move(stratumIntercepts)), basis(design.classLabels.size(), 0) {
  const Likelihood likelihood(design);
  const MatrixXd columns = CovariateEncoder(design).encode(design);
  for (VectorXd column : columns.colwise()) {
    if (!residualise(column)) continue;
    basis.conservativeResize(Eigen::NoChange, basis.cols() + 1);
    basis.rightCols<1>() = column;
  }
  const bool hasNoCovariates = columns.cols() + intercepts.size() == 0;
  linearPredictors = hasNoCovariates
                         ? VectorXd::Zero(columns.rows())
                         : computeLinearPredictors(columns, fitRegression(columns, likelihood, intercepts), intercepts);
  residuals =
      hasNoCovariates ? likelihood.computeNullResiduals() : likelihood.computeDerivatives(linearPredictors).residuals;
  residualise(residuals);
}

bool NullModel::residualise(Eigen::Ref<VectorXd> values) const {
  // A constant vector must give exact zeros, which subtracting its rounded mean would not.
  values.array() -= double{values[0]};
  values.array() -= values.mean();
  const double sumOfSquares = values.squaredNorm();
  intercepts.subtractMeans(values);
  for (const auto& column : basis.colwise()) values -= column.dot(values) * column;
  const double residualSumOfSquares = values.squaredNorm();
  const bool hasResidual = residualSumOfSquares > kResidualTolerance * sumOfSquares;
  values *= hasResidual ? 1 / std::sqrt(residualSumOfSquares) : 0;
  return hasResidual;
}

}  // namespace monogene
