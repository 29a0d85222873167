// Sequential minimal optimisation (SMO), with second-order working set selection (Fan, Chen and Lin 2005). Pairwise
// steps converge slowly when the classes overlap, so periodic Newton steps optimise all free coefficients at once.
// With far more samples than genes, the steps run on small working sets of samples (Joachims 1999).
#include "classify/smo.hpp"

#include <Eigen/Cholesky>

#include "base/input_error.hpp"
#include "base/numbers.hpp"
#include "base/order.hpp"
#include "table/gram.hpp"

namespace monogene {
namespace {

constexpr double kKktTolerance = 1e-6;
constexpr int kMaxSmoSteps = 10'000'000;
constexpr double kMinCurvature = 1e-12;
/// Above this number of cached kernel columns, those that the last solution did not use are evicted.
constexpr size_t kMaxRetainedColumnCount = 64;
constexpr int kMaxCachedValueCount = 150'000;
constexpr double kNewtonRatio = 40;
constexpr int kMaxNewtonSteps = 8;
/// A working set has at least this many samples on each side of the margin, and two for each gene.
constexpr int kMinWorkingSideSize = 32;
/// Working sets are used from this many samples for each one of a side.
constexpr int kMinSamplesPerWorkingSample = 8;
constexpr int kMaxWorkingSetCount = 1000;

/// Adds `sign` · `rows`ᵀ · `rows.col(sample)` to `products`.
[[gnu::noinline]] void addProducts(Vector& products, const Matrix& rows, int sample, double sign) {
  int row = 0;
  const auto computeTerm = [&](int rowIndex) { return sign * rows(rowIndex, sample) * rows.row(rowIndex).transpose(); };
  for (; row + 4 <= rows.rows(); row += 4)
    products += computeTerm(row) + computeTerm(row + 1) + computeTerm(row + 2) + computeTerm(row + 3);
  for (; row < rows.rows(); ++row) products += computeTerm(row);
}

}  // namespace

SvmSolver::SvmSolver(Matrix points, double cost)
    : points_(std::move(points)),
      cost_(cost),
      beta_(Eigen::ArrayXd::Zero(points_.cols())),
      upperBoundMask_(beta_),
      lowerBoundMask_(beta_) {}

void SvmSolver::changeGenes(Matrix points, const Matrix& addedRows, const Matrix& removedRows) {
  points_ = std::move(points);
  if (addedRows.rows() + removedRows.rows() >= points_.rows()) {
    columns_.clear();
    maxKernelEntry_ = 0;
  }
  // Keeping the full kernel matrix saves three passes over the points in every fold.
  const bool keepsFullKernel =
      hasFullKernel() && (addedRows.rows() + removedRows.rows()) * points_.cols() < 3 * points_.rows();
  if (columns_.size() > kMaxRetainedColumnCount && !keepsFullKernel)
    std::erase_if(columns_, [](const auto& entry) { return !entry.second.isUsed; });
  for (auto& [sample, column] : columns_) {
    addProducts(column.products, addedRows, sample, 1);
    addProducts(column.products, removedRows, sample, -1);
    column.isUsed = addedRows.rows() + removedRows.rows() == 0;
  }
}

const Vector& SvmSolver::getKernelColumn(int sample) {
  const auto [entry, isNew] = columns_.try_emplace(sample);
  auto& [products, isUsed] = entry->second;
  if (isNew) addProducts(products = Vector::Zero(points_.cols()), points_, sample, 1);
  isUsed = true;
  return products;
}

// Computing the columns separately takes one pass over the points each, which is slow once they exceed the CPU cache.
void SvmSolver::fillKernel() {
  const Eigen::MatrixXd gram = computeGramMatrix(points_.transpose());
  for (int sample = 0; sample < gram.cols(); ++sample) columns_[sample].products = gram.col(sample);
}

Vector SvmSolver::computeMargins(std::span<const int> samples) const {
  Vector margins = Vector::Constant(getSize(samples), computeOffset());
  const Vector weights = hasFullKernel() ? Vector() : computeWeights();
  for (int i = 0; i < margins.size(); ++i)
    margins[i] +=
        hasFullKernel() ? columns_.at(samples[i]).products.dot(beta_.matrix()) : points_.col(samples[i]).dot(weights);
  return margins;
}

Vector SvmSolver::computeWeights() const { return points_.lazyProduct(beta_.matrix()); }

// Snaps a coefficient to a bound that it reaches within rounding error, so that it does not count as free.
void SvmSolver::updateCoefficient(int sample, double delta) {
  const double overshootValue = beta_[sample] + delta * (1 + 1e-10);
  beta_[sample] = overshootValue >= upperBounds_[sample]   ? upperBounds_[sample]
                  : overshootValue <= lowerBounds_[sample] ? lowerBounds_[sample]
                                                           : beta_[sample] + delta;
  upperBoundMask_[sample] = beta_[sample] < upperBounds_[sample] ? 0 : -kInfinity;
  lowerBoundMask_[sample] = beta_[sample] > lowerBounds_[sample] ? 0 : kInfinity;
}

[[gnu::noinline]] void SvmSolver::initialise(std::span<const int> classLabels, std::span<const int> multiplicities) {
  const int n = getSize(classLabels);
  const Eigen::ArrayXd signs = 1 - 2 * Eigen::Map<const Eigen::ArrayXi>(classLabels.data(), n).cast<double>();
  const Eigen::ArrayXd bounds =
      signs * cost_ * Eigen::Map<const Eigen::ArrayXi>(multiplicities.data(), n).cast<double>();
  lowerBounds_ = bounds.min(0);
  upperBounds_ = bounds.max(0);
  for (int i = 0; i < n; ++i) updateCoefficient(i, 0);
  // Clamping to the new bounds violates Σβ = 0. Restores it by shrinking the coefficients of the class in excess, free
  // ones first.
  double constraintViolation = beta_.sum();
  for (const bool isFreeOnly : {true, false}) {
    for (int i = 0; i < n && std::abs(constraintViolation) > 1e-13 * cost_; ++i) {
      if (beta_[i] * constraintViolation <= 0 || (isFreeOnly && upperBoundMask_[i] != lowerBoundMask_[i])) continue;
      const double previousBeta = beta_[i];
      updateCoefficient(i,
                        std::abs(constraintViolation) < std::abs(previousBeta) ? -constraintViolation : -previousBeta);
      constraintViolation += beta_[i] - previousBeta;
    }
  }
  residual_ = signs;
  diagonal_.setZero(n);
  if (columns_.empty() && points_.rows() > n && points_.size() > kMaxCachedValueCount) fillKernel();
  if (hasFullKernel()) {
    for (const auto& [sample, column] : columns_) {
      residual_[sample] -= column.products.dot(beta_.matrix());
      diagonal_[sample] = column.products[sample];
    }
  } else {
    for (const auto& row : points_.rowwise()) {
      residual_ -= row.dot(beta_.matrix()) * row.transpose().array();
      diagonal_ += row.transpose().array().square();
    }
  }
  maxKernelEntry_ = std::max(maxKernelEntry_, diagonal_.maxCoeff());
}

/// Whether the KKT conditions hold within tolerance.
bool SvmSolver::isOptimal() const {
  return (residual_ + upperBoundMask_).maxCoeff() - (residual_ + lowerBoundMask_).minCoeff() < kKktTolerance;
}

/// Runs one SMO step on a pair of coefficients. Returns false if the KKT conditions already hold within tolerance.
[[gnu::noinline]] bool SvmSolver::runPairStep() {
  const double maxResidual = (residual_ + upperBoundMask_).maxCoeff();
  if (maxResidual - (residual_ + lowerBoundMask_).minCoeff() < kKktTolerance) return false;
  int upIndex = 0;
  while (residual_[upIndex] + upperBoundMask_[upIndex] != maxResidual) ++upIndex;
  const Vector& upColumn = getKernelColumn(upIndex);
  const auto curvature = (diagonal_ + diagonal_[upIndex] - 2 * upColumn.array()).max(kMinCurvature);
  gain_ = (maxResidual - residual_ - lowerBoundMask_).max(0).square() / curvature;
  const int downIndex = static_cast<int>(std::ranges::find(gain_, gain_.maxCoeff()) - gain_.begin());
  const double delta = std::min({(maxResidual - residual_[downIndex]) / curvature[downIndex],
                                 upperBounds_[upIndex] - beta_[upIndex], beta_[downIndex] - lowerBounds_[downIndex]});
  updateCoefficient(upIndex, delta);
  updateCoefficient(downIndex, -delta);
  residual_ -= delta * (upColumn - getKernelColumn(downIndex)).array();
  return true;
}

std::vector<int> SvmSolver::findFreeSamples() const {
  std::vector<int> freeSamples;
  for (int i = 0; i < beta_.size(); ++i) {
    if (upperBoundMask_[i] == lowerBoundMask_[i]) freeSamples.push_back(i);
  }
  return freeSamples;
}

// Each step is truncated at the box constraints, and a coefficient that reaches a bound leaves the active set. A small
// ridge term turns a direction of zero curvature into a long step.
[[gnu::noinline]] void SvmSolver::runNewtonSteps(std::vector<int> freeSamples, int maxStepCount) {
  const int freeCount = getSize(freeSamples);
  Eigen::MatrixXd gram(freeCount, freeCount);
  for (int i = 0; i < freeCount; ++i) gram.col(i) = getKernelColumn(freeSamples[i])(freeSamples);
  const double scale = gram.diagonal().mean();
  const Vector previousBeta = beta_(freeSamples);
  Vector residuals = residual_(freeSamples);
  for (std::vector<int> activeSet = makeIndexRange(freeCount); maxStepCount > 0 && activeSet.size() > 1;
       --maxStepCount) {
    Eigen::MatrixXd system = gram(activeSet, activeSet).array() + scale;
    system.diagonal().array() += 1e-10 * scale;
    const Eigen::LLT<Eigen::MatrixXd> cholesky(system);
    if (cholesky.info() != Eigen::Success) break;
    const Vector centred = residuals(activeSet).array() - residuals(activeSet).mean();
    Vector step = cholesky.solve(centred);
    const Vector onesSolution = cholesky.solve(Vector::Ones(getSize(activeSet)));
    step -= step.sum() / onesSolution.sum() * onesSolution;
    step.array() -= step.mean();
    double stepLength = 1;
    for (int i = 0; i < getSize(activeSet); ++i) {
      const int sample = freeSamples[activeSet[i]];
      if (step[i] != 0)
        stepLength =
            std::min(stepLength, ((step[i] > 0 ? upperBounds_ : lowerBounds_)[sample] - beta_[sample]) / step[i]);
    }
    for (int i = 0; i < getSize(activeSet); ++i) {
      updateCoefficient(freeSamples[activeSet[i]], stepLength * step[i]);
      residuals -= stepLength * step[i] * gram.col(activeSet[i]);
    }
    if (stepLength == 1) break;
    std::erase_if(activeSet, [&](int i) { return upperBoundMask_[freeSamples[i]] != lowerBoundMask_[freeSamples[i]]; });
  }
  for (int i = 0; i < freeCount; ++i)
    residual_ -= (beta_[freeSamples[i]] - previousBeta[i]) * getKernelColumn(freeSamples[i]).array();
}

/// The free samples and, in each direction, the `sideSize` whose coefficients gain most by moving that way.
[[gnu::noinline]] std::vector<int> SvmSolver::selectWorkingSet(int sideSize) const {
  const auto findThreshold = [&](Eigen::ArrayXd keys) { return selectNthAndNext(keys, sideSize - 1).first; };
  const double minUpResidual = -findThreshold(-residual_ - upperBoundMask_);
  const double maxDownResidual = findThreshold(residual_ + lowerBoundMask_);
  std::vector<int> samples;
  // Samples that tie with a threshold are limited in number, since a cold start ties them all.
  int upTieCount = 0;
  int downTieCount = 0;
  for (int i = 0; i < beta_.size(); ++i) {
    const double upResidual = residual_[i] + upperBoundMask_[i];
    const double downResidual = residual_[i] + lowerBoundMask_[i];
    if (upResidual > minUpResidual || downResidual < maxDownResidual || upResidual == downResidual ||
        (upResidual == minUpResidual && upTieCount++ < sideSize) ||
        (downResidual == maxDownResidual && downTieCount++ < sideSize))
      samples.push_back(i);
  }
  return samples;
}

/// Optimises the coefficients of `samples` with the others fixed, and updates every residual through the weights.
[[gnu::noinline]] void SvmSolver::optimiseWorkingSet(const std::vector<int>& samples) {
  SvmSolver subproblem(points_(Eigen::placeholders::all, samples), cost_);
  for (const auto member :
       {&SvmSolver::diagonal_, &SvmSolver::beta_, &SvmSolver::lowerBounds_, &SvmSolver::upperBounds_,
        &SvmSolver::residual_, &SvmSolver::upperBoundMask_, &SvmSolver::lowerBoundMask_})
    subproblem.*member = (this->*member)(samples);
  subproblem.optimiseAllSamples();
  const Vector betaChanges = subproblem.beta_ - beta_(samples);
  for (int gene = 0; gene < points_.rows(); ++gene)
    residual_ -= subproblem.points_.row(gene).dot(betaChanges) * points_.row(gene).transpose().array();
  for (const auto member : {&SvmSolver::beta_, &SvmSolver::upperBoundMask_, &SvmSolver::lowerBoundMask_})
    (this->*member)(samples) = subproblem.*member;
}

void SvmSolver::solve(std::span<const int> classLabels, std::span<const int> multiplicities) {
  initialise(classLabels, multiplicities);
  const int sideSize = std::max(kMinWorkingSideSize, 2 * getGeneCount(points_));
  if (getSampleCount(points_) >= kMinSamplesPerWorkingSample * sideSize) {
    for (int round = 0; round < kMaxWorkingSetCount && !isOptimal(); ++round)
      optimiseWorkingSet(selectWorkingSet(sideSize));
  }
  optimiseAllSamples();
}

void SvmSolver::optimiseAllSamples() {
  for (int stepCount = 0, nextNewtonStep = 1; runPairStep(); ++stepCount) {
    if (stepCount == kMaxSmoSteps)
      throw InputError("The SVM did not converge. Log-transform the values, or lower the cost.");
    if (stepCount < nextNewtonStep) continue;
    std::vector<int> freeSamples = findFreeSamples();
    // The number of SMO steps that cost about as much as one Cholesky factorisation.
    const int newtonInterval =
        1 + static_cast<int>(std::pow(freeSamples.size(), 3) / (kNewtonRatio * static_cast<double>(beta_.size())));
    nextNewtonStep = stepCount + newtonInterval;
    if (freeSamples.size() > 2 && newtonInterval <= 2 * stepCount)
      runNewtonSteps(std::move(freeSamples), kMaxNewtonSteps);
  }
}

double SvmSolver::computeOffset() const {
  const auto isFree = upperBoundMask_ == lowerBoundMask_;
  if (isFree.any()) return isFree.select(residual_, 0).sum() / static_cast<double>(isFree.count());
  return ((residual_ + upperBoundMask_).maxCoeff() + (residual_ + lowerBoundMask_).minCoeff()) / 2;
}

bool SvmSolver::isReliable() const {
  const double maxSlack = (beta_ - lowerBounds_).min(upperBounds_ - beta_).maxCoeff();
  return (maxSlack == 0 || maxSlack > 1e-3 * beta_.abs().maxCoeff()) &&
         1e-13 * maxKernelEntry_ * beta_.abs().sum() < 1e-6;
}

}  // namespace monogene
