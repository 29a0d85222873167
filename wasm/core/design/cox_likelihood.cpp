#include <ranges>

#include "base/order.hpp"
#include "design/likelihood.hpp"

namespace monogene {
namespace {

using Eigen::ArrayXd;

/// Keeps a sum of relative risks finite, however extreme a sample is.
ArrayXd clampPredictors(const ArrayXd& linearPredictors) { return linearPredictors.max(-300).min(300); }

class CoxLikelihood : public LikelihoodModel {
 public:
  explicit CoxLikelihood(const Design& design) : events_(getResponse(design)) {
    timeOrder_.reserve(design.classLabels.size());
    for (SampleIndices& order : groupByStratum(design, orderByTime(design))) {
      std::ranges::reverse(order);
      forEachTime(design, order, [&](std::span<const int> tiedSamples) {
        for (const int sample : tiedSamples)
          timeOrder_.push_back({sample, sample == tiedSamples.back(), sample == order.back()});
      });
    }
  }

  [[nodiscard]] Derivatives computeDerivatives(const ArrayXd& linearPredictors, const ArrayXd& weights) const override {
    ArrayXd expected = computeExpectedEvents(clampPredictors(linearPredictors).exp(), weights);
    return {events_ - expected, std::move(expected)};
  }

  /// Relative to the saturated model, which still leaves d·ln d for d tied events.
  [[nodiscard]] double computeDeviance(const ArrayXd& linearPredictors, const ArrayXd& weights) const override {
    double logRiskSum = 0;
    forEachRiskSet(clampPredictors(linearPredictors).exp(), weights,
                   [&](int /*sample*/, double eventCount, double totalRisk) {
                     if (eventCount > 0) logRiskSum += eventCount * std::log(totalRisk / eventCount);
                   });
    return 2 * (logRiskSum - (weights * events_ * clampPredictors(linearPredictors)).sum());
  }

  [[nodiscard]] double computeNullPredictor(const ArrayXd& /*weights*/) const override { return 0; }

  /// The log-rank scores: each event indicator minus the Nelson–Aalen cumulative hazard at its time.
  [[nodiscard]] ArrayXd computeNullResiduals(const ArrayXd& weights) const override {
    return events_ - computeExpectedEvents(ArrayXd::Ones(weights.size()), weights);
  }

  /// The median, so that the two risk groups have equal size.
  [[nodiscard]] double computeCutoff(const ArrayXd& linearPredictors, const ArrayXd& /*weights*/) const override {
    return median({linearPredictors.begin(), linearPredictors.end()});
  }

 private:
  struct OrderedSample {
    int sample;
    bool isLastOfTime;
    bool isLastOfStratum;
  };

  /// Calls `visit(sample, eventCount, totalRisk)` for each stratum's distinct times, from the longest, with the last
  /// sample that has that time.
  template <class Visit>
  void forEachRiskSet(const ArrayXd& risks, const ArrayXd& weights, Visit visit) const {
    double totalRisk = 0;
    double eventCount = 0;
    for (const auto [sample, isLastOfTime, isLastOfStratum] : timeOrder_) {
      totalRisk += weights[sample] * risks[sample];
      eventCount += weights[sample] * events_[sample];
      if (isLastOfTime) visit(sample, std::exchange(eventCount, 0), totalRisk);
      if (isLastOfStratum) totalRisk = 0;
    }
  }

  /// Breslow's cumulative baseline hazard at each sample's time, multiplied by its relative risk.
  [[nodiscard]] ArrayXd computeExpectedEvents(const ArrayXd& risks, const ArrayXd& weights) const {
    ArrayXd hazards = ArrayXd::Zero(risks.size());
    // An empty risk set has no event, so its hazard is zero.
    forEachRiskSet(risks, weights, [&](int sample, double eventCount, double totalRisk) {
      hazards[sample] = eventCount / std::max(totalRisk, std::numeric_limits<double>::min());
    });
    double cumulativeHazard = 0;
    for (const auto [sample, isLastOfTime, isLastOfStratum] : std::views::reverse(timeOrder_)) {
      if (isLastOfStratum) cumulativeHazard = 0;
      cumulativeHazard += hazards[sample];
      hazards[sample] = cumulativeHazard * risks[sample];
    }
    return hazards;
  }

  ArrayXd events_;
  /// Each stratum's samples, from the longest time to the shortest.
  std::vector<OrderedSample> timeOrder_;
};

}  // namespace

std::shared_ptr<const LikelihoodModel> makeCoxLikelihood(const Design& design) {
  return std::make_shared<CoxLikelihood>(design);
}

}  // namespace monogene
