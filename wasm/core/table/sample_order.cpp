#include "table/sample_order.hpp"

#include <bit>

#include "base/order.hpp"

namespace monogene {
namespace {

/// Batcher's merge exchange (Knuth, TAOCP 5.2.2, algorithm M).
std::vector<std::pair<std::uint16_t, std::uint16_t>> makeSortingNetwork(unsigned size) {
  std::vector<std::pair<std::uint16_t, std::uint16_t>> exchanges;
  const unsigned highestBit = std::bit_ceil(size) / 2;
  for (unsigned p = highestBit; p > 0; p /= 2) {
    for (unsigned q = highestBit, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
      for (unsigned i = 0; i + d < size; ++i) {
        if ((i & p) == r) exchanges.emplace_back(i, i + d);
      }
    }
  }
  return exchanges;
}

}  // namespace

GeneSorter::GeneSorter(const Matrix& values)
    : values_(values),
      sampleBitCount_(std::bit_width(static_cast<unsigned>(values.cols()))),
      sortingNetwork_(makeSortingNetwork(values.cols())),
      keys_(values.cols()),
      orders_(keys_.size() * kLaneCount) {}

// A key holds the leading bits of the value in its high bits, and the sample index in its low bits.
[[gnu::noinline]] void GeneSorter::writeKeys(std::span<const int> genes) {
  std::array<const double*, kLaneCount> rows{};
  for (int lane = 0; lane < kLaneCount; ++lane)
    rows[lane] = getRow(values_, genes[lane < getSize(genes) ? lane : 0]).data();
  transposeToLanes(rows, {}, {reinterpret_cast<FloatVector*>(keys_.data()), keys_.size()});
  const int valueMask = -(1 << sampleBitCount_);
  IntVector observedCounts{};
  int sample = 0;
  for (IntVector& key : keys_) {
    const auto value = std::bit_cast<FloatVector>(key);
    const IntVector isObserved = value == value;  // NOLINT(misc-redundant-expression): false for NaN
    observedCounts -= isObserved;
    key = (((toSortableBits<IntVector>(value) & isObserved) | (~isObserved & std::numeric_limits<int>::max())) &
           valueMask) |
          sample++;
  }
  observedCounts_ = std::bit_cast<std::array<int, kLaneCount>>(observedCounts);
}

// Values that differ only beyond the leading bits may be out of order; their runs are sorted exactly.
[[gnu::noinline]] void GeneSorter::readOrder(int lane, std::span<const double> row) {
  const int sampleMask = (1 << sampleBitCount_) - 1;
  const int observedCount = observedCounts_[lane];
  std::uint16_t* order = &orders_[static_cast<size_t>(lane) * keys_.size()];
  const int* keys = reinterpret_cast<const int*>(keys_.data()) + lane;
  const auto getLeadingBits = [&](int rank) { return keys[static_cast<size_t>(rank) * kLaneCount] >> sampleBitCount_; };
  for (int rank = 0; rank < observedCount; ++rank)
    order[rank] = keys[static_cast<size_t>(rank) * kLaneCount] & sampleMask;
  const double* values = row.data();
  for (int rank = 1; rank < observedCount; ++rank) {
    if (values[order[rank]] >= values[order[rank - 1]]) [[likely]]
      continue;
    int first = rank;
    while (first > 0 && getLeadingBits(first - 1) == getLeadingBits(rank)) --first;
    while (rank + 1 < observedCount && getLeadingBits(rank + 1) == getLeadingBits(rank)) ++rank;
    std::sort(order + first, order + rank + 1,
              [&](int a, int b) { return std::pair(row[a], a) < std::pair(row[b], b); });
  }
}

void GeneSorter::sort(std::span<const int> genes) {
  writeKeys(genes);
  IntVector* keys = keys_.data();
  for (const auto [first, second] : sortingNetwork_) {
    const IntVector a = keys[first];
    const IntVector b = keys[second];
    keys[first] = __builtin_elementwise_min(a, b);
    keys[second] = __builtin_elementwise_max(a, b);
  }
  for (int lane = 0; lane < getSize(genes); ++lane) readOrder(lane, getRow(values_, genes[lane]));
}

void SampleOrders::sortGenes(std::span<const int> genes) {
  std::vector<int> unsortedGenes;
  for (const int gene : genes) {
    if (orders_[gene].empty()) unsortedGenes.push_back(gene);
  }
  if (unsortedGenes.size() == 1) {
    const std::vector<int> order = argsort(getRow(values_, unsortedGenes[0]));
    return orders_[unsortedGenes[0]].assign(order.begin(), order.end());
  }
  forEachTile(unsortedGenes, [&](std::span<const int> tile) {
    sorter_.sort(tile);
    for (int lane = 0; lane < getSize(tile); ++lane) {
      orders_[tile[lane]].assign(sorter_.order(lane).begin(), sorter_.order(lane).end());
    }
  });
}

}  // namespace monogene
