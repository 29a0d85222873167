#include "select/panel_prefilter.hpp"

#include "base/order.hpp"

namespace monogene {
namespace {

/// A signed squared effect, which orders genes as the effect does.
double computeSquaredEffect(double meanDifference, double denominator) {
  return meanDifference * std::abs(meanDifference) / denominator;
}

/// The range of the median variance over all folds, whichever of the possibly eligible genes are eligible.
ContrastBounds::Range boundPriorVariance(std::span<const ContrastBounds> bounds) {
  std::vector<double> lowerBounds;
  std::vector<double> upperBounds;
  for (const ContrastBounds& gene : bounds) {
    if (gene.eligible == ContrastBounds::Eligible::never) continue;
    const bool isCertain = gene.eligible == ContrastBounds::Eligible::always;
    lowerBounds.push_back(isCertain ? gene.variance.low : 0);
    upperBounds.push_back(isCertain ? gene.variance.high : kInfinity);
  }
  if (lowerBounds.empty()) return {0, kInfinity};
  return {selectNthAndNext(lowerBounds, (getSize(lowerBounds) - 1) / 2).first * (1 - kPanelTolerance),
          selectNthAndNext(upperBounds, getSize(upperBounds) / 2).first * (1 + kPanelTolerance)};
}

ContrastBounds::Range boundSquaredEffect(const ContrastBounds& gene, const ContrastBounds::Range& priorVariance) {
  const double minDenominator =
      std::max(gene.withinVariance.low + priorVariance.low, std::numeric_limits<double>::min());
  const double maxDenominator = gene.withinVariance.high + priorVariance.high;
  const auto [low, high] = gene.meanDifference;
  return {computeSquaredEffect(low, low > 0 ? maxDenominator : minDenominator),
          computeSquaredEffect(high, high > 0 ? minDenominator : maxDenominator)};
}

}  // namespace

[[gnu::noinline]] void TopThreshold::insert(double value) {
  if (getSize(heap_) < count_) {
    heap_.push_back(value);
    if (getSize(heap_) < count_) return;
    std::ranges::make_heap(heap_, std::greater());
  } else {
    double* heap = heap_.data();
    int parent = 0;
    for (int child = 1; child < count_; parent = child, child = 2 * child + 1) {
      child += static_cast<int>(heap[std::min(child + 1, count_ - 1)] < heap[child]);
      if (heap[child] >= value) break;
      heap[parent] = heap[child];
    }
    heap[parent] = value;
  }
  min_ = heap_.front();
}

PanelPrefilter::PanelPrefilter(const Matrix& values, std::span<const int> genes, const FoldSet& foldSet)
    : genes_(genes) {
  bounds_.reserve(genes.size());
  ContrastTile tile(values, foldSet);
  for (size_t first = 0; first < genes.size(); first += kContrastLaneCount) {
    tile.load(genes.subspan(first, std::min<size_t>(kContrastLaneCount, genes.size() - first)));
    tile.appendBounds(bounds_);
  }
}

bool PanelPrefilter::isEligibilityLabelIndependent() const {
  return std::ranges::all_of(bounds_, &ContrastBounds::isEligibilityLabelIndependent);
}

PanelCandidates PanelPrefilter::findCandidates(int sideSize, bool needsMedian) const {
  const ContrastBounds::Range priorVariance = boundPriorVariance(bounds_);
  std::vector<ContrastBounds::Range> effects(bounds_.size());
  TopThreshold upEffects(sideSize);
  TopThreshold downEffects(sideSize);
  for (size_t i = 0; i < bounds_.size(); ++i) {
    if (bounds_[i].eligible != ContrastBounds::Eligible::always) continue;
    effects[i] = boundSquaredEffect(bounds_[i], priorVariance);
    upEffects.add(effects[i].low);
    downEffects.add(-effects[i].high);
  }
  const double minUpEffect = upEffects.computeThreshold();
  const double maxDownEffect = -downEffects.computeThreshold();
  PanelCandidates candidates;
  for (size_t i = 0; i < bounds_.size(); ++i) {
    const ContrastBounds& gene = bounds_[i];
    if (gene.eligible == ContrastBounds::Eligible::never) continue;
    const bool isLow = gene.variance.high < priorVariance.low;
    const bool isHigh = gene.variance.low > priorVariance.high;
    if (gene.eligible == ContrastBounds::Eligible::possibly || effects[i].high >= minUpEffect ||
        effects[i].low <= maxDownEffect || (needsMedian && !isLow && !isHigh)) {
      candidates.genes.push_back(genes_[i]);
    } else {
      ++(isLow ? candidates.lowVarianceCount : candidates.highVarianceCount);
    }
  }
  return candidates;
}

}  // namespace monogene
