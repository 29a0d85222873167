#include "base/minimise.hpp"

#include <deque>
#include <ranges>

namespace monogene {
namespace {

using Eigen::VectorXd;

constexpr size_t kHistorySize = 6;

struct CorrectionPair {
  VectorXd displacement;
  VectorXd gradientChange;
  double curvature;
  double weight = 0;
};

/// Multiplies `direction` (the negative gradient) by the approximate inverse Hessian, with Nocedal's two-loop
/// recursion.
VectorXd computeSearchDirection(std::deque<CorrectionPair>& history, VectorXd direction) {
  if (history.empty()) return direction.normalized();
  for (CorrectionPair& correction : std::views::reverse(history)) {
    correction.weight = correction.displacement.dot(direction) / correction.curvature;
    direction -= correction.weight * correction.gradientChange;
  }
  direction *= history.back().curvature / history.back().gradientChange.squaredNorm();
  for (const CorrectionPair& correction : history)
    direction +=
        (correction.weight - correction.gradientChange.dot(direction) / correction.curvature) * correction.displacement;
  return direction;
}

}  // namespace

VectorXd minimise(const Objective& objective, VectorXd point, int maxIterations) {
  VectorXd gradient(point.size());
  VectorXd nextGradient(point.size());
  double value = objective(point, gradient);
  std::deque<CorrectionPair> history;
  for (int iteration = 0; iteration < maxIterations; ++iteration) {
    VectorXd displacement = computeSearchDirection(history, -gradient);
    double nextValue = objective(point + displacement, nextGradient);
    for (int backtrackCount = 0; !(nextValue <= value + 1e-4 * gradient.dot(displacement)); ++backtrackCount) {
      if (backtrackCount == 30) return point;
      displacement /= 2;
      nextValue = objective(point + displacement, nextGradient);
    }
    point += displacement;
    if (value - nextValue <= 1e-8 * std::abs(value)) break;
    const double curvature = displacement.dot(nextGradient - gradient);
    if (curvature > 0) history.push_back({std::move(displacement), nextGradient - gradient, curvature});
    if (history.size() > kHistorySize) history.pop_front();
    value = nextValue;
    gradient.swap(nextGradient);
  }
  return point;
}

}  // namespace monogene
