#include "base/entropy.hpp"

#include <cmath>
#include <numeric>
#include <vector>

namespace monogene {

std::span<const double> getNLogNTable(int maxCount) {
  static std::vector<double> table{0};
  for (int n = static_cast<int>(table.size()); n <= maxCount; ++n) table.push_back(n * std::log2(n));
  return table;
}

double computeTotalEntropy(std::span<const int> counts) {
  const int total = std::accumulate(counts.begin(), counts.end(), 0);
  const auto table = getNLogNTable(total);
  double entropyBits = table[total];
  for (const int n : counts) entropyBits -= table[n];
  return entropyBits;
}

}  // namespace monogene
