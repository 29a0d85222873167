#pragma once

#include <map>

#include "gene/leave_one_out_cutoffs.hpp"

namespace monogene {

/// Finds the two-class `findBestCutoff` without a few observations, such as one subject's, in logarithmic time.
/// Between two left-out observations, every cutoff loses the same counts on each side. A segment tree for each such
/// set of counts gives the best cutoff in that range.
class LeaveFewOutCutoffs {
 public:
  explicit LeaveFewOutCutoffs(std::span<const Observation> sortedValues)
      : sorted_(sortedValues.begin(), sortedValues.end()) {}

  /// Returns the best cutoff without the observations at the ascending zero-based `ranks`. Returns nullopt, so that the
  /// caller must refit, as `LeaveOneOutCutoffs` does, and also while too few queries have been made to pay for a tree.
  [[nodiscard]] std::optional<SubsetCutoff> findCutoffWithout(std::span<const int> ranks);

 private:
  /// Node i has the children 2i and 2i + 1. The leaf n + c is the cutoff with c observations on its low side.
  using SegmentTree = std::vector<BestCutoff>;

  [[nodiscard]] SegmentTree buildTree(const SideCounts& leftOutCounts) const;

  std::vector<Observation> sorted_;
  std::map<SideCounts, SegmentTree> treeByLeftOutCounts_;
  size_t queryCount_ = 0;
};

}  // namespace monogene
