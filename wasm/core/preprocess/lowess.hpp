#pragma once

#include <span>
#include <vector>

namespace monogene {

/// Cleveland's robust locally weighted regression of `y` on the ascending `x`, with R's conventions: three robustness
/// iterations, and interpolation between points closer than 1% of the range.
/// @param span The fraction of the points in each local fit.
/// @return The fitted value at each `x`.
std::vector<double> lowess(std::span<const double> x, std::span<const double> y, double span);

}  // namespace monogene
