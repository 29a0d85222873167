#pragma once

#include "validate/predictions.hpp"

namespace monogene {

/// A comparator's balanced accuracy or C-index minus that of the primary one-gene rule, with its plain 95% interval,
/// which is limited to the differences that the rule's own score allows.
struct MetricDifference {
  double mean;
  double low;
  double high;
  /// Two-sided, and not adjusted for the number of comparators.
  double p;
  /// Whether the gain is positive after Bonferroni's correction for the number of comparators.
  std::optional<bool> isSignificant{};
};
BOOST_DESCRIBE_STRUCT(MetricDifference, (), (mean, low, high, p, isSignificant))

/// Whether methods with more genes outperform the one-gene rule; docs/validation.md defines each value.
enum class MoreGenesVerdict : std::uint8_t { better, worse, same, unclear };
BOOST_DESCRIBE_ENUM(MoreGenesVerdict, better, worse, same, unclear)

struct ComparisonResult {
  MoreGenesVerdict verdict = MoreGenesVerdict::unclear;
  /// One for each comparator.
  std::vector<MetricDifference> differences;
  /// Of each interval in `differences`.
  double confidenceLevel = 0;
  /// The comparator that decides the verdict: a significant one if any, and then the one with the largest gain.
  int bestComparatorIndex = 0;
  /// A one-sided 95% upper bound on the gain of any comparator.
  double gainUpperBound = 0;
  /// Whether that bound is below `ComparisonMetric::negligibleGain`.
  bool isGainNegligible = false;
  /// Whether the one-gene rule made no error, so that no comparator could exceed it on these samples.
  bool isPerfect = false;
};
BOOST_DESCRIBE_STRUCT(ComparisonResult, (),
                      (verdict, differences, confidenceLevel, bestComparatorIndex, gainUpperBound, isGainNegligible,
                       isPerfect))

/// The gain of the reference panel, a comparator that is fixed in advance, over the primary one-gene rule.
struct PanelGain {
  MoreGenesVerdict verdict = MoreGenesVerdict::unclear;
  double gain = 0;
  /// One-sided, against a gain of zero.
  double p = 1;
  /// The one-sided 95% upper bound on the gain.
  double gainUpperBound = 0;
  /// Whether that bound is below `ComparisonMetric::negligibleGain`.
  bool isGainNegligible = false;
  /// Whether the one-gene rule made no error.
  bool isPerfect = false;
  /// For an unclear verdict: the size of a study like this one that would decide with 80% power, if `gain` is true.
  std::optional<int> requiredSampleCount{};
};
BOOST_DESCRIBE_STRUCT(PanelGain, (),
                      (verdict, gain, p, gainUpperBound, isGainNegligible, isPerfect, requiredSampleCount))

/// The metric by which methods are compared, which depends on the kind of outcome.
struct ComparisonMetric {
  /// Each fold's contribution to the metric; they sum to it.
  std::vector<double> (*computeFoldContributions)(const PredictionTable& predictions, const Design& design);
  /// The number of independent binomial trials that would give the metric's variance on `samples`.
  double (*computeEffectiveSize)(const Design& design, const SampleIndices& samples);
  /// See calibrated_constants.hpp.
  double varianceInflation;
  /// A gain below this would not justify more genes.
  double negligibleGain;
};

/// Tests paired differences by Nadeau and Bengio's corrected t-test, which allows for overlapping training sets.
/// @param comparatorPredictions At least one table, each from the same folds as `primaryPredictions`.
/// @param isOnlySignalTest True if no gene was significant. A gain is then a second claim of signal, and is tested at
///   `kSecondClaimAlpha`.
ComparisonResult compareWithComparators(const PredictionTable& primaryPredictions,
                                        std::span<const PredictionTable> comparatorPredictions, const Design& design,
                                        const ComparisonMetric& metric, bool isOnlySignalTest);

/// Decides between a gain above zero and one below `metric.negligibleGain`, by the same corrected t-test, one-sided at
/// `kAlpha` in each direction. Both tables must be from the same folds.
PanelGain testPanelGain(const PredictionTable& primaryPredictions, const PredictionTable& panelPredictions,
                        const Design& design, const ComparisonMetric& metric);

}  // namespace monogene
