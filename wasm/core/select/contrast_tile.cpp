#include "select/contrast_tile.hpp"

#include "gene/moments.hpp"

namespace monogene {
namespace {

/// A gene whose variance can fall below this fraction of its highest one may be constant in some fold.
constexpr double kMinVarianceFraction = 1e-4;

/// Bounds on the mean and variance of a set of values after at most `maxLeftOutCount` of them are removed.
struct MomentBounds {
  MomentBounds(const Moments& moments, double min, double max, int maxLeftOutCount) {
    const double maxDeviation = std::max(moments.mean - min, max - moments.mean);
    const double minCount = moments.n - maxLeftOutCount;
    maxMeanShift = maxLeftOutCount * maxDeviation / minCount;
    const double minSumOfSquares = moments.sumOfSquares - maxLeftOutCount * square(maxDeviation) * moments.n / minCount;
    variance = {std::max(minSumOfSquares, 0.0) / (moments.n - 1), moments.sumOfSquares / (minCount - 1)};
  }

  double maxMeanShift;
  ContrastBounds::Range variance;
};

}  // namespace

ContrastTile::ContrastTile(const Matrix& values, const FoldSet& foldSet)
    : values_(values), foldSet_(foldSet), deviations_(values.cols()) {}

[[gnu::noinline]] void ContrastTile::load(std::span<const int> genes) {
  genes_ = genes;
  std::array<const double*, kContrastLaneCount> rows{};
  for (int lane = 0; lane < kContrastLaneCount; ++lane)
    rows[lane] = getRow(values_, genes[std::min(lane, getSize(genes) - 1)]).data();
  const auto gatherSample = [rows](int sample) {
    return DoubleVector{rows[0][sample], rows[1][sample], rows[2][sample], rows[3][sample],
                        rows[4][sample], rows[5][sample], rows[6][sample], rows[7][sample]};
  };
  DoubleVector* deviations = deviations_.data();
  isComplete_ = true;
  for (int label = 0; label < 2; ++label) {
    const SampleIndices& samples = foldSet_.samplesByClass[label];
    ClassSums sums{.origin = gatherSample(samples.front()), .n = DoubleVector{} + 1.0 * getSize(samples)};
    for (const int sample : samples) {
      const DoubleVector deviation = gatherSample(sample) - sums.origin;
      deviations[sample] = deviation;
      sums.sum += deviation;
      sums.sumOfSquares += deviation * deviation;
    }
    poolSums_[label] = sums;
    for (int lane = 0; lane < kContrastLaneCount; ++lane) isComplete_ = isComplete_ && !isMissing(sums.sum[lane]);
  }
  for (int label = 0; label < 2 && !isComplete_; ++label) loadIncompleteClass(label);
}

[[gnu::noinline]] void ContrastTile::loadIncompleteClass(int label) {
  observedFlags_.resize(deviations_.size());
  const SampleIndices& samples = foldSet_.samplesByClass[label];
  ClassSums sums{.origin = poolSums_[label].origin};
  for (int lane = 0; lane < kContrastLaneCount; ++lane) {
    if (!isMissing(sums.origin[lane])) continue;
    const auto row = getRow(values_, genes_[std::min(lane, getSize(genes_) - 1)]);
    const auto firstObserved = std::ranges::find_if(samples, [&](int sample) { return !isMissing(row[sample]); });
    if (firstObserved == samples.end()) continue;
    sums.origin[lane] = row[*firstObserved];
    for (const int sample : samples) deviations_[sample][lane] = row[sample] - row[*firstObserved];
  }
  // The flags are set in a pass of their own, because a pool can list a sample twice.
  for (const int sample : samples)
    observedFlags_[sample] = __builtin_elementwise_abs(deviations_[sample]) >= 0 ? DoubleVector{} + 1 : DoubleVector{};
  for (const int sample : samples) {
    const DoubleVector deviation = observedFlags_[sample] > 0 ? deviations_[sample] : DoubleVector{};
    deviations_[sample] = deviation;
    sums.n += observedFlags_[sample];
    sums.sum += deviation;
    sums.sumOfSquares += deviation * deviation;
  }
  poolSums_[label] = sums;
}

[[gnu::noinline]] void ContrastTile::appendBounds(std::vector<ContrastBounds>& bounds) const {
  // A missing value has the deviation of the origin, and so does not widen the range.
  std::array<DoubleVector, 2> minValues{};
  std::array<DoubleVector, 2> maxValues{};
  for (int label = 0; label < 2; ++label) {
    DoubleVector minDeviation{};
    DoubleVector maxDeviation{};
    for (const int sample : foldSet_.samplesByClass[label]) {
      minDeviation = elementwiseMin(minDeviation, deviations_[sample]);
      maxDeviation = elementwiseMax(maxDeviation, deviations_[sample]);
    }
    minValues[label] = poolSums_[label].origin + minDeviation;
    maxValues[label] = poolSums_[label].origin + maxDeviation;
  }
  const int maxLeftOutCount = foldSet_.maxLeftOutCount;
  const int poolSize = getSize(foldSet_.pool());
  for (int lane = 0; lane < getSize(genes_); ++lane) {
    const auto getMoments = [lane](const ClassSums& sums) {
      return MomentAccumulator{sums.origin[lane], sums.n[lane], sums.sum[lane], sums.sumOfSquares[lane]}.getMoments();
    };
    const Moments first = getMoments(poolSums_[0]);
    const Moments second = getMoments(poolSums_[1]);
    const Moments all = first + second;
    const double minClassSize = std::min(first.n, second.n);
    const bool isNeverEligible = all.sumOfSquares == 0 || 2 * all.n < poolSize - maxLeftOutCount;
    ContrastBounds& gene = bounds.emplace_back();
    gene.isEligibilityLabelIndependent = isNeverEligible || minClassSize - maxLeftOutCount >= 2;
    if (isNeverEligible || minClassSize < 2) continue;
    gene.eligible = ContrastBounds::Eligible::possibly;
    if (minClassSize - maxLeftOutCount < 2 || 2 * (all.n - maxLeftOutCount) < poolSize) continue;
    gene.variance = MomentBounds(all, std::min(minValues[0][lane], minValues[1][lane]),
                                 std::max(maxValues[0][lane], maxValues[1][lane]), maxLeftOutCount)
                        .variance;
    if (!(gene.variance.low > kMinVarianceFraction * gene.variance.high)) continue;
    const MomentBounds firstBounds(first, minValues[0][lane], maxValues[0][lane], maxLeftOutCount);
    const MomentBounds secondBounds(second, minValues[1][lane], maxValues[1][lane], maxLeftOutCount);
    const double maxShift = firstBounds.maxMeanShift + secondBounds.maxMeanShift;
    gene.eligible = ContrastBounds::Eligible::always;
    gene.meanDifference = {second.mean - first.mean - maxShift, second.mean - first.mean + maxShift};
    gene.withinVariance = {firstBounds.variance.low + secondBounds.variance.low,
                           firstBounds.variance.high + secondBounds.variance.high};
  }
}

}  // namespace monogene
