#include "gene/leave_one_out_gain.hpp"

#include "base/entropy.hpp"
#include "gene/intervals.hpp"
#include "gene/leave_one_out_cutoffs.hpp"

namespace monogene {
namespace {

/// Far above the rounding error of a gain, and the tolerance with which `findBestCutoff` breaks ties.
constexpr double kGainToleranceBits = 1e-6;
/// Each cutoff that may be accepted is searched recursively. With more of them in one interval, there is no bound.
constexpr int kMaxSearchedCutoffCount = 6;

/// The gain of a cutoff with the whole interval, and without one observation of each [side][class]; −∞ if the cutoff or
/// that observation does not exist.
struct CutoffGains {
  double whole;
  std::array<std::array<double, 2>, 2> reduced;
};

/// Calls `visit(lowCount, lowSecondCount, gains)` for each cutoff between distinct values. `lowSecondCount` is the
/// number of observations of class 1 below it.
template <class Visit>
void forEachCutoffGains(std::span<const Observation> sortedValues, int secondCount, Visit visit) {
  const int n = getSize(sortedValues);
  const int firstCount = n - secondCount;
  // The table begins with −∞, for a count of −1.
  static std::vector<double> paddedTable{-kInfinity};
  if (getSize(paddedTable) <= n + 1) {
    const std::span<const double> table = getNLogNTable(n);
    paddedTable.insert(paddedTable.end(), table.begin() + getSize(paddedTable) - 1, table.end());
  }
  const double* nLogN = paddedTable.data() + 1;
  const double entropy = nLogN[n] - nLogN[firstCount] - nLogN[secondCount];
  const std::array reducedEntropy{nLogN[n - 1] - nLogN[std::max(firstCount - 1, 0)] - nLogN[secondCount],
                                  nLogN[n - 1] - nLogN[firstCount] - nLogN[std::max(secondCount - 1, 0)]};
  for (int lowCount = 1, lowSecondCount = 0; lowCount < n; ++lowCount) {
    lowSecondCount += sortedValues[lowCount - 1].label;
    if (sortedValues[lowCount - 1].value == sortedValues[lowCount].value) continue;
    const double* lowFirst = nLogN + (lowCount - lowSecondCount);
    const double* lowSecond = nLogN + lowSecondCount;
    const double* highFirst = nLogN + (firstCount - lowCount + lowSecondCount);
    const double* highSecond = nLogN + (secondCount - lowSecondCount);
    const double lowEntropy = nLogN[lowCount] - *lowFirst - *lowSecond;
    const double highEntropy = nLogN[n - lowCount] - *highFirst - *highSecond;
    const double lowRemainder = highEntropy + nLogN[lowCount - 1];
    const double highRemainder = lowEntropy + nLogN[n - lowCount - 1];
    visit(lowCount, lowSecondCount,
          CutoffGains{entropy - lowEntropy - highEntropy,
                      {{{reducedEntropy[0] - lowRemainder + lowFirst[-1] + *lowSecond,
                         reducedEntropy[1] - lowRemainder + *lowFirst + lowSecond[-1]},
                        {reducedEntropy[0] - highRemainder + highFirst[-1] + *highSecond,
                         reducedEntropy[1] - highRemainder + *highFirst + highSecond[-1]}}}});
  }
}

/// Whether any cutoff gains more than `minGain`, with or without one observation.
[[gnu::noinline]] bool hasGainAbove(std::span<const Observation> sortedValues, int secondCount, double minGain) {
  int count = 0;
  forEachCutoffGains(sortedValues, secondCount, [&](int, int, const CutoffGains& gains) {
    const auto& [low, high] = gains.reduced;
    count += static_cast<int>(gains.whole > minGain) + static_cast<int>(low[0] > minGain) +
             static_cast<int>(low[1] > minGain) + static_cast<int>(high[0] > minGain) +
             static_cast<int>(high[1] > minGain);
  });
  return count > 0;
}

struct GainfulCutoff {
  int lowCount;
  int lowSecondCount;
  CutoffGains gains;
};

/// Whether the cutoff `cutoffs[index]` has the highest gain when some observation of `label` on `side` is left out.
bool isBestWithout(std::span<const Observation> sortedValues, std::span<const GainfulCutoff> cutoffs, int index,
                   int side, int label) {
  const double maxGain = cutoffs[index].gains.reduced[side][label] + kGainToleranceBits;
  // The observation must lie on the other side of each cutoff that would be better with it on one side.
  int firstRank = side == 0 ? 0 : cutoffs[index].lowCount;
  int lastRank = side == 0 ? cutoffs[index].lowCount : getSize(sortedValues);
  for (const GainfulCutoff& other : cutoffs) {
    if (other.gains.reduced[0][label] > maxGain) firstRank = std::max(firstRank, other.lowCount);
    if (other.gains.reduced[1][label] > maxGain) lastRank = std::min(lastRank, other.lowCount);
    if (firstRank >= lastRank) return false;
  }
  return std::ranges::count(sortedValues.subspan(firstRank, lastRank - firstRank), label, &Observation::label) > 0;
}

}  // namespace

double boundLeaveOneOutGain(std::span<const Observation> sortedValues) {
  const int n = getSize(sortedValues);
  int secondCount = n > 0 ? sortedValues[0].label : 0;
  int distinctCutoffCount = 0;
  for (int i = 1; i < n; ++i) {
    secondCount += sortedValues[i].label;
    distinctCutoffCount += static_cast<int>(sortedValues[i - 1].value < sortedValues[i].value);
  }
  if (secondCount == 0 || secondCount == n) return 0;
  // Leaving out an observation can remove a candidate cutoff, which lowers the cost.
  const int candidateCount = std::max(distinctCutoffCount - 1, 1);
  const double minGain = std::log2(candidateCount) + kMinCutoffOverheadBits;
  if (!hasGainAbove(sortedValues, secondCount, minGain)) return 0;

  // Only a cutoff that is the best one with the whole interval, or beats that one without some observation, can be
  // best.
  std::vector<GainfulCutoff> cutoffs;
  cutoffs.reserve(n);
  forEachCutoffGains(sortedValues, secondCount, [&](int lowCount, int lowSecondCount, const CutoffGains& gains) {
    cutoffs.push_back({lowCount, lowSecondCount, gains});
  });
  const CutoffGains best =
      std::ranges::max(cutoffs, {}, [](const GainfulCutoff& cutoff) { return cutoff.gains.whole; }).gains;
  const auto getMinGain = [&](int label) {
    const auto [low, high] = std::minmax(best.reduced[0][label], best.reduced[1][label]);
    return std::max(minGain, (low > -kInfinity ? low : high) - kGainToleranceBits);
  };
  const std::array minGains{getMinGain(0), getMinGain(1)};
  const double minWholeGain = std::max(minGain, best.whole - kGainToleranceBits);
  std::erase_if(cutoffs, [&](const GainfulCutoff& cutoff) {
    const auto& [low, high] = cutoff.gains.reduced;
    return cutoff.gains.whole < minWholeGain && std::max(low[0], high[0]) < minGains[0] &&
           std::max(low[1], high[1]) < minGains[1];
  });

  double maxTotalGain = 0;
  for (int index = 0, searchedCount = 0; index < getSize(cutoffs); ++index) {
    const int lowCount = cutoffs[index].lowCount;
    const int lowSecondCount = cutoffs[index].lowSecondCount;
    const CutoffGains& gains = cutoffs[index].gains;
    const SideCounts sideCounts{{{lowCount - lowSecondCount, lowSecondCount},
                                 {n - lowCount - secondCount + lowSecondCount, secondCount - lowSecondCount}}};
    double maxGain = 0;
    const auto considerGain = [&](double gain, const SideCounts& counts) {
      const std::array totalCounts{counts[0][0] + counts[1][0], counts[0][1] + counts[1][1]};
      if (gain + kGainToleranceBits > computeCutoffCost(candidateCount, totalCounts, counts[0], counts[1]))
        maxGain = gain + kGainToleranceBits;
    };
    if (gains.whole >= minWholeGain) considerGain(gains.whole, sideCounts);
    for (int cell = 0; cell < 4; ++cell) {
      const int side = cell / 2;
      const int label = cell % 2;
      const double gain = gains.reduced[side][label];
      if (gain < std::max(minGains[label], maxGain) || !isBestWithout(sortedValues, cutoffs, index, side, label))
        continue;
      SideCounts remainingCounts = sideCounts;
      --remainingCounts[side][label];
      considerGain(gain, remainingCounts);
    }
    if (maxGain == 0) continue;
    if (++searchedCount > kMaxSearchedCutoffCount) return kInfinity;
    maxTotalGain = std::max(maxTotalGain, maxGain + boundLeaveOneOutGain(sortedValues.first(lowCount)) +
                                              boundLeaveOneOutGain(sortedValues.subspan(lowCount)));
  }
  return maxTotalGain;
}

}  // namespace monogene
