#include "pairs/top_pair_accumulator.hpp"

namespace monogene {
namespace {

const RankMatrix& getBaseRanks(const PairRanks& ranks) {
  return ranks.ranksAmongComplete.size() > 0 ? ranks.ranksAmongComplete : ranks.ranks;
}

template <class Row>
std::array<std::int64_t, 2> sumByClass(const Row& row, const std::array<int, 2>& classSizes) {
  return {row.head(classSizes[0]).template cast<std::int64_t>().sum(),
          row.tail(classSizes[1]).template cast<std::int64_t>().sum()};
}

/// n₂·(sum of `row` in class 0) − n₁·(sum in class 1) over the fold's training samples, where n₁ and n₂ are the class
/// sizes. `sums` holds the class sums over the pool.
template <class Fold>
std::int64_t computeClassContrast(const Fold& fold, const int* row, std::array<std::int64_t, 2> sums) {
  for (int classIndex = 0; classIndex < 2; ++classIndex) {
    for (const int column : fold.leftOut[classIndex]) sums[classIndex] -= row[column];
  }
  return sums[0] * fold.classSizes[1] - sums[1] * fold.classSizes[0];
}

}  // namespace

TopPairAccumulator::TopPairAccumulator(const PairRanks& ranks, FoldSpan foldSet)
    : ranks_(ranks),
      completeGeneCount_(static_cast<int>(std::ranges::count_if(ranks.missingColumns, &std::vector<int>::empty))) {
  for (const auto& row : getBaseRanks(ranks).rowwise()) rankSums_.push_back(sumByClass(row, ranks.classSizes));
  for (const Fold& fold : foldSet) {
    FoldState& state = folds_.emplace_back();
    std::vector<int> multiplicities = countMultiplicities(fold.split->leftOut, getSize(fold.design->classLabels));
    std::vector<bool> isLeftOut(ranks.columns.size());
    for (int column = 0; column < getSize(ranks.columns); ++column) {
      isLeftOut[column] = multiplicities[ranks.columns[column]]-- > 0;
      if (isLeftOut[column]) state.leftOut[column < ranks.classSizes[0] ? 0 : 1].push_back(column);
    }
    for (int classIndex = 0; classIndex < 2; ++classIndex)
      state.classSizes[classIndex] = ranks.classSizes[classIndex] - getSize(state.leftOut[classIndex]);
    for (int gene = 0; completeGeneCount_ < ranks.size() && gene < ranks.size(); ++gene) {
      const auto& missingColumns = ranks.missingColumns[gene];
      if (!missingColumns.empty() && std::ranges::all_of(missingColumns, [&](int column) { return isLeftOut[column]; }))
        state.extraGenes.push_back(gene);
    }
  }
  updateLossLimit();
}

bool TopPairAccumulator::isGeneAllowed(const FoldState& fold, int gene) const {
  return (ranks_.missingColumns[gene].empty() || std::ranges::binary_search(fold.extraGenes, gene)) &&
         std::ranges::count(fold.usedGenes, gene) == 0;
}

// A fold ranks among the complete genes and its `extraGenes`; the contribution of `extraGenes` is computed lazily.
std::int64_t TopPairAccumulator::computeRankShift(FoldState& fold, int gene) {
  const std::int64_t baseShift = computeClassContrast(fold, getBaseRanks(ranks_).row(gene).data(), rankSums_[gene]);
  if (fold.extraGenes.empty()) return baseShift;
  const auto [entry, isNew] = fold.rankShiftByGene.try_emplace(gene);
  if (isNew) {
    Eigen::Array<int, 1, Eigen::Dynamic> signSums = Eigen::Array<int, 1, Eigen::Dynamic>::Zero(ranks_.ranks.cols());
    for (const int extraGene : fold.extraGenes)
      signSums += (ranks_.ranks.row(gene) - ranks_.ranks.row(extraGene)).array().max(-1).min(1);
    entry->second = computeClassContrast(fold, signSums.data(), sumByClass(signSums, ranks_.classSizes));
  }
  return baseShift + entry->second;
}

bool TopPairAccumulator::winsTieBreak(FoldState& fold, PairCandidate& candidate) {
  PairCandidate& bestPair = fold.bestPair;
  for (PairCandidate* pair : {&bestPair, &candidate}) {
    if (pair->rankDifference < 0)
      pair->rankDifference = std::abs(computeRankShift(fold, pair->a) - computeRankShift(fold, pair->b));
  }
  if (candidate.rankDifference != bestPair.rankDifference) return candidate.rankDifference > bestPair.rankDifference;
  const auto& rows = ranks_.genes;
  return std::pair(rows[candidate.a], rows[candidate.b]) < std::pair(rows[bestPair.a], rows[bestPair.b]);
}

void TopPairAccumulator::addPair(int a, int b) {
  if (ranks_.genes[a] > ranks_.genes[b]) std::swap(a, b);
  signs_ = (ranks_.ranks.row(b) - ranks_.ranks.row(a)).array().max(-1).min(1);
  const auto [n1, n2] = ranks_.classSizes;
  const std::array<std::int64_t, 2> sums{signs_.head(n1).sum(), signs_.tail(n2).sum()};
  if (1 - static_cast<double>(std::abs(sums[0] * n2 - sums[1] * n1)) / (2.0 * n1 * n2) > lossLimit_) return;
  bool hasImproved = false;
  for (FoldState& fold : folds_) {
    const std::int64_t contrast = computeClassContrast(fold, signs_.data(), sums);
    if (std::abs(contrast) < fold.bestPair.score || !isGeneAllowed(fold, a) || !isGeneAllowed(fold, b)) continue;
    PairCandidate candidate{.score = std::abs(contrast), .a = a, .b = b, .isALowerInFirstClass = contrast >= 0};
    hasImproved = hasImproved || candidate.score > fold.bestPair.score;
    if (candidate.score > fold.bestPair.score || winsTieBreak(fold, candidate)) fold.bestPair = candidate;
  }
  if (hasImproved) updateLossLimit();
}

// In the worst case, the best pair of a fold misclassifies every left-out sample.
void TopPairAccumulator::updateLossLimit() {
  lossLimit_ = -1;
  for (const FoldState& fold : folds_) {
    const auto samplePairCount = static_cast<double>(fold.classSizes[0] * fold.classSizes[1]);
    if (samplePairCount == 0 || completeGeneCount_ + getSize(fold.extraGenes) - getSize(fold.usedGenes) < 2) continue;
    const double firstFraction = static_cast<double>(fold.classSizes[0]) / ranks_.classSizes[0];
    const double secondFraction = static_cast<double>(fold.classSizes[1]) / ranks_.classSizes[1];
    const double loss = 1 - static_cast<double>(fold.bestPair.score) / (2 * samplePairCount);
    lossLimit_ = std::max(
        lossLimit_, std::max(firstFraction, secondFraction) * loss + (1 - firstFraction) + (1 - secondFraction) + 1e-9);
  }
}

void TopPairAccumulator::finishRound(std::span<std::vector<GenePair>> topPairs) {
  for (size_t foldIndex = 0; foldIndex < folds_.size(); ++foldIndex) {
    FoldState& fold = folds_[foldIndex];
    const PairCandidate bestPair = std::exchange(fold.bestPair, {});
    if (bestPair.score < 0 || fold.classSizes[0] * fold.classSizes[1] == 0) continue;
    topPairs[foldIndex].push_back(
        {ranks_.genes[bestPair.a], ranks_.genes[bestPair.b], bestPair.isALowerInFirstClass ? 0 : 1});
    fold.usedGenes.insert(fold.usedGenes.end(), {bestPair.a, bestPair.b});
  }
  updateLossLimit();
}

}  // namespace monogene
