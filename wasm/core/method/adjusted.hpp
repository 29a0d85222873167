#pragma once

#include "method/method.hpp"

// Logistic or Cox regression on the design's covariates, to measure what a gene adds. These models cannot be saved.
namespace monogene {

/// The regression on the covariates alone.
MethodPtr makeCovariatesOnlyMethod();

/// The regression on the covariates and the gene with the best score test given them, among `genes` or, if empty, all.
MethodPtr makeGeneRegressionMethod(std::vector<int> genes);

}  // namespace monogene
