#pragma once

#include <Eigen/Core>

namespace monogene {

/// Computes the Gram matrix `points` · `points`ᵀ: the inner products of all pairs of rows.
Eigen::MatrixXd computeGramMatrix(const Eigen::Ref<const Eigen::MatrixXd>& points);

}  // namespace monogene
