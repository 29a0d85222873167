#include "preprocess/lowess.hpp"

#include "base/numbers.hpp"
#include "base/order.hpp"

namespace monogene {
namespace {

constexpr int kRobustnessPassCount = 3;

struct Points {
  std::span<const double> x;
  std::span<const double> y;
  std::vector<double> robustnessWeights;
};

/// The weighted line through the window that starts at `windowStart`, evaluated at point `pointIndex`.
double fitLocalLine(const Points& points, int pointIndex, int windowStart, int windowSize) {
  const auto& [x, y, robustnessWeights] = points;
  const double radius = std::max(x[pointIndex] - x[windowStart], x[windowStart + windowSize - 1] - x[pointIndex]);
  double weightSum = 0;
  double sumX = 0;
  double sumY = 0;
  double sumXX = 0;
  double sumXY = 0;
  for (int i = windowStart; i < getSize(x) && x[i] - x[pointIndex] <= 0.999 * radius; ++i) {
    const double offset = x[i] - x[pointIndex];
    const double distance = std::abs(offset);
    if (distance > 0.999 * radius) continue;
    const double tricubeBase = distance <= 0.001 * radius ? 1 : 1 - square(distance / radius) * (distance / radius);
    const double weight = tricubeBase * tricubeBase * tricubeBase * robustnessWeights[i];
    weightSum += weight;
    sumX += weight * offset;
    sumY += weight * y[i];
    sumXX += weight * offset * offset;
    sumXY += weight * offset * y[i];
  }
  if (weightSum <= 0) return y[pointIndex];
  const double meanX = sumX / weightSum;
  const double meanY = sumY / weightSum;
  const double varianceX = sumXX / weightSum - meanX * meanX;
  if (varianceX <= square(0.001 * (x.back() - x.front()))) return meanY;
  return meanY - meanX * (sumXY / weightSum - meanX * meanY) / varianceX;
}

void smoothPoints(const Points& points, int windowSize, std::vector<double>& fitted) {
  const std::span<const double> x = points.x;
  const int n = getSize(x);
  const double delta = 0.01 * (x.back() - x.front());
  int windowStart = 0;
  for (int pointIndex = 0, lastFitted = -1; lastFitted < n - 1;) {
    while (windowStart + windowSize < n && x[pointIndex] - x[windowStart] > x[windowStart + windowSize] - x[pointIndex])
      ++windowStart;
    fitted[pointIndex] = fitLocalLine(points, pointIndex, windowStart, windowSize);
    for (int i = lastFitted + 1; i < pointIndex; ++i)
      fitted[i] =
          std::lerp(fitted[lastFitted], fitted[pointIndex], (x[i] - x[lastFitted]) / (x[pointIndex] - x[lastFitted]));
    for (lastFitted = pointIndex; lastFitted + 1 < n && x[lastFitted + 1] == x[pointIndex];)
      fitted[++lastFitted] = fitted[pointIndex];
    const auto pastDelta = std::upper_bound(x.begin() + lastFitted, x.end(), x[pointIndex] + delta);
    pointIndex = std::max(lastFitted + 1, static_cast<int>(pastDelta - x.begin()) - 1);
  }
}

}  // namespace

std::vector<double> lowess(std::span<const double> x, std::span<const double> y, double span) {
  const int n = getSize(x);
  std::vector<double> fitted(y.begin(), y.end());
  if (n < 2) return fitted;
  Points points{x, y, std::vector<double>(n, 1)};
  for (int pass = 0;; ++pass) {
    smoothPoints(points, std::clamp(static_cast<int>(span * n + 1e-7), 2, n), fitted);
    if (pass == kRobustnessPassCount) return fitted;
    std::vector<double> residuals(n);
    for (int i = 0; i < n; ++i) residuals[i] = std::abs(y[i] - fitted[i]);
    const double residualLimit = 6 * median(residuals);
    if (residualLimit <= 1e-7 * std::accumulate(residuals.begin(), residuals.end(), 0.0) / n) return fitted;
    for (int i = 0; i < n; ++i) {
      const double scaledResidual = residuals[i] / residualLimit;
      points.robustnessWeights[i] =
          scaledResidual <= 0.001 ? 1 : (scaledResidual <= 0.999 ? square(1 - scaledResidual * scaledResidual) : 0);
    }
  }
}

}  // namespace monogene
