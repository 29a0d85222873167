#pragma once

#include <boost/random/splitmix64.hpp>
#include <cstdint>
#include <utility>
#include <vector>

namespace monogene {

using Seed = std::uint64_t;

/// The purposes of random numbers; each has an independent stream.
enum class RandomStream : std::uint8_t { folds, fit, permutation, bootstrap, inner, tree, network, search, simulation };

/// Derives from `seed` the seed of substream `index` of `stream`, so that results do not depend on execution order.
inline Seed deriveSeed(Seed seed, RandomStream stream, int index = 0) {
  const Seed mixedSeed = boost::random::splitmix64(seed)();
  return boost::random::splitmix64(mixedSeed ^ (Seed{static_cast<std::uint8_t>(stream)} << 32U) ^
                                   static_cast<std::uint32_t>(index))();
}

/// A SplitMix64 generator whose draws are the same on every platform, unlike those of the standard distributions and
/// std::shuffle.
class Random : public boost::random::splitmix64 {
 public:
  explicit Random(Seed seed) : splitmix64(seed) {}

  /// Draws a uniform integer in [0, `limit`).
  int nextIndex(int limit) { return static_cast<int>((((*this)() >> 32U) * static_cast<std::uint32_t>(limit)) >> 32U); }
  /// Draws a uniform number in [0, 1).
  double nextUniform() { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }

  /// Permutes `items` in place (Fisher–Yates).
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (int i = static_cast<int>(items.size()); i > 1; --i) std::swap(items[i - 1], items[nextIndex(i)]);
  }
};

}  // namespace monogene
