#pragma once

#include <Eigen/Core>
#include <functional>

namespace monogene {

/// Returns the function value at `point` and writes the gradient at `point` to `gradient`.
using Objective = std::function<double(const Eigen::VectorXd& point, Eigen::VectorXd& gradient)>;

/// Finds a local minimum of `objective` by limited-memory BFGS with a backtracking line search, starting from `point`.
/// Stops after `maxIterations`, when the relative decrease is at most 1e-8, or when the line search fails.
Eigen::VectorXd minimise(const Objective& objective, Eigen::VectorXd point, int maxIterations);

}  // namespace monogene
