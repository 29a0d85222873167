// Downdated moments find the genes that can be at the median variance or among the extreme effects of a fold. Only
// those are computed from the training values, by the arithmetic of the reference.
#include "select/panel_screen.hpp"

#include <map>

#include "base/progress.hpp"
#include "gene/class_moment_downdater.hpp"
#include "select/panel_batch.hpp"

namespace monogene {
namespace {

/// Each batch of folds loads the genes again. Its working memory is this or, if that is more, a tenth of the matrix's.
constexpr size_t kPanelBatchBytes = 8'000'000;
/// Limits the moments of a block of genes, so that they stay in the processor's cache.
constexpr size_t kMaxPanelBatchSize = 512;

/// Whether rounding cannot change the order of `effects`, nor which side has the largest magnitude.
bool isOrderCertain(const std::vector<ScoredGene>& effects) {
  std::vector<double> scores;
  for (const ScoredGene& effect : effects) scores.push_back(effect.score);
  std::ranges::sort(scores);
  const auto areClose = [](double a, double b) { return std::abs(a - b) < 1e-6 * (1 + std::abs(a)); };
  return !scores.empty() && !areClose(-scores.front(), scores.back()) &&
         std::ranges::adjacent_find(scores, areClose) == scores.end();
}

class PanelScreen {
 public:
  PanelScreen(const Matrix& values, std::span<const int> genes, int maxSize,
              const std::function<void(const Fold&, const PanelRanking&)>& visit)
      : values_(values), genes_(genes), maxSize_(maxSize), sideSize_(maxSize - maxSize / 2), visit_(visit) {}

  /// Whether `rankPrefiltered` suits `foldSet`. Bounds on a small part of the samples exclude too few genes.
  [[nodiscard]] bool canPrefilter(FoldSpan foldSet) const {
    const Fold& fold = foldSet.front();
    return foldSet.size() > 1 && getMaxLeftOutCount(foldSet) <= Screen::kMaxPrefilterLeftOutCount &&
           2 * getSize(*fold.split->pool) > getSampleCount(values_) &&
           std::ranges::min(countClassSizes(*fold.design, *fold.split->pool)) > 0;
  }

  void rankPrefiltered(FoldSpan foldSet) {
    const PanelPrefilter prefilter(values_, genes_, FoldSet(foldSet));
    const bool sharesPriorVariances = prefilter.isEligibilityLabelIndependent();
    const bool needsMedian = !sharesPriorVariances || std::ranges::any_of(foldSet, [&](const Fold& fold) {
      return isMissing(findSharedPriorVariance(fold));
    });
    rankAmong(prefilter.findCandidates(sideSize_, needsMedian), foldSet, sharesPriorVariances);
  }

  void rankAllGenes(FoldSpan folds) { rankAmong({{genes_.begin(), genes_.end()}}, folds, false); }

 private:
  [[nodiscard]] double findSharedPriorVariance(const Fold& fold) const {
    const auto entry = priorVarianceBySplit_.find(fold.split.get());
    return entry == priorVarianceBySplit_.end() ? kMissing : entry->second;
  }

  void rankAmong(const PanelCandidates& candidates, FoldSpan folds, bool sharesPriorVariances) {
    const size_t maxBytes = std::max<size_t>(kPanelBatchBytes, values_.size() / 10 * sizeof(double));
    // A fold also lists the genes that were among its most extreme ones when they were scanned.
    const size_t bytesPerFold = PanelBatch::countBytesPerFold(candidates.genes.size()) +
                                std::min<size_t>(size_t{400} * sideSize_, 32 * candidates.genes.size());
    const size_t batchCount =
        (folds.size() - 1) / std::clamp<size_t>(maxBytes / bytesPerFold, 1, kMaxPanelBatchSize) + 1;
    ProgressScope progress(2.0 * getSize(folds));
    forEachBatch(folds, (folds.size() - 1) / batchCount + 1, [&](FoldSpan batch) {
      std::vector<double> priorVariances;
      for (const Fold& fold : batch)
        priorVariances.push_back(sharesPriorVariances ? findSharedPriorVariance(fold) : kMissing);
      std::optional<PanelBatch> screenedBatch;
      progress.runSteps(getSize(batch),
                        [&] { screenedBatch.emplace(values_, batch, candidates, sideSize_, priorVariances, codes_); });
      for (int foldIndex = 0; foldIndex < getSize(batch); ++foldIndex, progress.advance()) {
        const Fold& fold = batch[foldIndex];
        const PanelRanking ranking = rankFold(*screenedBatch, foldIndex, fold);
        if (sharesPriorVariances) priorVarianceBySplit_[fold.split.get()] = ranking.priorVariance();
        visit_(fold, ranking);
      }
    });
  }

