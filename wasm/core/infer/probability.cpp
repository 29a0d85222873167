#include "infer/probability.hpp"

#include "base/minimise.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

constexpr int kSamplesPerBin = 12;
constexpr int kMaxBinCount = 10;

std::vector<CalibrationBin> makeCalibrationBins(std::vector<Observation> predictions, int sampleCount) {
  std::ranges::stable_sort(predictions, {}, &Observation::value);
  const int binCount = std::min(std::clamp(sampleCount / kSamplesPerBin, 2, kMaxBinCount), getSize(predictions));
  std::vector<CalibrationBin> bins;
  for (int binIndex = 0; binIndex < binCount; ++binIndex) {
    const int binStart = binIndex * getSize(predictions) / binCount;
    const auto binPredictions =
        std::span(predictions).subspan(binStart, (binIndex + 1) * getSize(predictions) / binCount - binStart);
    double predicted = 0;
    for (const Observation& prediction : binPredictions) predicted += prediction.value / getSize(binPredictions);
    const double observed =
        static_cast<double>(std::ranges::count(binPredictions, 1, &Observation::label)) / getSize(binPredictions);
    const auto [low, high] = computeWilsonInterval(observed, 1.0 * sampleCount / binCount);
    bins.push_back({predicted, {observed, low, high}});
  }
  return bins;
}

}  // namespace

PlattScaling PlattScaling::fit(const InnerScores& scores) {
  const auto secondClassCount = static_cast<double>(std::ranges::count(scores, 1, &Observation::label));
  const double firstClassCount = getSize(scores) - secondClassCount;
  const PlattScaling interceptOnly{std::log((secondClassCount + 1) / (firstClassCount + 1)), 0};
  double sumOfSquares = 0;
  for (const Observation& observation : scores) sumOfSquares += square(observation.value);
  if (!(sumOfSquares > 0) || std::isinf(sumOfSquares)) return interceptOnly;
  const double scale = std::sqrt(sumOfSquares / getSize(scores));
  // Platt's smoothed targets keep the slope finite under complete separation.
  const std::array targets{1 / (firstClassCount + 2), (secondClassCount + 1) / (secondClassCount + 2)};
  const auto computeNegativeLogLikelihood = [&](const Eigen::VectorXd& coefficients, Eigen::VectorXd& gradient) {
    gradient = Eigen::VectorXd::Zero(2);
    double loss = 0;
    for (const auto [decisionScore, label] : scores) {
      const double z = coefficients[0] + coefficients[1] * decisionScore / scale;
      loss += std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z))) - targets[label] * z;
      gradient += (1 / (1 + std::exp(-z)) - targets[label]) * Eigen::Vector2d(1, decisionScore / scale);
    }
    return loss;
  };
  const Eigen::VectorXd optimum =
      minimise(computeNegativeLogLikelihood, Eigen::Vector2d(interceptOnly.intercept, 0), 100);
  // A negative slope means that the rule is no better than chance, not that it is reversed.
  return optimum[1] > 0 ? PlattScaling{optimum[0], optimum[1] / scale} : interceptOnly;
}

Calibration computeCalibration(const Method& method, const Matrix& values, FoldSpan folds) {
  const Design& design = *folds.front().design;
  const std::vector<InnerScores> scores = computeInnerScores(method, values, folds);
  const FoldResults results = method.validate(values, folds);
  std::vector<MomentAccumulator> accumulators(values.cols());
  std::vector<Observation> predictions;
  for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex) {
    const PlattScaling plattScaling = PlattScaling::fit(scores[foldIndex]);
    for (size_t i = 0; i < results[foldIndex].predictions.size(); ++i) {
      const double secondClassProbability =
          plattScaling.computeProbability(getDecisionScore(results[foldIndex].predictions[i]));
      if (isMissing(secondClassProbability)) continue;
      const int sample = folds[foldIndex].split->test[i];
      predictions.push_back({design.positiveClass == 1 ? secondClassProbability : 1 - secondClassProbability,
                             design.classLabels[sample] == design.positiveClass ? 1 : 0});
      accumulators[sample].add(predictions.back().value);
    }
  }
  Calibration calibration;
  for (const MomentAccumulator& accumulator : accumulators)
    calibration.probabilities.push_back(accumulator.sum / accumulator.n);
  double squaredErrorSum = 0;
  for (const auto [probability, label] : predictions) squaredErrorSum += square(probability - label);
  const double prevalence =
      static_cast<double>(std::ranges::count(predictions, 1, &Observation::label)) / getSize(predictions);
  calibration.brierScore = squaredErrorSum / getSize(predictions);
  calibration.baselineBrierScore = prevalence * (1 - prevalence);
  calibration.bins = makeCalibrationBins(
      std::move(predictions), getSize(calibration.probabilities) -
                                  static_cast<int>(std::ranges::count_if(calibration.probabilities, isMissing)));
  return calibration;
}

}  // namespace monogene
