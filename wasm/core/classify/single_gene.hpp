#pragma once

#include "classify/cutoff_rule.hpp"

namespace monogene {

/// Creates a model that applies `rule` to the only gene of its input.
std::shared_ptr<const Model> makeSingleGeneModel(const CutoffRule& rule);

}  // namespace monogene
