#pragma once

#include "base/entropy.hpp"
#include "gene/intervals.hpp"
#include "gene/leave_one_out_gain.hpp"
#include "select/sorted_screen.hpp"

namespace monogene {

/// Scores a gene that has at least one cutoff.
using IntervalScore = std::function<double(const Discretisation& discretisation, const GeneValues& geneValues)>;
/// An upper bound on that score for two classes with `classSizes`. Their total entropy is
/// `entropyBits`, which the intervals lower by at most `gainBits` ≤ `entropyBits`.
using IntervalScoreBound = double (*)(double gainBits, double entropyBits, std::array<int, 2> classSizes);

/// Discretises each gene, and scores its intervals. A gene with no accepted cutoff scores 0.
class IntervalRanker : public SortingRanker {
 public:
  IntervalRanker(const Eligibility& eligibility, IntervalScore computeIntervalScore,
                 IntervalScoreBound boundScore = nullptr)
      : SortingRanker(eligibility), computeIntervalScore_(std::move(computeIntervalScore)), boundScore_(boundScore) {}

  [[nodiscard]] double computeScore(const GeneValues& geneValues) const override {
    const Discretisation discretisation(geneValues);
    return discretisation.cutoffs.empty() ? 0 : computeIntervalScore_(discretisation, geneValues);
  }

  [[nodiscard]] double boundLeaveOneOutScore(const GeneValues& geneValues) const override {
    const double gainBits = boundLeaveOneOutGain(geneValues.observed());
    if (gainBits == 0) return 0;
    if (boundScore_ == nullptr) return kInfinity;
    const PerClass<int> classSizes = geneValues.countClassSizes();
    double maxScore = 0;
    for (const int leftOutLabel : {-1, 0, 1}) {
      const std::array sizes{classSizes[0] - static_cast<int>(leftOutLabel == 0),
                             classSizes[1] - static_cast<int>(leftOutLabel == 1)};
      const double entropyBits = computeTotalEntropy(sizes);
      if (entropyBits > 0)
        maxScore = std::max(maxScore, boundScore_(std::min(gainBits, entropyBits), entropyBits, sizes));
    }
    return maxScore;
  }

 private:
  IntervalScore computeIntervalScore_;
  IntervalScoreBound boundScore_;
};

inline int sumCounts(const PerClass<int>& counts) { return std::accumulate(counts.begin(), counts.end(), 0); }

/// The reduction in class entropy, in bits per sample, from splitting `geneValues` by `discretisation`, which must have
/// at least one cutoff.
inline double computeInformationGain(const Discretisation& discretisation, const GeneValues& geneValues) {
  double gainBits = computeTotalEntropy(geneValues.countClassSizes());
  for (const PerClass<int>& counts : discretisation.classCounts) gainBits -= computeTotalEntropy(counts);
  return gainBits / geneValues.size();
}

}  // namespace monogene
