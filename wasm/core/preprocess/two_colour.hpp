#pragma once

#include <span>
#include <string>
#include <vector>

namespace monogene {

/// One array's background-subtracted intensities and print-tip ids, with one element per spot.
struct TwoColourArray {
  std::span<const double> red;
  std::span<const double> green;
  std::span<const double> printTip;
};

/// Returns each spot's M = log2(R/G) minus its trend in A = log2(RG)/2; missing unless both intensities are positive.
/// @param normalisation The trend: "none", "median", "linear", "lowess" or "print-tip" (one lowess curve per tip).
std::vector<double> computeLogRatios(const TwoColourArray& array, const std::string& normalisation);

}  // namespace monogene
