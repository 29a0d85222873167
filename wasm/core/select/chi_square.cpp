#include <numbers>

#include "base/contingency.hpp"
#include "select/catalogue.hpp"
#include "select/interval_ranker.hpp"

namespace monogene {
namespace {

double computeIntervalChiSquare(const Discretisation& discretisation, const GeneValues& geneValues) {
  return computeChiSquare(Eigen::ArrayXXd::NullaryExpr(discretisation.size(), geneValues.classCount(),
                                                       [&](Eigen::Index interval, Eigen::Index classIndex) {
                                                         return 1.0 * discretisation.classCounts[interval][classIndex];
                                                       }));
}

// χ²/n is the fraction of the Gini impurity 4pq that the intervals remove. Topsøe (2001): 4pq ≥ H^(ln 4) for the
// entropy H in bits, and that is convex in H.
double boundChiSquare(double gainBits, double entropyBits, std::array<int, 2> classSizes) {
  const double n = classSizes[0] + classSizes[1];
  const double minImpurity = std::pow((entropyBits - gainBits) / n, 2 * std::numbers::ln2);
  return n * (1 - minImpurity * n * n / (4.0 * classSizes[0] * classSizes[1]));
}

}  // namespace

SelectorPtr makeChiSquareSelector(const Eligibility& eligibility) {
  return std::make_shared<IntervalRanker>(eligibility, computeIntervalChiSquare, boundChiSquare);
}

}  // namespace monogene
