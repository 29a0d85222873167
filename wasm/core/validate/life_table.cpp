#include "validate/life_table.hpp"

#include <ranges>

namespace monogene {
namespace {

/// A log hazard ratio beyond ± this is reported as infinite.
constexpr double kMaxLogHazardRatio = 12;

double sumGroups(const std::array<double, 2>& groups) { return groups[0] + groups[1]; }

/// The score and the information of Cox's log partial likelihood at `logRatio`, with Efron's method for ties.
std::pair<double, double> computeEfronDerivatives(const std::vector<LifeTable::Row>& rows, double logRatio) {
  const double hazardRatio = std::exp(logRatio);
  double gradient = 0;
  double curvature = 0;
  for (const auto& [time, atRisk, events, censored] : rows) {
    const auto tiedEventCount = static_cast<int>(std::lround(sumGroups(events)));
    gradient += events[1];
    for (int k = 0; k < tiedEventCount; ++k) {
      const double highGroupRisk = (atRisk[1] - events[1] * k / tiedEventCount) * hazardRatio;
      const double highRiskFraction = highGroupRisk / (highGroupRisk + atRisk[0] - events[0] * k / tiedEventCount);
      gradient -= highRiskFraction;
      curvature += highRiskFraction * (1 - highRiskFraction);
    }
  }
  return {gradient, curvature};
}

/// The table of `orderedSamples`, which are sorted by time. `predictionCounts` is indexed by sample and risk group.
std::vector<LifeTable::Row> tabulateSamples(const Design& design, const SampleIndices& orderedSamples,
                                            const std::vector<std::array<double, 2>>& predictionCounts) {
  std::vector<LifeTable::Row> rows;
  forEachTime(design, orderedSamples, [&](std::span<const int> tiedSamples) {
    LifeTable::Row& row = rows.emplace_back(design.getTime(tiedSamples.front()));
    for (const int sample : tiedSamples) {
      if (sumGroups(predictionCounts[sample]) == 0) continue;
      for (const int group : {0, 1})
        (design.classLabels[sample] == 1 ? row.events : row.censored)[group] +=
            predictionCounts[sample][group] / sumGroups(predictionCounts[sample]);
    }
  });
  std::array<double, 2> cumulativeAtRisk{};
  for (LifeTable::Row& row : std::views::reverse(rows)) {
    for (const int group : {0, 1})
      row.atRisk[group] = cumulativeAtRisk[group] += row.events[group] + row.censored[group];
  }
  return rows;
}

}  // namespace

LifeTable::LifeTable(const PredictionTable& predictions, const Design& design) {
  std::vector<std::array<double, 2>> predictionCounts(design.classLabels.size());
  for (int i = 0; i < predictions.size(); ++i) {
    if (predictions.predicted[i] != Prediction::kNone)
      ++predictionCounts[predictions.sample[i]][predictions.predicted[i]];
  }
  const SampleIndices timeOrder = orderByTime(design);
  rows_ = tabulateSamples(design, timeOrder, predictionCounts);
  for (const SampleIndices& samples : groupByStratum(design, timeOrder))
    std::ranges::move(tabulateSamples(design, samples, predictionCounts), std::back_inserter(stratifiedRows_));
}

double LifeTable::computeLogRank() const {
  double observedMinusExpected = 0;
  double variance = 0;
  for (const auto& [time, atRisk, events, censored] : stratifiedRows_) {
    if (sumGroups(events) == 0) continue;
    const double highRiskFraction = atRisk[1] / sumGroups(atRisk);
    observedMinusExpected += events[1] - sumGroups(events) * highRiskFraction;
    if (sumGroups(atRisk) > 1.5)
      variance += sumGroups(events) * highRiskFraction * (1 - highRiskFraction) *
                  (sumGroups(atRisk) - sumGroups(events)) / (sumGroups(atRisk) - 1);
  }
  return variance > 1e-12 ? observedMinusExpected / std::sqrt(variance) : 0;
}

LifeTable::LogHazardRatio LifeTable::estimateLogHazardRatio() const {
  if (computeEfronDerivatives(stratifiedRows_, 0).second < 1e-12) return {kMissing, kMissing};
  double low = -kMaxLogHazardRatio;
  double high = kMaxLogHazardRatio;
  while (high - low > 1e-10)
    (computeEfronDerivatives(stratifiedRows_, (low + high) / 2).first > 0 ? low : high) = (low + high) / 2;
  if (low == -kMaxLogHazardRatio || high == kMaxLogHazardRatio) return {low * kInfinity, kMissing};
  return {low, 1 / std::sqrt(computeEfronDerivatives(stratifiedRows_, low).second)};
}

}  // namespace monogene
