// A rough estimate of a method's memory, from its registry entries.
#pragma once

#include "method/registry.hpp"

namespace monogene {

/// Peak working memory, in multiples of the expression matrix. Without `method`, that of `preprocessing` alone.
double estimateMatrixCount(const std::optional<MethodSpec>& method, const Preprocessing& preprocessing);

}  // namespace monogene
