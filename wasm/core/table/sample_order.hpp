#pragma once

#include <cstdint>
#include <utility>

#include "base/simd.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// The indices of a gene's non-missing samples in ascending order of value; ties are in index order.
using SampleOrder = std::span<const std::uint16_t>;

/// Sorts the samples of up to `kLaneCount` genes at once with a SIMD sorting network, several times faster than one
/// std::sort per gene.
class GeneSorter {
 public:
  explicit GeneSorter(const Matrix& values);

  /// Sorts the rows `genes`, at most `kLaneCount` of them, and invalidates earlier orders.
  void sort(std::span<const int> genes);
  /// The order of `genes[lane]` from the last call to `sort`.
  [[nodiscard]] SampleOrder order(int lane) const {
    return {&orders_[static_cast<size_t>(lane) * keys_.size()], static_cast<size_t>(observedCounts_[lane])};
  }

 private:
  void writeKeys(std::span<const int> genes);
  void readOrder(int lane, std::span<const double> row);

  const Matrix& values_;
  unsigned sampleBitCount_;
  std::vector<std::pair<std::uint16_t, std::uint16_t>> sortingNetwork_;
  std::vector<IntVector> keys_;
  std::vector<std::uint16_t> orders_;
  std::array<int, kLaneCount> observedCounts_{};
};

/// A cache of the sample order of each gene of a matrix, filled on request.
class SampleOrders {
 public:
  explicit SampleOrders(const Matrix& values) : values_(values), sorter_(values), orders_(getGeneCount(values)) {}

  /// Sorts those of the rows `genes` that are not yet cached.
  void sortGenes(std::span<const int> genes);
  /// The order of row `gene`; empty until it has been passed to `sortGenes`.
  SampleOrder operator[](int gene) const { return orders_[gene]; }

 private:
  const Matrix& values_;
  GeneSorter sorter_;
  std::vector<std::vector<std::uint16_t>> orders_;
};

/// Calls `visit(tile)` for consecutive subspans of `genes` with at most `kLaneCount` elements.
template <class Visit>
void forEachTile(std::span<const int> genes, Visit visit) {
  for (size_t first = 0; first < genes.size(); first += kLaneCount) {
    visit(genes.subspan(first, std::min<size_t>(kLaneCount, genes.size() - first)));
  }
}

}  // namespace monogene
