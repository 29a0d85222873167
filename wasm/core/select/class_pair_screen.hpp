// Gene selection for all pairs of classes at once, from statistics that are computed once for each class. See
// docs/screens.md.
#pragma once

#include "folds/class_pairs.hpp"
#include "select/screen.hpp"

namespace monogene {

/// The counterpart of `Screen` for the folds of a `PairFolds`.
class ClassPairScreen {
 public:
  ClassPairScreen() = default;
  ClassPairScreen(const ClassPairScreen&) = delete;
  ClassPairScreen& operator=(const ClassPairScreen&) = delete;
  virtual ~ClassPairScreen() = default;

  /// Adds the bounds of the rows `genes`, at most `kLaneCount`, to `candidateSets`, which has one element for each
  /// two-class fold.
  virtual void screenTile(std::span<const int> genes, std::span<CandidateSet> candidateSets) = 0;
  /// After the last tile: the genes that are tied for the best score in the fold `foldIndex`, but were only counted.
  [[nodiscard]] virtual int countUnlistedTies(int /*foldIndex*/) const { return 0; }

  /// Whether only the best gene is selected, so that the later genes that tie with it need not be listed.
  bool selectsOneGene = false;
};

/// A two-class test that has a `ClassPairScreen`.
class ClassPairRanker : public UnivariateRanker {
 public:
  using UnivariateRanker::UnivariateRanker;

  /// Whether `selectPerClassPair` is expected to be faster than `selectPerFold` on `pairFolds.folds`.
  [[nodiscard]] static bool isPairScreenFaster(const Matrix& values, const PairFolds& pairFolds,
                                               const SelectionCutoff& selectionCutoff);
  /// Returns the result of `select` for each of `pairFolds.folds`. `values` is genes × samples.
  [[nodiscard]] std::vector<Selection> selectPerClassPair(const Matrix& values, const PairFolds& pairFolds,
                                                          const SelectionCutoff& selectionCutoff) const;

 protected:
  /// Both arguments must outlive the screen.
  [[nodiscard]] virtual std::unique_ptr<ClassPairScreen> makePairScreen(const Matrix& values,
                                                                        const PairFolds& pairFolds) const = 0;
};

}  // namespace monogene
