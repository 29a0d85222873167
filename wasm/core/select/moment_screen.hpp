#pragma once

#include "select/t_test.hpp"

namespace monogene {

/// These convert `tSquared` at `df` degrees of freedom to bounds on the t² with the same p-value at `fullDf`.
double computeScoreLowerBound(double tSquared, double df, double fullDf);
double computeScoreUpperBound(double tSquared, double df, double fullDf);

/// Creates a screen that bounds t or F in each fold by subtracting the left-out samples from the pool's sums. The
/// screening score is the t² (or F times its numerator degrees of freedom) at which a gene without missing values would
/// have the same p-value. `values` (genes × samples) must outlive the screen.
std::unique_ptr<Screen> makeMomentScreen(const Matrix& values, const TestOptions& options);

}  // namespace monogene
