#include "gene/leave_few_out_cutoffs.hpp"

namespace monogene {
namespace {

/// Building a tree costs about as much as this many refits.
constexpr size_t kQueriesPerTree = 2;
constexpr size_t kMaxTreeCount = 40;

}  // namespace

LeaveFewOutCutoffs::SegmentTree LeaveFewOutCutoffs::buildTree(const SideCounts& leftOutCounts) const {
  const int n = getSize(sorted_);
  const double* nLogNTable = getNLogNTable(n).data();
  SideCounts counts{{{-leftOutCounts[0][0], -leftOutCounts[0][1]}, {-leftOutCounts[1][0], -leftOutCounts[1][1]}}};
  auto& [lowCounts, highCounts] = counts;
  for (const Observation& observation : sorted_) ++highCounts[observation.label];
  SegmentTree tree(size_t{2} * n);
  for (int lowCount = 1; lowCount < n; ++lowCount) {
    ++lowCounts[sorted_[lowCount - 1].label];
    --highCounts[sorted_[lowCount - 1].label];
    if (sorted_[lowCount - 1].value == sorted_[lowCount].value ||
        std::min({lowCounts[0], lowCounts[1], highCounts[0], highCounts[1]}) < 0)
      continue;
    tree[n + lowCount] = {computeSplitEntropy(nLogNTable, counts), kInfinity, lowCount, lowCounts[0] + highCounts[1]};
  }
  for (size_t node = n - 1; node > 0; --node) tree[node] = tree[2 * node] | tree[2 * node + 1];
  return tree;
}

std::optional<SubsetCutoff> LeaveFewOutCutoffs::findCutoffWithout(std::span<const int> ranks) {
  const int n = getSize(sorted_);
  ++queryCount_;
  SideCounts leftOutCounts{};
  for (const int rank : ranks) ++leftOutCounts[1][sorted_[rank].label];
  BestCutoff bestCutoff;
  for (size_t rangeIndex = 0; rangeIndex <= ranks.size(); ++rangeIndex) {
    auto entry = treeByLeftOutCounts_.find(leftOutCounts);
    if (entry == treeByLeftOutCounts_.end()) {
      if (treeByLeftOutCounts_.size() >= std::min(queryCount_ / kQueriesPerTree, kMaxTreeCount)) return std::nullopt;
      entry = treeByLeftOutCounts_.emplace(leftOutCounts, buildTree(leftOutCounts)).first;
    }
    const bool isLastRange = rangeIndex == ranks.size();
    int first = n + (rangeIndex == 0 ? 0 : ranks[rangeIndex - 1] + 1);
    for (int last = n + (isLastRange ? n : ranks[rangeIndex] + 1); first < last; first /= 2, last /= 2) {
      if (first % 2 == 1) bestCutoff = bestCutoff | entry->second[first++];
      if (last % 2 == 1) bestCutoff = bestCutoff | entry->second[--last];
    }
    if (isLastRange) break;
    ++leftOutCounts[0][sorted_[ranks[rangeIndex]].label];
    --leftOutCounts[1][sorted_[ranks[rangeIndex]].label];
  }
  return bestCutoff.resolve(sorted_, ranks);
}

}  // namespace monogene
