#include "select/wilcoxon.hpp"

#include "base/distributions.hpp"
#include "select/pair_rank_screen.hpp"
#include "select/rank_screen.hpp"

namespace monogene {
namespace {

class WilcoxonTest : public ClassPairRanker {
 public:
  using ClassPairRanker::ClassPairRanker;

  [[nodiscard]] double computeScore(const GeneValues& geneValues) const override {
    const auto sorted = geneValues.observed();
    const int n = geneValues.size();
    // Twice the difference between each class's rank sum and its expectation under the null hypothesis.
    PerClass<int> centredRankSums(geneValues.classCount());
    for (int first = 0, last = 0; first < n; first = last) {
      while (last < n && sorted[last].value == sorted[first].value) ++last;
      for (int i = first; i < last; ++i) centredRankSums[sorted[i].label] += first + last - n;
    }
    const PerClass<int> classSizes = geneValues.countClassSizes();
    if (geneValues.classCount() == 2) return computeWilcoxonZ(centredRankSums[0], classSizes[0], classSizes[1]);
    double sum = 0;
    for (int classIndex = 0; classIndex < geneValues.classCount(); ++classIndex)
      sum += square<double>(centredRankSums[classIndex]) / classSizes[classIndex];
    return std::sqrt(3 * sum / (n * (n + 1.0)));
  }

  [[nodiscard]] double computeScoreThreshold(double alpha, int classCount) const override {
    return std::sqrt(computeChiSquareCritical(alpha, classCount - 1));
  }

  // If the χ² tail underflows, uses F = χ²/df with a very large denominator df, whose tail is computed in logarithms.
  [[nodiscard]] double computeMinusLogP(double score, const Design& design) const override {
    const double df = design.classCount - 1;
    const double tailProbability = computeChiSquareTail(score * score, df);
    return tailProbability > 0 ? -std::log(tailProbability) : computeFMinusLogP(score * score / df, df, 1e9);
  }

 private:
  [[nodiscard]] bool needsSortedValues() const override { return true; }

  [[nodiscard]] std::unique_ptr<ClassPairScreen> makePairScreen(const Matrix& values,
                                                                const PairFolds& pairFolds) const override {
    return makePairRankScreen(values, pairFolds, eligibility());
  }

  [[nodiscard]] std::unique_ptr<Screen> makeScreen(const Matrix& values) const override {
    return makeRankScreen(values, *this);
  }
};

}  // namespace

std::shared_ptr<const UnivariateRanker> makeWilcoxonTest(const Eligibility& eligibility) {
  return std::make_shared<WilcoxonTest>(eligibility);
}

}  // namespace monogene
