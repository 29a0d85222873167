#pragma once

#include "infer/evaluation.hpp"

namespace monogene {

/// Evaluates a validation of a design that has strata: all samples together, each stratum, and the random-effects
/// means. Where whole strata were left out, those means are also the overall AUC, C-index and hazard ratio.
Evaluation evaluateWithStrata(const EvaluationInput& input);

}  // namespace monogene
