#include "validate/concordance.hpp"

#include "base/order.hpp"

namespace monogene {

Concordance::Concordance(const PredictionTable& predictions, const Design& design) {
  for (const std::vector<int>& rowIndices : predictions.groupRowsByFold()) {
    ComparablePairs::Counts& foldCounts = byFold.emplace_back();
    if (rowIndices.size() < 2) continue;
    std::vector<double> risks;
    for (const int row : rowIndices) risks.push_back(predictions.computeMargin(row, 1));
    const auto samples = std::span(predictions.sample).subspan(rowIndices.front(), rowIndices.size());
    foldCounts = ComparablePairs(design.selectSamples(samples)).countPairs(risks, argsort(risks));
    total.concordantCount += foldCounts.concordantCount;
    total.comparableCount += foldCounts.comparableCount;
  }
}

}  // namespace monogene
