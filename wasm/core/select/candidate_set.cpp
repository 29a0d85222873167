#include "select/candidate_set.hpp"

#include <array>

namespace monogene {
namespace {

// Selecting all genes is implemented as a critical value that every eligible gene exceeds.
constexpr std::array kAcceptAllThreshold{ScoreBounds::kUnknownEligibility / 2};

bool selectsAllGenes(const SelectionCutoff& selectionCutoff) {
  return selectionCutoff.geneCounts.size() == 1 && selectionCutoff.geneCounts[0] == SelectionCutoff::kAll;
}

template <class Candidates>
double findNthHighestBound(const Candidates& candidates, int rank, double ScoreBounds::* bound) {
  if (rank >= getSize(candidates)) return ScoreBounds::kUnknownEligibility;
  std::vector<double> boundValues;
  boundValues.reserve(candidates.size());
  for (const ScoreBounds& candidate : candidates) boundValues.push_back(candidate.*bound);
  std::ranges::nth_element(boundValues, boundValues.begin() + rank, std::greater());
  return boundValues[rank];
}

}  // namespace

CandidateSet::CandidateSet(const SelectionCutoff& selectionCutoff, std::span<const double> criticalValues)
    : selectionCutoff_(&selectionCutoff),
      criticalValues_(selectsAllGenes(selectionCutoff) ? kAcceptAllThreshold : criticalValues),
      minCriticalValue_(criticalValues_.empty() ? kInfinity : criticalValues_.back() * kLowerTolerance),
      topCount_(criticalValues_.empty() ? selectionCutoff.geneCounts.back() : 1),
      significantGenes_(criticalValues_.size()) {}

void CandidateSet::addTopCandidate(const ScoreBounds& bounds) {
  if (getSize(lowerBoundHeap_) < topCount_ || bounds.low > lowerBoundHeap_.front()) {
    if (getSize(lowerBoundHeap_) == topCount_) {
      std::ranges::pop_heap(lowerBoundHeap_, std::greater());
      lowerBoundHeap_.pop_back();
    }
    lowerBoundHeap_.push_back(bounds.low);
    std::ranges::push_heap(lowerBoundHeap_, std::greater());
    if (getSize(lowerBoundHeap_) == topCount_) minTopScore_ = std::max(lowerBoundHeap_.front() * kLowerTolerance, 0.0);
  }
  if (topCandidates_.size() == compactionSize_) {
    removeDominated();
    compactionSize_ = std::max(compactionSize_, 2 * topCandidates_.size());
  }
  topCandidates_.push_back(bounds);
}

void CandidateSet::removeDominated() {
  const auto dominated = std::ranges::remove_if(
      topCandidates_, [&](const ScoreBounds& candidate) { return candidate.high < minTopScore_; });
  topCandidates_.erase(dominated.begin(), dominated.end());
}

void CandidateSet::resolveBestGene(const ExactScore& computeScore, Selection& selection) const {
  double minScore = 0;
  for (const ScoreBounds& candidate : topCandidates_) minScore = std::max(minScore, candidate.low * kLowerTolerance);
  const auto mayBeBest = [&](const ScoreBounds& candidate) { return candidate.high >= minScore; };
  const bool isOnlyCandidate = minScore > 0 && std::ranges::count_if(topCandidates_, mayBeBest) == 1;
  boost::container::small_vector<ScoredGene, 4> scoredGenes;
  for (const ScoreBounds& candidate : topCandidates_) {
    if (!mayBeBest(candidate)) continue;
    const double exactScore = isOnlyCandidate ? 0 : computeScore(candidate);
    if (!isMissing(exactScore)) scoredGenes.push_back({candidate.gene, exactScore});
  }
  findBestGene(scoredGenes, selection);
}

void CandidateSet::resolveAlphaCutoffs(const ExactScore& computeScore, std::span<const double> thresholds,
                                       Selection& selection) {
  std::vector<int> resolvedCounts;
  for (const auto& genes : significantGenes_) resolvedCounts.push_back(getSize(genes));
  for (const ScoreBounds& candidate : unresolved_) {
    const double exactScore = computeScore(candidate);
    for (size_t cutoffIndex = 0; cutoffIndex < significantGenes_.size() && !isMissing(exactScore); ++cutoffIndex) {
      if (!thresholds.empty() && exactScore <= thresholds[cutoffIndex]) continue;
      significantGenes_[cutoffIndex].push_back(candidate.gene);
      break;
    }
  }
  for (size_t cutoffIndex = 0; cutoffIndex < significantGenes_.size(); ++cutoffIndex) {
    // Both parts are usually in row order already, so a merge avoids a full sort.
    const auto appendedStart = significantGenes_[cutoffIndex].begin() + resolvedCounts[cutoffIndex];
    if (std::is_sorted(significantGenes_[cutoffIndex].begin(), appendedStart) &&
        std::is_sorted(appendedStart, significantGenes_[cutoffIndex].end())) {
      std::ranges::inplace_merge(significantGenes_[cutoffIndex], appendedStart);
    }
    if (thresholds.empty()) {
      selection.addCutoff(significantGenes_[cutoffIndex]);
    } else {
      selection.addAlphaCutoff(std::move(significantGenes_[cutoffIndex]));
    }
  }
}

std::vector<int> CandidateSet::findTopGenes(int requestedCount, const ExactScore& computeScore) const {
  const double exclusionThreshold =
      findNthHighestBound(topCandidates_, requestedCount - 1, &ScoreBounds::low) * kLowerTolerance;
  const double inclusionThreshold =
      std::max(findNthHighestBound(topCandidates_, requestedCount, &ScoreBounds::high) * kUpperTolerance,
               kAcceptAllThreshold[0]);
  std::vector<int> genes;
  std::vector<ScoredGene> borderlineGenes;
  for (const ScoreBounds& candidate : topCandidates_) {
    if (candidate.low > inclusionThreshold) {
      genes.push_back(candidate.gene);
    } else if (candidate.high >= exclusionThreshold) {
      if (const double exactScore = computeScore(candidate); !isMissing(exactScore))
        borderlineGenes.push_back({candidate.gene, exactScore});
    }
  }
  std::ranges::copy(rankTopGenes(std::move(borderlineGenes), requestedCount - getSize(genes)),
                    std::back_inserter(genes));
  std::ranges::sort(genes);
  return genes;
}

Selection CandidateSet::finishSelection(const ExactScore& computeScore, std::span<const double> thresholds) {
  removeDominated();
  Selection selection;
  resolveBestGene(computeScore, selection);
  if (!criticalValues_.empty()) {
    resolveAlphaCutoffs(computeScore, thresholds, selection);
  } else if (topCount_ == 1) {
    selection.addCutoff(std::span(&selection.bestGene, selection.bestGene < 0 ? 0 : 1));
  } else {
    std::vector<int> previousGenes;
    for (const int requestedCount : selectionCutoff_->geneCounts) {
      std::vector<int> genes = findTopGenes(requestedCount, computeScore);
      std::vector<int> addedGenes;
      std::ranges::set_difference(genes, previousGenes, std::back_inserter(addedGenes));
      selection.addCutoff(addedGenes);
      previousGenes = std::move(genes);
    }
  }
  return selection;
}

}  // namespace monogene
