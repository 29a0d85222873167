#pragma once

#include <array>

#include "validate/predictions.hpp"

namespace monogene {

/// The numbers at risk, with an event and censored at each time, by predicted risk group (0 low, 1 high). A patient who
/// was predicted several times counts in each group by the fraction of those predictions.
class LifeTable {
 public:
  /// Has one row for each distinct time of `design`. A sample without a prediction counts in neither group.
  LifeTable(const PredictionTable& predictions, const Design& design);

  struct Row {
    double time = 0;
    std::array<double, 2> atRisk{};
    std::array<double, 2> events{};
    std::array<double, 2> censored{};
  };
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  /// The signed, stratified log-rank z, positive if the high-risk group has more events than expected. Its square is
  /// the χ².
  [[nodiscard]] double computeLogRank() const;

  struct LogHazardRatio {
    /// Infinite if all of one group's events precede the other's.
    double value;
    double standardError;
  };
  /// High risk relative to low, by stratified Cox regression with Efron's ties. NaN if the groups are never at risk
  /// together.
  [[nodiscard]] LogHazardRatio estimateLogHazardRatio() const;

 private:
  std::vector<Row> rows_;
  /// The rows of each stratum's own table, one stratum after another.
  std::vector<Row> stratifiedRows_;
};

}  // namespace monogene
