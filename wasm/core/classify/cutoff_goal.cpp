#include "classify/cutoff_goal.hpp"

#include "base/input_error.hpp"
#include "gene/entropy_cutoff.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

/// Returns the cutoff with the highest balanced accuracy (the lowest in a tie), and that accuracy times 2·n₁·n₂, where
/// n₁ and n₂ are the class sizes.
std::pair<double, std::int64_t> findBalancedCutoff(std::span<const Observation> sortedValues, int lowClass) {
  const std::int64_t lowClassSize = std::ranges::count(sortedValues, lowClass, &Observation::label);
  const std::int64_t highClassSize = getSize(sortedValues) - lowClassSize;
  std::pair<double, std::int64_t> bestCutoff{sortedValues.back().value, -1};
  std::int64_t score = lowClassSize * highClassSize;
  for (size_t lowCount = 1; lowCount < sortedValues.size(); ++lowCount) {
    score += sortedValues[lowCount - 1].label == lowClass ? highClassSize : -lowClassSize;
    if (score > bestCutoff.second && sortedValues[lowCount - 1].value < sortedValues[lowCount].value)
      bestCutoff = {midpoint(sortedValues[lowCount - 1].value, sortedValues[lowCount].value), score};
  }
  return bestCutoff;
}

/// Finds the cutoff at which the expected recall of `targetClass` is at least `goal.target`. A new sample is equally
/// likely to have any of the m + 1 ranks among m training samples of its class. So a cutoff that misclassifies the k −
/// 1 most extreme training samples misclassifies about k/(m + 1) of new ones.
double findCutoffForRecall(std::span<const Observation> sortedValues, int targetClass, bool isLow,
                           const CutoffGoal& goal) {
  std::vector<double> targetValues;
  for (const auto [value, label] : sortedValues) {
    if (label == targetClass) targetValues.push_back(value);
  }
  const auto k = static_cast<int>((getSize(targetValues) + 1) * (1 - goal.target) + 1e-9);
  if (k == 0) {
    const bool isSensitivity = goal.kind == CutoffGoal::Kind::sensitivity;
    throw InputError(std::string(isSensitivity ? "A sensitivity of " : "A specificity of ") +
                     formatNumber(std::round(1e4 * goal.target) / 100) + "% needs " +
                     formatNumber(countSamplesForRecall(goal.target)) + (isSensitivity ? " positive" : " negative") +
                     " samples in each training set, and one has " + formatNumber(getSize(targetValues)) +
                     ". Choose a lower target.");
  }
  const double boundaryValue = isLow ? targetValues[targetValues.size() - k] : targetValues[k - 1];
  const auto [first, last] = std::ranges::equal_range(sortedValues, boundaryValue, {}, &Observation::value);
  if (isLow) return last == sortedValues.end() ? boundaryValue : midpoint(boundaryValue, last->value);
  return first == sortedValues.begin() ? boundaryValue - 1e-9 * (1 + std::abs(boundaryValue))
                                       : midpoint((first - 1)->value, boundaryValue);
}

}  // namespace

std::vector<Option> CutoffGoal::listOptions() {
  return {{.id = "cut",
           .label = "Cut-off criterion",
           .kind = Option::Kind::keyword,
           .defaultValue = "entropy",
           .keywords = {"entropy", "balanced", "sensitivity", "specificity"}},
          {.id = "target", .label = "Sensitivity or specificity", .defaultValue = 0.9, .min = 0.5, .max = 0.999}};
}

CutoffGoal CutoffGoal::fromOptions(const Json& options) {
  const std::vector<std::string> keywords = CutoffGoal::listOptions().front().keywords;
  return {static_cast<Kind>(std::ranges::find(keywords, options.at("cut").get<std::string>()) - keywords.begin()),
          options.at("target")};
}

CutoffRule CutoffGoal::fitRule(const GeneValues& sortedValues, int positiveClass) const {
  if (kind == Kind::entropy) return CutoffRule::fit(sortedValues);
  const auto observed = sortedValues.observed();
  const PerClass<Moments> classMoments = computeClassMoments(sortedValues);
  const bool isFirstLow = kind == Kind::balanced
                              ? findBalancedCutoff(observed, 0).second >= findBalancedCutoff(observed, 1).second
                              : classMoments[0].mean <= classMoments[1].mean;
  CutoffRule rule{.lowClass = isFirstLow ? 0 : 1};
  rule.cut = findCutoff(observed, rule.lowClass, positiveClass);
  for (const auto [value, label] : observed)
    rule.correctCount += (value <= rule.cut) == (label == rule.lowClass) ? 1 : 0;
  return rule;
}

double CutoffGoal::findCutoff(std::span<const Observation> sortedValues, int lowClass, int positiveClass) const {
  if (kind == Kind::balanced) return findBalancedCutoff(sortedValues, lowClass).first;
  const int targetClass = kind == Kind::sensitivity ? positiveClass : 1 - positiveClass;
  return findCutoffForRecall(sortedValues, targetClass, targetClass == lowClass, *this);
}

}  // namespace monogene
