#pragma once

#include "design/regression.hpp"
#include "select/selector.hpp"

namespace monogene {

/// Regresses the covariates of `nullModel` out of a gene, whose missing values are imputed with its mean.
/// @param values The gene's value in each training sample; overwritten with its residuals, scaled to length 1.
/// @return False if the gene is constant or is observed in fewer than half of the samples.
bool residualiseGene(Eigen::Ref<Vector> values, const NullModel& nullModel);
/// Computes the correlation of those residuals with the residuals of `nullModel`; NaN if `residualiseGene` fails.
double computePartialCorrelation(Eigen::Ref<Vector> values, const NullModel& nullModel);
/// The same for row `gene` of `training`.
double computePartialCorrelation(const TrainingSet& training, int gene, const NullModel& nullModel);

/// The degrees of freedom of that correlation on all samples, without covariates. Each stratum has a mean of its own.
double countCorrelationDf(const Design& design);

/// Ranks genes by absolute partial correlation. For survival without covariates, this is the log-rank score test.
std::shared_ptr<const Ranker> makeScoreTest();

}  // namespace monogene
