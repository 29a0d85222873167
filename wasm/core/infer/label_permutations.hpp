#pragma once

#include "base/random.hpp"
#include "design/design.hpp"

namespace monogene {

/// One random permutation of the outcomes: within a group that holds several outcomes, and otherwise among whole
/// groups. No outcome leaves its stratum.
Design permuteOutcomes(const Design& design, Seed seed);

/// The assignments of outcomes that a permutation test compares; index 0 is the observed one. If the groups allow at
/// most `permutationCount` distinct assignments, each occurs once. Otherwise that many random ones follow the first.
class LabelPermutations {
 public:
  /// @param residualBlocks If given, one index for each sample. Residuals are then permuted instead of outcomes: all
  ///   count as distinct, and a group is exchanged only within its block.
  LabelPermutations(const Design& design, int permutationCount, Seed seed, std::span<const int> residualBlocks = {});

  /// The observed design.
  [[nodiscard]] const Design& design() const { return design_; }
  /// The number of assignments, including the observed one.
  [[nodiscard]] int size() const { return isExhaustive() ? static_cast<int>(distinctCount_) : requestedCount_ + 1; }
  [[nodiscard]] bool isExhaustive() const { return distinctCount_ <= requestedCount_; }
  /// The p-value of a perfect separation. Assignments that only rename the classes tie with the observed one.
  [[nodiscard]] double minAttainableP() const { return equivalentCount_ / distinctCount_; }

  /// The designs of assignments `first` to `last` − 1.
  [[nodiscard]] std::vector<Design> makeDesigns(int first, int last) const;
  /// For each of those assignments, the index of the sample whose outcome each sample receives.
  [[nodiscard]] std::vector<std::vector<int>> makePermutationIndices(int first, int last) const;

 private:
  /// Units that can exchange outcomes: the specimens of one group with several outcomes, or whole groups. The units of
  /// a block occupy the same strata.
  struct ExchangeableBlock {
    std::vector<SampleIndices> units;
    /// For each unit, the index in `sources_` of its outcomes, so that equal outcomes compare equal.
    std::vector<int> sourceIndices;
  };

  void buildBlocks(std::span<const int> residualBlocks);
  /// Writes to `permutation`, at each sample of `block`, the sample whose outcome it receives.
  void assignSources(const ExchangeableBlock& block, int* permutation) const;

  Design design_;
  std::vector<ExchangeableBlock> blocks_;
  /// Samples that stand for a unit's outcomes: one for the whole unit, or one for each of its samples.
  std::vector<SampleIndices> sources_;
  int requestedCount_;
  Seed seed_;
  double distinctCount_ = 1;
  double equivalentCount_ = 1;
};

}  // namespace monogene
