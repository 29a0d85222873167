#pragma once

#include <Eigen/Core>

#include "classify/cutoff_rule.hpp"
#include "design/design.hpp"

namespace monogene {

/// Where the cutoff lies: at the training median, or at the maximally selected log-rank statistic.
enum class RiskCutoffKind : std::uint8_t { median, maxstat };

/// Fits a rule that divides patients into low risk (class 0) and high risk (class 1) by one gene. `row` and
/// `logRankScores` have one element per sample of the study; only the indices in `train` are read.
CutoffRule fitRiskRule(std::span<const double> row, const Eigen::ArrayXd& logRankScores, const SampleIndices& train,
                       RiskCutoffKind cutoffKind);

}  // namespace monogene
