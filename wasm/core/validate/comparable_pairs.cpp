#include "validate/comparable_pairs.hpp"

#include <bit>
#include <ranges>

#include "base/numbers.hpp"
#include "base/order.hpp"

namespace monogene {
namespace {

/// A set of positions that counts those in a range in constant time: a bitset, with the total before each word.
class PositionSet {
 public:
  explicit PositionSet(size_t positionCount) : words_(positionCount / 64 + 1), countsBefore_(words_.size() / 4 + 1) {}

  void insert(unsigned position) {
    words_[position / 64] |= std::uint64_t{1} << (position % 64);
    Int4 wordOffsets = Int4{0, 1, 2, 3} - static_cast<int>(position / 64);
    for (Int4& counts : countsBefore_) {
      counts -= wordOffsets > 0;
      wordOffsets += 4;
    }
  }
  /// The number of inserted positions from `first` to `last` − 1.
  [[nodiscard]] int countRange(unsigned first, unsigned last) const { return countBefore(last) - countBefore(first); }

 private:
  [[nodiscard]] int countBefore(unsigned position) const {
    return reinterpret_cast<const int*>(countsBefore_.data())[position / 64] +
           std::popcount(words_[position / 64] & ((std::uint64_t{1} << (position % 64)) - 1));
  }

  std::vector<std::uint64_t> words_;
  std::vector<Int4> countsBefore_;
};

}  // namespace

// Without times every sample has the time 0, so each sample of label 1 is paired with every sample of label 0.
ComparablePairs::ComparablePairs(const Design& design)
    : asEvent_(design.classLabels.size()), asLaterSample_(design.classLabels.size()) {
  const auto getKey = [&](int sample) { return std::pair(-design.getTime(sample), design.classLabels[sample]); };
  const int unusedPosition = getSize(design.classLabels);
  int offset = 0;
  for (SampleIndices& samples : groupByStratum(design)) {
    std::ranges::stable_sort(samples, {}, getKey);
    for (int first = 0, last = 0; first < getSize(samples); first = last) {
      while (last < getSize(samples) && getKey(samples[last]) == getKey(samples[first])) ++last;
      const bool isEvent = design.classLabels[samples[first]] == 1;
      for (int i = first; i < last; ++i) {
        asEvent_[samples[i]] = {offset + i, offset, isEvent ? offset + first : offset};
        asLaterSample_[samples[i]] = {isEvent ? offset + i : unusedPosition, offset + last, offset + getSize(samples)};
      }
    }
    offset += getSize(samples);
  }
}

// A partner with a tied score is counted after the insertion of their run but not before it, and so as a half.
template <class GetCounts>
void ComparablePairs::addCounts(std::span<const double> scores, std::span<const int> order,
                                std::span<const Pairing> pairings, GetCounts getCounts) {
  PositionSet insertedPositions(pairings.size());
  const auto countPartners = [&](int sample) {
    return insertedPositions.countRange(pairings[sample].firstPartner, pairings[sample].lastPartner);
  };
  forEachTiedRun(scores, order, [&](int first, int last) {
    if (last == first + 1) {
      getCounts(order[first]).concordantCount += countPartners(order[first]);
      return insertedPositions.insert(pairings[order[first]].position);
    }
    const std::span<const int> run = order.subspan(first, last - first);
    for (const int sample : run) getCounts(sample).concordantCount += 0.5 * countPartners(sample);
    for (const int sample : run) insertedPositions.insert(pairings[sample].position);
    for (const int sample : run) getCounts(sample).concordantCount += 0.5 * countPartners(sample);
  });
  for (const int sample : order) getCounts(sample).comparableCount += countPartners(sample);
}

ComparablePairs::Counts ComparablePairs::countPairs(std::span<const double> scores, std::span<const int> order) const {
  Counts total;
  addCounts(scores, order, asEvent_, [&](int /*sample*/) -> Counts& { return total; });
  return total;
}

double ComparablePairs::computeConcordance(std::span<const double> scores) const {
  return countPairs(scores, argsort(scores)).computeConcordance();
}

std::vector<double> ComparablePairs::computeConcordances(const Matrix& scores, std::span<const int> rows) const {
  std::vector<double> concordances;
  GeneSorter sorter(scores);
  std::vector<int> order;
  forEachTile(rows, [&](std::span<const int> tile) {
    sorter.sort(tile);
    for (int lane = 0; lane < getSize(tile); ++lane) {
      order.assign(sorter.order(lane).begin(), sorter.order(lane).end());
      concordances.push_back(countPairs(getRow(scores, tile[lane]), order).computeConcordance());
    }
  });
  return concordances;
}

std::vector<ComparablePairs::Counts> ComparablePairs::countBySample(std::span<const double> scores) const {
  std::vector<Counts> countsBySample(scores.size());
  const auto getCounts = [&](int sample) -> Counts& { return countsBySample[sample]; };
  std::vector<int> order = argsort(scores);
  addCounts(scores, order, asEvent_, getCounts);
  std::ranges::reverse(order);
  addCounts(scores, order, asLaterSample_, getCounts);
  return countsBySample;
}

}  // namespace monogene
