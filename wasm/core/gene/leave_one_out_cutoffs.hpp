#pragma once

#include "base/entropy.hpp"
#include "gene/entropy_cutoff.hpp"

namespace monogene {

/// Two-class sample counts, indexed by [side][class]; side 0 is at or below the cutoff, and side 1 above it.
using SideCounts = std::array<std::array<int, 2>, 2>;

/// The class entropy of a split in bits, times its sample count. `nLogNTable` is from `getNLogNTable`.
inline double computeSplitEntropy(const double* nLogNTable, const SideCounts& counts) {
  const auto computeSideBits = [&](const std::array<int, 2>& side) {
    return nLogNTable[side[0] + side[1]] - nLogNTable[side[0]] - nLogNTable[side[1]];
  };
  return computeSideBits(counts[0]) + computeSideBits(counts[1]);
}

/// Calls `visit(lowCount, side, label, sideCounts, entropyBits)` for each cutoff of the ascending two-class
/// `sortedValues`, and each `side` and `label` from which one observation can be left out. `lowCount` includes that
/// observation and `sideCounts` excludes it. `entropyBits` is the remaining class entropy times the remaining count.
template <class Visit>
void forEachLeaveOneOutCutoff(std::span<const Observation> sortedValues, Visit visit) {
  const double* nLogNTable = getNLogNTable(getSize(sortedValues)).data();
  SideCounts sideCounts{};
  for (const Observation& observation : sortedValues) ++sideCounts[1][observation.label];
  for (int lowCount = 1; lowCount < getSize(sortedValues); ++lowCount) {
    ++sideCounts[0][sortedValues[lowCount - 1].label];
    --sideCounts[1][sortedValues[lowCount - 1].label];
    if (sortedValues[lowCount - 1].value == sortedValues[lowCount].value) continue;
#pragma unroll
    for (int cell = 0; cell < 4; ++cell) {
      SideCounts remainingCounts = sideCounts;
      if (--remainingCounts[cell / 2][cell % 2] < 0) continue;
      visit(lowCount, cell / 2, cell % 2, remainingCounts, computeSplitEntropy(nLogNTable, remainingCounts));
    }
  }
}

/// The minimum-entropy cutoff of a subset of a gene's observations.
struct SubsetCutoff {
  double value;
  /// The number of correctly classified observations if the low side predicts class 0.
  int correctIfFirstIsLow;
  int observationCount;
};

/// The best of some cutoffs of a subset, and the entropy of the runner-up.
struct BestCutoff {
  double entropyBits = kInfinity;
  double secondBestBits = kInfinity;
  /// Includes the left-out observations.
  int lowCount = 0;
  int correctIfFirstIsLow = 0;

  /// Returns the cutoff with the lower entropy, with `secondBestBits` updated.
  [[nodiscard]] BestCutoff operator|(const BestCutoff& other) const {
    BestCutoff merged = other.entropyBits < entropyBits ? other : *this;
    merged.secondBestBits = std::min(merged.secondBestBits, std::max(entropyBits, other.entropyBits));
    return merged;
  }
  /// Returns this cutoff of `sortedValues` without those at `leftOutRanks`. Returns nullopt if only a refit can decide:
  /// the runner-up is within 1e-7 bits, or the cutoff is adjacent to a left-out observation.
  [[nodiscard]] std::optional<SubsetCutoff> resolve(std::span<const Observation> sortedValues,
                                                    std::span<const int> leftOutRanks) const;
};

/// Precomputes the two-class `findBestCutoff` for all leave-one-out subsets, so that each query takes constant time.
class LeaveOneOutCutoffs {
 public:
  explicit LeaveOneOutCutoffs(std::span<const Observation> sortedValues);

  /// Returns the best cutoff without the observation at the zero-based `rank`; see `BestCutoff::resolve`.
  [[nodiscard]] std::optional<SubsetCutoff> findCutoffWithout(int rank) const;

 private:
  std::vector<Observation> sorted_;
  /// Indexed by [rank][side][class] of the left-out observation: the best cutoff that has that rank on that side.
  std::vector<std::array<std::array<BestCutoff, 2>, 2>> bestByRank_;
};

}  // namespace monogene
