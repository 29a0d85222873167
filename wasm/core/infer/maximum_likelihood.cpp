#include "infer/maximum_likelihood.hpp"

#include "base/numbers.hpp"
#include "design/likelihood.hpp"

namespace monogene {
namespace {

constexpr int kMaxNewtonIterations = 100;
constexpr int kMaxStepHalvings = 30;
/// The fit stops after a step that was expected to lower the deviance by less than this.
constexpr double kDevianceTolerance = 1e-9;
/// The conditional likelihood needs at least this many strata, and a smaller size of the average sample's stratum.
constexpr int kMinConditionalStratumCount = 10;
constexpr int kConditionalStratumSizeLimit = 30;

/// The sums of the relative risk r, and of r·x and r·x·xᵀ, over a set of samples.
struct RiskSums {
  explicit RiskSums(int columnCount)
      : firstMoments(Eigen::VectorXd::Zero(columnCount)),
        secondMoments(Eigen::MatrixXd::Zero(columnCount, columnCount)) {}

  void add(double risk, const Eigen::VectorXd& row) {
    total += risk;
    firstMoments += risk * row;
    addOuterProduct(secondMoments, risk, row);
  }
  void scale(double factor) {
    total *= factor;
    firstMoments *= factor;
    secondMoments *= factor;
  }
  /// Adds `weight` × `row` × `row`ᵀ to `matrix`.
  static void addOuterProduct(Eigen::MatrixXd& matrix, double weight, const Eigen::VectorXd& row) {
    for (int j = 0; j < row.size(); ++j) {
      if (row[j] != 0) matrix.col(j) += (weight * row[j]) * row;
    }
  }

