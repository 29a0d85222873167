#pragma once

#include <Eigen/Core>

namespace monogene {

/// Pearson's χ² statistic of the contingency table `counts`, without continuity correction. Empty rows and columns are
/// ignored.
inline double computeChiSquare(const Eigen::ArrayXXd& counts) {
  const Eigen::ArrayXXd expected = counts.rowwise().sum().matrix() * counts.colwise().sum().matrix() / counts.sum();
  return (expected > 0).select((counts - expected).square() / expected, 0).sum();
}

}  // namespace monogene
