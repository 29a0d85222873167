#pragma once

#include <map>

#include "classify/cutoff_goal.hpp"
#include "gene/leave_few_out_cutoffs.hpp"

namespace monogene {

/// Fits the one-gene rules of successive folds as `CutoffGoal::fitRule` would. It sorts a gene once for all folds, and
/// finds the minimum-entropy cutoff of a fold that leaves out few samples without a pass over the others.
class CutoffFitter {
 public:
  /// `values` (genes × samples) must outlive the fitter.
  CutoffFitter(const Matrix& values, const CutoffGoal& goal)
      : values_(values), goal_(goal), orders_(values), multiplicityTracker_(getSampleCount(values)) {}

  /// Fits the rule of row `gene` to the training samples of `fold`.
  CutoffRule fitRule(const Fold& fold, int gene);

 private:
  struct CutoffCache {
    int useCount = 0;
    std::optional<LeaveOneOutCutoffs> singleCutoffs;
    std::optional<LeaveFewOutCutoffs> groupCutoffs;
    /// Each sample's zero-based rank in the pool; −1 if its value is missing.
    std::vector<int> rankBySample;
  };

  std::optional<CutoffRule> findCachedRule(const Fold& fold, int gene);
  void readSortedValues(const Fold& fold, int gene, std::span<const int> multiplicities, int sampleCount);

  const Matrix& values_;
  CutoffGoal goal_;
  SampleOrders orders_;
  MultiplicityTracker multiplicityTracker_;
  GeneValues sortedValues_;
  /// The first fold of the pool that `cacheByGene_` describes.
  Fold firstFold_;
  std::vector<int> poolMultiplicities_;
  std::map<int, CutoffCache> cacheByGene_;
  std::vector<int> leftOutRanks_;
};

}  // namespace monogene
