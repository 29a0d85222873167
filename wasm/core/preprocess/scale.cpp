#include "preprocess/scale.hpp"

#include "base/order.hpp"

namespace monogene {
namespace {

/// No logarithm of a measurement gets this large.
constexpr double kMaxLogValue = 40;
constexpr double kMaxCycleThreshold = 50;
constexpr double kOutlierFraction = 0.005;
constexpr int kSubsampleGeneCount = 1000;

/// Evenly spaced genes are enough to tell the shape of the distribution.
std::vector<double> subsampleValues(const Matrix& values) {
  std::vector<double> subsample;
  const int stride = std::max<int>(1, static_cast<int>(values.size() / (kSubsampleGeneCount * 50)));
  for (Eigen::Index i = 0; i < values.size(); i += stride + static_cast<int>(stride > 1 && i % 2 == 0)) {
    if (!isMissing(values.data()[i])) subsample.push_back(values.data()[i]);
  }
  return subsample;
}

/// Rates such as TPM total about the same in each sample; counts follow the sequencing depth.
bool hasReadCountTotals(const Matrix& values) {
  Eigen::RowVectorXd totals = Eigen::RowVectorXd::Zero(values.cols());
  for (const auto& row : values.rowwise()) totals += row.array().isNaN().select(0, row);
  return totals.mean() > 2e6 && totals.maxCoeff() > 1.2 * totals.minCoeff();
}

bool isInCycleThresholdRange(const ValueSummary& summary) {
  return summary.min > 4 && summary.mean > 18 && summary.max <= kMaxCycleThreshold;
}

Scale detectScale(const Matrix& values, const ValueSummary& summary, std::optional<Scale> declaredScale) {
  const std::vector<double> subsample = subsampleValues(values);
  const auto computeFraction = [&](auto predicate) {
    return static_cast<double>(std::ranges::count_if(subsample, predicate)) / getSize(subsample);
  };
  const double integerFraction = computeFraction([](double value) { return value == std::floor(value); });
  const double medianValue = median(subsample);
  const double upperQuantile = quantile(subsample, 0.99);
  const double lowerQuantile = quantile(subsample, 0.01);
  // Logs spread about as far below their median as above it, or stop at zero without a long upper tail.
  const bool hasLongTail = upperQuantile - medianValue > 4 * (medianValue - lowerQuantile);
  const bool isInLogRange = upperQuantile <= kMaxLogValue;
  // A target that is never detected is given the last cycle.
  const auto countAtMax = std::ranges::count(subsample, summary.max);
  const bool endsAtLastCycle = summary.max >= 30 && summary.max == std::floor(summary.max) && countAtMax >= 3 &&
                               200 * countAtMax > getSize(subsample) && integerFraction < 0.9;
  if (declaredScale == Scale::ct || (isInCycleThresholdRange(summary) && endsAtLastCycle)) return Scale::ct;
  // Declared ratios have been logged since only if some are negative.
  if (declaredScale == Scale::ratios && summary.min >= 0) return Scale::ratios;
  // A heading or a tally says what was measured, but not that it has not been logged since.
  if (declaredScale && (declaredScale == Scale::log_ratios || !isInLogRange || integerFraction == 1))
    return *declaredScale;
  // A stray negative value changes nothing, and nor do those that a batch correction leaves among abundances.
  const bool isSigned = computeFraction([](double value) { return value < 0; }) > kOutlierFraction;
  const bool hasManyBelowOne = computeFraction([](double value) { return value > 0 && value < 1; }) > 0.05;
  if (isSigned && !isInLogRange)
    return hasManyBelowOne && -lowerQuantile < upperQuantile / 4 ? Scale::abundances : Scale::intensities;
  if (isSigned) return std::abs(medianValue) < (upperQuantile - lowerQuantile) / 8 ? Scale::log_ratios : Scale::logged;
  // Ratios crowd around 1 with a few far above it. Logs of x + 1 spread more evenly, and have no such outliers.
  const bool isCentredOnOne =
      medianValue > 0.3 && medianValue < 2 && lowerQuantile < 0.75 * medianValue && quantile(subsample, 0.9) < 4;
  if (computeFraction([](double value) { return value <= 0; }) == 0 && isCentredOnOne && hasLongTail &&
      upperQuantile > 3 * medianValue && summary.max > 2 * upperQuantile)
    return Scale::ratios;
  if (isInLogRange && summary.max <= (hasLongTail || integerFraction == 1 ? kMaxLogValue : kInfinity))
    return Scale::logged;
  const bool isFloored = summary.min > 1 && computeFraction([&](double value) { return value == summary.min; }) > 0.02;
  if (integerFraction >= 1 - kOutlierFraction && !isFloored) return Scale::counts;
  if (lowerQuantile >= 1) return Scale::intensities;
  return lowerQuantile <= 0 && integerFraction > 0.3 && hasReadCountTotals(values) ? Scale::counts : Scale::abundances;
}

}  // namespace

ValueSummary computeValueSummary(const Matrix& values, std::optional<Scale> declaredScale) {
  ValueSummary summary;
  double total = 0;
  for (int gene = 0; gene < values.rows(); ++gene) {
    double sum = 0;
    int missingCount = 0;
    for (const double value : getRow(values, gene)) {
      missingCount += isMissing(value) ? 1 : 0;
      sum += isMissing(value) ? 0 : value;
      summary.min = std::min(summary.min, value);
      summary.max = std::max(summary.max, value);
    }
    total += sum;
    summary.missingCount += missingCount;
  }
  summary.mean = total / (static_cast<double>(values.size()) - summary.missingCount);
  summary.scale = isMissing(summary.mean) ? Scale::logged : detectScale(values, summary, declaredScale);
  if (summary.scale == Scale::logged && isInCycleThresholdRange(summary)) summary.mayBeCycleThresholds = true;
  return summary;
}

}  // namespace monogene
