#include "explore/follow_up.hpp"

#include "base/numbers.hpp"

namespace monogene {
namespace {

/// The first time at which the Kaplan–Meier curve of `eventLabel` falls below `survivalLevel`. Where the curve equals
/// that level over an interval, the midpoint of the interval.
double findKaplanMeierQuantile(const Design& design, const SampleIndices& timeOrder, int eventLabel,
                               double survivalLevel) {
  constexpr double kTolerance = 1e-8;
  double atRiskCount = getSize(timeOrder);
  double survival = 1;
  double reachedTime = kMissing;
  double crossedTime = kMissing;
  forEachTime(design, timeOrder, [&](std::span<const int> tiedSamples) {
    const auto eventCount =
        std::ranges::count_if(tiedSamples, [&](int sample) { return design.classLabels[sample] == eventLabel; });
    survival *= 1 - static_cast<double>(eventCount) / atRiskCount;
    atRiskCount -= getSize(tiedSamples);
    if (isMissing(reachedTime) && survival < survivalLevel + kTolerance) reachedTime = design.getTime(tiedSamples[0]);
    if (isMissing(crossedTime) && (survival < survivalLevel - kTolerance || atRiskCount == 0))
      crossedTime = design.getTime(tiedSamples[0]);
  });
  return (reachedTime + crossedTime) / 2;
}

}  // namespace

FollowUpSummary computeFollowUpSummary(const Design& design) {
  if (!design.times) throw std::out_of_range("design.times is absent");
  const SampleIndices timeOrder = orderByTime(design);
  FollowUpSummary summary;
  for (int i = 0; i < 3; ++i) {
    const double survivalLevel = 0.75 - 0.25 * i;
    summary.followUpQuartiles[i] = findKaplanMeierQuantile(design, timeOrder, 0, survivalLevel);
    summary.eventTimeQuartiles[i] = findKaplanMeierQuantile(design, timeOrder, 1, survivalLevel);
  }
  return summary;
}

}  // namespace monogene
