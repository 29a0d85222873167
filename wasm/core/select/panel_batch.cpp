#include "select/panel_batch.hpp"

#include "base/order.hpp"
#include "base/progress.hpp"
#include "select/panel_ranking.hpp"

namespace monogene {
namespace {

constexpr int kPilotGeneCount = 256;
/// Single precision is accurate for prior variances between this and its inverse.
constexpr float kMinPriorVariance = 1e-24F;
constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();

unsigned toQuadMask(Int4 comparison) {
  using BoolVector = bool __attribute__((ext_vector_type(4)));
  return __builtin_bit_cast(unsigned char, __builtin_convertvector(comparison < 0, BoolVector)) & 15U;
}

}  // namespace

PanelBatch::PanelBatch(const Matrix& values, FoldSpan folds, const PanelCandidates& candidates, int sideSize,
                       std::span<const double> priorVariances, std::vector<CodeVector>& codeBuffer)
    : values_(values),
      folds_(folds),
      candidates_(candidates),
      sideSize_(sideSize),
      priorVariances_(priorVariances),
      moments_(values, folds),
      filters_(folds.size(), {.offsets = {kFloatInfinity, -kFloatInfinity}}),
      states_(folds.size(), FoldState(sideSize)),
      codes_(codeBuffer) {
  if (std::ranges::any_of(priorVariances, isMissing)) estimatePriorRanges();
  for (size_t foldIndex = 0; foldIndex < folds.size(); ++foldIndex) {
    FoldState& state = states_[foldIndex];
    if (!isMissing(priorVariances[foldIndex]))
      state.minPrior = state.maxPrior = static_cast<float>(priorVariances[foldIndex]);
    const bool isPriorInRange = state.minPrior > kMinPriorVariance && state.maxPrior < 1 / kMinPriorVariance;
    state.hasFailed = !isPriorInRange || std::ranges::min(moments_.contrasts()[foldIndex].sizes) < 2;
    if (!state.hasFailed)
      filters_[foldIndex] = {{state.minPrior, state.maxPrior}, {}, {-kFloatInfinity, kFloatInfinity}};
  }
  scanGenes(candidates.genes);
}

// The range is four standard errors wide on each side of the sample's median.
void PanelBatch::estimatePriorRanges() {
  const size_t geneCount = candidates_.genes.size();
  std::vector<int> pilotGenes(std::min<size_t>(geneCount, kPilotGeneCount));
  for (size_t i = 0; i < pilotGenes.size(); ++i)
    pilotGenes[i] = candidates_.genes[(2 * i + 1) * std::uint64_t{geneCount} / (2 * pilotGenes.size())];
  ProgressScope progress(1);
  progress.runSteps(0, [&] { scanGenes(pilotGenes); });
  const double samplingFraction = 1.0 * getSize(pilotGenes) / std::max<double>(static_cast<double>(geneCount), 1);
  const double rankOffset = samplingFraction * (candidates_.highVarianceCount - candidates_.lowVarianceCount) / 2;
  for (int foldIndex = 0; foldIndex < getSize(folds_); ++foldIndex) {
    const std::span<const CodeVector> codes = getCodes(foldIndex);
    const int eligibleCount = countCodesBelow(codes, kIneligibleCode);
    if (eligibleCount == 0) continue;
    const double margin = 1 + 2 * std::sqrt(eligibleCount * (1 - samplingFraction));
    const auto selectPilotCode = [&](double rankDifference) {
      return selectCode(
          codes, std::clamp(static_cast<int>(eligibleCount / 2.0 + rankOffset + rankDifference), 0, eligibleCount - 1));
    };
    states_[foldIndex].minPrior = VarianceCoding().decode(selectPilotCode(-margin) - 1);
    states_[foldIndex].maxPrior = VarianceCoding().decode(selectPilotCode(margin) + 2);
  }
}

void PanelBatch::scanGenes(std::span<const int> genes) {
  constexpr size_t kBlockSize = SubsetMoments::kBlockSize;
  const size_t blockCount = (genes.size() + kBlockSize - 1) / kBlockSize;
  codeVectorCount_ = blockCount * SubsetMoments::kOctetCount;
  if (codes_.size() < folds_.size() * codeVectorCount_) codes_.resize(folds_.size() * codeVectorCount_);
  ProgressScope progress(static_cast<double>(blockCount));
  for (size_t blockIndex = 0; blockIndex < blockCount; ++blockIndex, progress.advance()) {
    const std::span<const int> block =
        genes.subspan(blockIndex * kBlockSize, std::min(kBlockSize, genes.size() - blockIndex * kBlockSize));
    moments_.load(block);
    CodeVector* codes = &codes_[blockIndex * SubsetMoments::kOctetCount];
    if (moments_.isComplete()) {
      scanBlock<true>(block, codes);
    } else {
      scanBlock<false>(block, codes);
    }
  }
}

template <bool kIsComplete>
[[gnu::noinline]] void PanelBatch::scanBlock(std::span<const int> genes, CodeVector* codes) {
  for (int foldIndex = 0; foldIndex < getSize(folds_); ++foldIndex, codes += codeVectorCount_) {
    const auto& [subsetIndices, sizes] = moments_.contrasts()[foldIndex];
    const FoldFilter& filter = filters_[foldIndex];
    const VarianceCoding coding = filter.coding;
    const auto firstSize = static_cast<float>(sizes[0]);
    const auto secondSize = static_cast<float>(sizes[1]);
    const float size = firstSize + secondSize;
    const Float4 weights =
        Float4{1, 1, 1, firstSize * secondSize} / Float4{firstSize - 1, secondSize - 1, size - 1, size};
    const Float4 firstWeight = Float4{} + weights[0];
    const Float4 secondWeight = Float4{} + weights[1];
    const Float4 totalWeight = Float4{} + weights[2];
    const Float4 betweenWeight = Float4{} + weights[3];
    const OctetMoments* first = moments_[subsetIndices[0]].data();
    const OctetMoments* second = moments_[subsetIndices[1]].data();
    for (size_t octetIndex = 0; octetIndex < SubsetMoments::kOctetCount; ++octetIndex, ++first, ++second) {
      std::array<Float4, 2> numerators;       // NOLINT(*-member-init): all are written
      std::array<Float4, 2> withinVariances;  // NOLINT(*-member-init)
      std::array<Float4, 2> variances;        // NOLINT(*-member-init)
      std::array<Int4, 2> isEligible;         // NOLINT(*-member-init)
      std::array<Int4, 2> isExtreme;          // NOLINT(*-member-init)
#pragma unroll
      for (size_t half = 0; half < 2; ++half) {
        const Float4 difference = narrowToFloats(second->mean[2 * half] - first->mean[2 * half],
                                                 second->mean[2 * half + 1] - first->mean[2 * half + 1]);
        const Float4 magnitude = __builtin_elementwise_abs(difference);
        const Float4 a = first->sumOfSquares[half];
        const Float4 b = second->sumOfSquares[half];
        isEligible[half] = a + b + magnitude != 0;
        if constexpr (kIsComplete) {
          withinVariances[half] = a * firstWeight + b * secondWeight;
          variances[half] = (a + b + difference * difference * betweenWeight) * totalWeight;
        } else {
          const Float4 firstCount = first->n[half];
          const Float4 secondCount = second->n[half];
          const Float4 n = firstCount + secondCount;
          isEligible[half] &= (elementwiseMin(firstCount, secondCount) >= 2) & (2 * n >= size);
          withinVariances[half] = a / (firstCount - 1) + b / (secondCount - 1);
          variances[half] = ((a + b) * n + difference * difference * firstCount * secondCount) / (n * (n - 1));
        }
        numerators[half] = difference * magnitude;
        // A NaN, from an overflow, counts as extreme.
        isExtreme[half] =
            isEligible[half] & ~((numerators[half] < withinVariances[half] * filter.slopes[0] + filter.offsets[0]) &
                                 (numerators[half] > withinVariances[half] * filter.slopes[1] + filter.offsets[1]) &
                                 (variances[half] < kFloatInfinity));
      }
      codes[octetIndex] = coding.encode(variances, isEligible);
      if (toQuadMask(isExtreme[0] | isExtreme[1]) == 0) continue;
      if (toQuadMask((isEligible[0] & ~(variances[0] < kFloatInfinity)) |
                     (isEligible[1] & ~(variances[1] < kFloatInfinity))) != 0)
        states_[foldIndex].hasFailed = true;
      addEffects(foldIndex, &genes[8 * octetIndex], toQuadMask(isExtreme[0]) | toQuadMask(isExtreme[1]) << 4U,
                 {numerators[0], numerators[1]}, {withinVariances[0], withinVariances[1]});
    }
  }
}

[[gnu::noinline]] void PanelBatch::addEffects(int foldIndex, const int* genes, unsigned laneMask,
                                              const std::array<Float4, 2>& numerators,
                                              const std::array<Float4, 2>& withinVariances) {
  FoldState& state = states_[foldIndex];
  if (state.hasFailed || state.maxPrior == 0) return;
  forEachLane(laneMask, [&](int lane) {
    const GeneEffect effect{genes[lane], numerators[lane / 4][lane % 4], withinVariances[lane / 4][lane % 4]};
    state.effects.push_back(effect);
    const float weakEffect = effect.numerator / (effect.withinVariance + state.maxPrior);
    const float strongEffect = effect.numerator / (effect.withinVariance + state.minPrior);
    state.upEffects.add(std::min(weakEffect, strongEffect));
    state.downEffects.add(-std::max(weakEffect, strongEffect));
  });
  FoldFilter& filter = filters_[foldIndex];
  for (int side = 0; side < 2; ++side) {
    const auto threshold = static_cast<float>((side == 0 ? state.upEffects : state.downEffects).computeThreshold());
    if (threshold == -kFloatInfinity) continue;
    filter.slopes[side] = side == 0 ? threshold : -threshold;
    filter.offsets[side] = filter.slopes[side] * (threshold > 0 ? state.minPrior : state.maxPrior);
  }
}

double PanelBatch::computePriorVariance(int foldIndex) const {
  if (states_[foldIndex].hasFailed) return kMissing;
  if (!isMissing(priorVariances_[foldIndex])) return priorVariances_[foldIndex];
  const std::span<const CodeVector> codes = getCodes(foldIndex);
  const int eligibleCount =
      candidates_.lowVarianceCount + countCodesBelow(codes, kIneligibleCode) + candidates_.highVarianceCount;
  const int lowRank = (eligibleCount - 1) / 2 - candidates_.lowVarianceCount;
  const int highRank = eligibleCount / 2 - candidates_.lowVarianceCount;
  const std::optional<RankCandidates> medianGenes =
      findRankCandidates(codes, lowRank, highRank, filters_[foldIndex].coding.maxCode);
  if (!medianGenes) return kMissing;
  const SampleIndices train = folds_[foldIndex].split->listTraining();
  std::vector<double> variances;
  for (const int index : medianGenes->geneIndices)
    variances.push_back(computeVariance(computeMoments(getRow(values_, candidates_.genes[index]), train)));
  const auto [lower, upper] = selectNthAndNext(variances, lowRank - medianGenes->belowCount);
  return lowRank == highRank ? lower : std::lerp(lower, upper, 0.5);
}

std::vector<int> PanelBatch::listExtremeGenes(int foldIndex, double priorVariance) const {
  const std::vector<GeneEffect>& effects = states_[foldIndex].effects;
  const auto computeEffect = [&](const GeneEffect& effect) {
    return effect.numerator / (effect.withinVariance + priorVariance);
  };
  TopThreshold upEffects(sideSize_);
  TopThreshold downEffects(sideSize_);
  // The later genes passed a higher threshold, so few are inserted after them.
  for (const auto& effect : std::views::reverse(effects)) {
    upEffects.add(computeEffect(effect));
    downEffects.add(-computeEffect(effect));
  }
  const double minUpEffect = upEffects.computeThreshold();
  const double maxDownEffect = -downEffects.computeThreshold();
  std::vector<int> genes;
  for (const GeneEffect& effect : effects) {
    if (const double value = computeEffect(effect); value >= minUpEffect || value <= maxDownEffect)
      genes.push_back(effect.gene);
  }
  return genes;
}

}  // namespace monogene
