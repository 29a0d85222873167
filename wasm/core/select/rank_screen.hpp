#pragma once

#include "select/screen.hpp"

namespace monogene {

/// Creates a screen that computes Wilcoxon's statistic in each fold from the pool's, by subtracting the sample pairs
/// that involve a left-out sample. All counts are integers below 2²⁴, which are exact in single precision. `values`
/// (genes × samples) and `wilcoxon` must outlive the screen.
std::unique_ptr<Screen> makeRankScreen(const Matrix& values, const UnivariateRanker& wilcoxon);

}  // namespace monogene
