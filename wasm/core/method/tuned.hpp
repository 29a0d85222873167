#pragma once

#include "method/method.hpp"

namespace monogene {

struct Candidate {
  std::string name;
  MethodPtr method;
};

/// The index of the first of `scores`, simplest model first, that is at most `tolerance` below the last.
int findSimplestAdequate(std::span<const double> scores, double tolerance);

/// Selects among `candidates` by inner validation of each training set. A tie goes to the earlier one, so list the
/// simplest first.
/// @param validateJointly If null, the candidates are validated one by one.
/// @param tolerance If set, the choice is that of `findSimplestAdequate` instead of the best score.
MethodPtr makeTunedMethod(std::vector<Candidate> candidates, JointValidation validateJointly = nullptr,
                          std::optional<double> tolerance = {});

}  // namespace monogene