  double total = 0;
  Eigen::VectorXd firstMoments;
  Eigen::MatrixXd secondMoments;
};

void addLogisticTerms(const Design& design, const Eigen::MatrixXd& columns, const Eigen::VectorXd& linearPredictors,
                      const SampleIndices& samples, LikelihoodDerivatives& derivatives) {
  Eigen::VectorXd row;
  for (const int sample : samples) {
    const bool isPositive = design.classLabels[sample] == 1;
    const double linearPredictor = linearPredictors[sample];
    const double otherLabelProbability = 1 / (1 + std::exp(isPositive ? linearPredictor : -linearPredictor));
    row = columns.row(sample);
    derivatives.logLikelihood -= computeLogisticDeviance(linearPredictor, isPositive) / 2;
    derivatives.score += (isPositive ? otherLabelProbability : -otherLabelProbability) * row;
    RiskSums::addOuterProduct(derivatives.information, otherLabelProbability * (1 - otherLabelProbability), row);
  }
}

/// Conditions on the number of `samples`, which are one stratum's, that have label 1, by the recursion of Gail, Lubin
/// and Rubinstein (1981) over the subsets of each size.
void addConditionalTerms(const Design& design, const Eigen::MatrixXd& columns, const Eigen::VectorXd& linearPredictors,
                         const SampleIndices& samples, LikelihoodDerivatives& derivatives) {
  // A subset's weight is the product of its odds. The moments are those of the sum of its rows under these weights.
  struct SubsetMoments {
    double logWeight;
    Eigen::VectorXd mean;
    Eigen::MatrixXd covariance;
  };
  const int positiveCount = countClassSizes(design, samples)[1];
  std::vector<SubsetMoments> momentsBySize(positiveCount + 1, {-kInfinity, Eigen::VectorXd::Zero(columns.cols()),
                                                               Eigen::MatrixXd::Zero(columns.cols(), columns.cols())});
  momentsBySize.front().logWeight = 0;
  Eigen::VectorXd row;
  Eigen::VectorXd shift;
  for (int i = 0; i < getSize(samples); ++i) {
    const double linearPredictor = linearPredictors[samples[i]];
    row = columns.row(samples[i]);
    for (int size = std::min(i + 1, positiveCount); size > 0; --size) {
      const SubsetMoments& smaller = momentsBySize[size - 1];
      auto& [logWeight, mean, covariance] = momentsBySize[size];
      const double addedLogWeight = smaller.logWeight + linearPredictor;
      logWeight = std::max(logWeight, addedLogWeight) + std::log1p(std::exp(-std::abs(logWeight - addedLogWeight)));
      const double addedFraction = std::exp(addedLogWeight - logWeight);
      shift = smaller.mean + row - mean;
      mean += addedFraction * shift;
      covariance += addedFraction * (smaller.covariance - covariance);
      RiskSums::addOuterProduct(covariance, addedFraction * (1 - addedFraction), shift);
    }
    if (design.classLabels[samples[i]] == 0) continue;
    derivatives.logLikelihood += linearPredictor;
    derivatives.score += row;
  }
  derivatives.logLikelihood -= momentsBySize.back().logWeight;
  derivatives.score -= momentsBySize.back().mean;
  derivatives.information += momentsBySize.back().covariance;
}

/// `samples` are one stratum's, from the longest time to the shortest.
void addCoxTerms(const Design& design, const Eigen::MatrixXd& columns, const Eigen::VectorXd& linearPredictors,
                 const SampleIndices& samples, std::span<const double> eventWeights,
                 LikelihoodDerivatives& derivatives) {
  RiskSums riskSet(static_cast<int>(columns.cols()));
  RiskSums events = riskSet;
  Eigen::VectorXd row;
  // Risks are relative to the highest in the risk set, so that a diverging coefficient cannot overflow them.
  double maxPredictor = -kInfinity;
  forEachTime(design, samples, [&](std::span<const int> tiedSamples) {
    const double weight = eventWeights.empty() ? 1 : eventWeights[tiedSamples.front()];
    for (const int sample : tiedSamples) {
      if (linearPredictors[sample] <= maxPredictor) continue;
      riskSet.scale(std::exp(maxPredictor - linearPredictors[sample]));
      maxPredictor = linearPredictors[sample];
    }
    int eventCount = 0;
    for (const int sample : tiedSamples) {
      const double risk = std::exp(linearPredictors[sample] - maxPredictor);
      row = columns.row(sample);
      riskSet.add(risk, row);
      if (design.classLabels[sample] == 0) continue;
      ++eventCount;
      events.add(risk, row);
      derivatives.logLikelihood += weight * (linearPredictors[sample] - maxPredictor);
      derivatives.score += weight * row;
    }
    for (int k = 0; k < eventCount; ++k) {
      const double fraction = 1.0 * k / eventCount;
      const double totalRisk = riskSet.total - fraction * events.total;
      row = (riskSet.firstMoments - fraction * events.firstMoments) / totalRisk;
      derivatives.logLikelihood -= weight * std::log(totalRisk);
      derivatives.score -= weight * row;
      derivatives.information += (weight / totalRisk) * (riskSet.secondMoments - fraction * events.secondMoments);
      RiskSums::addOuterProduct(derivatives.information, -weight, row);
    }
    if (eventCount > 0) events.scale(0);
  });
}

}  // namespace

bool needsConditionalLikelihood(const Design& design) {
  int stratumCount = 0;
  double squaredSizeSum = 0;
  for (const SampleIndices& samples : groupByStratum(design)) {
    stratumCount += samples.empty() ? 0 : 1;
    squaredSizeSum += square(1.0 * getSize(samples));
  }
  return !design.times && stratumCount >= kMinConditionalStratumCount &&
         squaredSizeSum < kConditionalStratumSizeLimit * getSize(design.classLabels);
}

RegressionLikelihood::RegressionLikelihood(const Design& design, Eigen::MatrixXd columns)
    : design_(design),
      columns_(std::move(columns)),
      strata_(groupByStratum(design)),
      isConditional_(needsConditionalLikelihood(design)) {
  for (SampleIndices& samples : strata_)
    std::ranges::stable_sort(samples, {}, [&](int sample) { return -design.getTime(sample); });
}

LikelihoodDerivatives RegressionLikelihood::computeDerivatives(const Eigen::VectorXd& coefficients,
                                                               const std::vector<bool>& isIncluded,
                                                               std::span<const double> eventWeights) const {
  LikelihoodDerivatives derivatives{0, Eigen::VectorXd::Zero(columnCount()),
                                    Eigen::MatrixXd::Zero(columnCount(), columnCount())};
  const Eigen::VectorXd linearPredictors = columns_.lazyProduct(coefficients);
  for (SampleIndices samples : strata_) {
    if (!isIncluded.empty()) std::erase_if(samples, [&](int sample) { return !isIncluded[sample]; });
    if (design_.times) {
      addCoxTerms(design_, columns_, linearPredictors, samples, eventWeights, derivatives);
    } else if (isConditional_) {
      addConditionalTerms(design_, columns_, linearPredictors, samples, derivatives);
    } else {
      addLogisticTerms(design_, columns_, linearPredictors, samples, derivatives);
    }
  }
  return derivatives;
}

// Gauss–Jordan elimination in place, in the order of the columns.
Eigen::MatrixXd invertInformation(Eigen::MatrixXd information, double tolerance) {
  const Eigen::VectorXd diagonal = information.diagonal();
  for (int k = 0; k < information.cols(); ++k) {
    const double pivot = information(k, k);
    if (!(pivot > std::max(tolerance * diagonal[k], 0.0))) {
      information.row(k).setZero();
      information.col(k).setZero();
      continue;
    }
    information(k, k) = 1;
    information.col(k) /= pivot;
    for (int j = 0; j < information.cols(); ++j) {
      if (j == k) continue;
      const double factor = std::exchange(information(k, j), 0);
      information.col(j) -= factor * information.col(k);
    }
  }
  return information;
}

LikelihoodMaximum maximiseLikelihood(const RegressionLikelihood& likelihood) {
  LikelihoodMaximum maximum{Eigen::VectorXd::Zero(likelihood.columnCount())};
  auto& [coefficients, derivatives, hasConverged] = maximum;
  derivatives = likelihood.computeDerivatives(coefficients);
  for (int iteration = 0; iteration < kMaxNewtonIterations && !hasConverged; ++iteration) {
    Eigen::VectorXd step = invertInformation(derivatives.information, kPivotTolerance).lazyProduct(derivatives.score);
    hasConverged = step.dot(derivatives.score) < kDevianceTolerance;
    for (int halving = 0; halving < kMaxStepHalvings; ++halving, step /= 2) {
      LikelihoodDerivatives candidate = likelihood.computeDerivatives(coefficients + step);
      if (!(candidate.logLikelihood > derivatives.logLikelihood - kDevianceTolerance)) continue;
      coefficients += step;
      derivatives = std::move(candidate);
      break;
    }
  }
  return maximum;
}

}  // namespace monogene
