#pragma once

#include "select/class_pair_screen.hpp"
#include "select/t_test.hpp"

namespace monogene {

/// Creates a screen that bounds t² for every pair of classes from each class's mean and sum of squares. Its screening
/// score is that of `makeMomentScreen`. `values` (genes × samples) and `pairFolds` must outlive the screen.
std::unique_ptr<ClassPairScreen> makePairMomentScreen(const Matrix& values, const PairFolds& pairFolds,
                                                      const TestOptions& options);

}  // namespace monogene
