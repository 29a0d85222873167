#include "gene/leave_one_out_cutoffs.hpp"

namespace monogene {

std::optional<SubsetCutoff> BestCutoff::resolve(std::span<const Observation> sortedValues,
                                                std::span<const int> leftOutRanks) const {
  const auto isAdjacent = [&](int rank) { return lowCount == rank || lowCount == rank + 1; };
  if (!(secondBestBits - entropyBits > 1e-7) || std::ranges::any_of(leftOutRanks, isAdjacent)) return std::nullopt;
  return SubsetCutoff{midpoint(sortedValues[lowCount - 1].value, sortedValues[lowCount].value), correctIfFirstIsLow,
                      getSize(sortedValues) - getSize(leftOutRanks)};
}

LeaveOneOutCutoffs::LeaveOneOutCutoffs(std::span<const Observation> sortedValues)
    : sorted_(sortedValues.begin(), sortedValues.end()), bestByRank_(sortedValues.size()) {
  forEachLeaveOneOutCutoff(sortedValues,
                           [&](int lowCount, int side, int label, const SideCounts& sideCounts, double entropyBits) {
                             bestByRank_[lowCount - 1 + side][side][label] = {entropyBits, kInfinity, lowCount,
                                                                              sideCounts[0][0] + sideCounts[1][1]};
                           });
  for (size_t forwardRank = 1, backwardRank = bestByRank_.size() - 2; forwardRank < bestByRank_.size();
       ++forwardRank, --backwardRank) {
    for (const int label : {0, 1}) {
      bestByRank_[forwardRank][1][label] = bestByRank_[forwardRank][1][label] | bestByRank_[forwardRank - 1][1][label];
      bestByRank_[backwardRank][0][label] =
          bestByRank_[backwardRank][0][label] | bestByRank_[backwardRank + 1][0][label];
    }
  }
}

std::optional<SubsetCutoff> LeaveOneOutCutoffs::findCutoffWithout(int rank) const {
  const int label = sorted_[rank].label;
  return (bestByRank_[rank][0][label] | bestByRank_[rank][1][label]).resolve(sorted_, {&rank, 1});
}

}  // namespace monogene
