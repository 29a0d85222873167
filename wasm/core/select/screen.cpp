#include "select/screen.hpp"

#include <map>

#include "base/progress.hpp"
#include "select/shared_splits.hpp"

namespace monogene {
namespace {

double getLowestMinScore(std::span<const CandidateSet> candidateSets) {
  return std::ranges::min_element(candidateSets, {}, &CandidateSet::minScore)->minScore();
}

void screenCandidates(Screen& screen, const FoldSet& foldSet, const std::vector<ScoreBounds>& candidates,
                      std::span<CandidateSet> candidateSets) {
  std::vector<int> tile;
  for (size_t nextIndex = 0; nextIndex < candidates.size();) {
    const double minScore = getLowestMinScore(candidateSets);
    for (tile.clear(); nextIndex < candidates.size() && tile.size() < kLaneCount; ++nextIndex) {
      if (candidates[nextIndex].high >= minScore) tile.push_back(candidates[nextIndex].gene);
    }
    if (tile.empty()) return;
    screen.load(tile);
    screen.screenFoldSet(foldSet, candidateSets);
  }
}

/// Passes each tile to the fold sets in which one of its genes may be selected.
class TileDispatcher {
 public:
  TileDispatcher(Screen& screen, std::span<const FoldSet> foldSets)
      : screen_(screen), foldSets_(foldSets), requiredSums_(foldSets.size()) {
    const FoldSet& firstFoldSet = foldSets.front();
    const auto isCompatible = [&](const FoldSet& foldSet) {
      return foldSet.isFullPool && foldSet.maxLeftOutCount == firstFoldSet.maxLeftOutCount;
    };
    if (foldSets.size() < PermutationPrefilter::kMinPermutationCount || !screen.canPrefilter(firstFoldSet) ||
        !std::ranges::all_of(foldSets, isCompatible))
      return;
    std::vector<const SampleIndices*> permutations;
    for (const FoldSet& foldSet : foldSets) permutations.push_back(&foldSet.samplesByClass.front());
    prefilter_.emplace(permutations, getSize(firstFoldSet.pool()));
    widestFoldSet_ =
        &*std::ranges::max_element(foldSets, {}, [](const FoldSet& foldSet) { return foldSet.getMinClassSizes()[1]; });
  }

  /// `visit(foldSetIndex)` must screen the loaded tile in that fold set, and return the minimum screening score that
  /// can still be selected there.
  template <class Visit>
  void dispatchTile(Visit visit) {
    const std::optional<SumBound> bound = prefilter_ ? screen_.computeSumBound(*widestFoldSet_) : std::nullopt;
    if (!prefilter_ || !bound) {
      for (size_t foldSetIndex = 0; foldSetIndex < foldSets_.size(); ++foldSetIndex) visit(foldSetIndex);
      return;
    }
    PermutationPrefilter& prefilter = *prefilter_;
    prefilter.load(*bound);
    for (size_t foldSetIndex = findNextAdmitted(prefilter, 0); foldSetIndex < foldSets_.size();
         foldSetIndex = findNextAdmitted(prefilter, foldSetIndex + 1))
      requiredSums_[foldSetIndex] =
          screen_.computeRequiredSum(foldSets_[foldSetIndex], std::max<double>(visit(foldSetIndex), 0));
  }

 private:
  [[nodiscard, gnu::noinline]] size_t findNextAdmitted(const PermutationPrefilter& prefilter,
                                                       size_t foldSetIndex) const {
    while (foldSetIndex < requiredSums_.size() && !prefilter.isAdmitted(foldSetIndex, requiredSums_[foldSetIndex]))
      ++foldSetIndex;
    return foldSetIndex;
  }