  [[gnu::noinline]] PanelRanking rankFold(const PanelBatch& batch, int foldIndex, const Fold& fold) {
    const double priorVariance = batch.computePriorVariance(foldIndex);
    if (isMissing(priorVariance)) return rankPanelGenes(fold.getTrainingSet(values_), genes_, maxSize_);
    std::vector<ScoredGene> effects;
    for (const int gene : batch.listExtremeGenes(foldIndex, priorVariance)) effects.push_back({gene, 0});
    if (!downdateEffects(fold, priorVariance, effects) || !isOrderCertain(effects)) {
      const std::vector<SampleIndices> samplesByClass = groupByClass(*fold.design, fold.split->listTraining());
      for (ScoredGene& effect : effects) {
        const auto row = getRow(values_, effect.gene);
        effect.score = computePanelEffect(computeMoments(row, samplesByClass[0]),
                                          computeMoments(row, samplesByClass[1]), priorVariance);
      }
    }
    return {std::move(effects), priorVariance, maxSize_};
  }

  /// Sets the scores of `effects` from the pool's moments, unless that is inaccurate or saves no time.
  bool downdateEffects(const Fold& fold, double priorVariance, std::vector<ScoredGene>& effects) {
    if (!ClassMomentDowndater::isWorthwhile(fold)) return false;
    if (!downdater_ || !downdater_->hasPool(fold)) {
      downdater_.emplace(fold);
      poolMomentsByGene_.clear();
    }
    for (ScoredGene& effect : effects) {
      const auto row = getRow(values_, effect.gene);
      const auto [entry, isNew] = poolMomentsByGene_.try_emplace(effect.gene);
      if (isNew) entry->second = downdater_->computePoolMoments(row);
      const auto moments = ClassMomentDowndater::downdate(row, entry->second, fold);
      if (!moments) return false;
      effect.score = computePanelEffect((*moments)[0], (*moments)[1], priorVariance);
    }
    return true;
  }

  const Matrix& values_;
  std::span<const int> genes_;
  int maxSize_;
  int sideSize_;
  const std::function<void(const Fold&, const PanelRanking&)>& visit_;
  std::vector<CodeVector> codes_;
  /// The prior variance ignores the labels, so permutations that share a split share it too.
  std::map<const Split*, double> priorVarianceBySplit_;
  std::optional<ClassMomentDowndater> downdater_;
  std::map<int, std::array<Moments, 2>> poolMomentsByGene_;
};

}  // namespace

void rankPanelGenesPerFold(const Matrix& values, FoldSpan folds, std::span<const int> geneIndices, int maxSize,
                           const std::function<void(const Fold&, const PanelRanking&)>& visit) {
  PanelScreen screen(values, geneIndices, maxSize, visit);
  ProgressScope progress(getSize(folds));
  // Consecutive fold sets without a prefilter share their passes over the genes.
  FoldSpan pendingFolds;
  const auto rankPendingFolds = [&] {
    if (!pendingFolds.empty()) progress.runSteps(getSize(pendingFolds), [&] { screen.rankAllGenes(pendingFolds); });
    pendingFolds = {};
  };
  for (const FoldSpan foldSet : splitIntoFoldSets(folds)) {
    if (screen.canPrefilter(foldSet)) {
      rankPendingFolds();
      progress.runSteps(getSize(foldSet), [&] { screen.rankPrefiltered(foldSet); });
    } else {
      pendingFolds = {foldSet.data() - pendingFolds.size(), pendingFolds.size() + foldSet.size()};
    }
  }
  rankPendingFolds();
}

}  // namespace monogene
