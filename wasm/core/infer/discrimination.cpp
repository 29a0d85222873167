#include "infer/discrimination.hpp"

#include <map>

#include "infer/survival_performance.hpp"
#include "infer/wald.hpp"
#include "validate/comparable_pairs.hpp"

namespace monogene {
namespace {

/// An AUC or C-index below these is of no use.
constexpr double kMinUsefulAuc = 0.65;
constexpr double kMinUsefulConcordance = 0.6;
/// A smaller variance is rounding error.
constexpr double kMinConcordanceVariance = 1e-20;

/// A concordance, and how far each independent unit moves it.
struct ConcordanceInfluences {
  double concordance = kMissing;
  SampleIndices scoredSamples{};
  /// One for each group. Their sum of squares is the variance; NaN if one group holds every pair.
  std::vector<double> influences{};
  double df = kInfinity;
};

ConcordanceInfluences computeInfluences(std::span<const double> scores, const Design& design) {
  const std::vector<ComparablePairs::Counts> countsBySample = ComparablePairs(design).countBySample(scores);
  ConcordanceInfluences result;
  std::map<int, ComparablePairs::Counts> countsByGroup;
  double concordantCount = 0;
  double pairCount = 0;
  for (int sample = 0; sample < getSize(scores); ++sample) {
    if (isMissing(scores[sample])) continue;
    result.scoredSamples.push_back(sample);
    ComparablePairs::Counts& groupCounts = countsByGroup[design.groupIndices[sample]];
    groupCounts.concordantCount += countsBySample[sample].concordantCount;
    groupCounts.comparableCount += countsBySample[sample].comparableCount;
    concordantCount += countsBySample[sample].concordantCount / 2;
    pairCount += countsBySample[sample].comparableCount / 2;
  }
  result.concordance = concordantCount / pairCount;
  const double groupCount = getSize(countsByGroup);
  const bool isGrouped = groupCount < getSize(result.scoredSamples);
  double squaredSizeSum = 0;
  double fourthPowerSum = 0;
  for (const auto& [group, counts] : countsByGroup) {
    const double remainingCount = pairCount - counts.comparableCount;
    const double divisor = isGrouped      ? remainingCount * std::sqrt(groupCount / (groupCount - 1))
                           : design.times ? pairCount
                                          : std::sqrt(pairCount * remainingCount);
    const double residual = counts.concordantCount - result.concordance * counts.comparableCount;
    result.influences.push_back(divisor > 0 ? residual / divisor : kMissing);
    squaredSizeSum += square(counts.comparableCount);
    fourthPowerSum += square(square(counts.comparableCount));
  }
  // Satterthwaite's approximation, in which a group's variance is proportional to the square of its number of pairs.
  if (isGrouped) result.df = std::max(square(squaredSizeSum) / fourthPowerSum - 1, 1.0);
  return result;
}

double computeSumOfSquares(const std::vector<double>& values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

/// An interval from the variance under each hypothesised value, which has a width even at a concordance of 1.
ConfidenceInterval computeScoreInterval(double concordance, const Design& design, const SampleIndices& samples) {
  if (design.times) return computeWilsonInterval(concordance, computeConcordanceEffectiveSize(design, samples));
  return computeNewcombeInterval(concordance, computeWithinStrataEffectiveSize(design, samples) / 2);
}

/// Whether the exact two-sided test of an AUC could reject. Three samples against three cannot.
bool canReachSignificance(const Design& design, const SampleIndices& samples) {
  if (design.times) return true;
  const std::vector<double> sizes = computeEffectiveClassSizes(design, samples);
  const double logOrderingCount =
      std::lgamma(sizes[0] + sizes[1] + 1) - std::lgamma(sizes[0] + 1) - std::lgamma(sizes[1] + 1);
  return logOrderingCount >= std::log(2 / kAlpha);
}

std::optional<Discrimination> summariseInfluences(const ConcordanceInfluences& source, const Design& design) {
  const auto& [concordance, samples, influences, df] = source;
  const std::vector<int> classSizes = countClassSizes(design, samples);
  if (isMissing(concordance) || (!design.times && std::ranges::min(classSizes) < 2)) return std::nullopt;
  const double variance = computeSumOfSquares(influences);
  const ConfidenceInterval scoreInterval = computeScoreInterval(concordance, design, samples);
  Discrimination result{.estimate = {concordance, scoreInterval.low, scoreInterval.high},
                        .intervalMethod = IntervalMethod::score,
                        .sampleCount = getSize(samples),
                        .positiveCount = classSizes[1],
                        .groupCount = getSize(influences)};
  double halfWidth = std::max(concordance - scoreInterval.low, scoreInterval.high - concordance);
  if (variance > kMinConcordanceVariance) {
    halfWidth = computeWaldQuantile(df) * std::sqrt(variance);
    result.estimate = {concordance, std::max(concordance - halfWidth, 0.0), std::min(concordance + halfWidth, 1.0)};
    result.intervalMethod = std::isinf(df) ? IntervalMethod::analytic : IntervalMethod::jackknife;
  }
  result.standardError = halfWidth / computeWaldQuantile(kInfinity);
  // The empirical variance shrinks towards a concordance of 0 or 1 at any sample size, so both intervals must agree.
  const ConfidenceInterval bothIntervals{std::min(result.estimate.low, scoreInterval.low),
                                         std::max(result.estimate.high, scoreInterval.high)};
  if (canReachSignificance(design, samples)) result.verdict = decideTransferVerdict(bothIntervals, design);
  // On noise in four groups against four, the jackknife's interval alone covers 91%.
  if (!std::isinf(df)) result.estimate = {concordance, bothIntervals.low, bothIntervals.high};
  return result;
}

}  // namespace

TransferVerdict decideTransferVerdict(const ConfidenceInterval& interval, const Design& design) {
  if (interval.low > 0.5) return TransferVerdict::yes;
  if (interval.high < 0.5) return TransferVerdict::reversed;
  return interval.high < (design.times ? kMinUsefulConcordance : kMinUsefulAuc) ? TransferVerdict::no
                                                                                : TransferVerdict::unclear;
}

std::optional<Discrimination> computeDiscrimination(std::span<const double> scores, const Design& design) {
  return summariseInfluences(computeInfluences(scores, design), design);
}

std::optional<Discrimination> computeDiscrimination(const PredictionTable& predictions, const Design& design) {
  if (design.classCount != 2) return std::nullopt;
  std::vector<double> scores(design.classLabels.size(), kMissing);
  for (int row = 0; row < predictions.size(); ++row)
    scores[predictions.sample[row]] = predictions.computeMargin(row, 1);
  return computeDiscrimination(scores, design);
}

std::optional<PairedComparison> compareDiscrimination(std::vector<double> markerScores,
                                                      std::vector<double> referenceScores, const Design& design) {
  for (size_t i = 0; i < markerScores.size(); ++i) {
    if (isMissing(markerScores[i]) || isMissing(referenceScores[i])) markerScores[i] = referenceScores[i] = kMissing;
  }
  const ConcordanceInfluences markerInfluences = computeInfluences(markerScores, design);
  const ConcordanceInfluences referenceInfluences = computeInfluences(referenceScores, design);
  const std::optional<Discrimination> marker = summariseInfluences(markerInfluences, design);
  const std::optional<Discrimination> reference = summariseInfluences(referenceInfluences, design);
  if (!marker || !reference) return std::nullopt;

  std::vector<double> influences = markerInfluences.influences;
  for (size_t i = 0; i < influences.size(); ++i) influences[i] -= referenceInfluences.influences[i];
  const double variance = computeSumOfSquares(influences);
  const double difference = marker->estimate.value - reference->estimate.value;
  if (variance > kMinConcordanceVariance) {
    const double halfWidth = computeWaldQuantile(markerInfluences.df) * std::sqrt(variance);
    return PairedComparison{*marker,
                            *reference,
                            {difference, std::max(difference - halfWidth, -1.0), std::min(difference + halfWidth, 1.0)},
                            computeWaldP(square(difference) / variance, markerInfluences.df)};
  }
  return PairedComparison{*marker, *reference, {difference}, difference == 0 ? 1 : kMissing};
}

}  // namespace monogene