  Screen& screen_;
  std::span<const FoldSet> foldSets_;
  std::optional<PermutationPrefilter> prefilter_;
  const FoldSet* widestFoldSet_ = nullptr;
  std::vector<float> requiredSums_;
};

}  // namespace

std::vector<ScoreBounds> Prefilter::takeCandidates() && {
  std::erase_if(candidates_, [&](const ScoreBounds& bounds) { return bounds.high < minScore(); });
  if (!keepsRowOrder_ && candidates_.size() > kLaneCount) {
    std::ranges::nth_element(candidates_, candidates_.begin() + kLaneCount, std::greater(), &ScoreBounds::low);
  }
  return std::move(candidates_);
}

FoldSet::FoldSet(FoldSpan folds)
    : folds(folds),
      samplesByClass(groupByClass(design(), pool())),
      maxLeftOutCount(monogene::getMaxLeftOutCount(folds)) {
  isFullPool = pool().size() == design().classLabels.size() && std::ranges::adjacent_find(pool()) == pool().end();
  mayLackDistinctSamples = !isFullPool && std::ranges::any_of(samplesByClass, [&](SampleIndices classSamples) {
    const auto duplicateCount = std::ranges::unique(classSamples).size();
    return duplicateCount > 0 && classSamples.size() - duplicateCount <= maxLeftOutCount + 1;
  });
  largestClass =
      static_cast<int>(std::ranges::max_element(samplesByClass, {}, &SampleIndices::size) - samplesByClass.begin());
  leftOutOffsets.reserve(folds.size() * samplesByClass.size() + 1);
  for (const Fold& fold : folds) {
    for (int classIndex = 0; classIndex < getSize(samplesByClass); ++classIndex) {
      std::ranges::copy_if(fold.split->leftOut, std::back_inserter(leftOutSamples),
                           [&](int sample) { return design().classLabels[sample] == classIndex; });
      leftOutOffsets.push_back(getSize(leftOutSamples));
    }
  }
}

std::vector<ScoredGene> UnivariateRanker::scoreGenes(const TrainingSet& training) const {
  std::vector<ScoredGene> scoredGenes;
  forEachEligible(training, eligibility_, [&](int gene, GeneValues& values) {
    if (needsSortedValues()) values.sort();
    scoredGenes.push_back({gene, computeScore(values)});
  });
  return scoredGenes;
}

// One pass over the genes serves all folds. Fold sets that leave out few samples are only prefiltered in that pass, and
// their remaining candidates are then screened fold by fold.
std::vector<Selection> UnivariateRanker::selectAmongGenes(const Matrix& values, std::span<const int> genes,
                                                          FoldSpan folds,
                                                          const SelectionCutoff& selectionCutoff) const {
  if (hasFewSharedSplits(values, folds)) return selectPerSharedSplit(*this, values, genes, folds, selectionCutoff);
  const int classCount = folds.front().design->classCount;
  std::map<int, std::vector<double>> criticalValuesBySize;
  const auto getCriticalValues = [&](int sampleCount) -> std::span<const double> {
    const auto [entry, isNew] = criticalValuesBySize.try_emplace(sampleCount);
    for (size_t i = 0; isNew && i < selectionCutoff.alphas.size(); ++i) {
      entry->second.push_back(computeCriticalValue(selectionCutoff.alphas[i], classCount, sampleCount));
    }
    return entry->second;
  };

  const std::unique_ptr<Screen> screen = makeScreen(values);
  const bool selectsFewGenes =
      selectionCutoff.geneCounts.empty() || selectionCutoff.geneCounts.back() < getSize(genes) / 8;
  std::vector<FoldSet> foldSets;
  std::vector<std::optional<Prefilter>> prefilters;
  std::vector<std::vector<CandidateSet>> candidateSets;
  const auto makeCandidateSets = [&](const FoldSet& foldSet) {
    std::vector<CandidateSet> foldCandidateSets;
    foldCandidateSets.reserve(foldSet.folds.size());
    for (const Fold& fold : foldSet.folds)
      foldCandidateSets.emplace_back(selectionCutoff, getCriticalValues(fold.split->trainingSize()));
    return foldCandidateSets;
  };
  for (const FoldSpan sharedPoolFolds : splitIntoFoldSets(folds)) {
    const FoldSet& foldSet = foldSets.emplace_back(sharedPoolFolds);
    auto& prefilter = prefilters.emplace_back();
    if (selectsFewGenes && sharedPoolFolds.size() > 2 && screen->canPrefilter(foldSet))
      prefilter.emplace(selectionCutoff, getCriticalValues(getSize(foldSet.pool())));
    candidateSets.push_back(prefilter ? std::vector<CandidateSet>() : makeCandidateSets(foldSet));
  }

  ProgressScope progress(getSize(genes));
  TileDispatcher dispatcher(*screen, foldSets);
  forEachTile(genes, [&](std::span<const int> tile) {
    screen->load(tile);
    dispatcher.dispatchTile([&](size_t foldSetIndex) {
      if (auto& prefilter = prefilters[foldSetIndex]) {
        screen->prefilterFoldSet(foldSets[foldSetIndex], *prefilter);
        return prefilter->minScore();
      }
      screen->screenFoldSet(foldSets[foldSetIndex], candidateSets[foldSetIndex]);
      return candidateSets[foldSetIndex].size() == 1 ? candidateSets[foldSetIndex].front().minScore() : 0;
    });
    progress.advance(getSize(tile));
  });

  std::vector<double> thresholds;
  for (const double alpha : selectionCutoff.alphas) thresholds.push_back(computeScoreThreshold(alpha, classCount));
  std::vector<Selection> selections;
  selections.reserve(folds.size());
  GeneValues geneValues;
  std::optional<TrainingSet> training;
  const CandidateSet::ExactScore computeExactScore = [&](const ScoreBounds& bounds) {
    if (needsSortedValues()) return bounds.low;
    if (!training) training.emplace(folds[selections.size()].getTrainingSet(values));
    geneValues.read(*training, bounds.gene);
    return eligibility_.isEligible(geneValues) ? computeScore(geneValues) : kMissing;
  };
  for (size_t foldSetIndex = 0; foldSetIndex < foldSets.size(); ++foldSetIndex) {
    std::vector<CandidateSet> foldCandidateSets = std::move(candidateSets[foldSetIndex]);
    if (auto& prefilter = prefilters[foldSetIndex]) {
      foldCandidateSets = makeCandidateSets(foldSets[foldSetIndex]);
      screenCandidates(*screen, foldSets[foldSetIndex], std::move(*prefilter).takeCandidates(), foldCandidateSets);
    }
    for (CandidateSet& candidateSet : foldCandidateSets) {
      selections.push_back(candidateSet.finishSelection(computeExactScore, thresholds));
      training.reset();
    }
  }
  return selections;
}

}  // namespace monogene
