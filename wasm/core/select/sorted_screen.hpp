#pragma once

#include "base/order.hpp"
#include "select/screen.hpp"

namespace monogene {

/// Sorts each gene once, and scores it exactly in each fold.
class SortedScreen : public Screen {
 public:
  SortedScreen(const Matrix& values, const UnivariateRanker& ranker)
      : values_(values), ranker_(ranker), sorter_(values), multiplicityTracker_(getSampleCount(values)) {}

  void load(std::span<const int> genes) override {
    genes_ = genes;
    sorter_.sort(genes);
  }

  void screenFoldSet(const FoldSet& foldSet, std::span<CandidateSet> candidateSets) override {
    const unsigned activeMask = findScorableLanes(foldSet, candidateSets);
    if (foldSet.isFullPool && foldSet.maxLeftOutCount == 1 && candidateSets.size() > 2 &&
        !ranker_.eligibility().requiresComplete)
      return forEachLane(activeMask, [&](int lane) { screenLeaveOneOut(lane, foldSet, candidateSets); });
    for (size_t foldIndex = 0; foldIndex < candidateSets.size() && activeMask != 0; ++foldIndex) {
      const auto multiplicities = multiplicityTracker_.getMultiplicities(foldSet.folds[foldIndex].split);
      forEachLane(activeMask, [&](int lane) {
        screenLane(lane, foldSet.folds[foldIndex], multiplicities, candidateSets[foldIndex]);
      });
    }
  }

 protected:
  void screenLane(int lane, const Fold& fold, std::span<const int> multiplicities, CandidateSet& candidateSet) {
    addScore(lane, scoreLane(lane, fold, multiplicities), candidateSet);
  }

  [[nodiscard]] std::span<const double> getLaneValues(int lane) const { return getRow(values_, genes_[lane]); }

  const Matrix& values_;
  const UnivariateRanker& ranker_;
  GeneSorter sorter_;
  MultiplicityTracker multiplicityTracker_;
  std::span<const int> genes_;

 private:
  /// Returns the exact score of the gene in `lane` on the training set of `fold`; NaN if it is not eligible.
  double scoreLane(int lane, const Fold& fold, std::span<const int> multiplicities) {
    geneValues_.readSorted(getLaneValues(lane), sorter_.order(lane), *fold.design, multiplicities,
                           fold.split->trainingSize());
    return ranker_.eligibility().isEligible(geneValues_) ? ranker_.computeScore(geneValues_) : kMissing;
  }

  void addScore(int lane, double score, CandidateSet& candidateSet) const {
    if (!isMissing(score)) candidateSet.addCandidate({genes_[lane], score, score});
  }

  /// Sets `runIndexBySample_`, and returns an exclusive upper bound on the indices. A run is a set of samples of one
  /// class that are adjacent in sorted order and either all tied or all untied. Samples with a missing value get 0.
  int assignRunIndices(int lane, const Design& design) {
    const SampleOrder order = sorter_.order(lane);
    runIndexBySample_.assign(values_.cols(), 0);
    int runOffset = 0;
    bool wasUntied = false;
    forEachTiedRun(getLaneValues(lane), order, [&](int first, int last) {
      const bool isUntied = last - first == 1;
      const bool continuesRun =
          isUntied && wasUntied && design.classLabels[order[first]] == design.classLabels[order[first - 1]];
      runOffset += continuesRun ? 0 : design.classCount;
      for (int i = first; i < last; ++i) runIndexBySample_[order[i]] = runOffset + design.classLabels[order[i]];
      wasUntied = isUntied;
    });
    return runOffset + design.classCount;
  }

  /// Leaving out any sample of a run gives the same sequence of class labels, so the score is computed once per run.
  [[gnu::noinline]] void screenLeaveOneOut(int lane, const FoldSet& foldSet, std::span<CandidateSet> candidateSets) {
    scoreByRun_.assign(assignRunIndices(lane, foldSet.design()), std::nullopt);
    for (size_t foldIndex = 0; foldIndex < candidateSets.size(); ++foldIndex) {
      const Fold& fold = foldSet.folds[foldIndex];
      std::optional<double> fullPoolScore;
      std::optional<double>& score =
          fold.split->leftOut.empty() ? fullPoolScore : scoreByRun_[runIndexBySample_[fold.split->leftOut[0]]];
      if (!score) score = scoreLane(lane, fold, multiplicityTracker_.getMultiplicities(fold.split));
      addScore(lane, *score, candidateSets[foldIndex]);
    }
  }

  /// Returns the mask of the lanes to score. It excludes the genes that cannot be selected in any leave-one-out fold.
  unsigned findScorableLanes(const FoldSet& foldSet, std::span<const CandidateSet> candidateSets) {
    unsigned activeMask = (1U << genes_.size()) - 1;
    if (foldSet.design().classCount > 2 || foldSet.maxLeftOutCount != 1 || foldSet.folds.size() < 8) return activeMask;
    const double minScore = std::ranges::min_element(candidateSets, {}, &CandidateSet::minScore)->minScore();
    if (minScore <= 0) return activeMask;
    const std::vector<int> multiplicities = countMultiplicities(foldSet.pool(), getSampleCount(values_));
    forEachLane(activeMask, [&](int lane) {
      geneValues_.readSorted(getLaneValues(lane), sorter_.order(lane), foldSet.design(), multiplicities,
                             getSize(foldSet.pool()));
      if (ranker_.boundLeaveOneOutScore(geneValues_) < minScore) activeMask &= ~(1U << lane);
    });
    return activeMask;
  }

  GeneValues geneValues_;
  std::vector<int> runIndexBySample_;
  std::vector<std::optional<double>> scoreByRun_;
};

/// A ranker whose non-negative score depends only on the class labels in sorted order and on the ties.
class SortingRanker : public UnivariateRanker {
 public:
  using UnivariateRanker::UnivariateRanker;

 protected:
  [[nodiscard]] bool needsSortedValues() const override { return true; }
  [[nodiscard]] std::unique_ptr<Screen> makeScreen(const Matrix& values) const override {
    return std::make_unique<SortedScreen>(values, *this);
  }
};

}  // namespace monogene
