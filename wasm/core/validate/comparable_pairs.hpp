#pragma once

#include "design/design.hpp"
#include "table/sample_order.hpp"

namespace monogene {

/// The pairs of samples on which a score is judged: a sample of label 1 with one of label 0, or an event with a longer
/// follow-up, always within one stratum. The fraction of them that the score orders correctly, with ties as halves, is
/// the AUC or Harrell's C-index. Counting takes one pass over the samples in the order of their scores.
class ComparablePairs {
 public:
  /// `design` must have two classes, or survival.
  explicit ComparablePairs(const Design& design);

  struct Counts {
    double concordantCount = 0;
    double comparableCount = 0;

    /// The AUC or C-index; NaN if there is no pair.
    [[nodiscard]] double computeConcordance() const { return concordantCount / comparableCount; }
  };

  /// @param scores One for each sample, higher for label 1; a sample with NaN is in no pair.
  /// @return The AUC or C-index; NaN if there is no pair.
  [[nodiscard]] double computeConcordance(std::span<const double> scores) const;
  /// `computeConcordance` of each of the `rows` of `scores`, which has one column for each sample.
  [[nodiscard]] std::vector<double> computeConcordances(const Matrix& scores, std::span<const int> rows) const;
  /// The counts of all pairs. `order` is the `argsort` of `scores`.
  [[nodiscard]] Counts countPairs(std::span<const double> scores, std::span<const int> order) const;
  /// For each sample, the counts of the pairs that hold it. Every pair is therefore counted twice.
  [[nodiscard]] std::vector<Counts> countBySample(std::span<const double> scores) const;

 private:
  /// A sample's position in the order by stratum, by descending time and by label, and the half-open range of positions
  /// that holds its partners. A sample that is nobody's partner has a position beyond every range.
  struct Pairing {
    int position = 0;
    int firstPartner = 0;
    int lastPartner = 0;
  };

  /// Adds to `getCounts(sample)` the pairs of each sample in `order`. A pair is concordant if the partner comes first.
  template <class GetCounts>
  static void addCounts(std::span<const double> scores, std::span<const int> order, std::span<const Pairing> pairings,
                        GetCounts getCounts);

  /// Indexed by sample: its pairs as the event, or sample of label 1, and its pairs as the other member.
  std::vector<Pairing> asEvent_;
  std::vector<Pairing> asLaterSample_;
};

}  // namespace monogene
