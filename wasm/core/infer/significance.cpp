#include "infer/significance.hpp"

#include "base/numbers.hpp"
#include "select/selection.hpp"

namespace monogene {
namespace {

/// For each of `scores`, the number of scores that are at least as high, within the tie tolerance.
std::vector<int> computeDescendingRanks(const std::vector<double>& scores) {
  std::vector<double> sorted = scores;
  std::ranges::sort(sorted);
  std::vector<int> ranks;
  for (const double score : scores) {
    ranks.push_back(static_cast<int>(sorted.end() - std::ranges::lower_bound(sorted, getTieThreshold(score))));
  }
  return ranks;
}

Signal classifySignal(const Significance& significance) {
  if (significance.minAttainableP > kAlpha) return Signal::tooFewSamples;
  if (1.0 / significance.permutationCount > kAlpha) return Signal::tooFewPermutations;
  return significance.p <= kAlpha ? Signal::real : Signal::noEvidence;
}

}  // namespace

Significance computeSignificance(const PermutationScores& scores, const LabelPermutations& permutations) {
  const int permutationCount = getSize(scores.front());
  Significance significance{.pByStatistic = {},
                            .permutationCount = permutationCount,
                            .isExhaustive = permutations.isExhaustive(),
                            .minAttainableP = permutations.minAttainableP()};
  std::vector<int> minRanks(permutationCount, permutationCount);
  for (const std::vector<double>& statisticScores : scores) {
    const std::vector<int> ranks = computeDescendingRanks(statisticScores);
    if (ranks.front() < minRanks.front()) significance.bestStatisticIndex = getSize(significance.pByStatistic);
    significance.pByStatistic.push_back(1.0 * ranks.front() / permutationCount);
    std::ranges::transform(minRanks, ranks, minRanks.begin(), std::ranges::min);
  }
  significance.p =
      static_cast<double>(std::ranges::count_if(minRanks, [&](int rank) { return rank <= minRanks.front(); })) /
      permutationCount;
  significance.signal = classifySignal(significance);
  return significance;
}

}  // namespace monogene
