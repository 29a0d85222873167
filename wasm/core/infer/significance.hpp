#pragma once

#include "base/record.hpp"
#include "infer/label_permutations.hpp"

namespace monogene {

/// The significance level of every test; intervals have confidence 1 − α.
inline constexpr double kAlpha = 0.05;

/// The conclusion of a permutation test. The last two mean that no result could have been significant.
enum class Signal : std::uint8_t { real, noEvidence, tooFewSamples, tooFewPermutations };
BOOST_DESCRIBE_ENUM(Signal, real, noEvidence, tooFewSamples, tooFewPermutations)

/// Statistics × permutations, with the observed labels first. A higher score is more extreme.
using PermutationScores = std::vector<std::vector<double>>;

struct Significance {
  Signal signal = Signal::noEvidence;
  double p = 1;
  /// Each statistic's own permutation p-value.
  std::vector<double> pByStatistic;
  /// The index of the smallest of those; the first if tied.
  int bestStatisticIndex = 0;
  /// The number of label assignments compared, including the observed one.
  int permutationCount = 0;
  /// Whether those are all that exist.
  bool isExhaustive = false;
  /// The smallest p-value that the numbers of samples and groups allow.
  double minAttainableP = 0;
};
BOOST_DESCRIBE_STRUCT(Significance, (),
                      (signal, p, pByStatistic, bestStatisticIndex, permutationCount, isExhaustive, minAttainableP))

/// The min-p test: the permutation p-value of the smallest of the statistics' p-values, which controls the type I error
/// over them. `scores` has one column for each of `permutations`.
Significance computeSignificance(const PermutationScores& scores, const LabelPermutations& permutations);

}  // namespace monogene
