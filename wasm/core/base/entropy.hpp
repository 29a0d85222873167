#pragma once

#include <span>

namespace monogene {

/// A shared lookup table of n·log₂n for 0 ≤ n ≤ `maxCount`. A later call with a larger `maxCount` may invalidate the
/// span.
std::span<const double> getNLogNTable(int maxCount);

/// The Shannon entropy, in bits, of the distribution given by `counts`, multiplied by the sum of `counts`.
double computeTotalEntropy(std::span<const int> counts);

}  // namespace monogene
