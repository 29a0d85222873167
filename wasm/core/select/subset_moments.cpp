#include "select/subset_moments.hpp"

#include <bit>

#include "gene/moments.hpp"

namespace monogene {
namespace {

/// A sum of squares below this fraction of the one that it was subtracted from is recomputed from the values.
constexpr double kMinRemainingFraction = 1e-4;
constexpr double kMinStoredSumOfSquares = 1e-30;

using PairMask = decltype(DoubleLanes{} < DoubleLanes{});

bool hasAnyLane(PairMask mask) { return (mask[0] | mask[1]) != 0; }

/// Sums of eight genes' deviations from their origins. `n` is used only with missing values.
struct OctetSums {
  std::array<DoubleLanes, 4> sum{};
  std::array<DoubleLanes, 4> sumOfSquares{};
  std::array<DoubleLanes, 4> n{};
};

/// Adds the values of `samples` to `sums` or, unless `kIsAdded`, subtracts them.
template <bool kIsComplete, bool kIsAdded>
[[gnu::always_inline]] inline OctetSums accumulateOctets(OctetSums sums, const std::array<DoubleLanes, 4>* octets,
                                                         const std::array<DoubleLanes, 4>& origins,
                                                         const SampleIndices& samples) {
  for (const int sample : samples) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      DoubleLanes deviation = octets[sample][i] - origins[i];
      if constexpr (!kIsComplete) {
        const PairMask isObserved = deviation == deviation;  // NOLINT(misc-redundant-expression): false for NaN
        deviation = isObserved ? deviation : DoubleLanes{};
        sums.n[i] += isObserved ? DoubleLanes{} + (kIsAdded ? 1 : -1) : DoubleLanes{};
      }
      sums.sum[i] = kIsAdded ? sums.sum[i] + deviation : sums.sum[i] - deviation;
      sums.sumOfSquares[i] =
          kIsAdded ? sums.sumOfSquares[i] + deviation * deviation : sums.sumOfSquares[i] - deviation * deviation;
    }
  }
  return sums;
}

/// Raises a positive `sumOfSquares` that would underflow in single precision.
template <class Value>
Value keepPositive(Value sumOfSquares) {
  return elementwiseMax(sumOfSquares, elementwiseMin<Value>(sumOfSquares * 1e290, Value{} + kMinStoredSumOfSquares));
}

}  // namespace

SubsetMoments::SubsetMoments(const Matrix& values, FoldSpan folds)
    : values_(values), missingRow_(values.cols(), kMissing), octets_(kOctetCount * values.cols()) {
  std::map<SampleIndices, int> classIndexBySamples;
  std::vector<std::uint8_t> isTested(values.cols());
  std::vector<std::uint8_t> isUsed(values.cols());
  for (const FoldSpan foldSet : splitIntoFoldSets(folds)) {
    const Design& design = *foldSet.front().design;
    for (const int sample : *foldSet.front().split->pool) isUsed[sample] = 1;
    std::array<int, 2> classIndices{};
    for (int label = 0; SampleIndices& samples : groupByClass(design, *foldSet.front().split->pool)) {
      const auto [entry, isNew] = classIndexBySamples.try_emplace(samples, getSize(poolClasses_));
      if (isNew) poolClasses_.push_back({std::move(samples), {}, {}});
      classIndices[label++] = entry->second;
    }
    for (const Fold& fold : foldSet) {
      const std::vector<SampleIndices> leftOutByClass = groupByClass(design, fold.split->leftOut);
      Contrast& contrast = contrasts_.emplace_back();
      for (const int sample : fold.split->test) isTested[sample] = 1;
      for (int label = 0; label < 2; ++label) {
        PoolClass& poolClass = poolClasses_[classIndices[label]];
        contrast.subsetIndices[label] = addSubset(poolClass, leftOutByClass[label], isTested);
        contrast.sizes[label] = getSize(poolClass.samples) - getSize(leftOutByClass[label]);
      }
      for (const int sample : fold.split->test) isTested[sample] = 0;
    }
  }
  for (int sample = 0; sample < getSize(isUsed); ++sample) {
    if (isUsed[sample] != 0) usedSamples_.push_back(sample);
  }
}

int SubsetMoments::addSubset(PoolClass& poolClass, const SampleIndices& leftOut,
                             std::span<const std::uint8_t> isTested) {
  const auto [entry, isNew] = poolClass.subsetIndexByLeftOut.try_emplace(leftOut, getSize(moments_));
  if (!isNew) return entry->second;
  moments_.emplace_back();
  SampleIndices testedSamples;
  SampleIndices untestedSamples;
  for (const int sample : leftOut) (isTested[sample] != 0 ? testedSamples : untestedSamples).push_back(sample);
  if (poolClass.runs.empty() || poolClass.runs.back().leftOut != untestedSamples)
    poolClass.runs.push_back({std::move(untestedSamples), {}});
  poolClass.runs.back().subsets.push_back({entry->second, std::move(testedSamples)});
  return entry->second;
}

/// Returns whether all values of the rows `genes`, which fill the octet, are observed.
[[gnu::noinline]] bool SubsetMoments::transposeOctet(std::span<const int> genes, Octet* out) const {
  std::array<const double*, 8> rows{};
  for (int lane = 0; lane < 8; ++lane)
    rows[lane] = lane < getSize(genes) ? getRow(values_, genes[lane]).data() : missingRow_.data();
  DoubleLanes total{};
  for (const int sample : usedSamples_) {
    const Octet octet{DoubleLanes{rows[0][sample], rows[1][sample]}, DoubleLanes{rows[2][sample], rows[3][sample]},
                      DoubleLanes{rows[4][sample], rows[5][sample]}, DoubleLanes{rows[6][sample], rows[7][sample]}};
#pragma unroll
    for (int i = 0; i < 4; ++i) out[sample][i] = octet[i];
    total += (octet[0] + octet[1]) + (octet[2] + octet[3]);
  }
  return !isMissing(total[0] + total[1]);
}

template <bool kIsComplete>
[[gnu::noinline]] void SubsetMoments::computeClassMoments(const PoolClass& poolClass, int octetIndex) {
  const Octet* octets = &octets_[octetIndex * values_.cols()];
  Octet origins = poolClass.samples.empty() ? Octet{} : octets[poolClass.samples.front()];
  for (size_t sampleIndex = 1; !kIsComplete && sampleIndex < poolClass.samples.size(); ++sampleIndex) {
    PairMask isUnset{};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const PairMask isLaneUnset = origins[i] != origins[i];  // NOLINT(misc-redundant-expression): true for NaN
      origins[i] = isLaneUnset ? octets[poolClass.samples[sampleIndex]][i] : origins[i];
      isUnset |= isLaneUnset;
    }
    if (!hasAnyLane(isUnset)) break;
  }
  const OctetSums poolSums = accumulateOctets<kIsComplete, true>({}, octets, origins, poolClass.samples);
  for (const Run& run : poolClass.runs) {
    const OctetSums runSums = accumulateOctets<kIsComplete, false>(poolSums, octets, origins, run.leftOut);
    for (const Subset& subset : run.subsets) {
      const OctetSums sums = accumulateOctets<kIsComplete, false>(runSums, octets, origins, subset.leftOut);
      const double inverseSize =
          1.0 / std::max(getSize(poolClass.samples) - getSize(run.leftOut) - getSize(subset.leftOut), 1);
      OctetMoments& moments = moments_[subset.index][octetIndex];
      Octet sumsOfSquares;  // NOLINT(*-member-init): all are written
      Octet margins;        // NOLINT(*-member-init)
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const DoubleLanes shift =
            kIsComplete ? sums.sum[i] * inverseSize : sums.sum[i] / elementwiseMax(sums.n[i], DoubleLanes{} + 1);
        const DoubleLanes sumOfSquares = sums.sumOfSquares[i] - sums.sum[i] * shift;
        moments.mean[i] = origins[i] + shift;
        sumsOfSquares[i] = keepPositive(sumOfSquares);
        margins[i] = sumOfSquares - kMinRemainingFraction * poolSums.sumOfSquares[i];
      }
#pragma unroll
      for (size_t half = 0; half < 2; ++half) {
        moments.sumOfSquares[half] = narrowToFloats(sumsOfSquares[2 * half], sumsOfSquares[2 * half + 1]);
        if (!kIsComplete) moments.n[half] = narrowToFloats(sums.n[2 * half], sums.n[2 * half + 1]);
      }
      if (hasAnyLane(~((margins[0] >= 0) & (margins[1] >= 0) & (margins[2] >= 0) & (margins[3] >= 0))))
        recomputeOctet(poolClass, run, subset, octetIndex, {margins[0], margins[1], margins[2], margins[3]});
    }
  }
}

[[gnu::noinline]] void SubsetMoments::recomputeOctet(const PoolClass& poolClass, const Run& run, const Subset& subset,
                                                     int octetIndex, const Octet& margins) {
  remainingSamples_.clear();
  auto runSample = run.leftOut.begin();
  auto subsetSample = subset.leftOut.begin();
  for (const int sample : poolClass.samples) {
    if (runSample != run.leftOut.end() && *runSample == sample) {
      ++runSample;
    } else if (subsetSample != subset.leftOut.end() && *subsetSample == sample) {
      ++subsetSample;
    } else {
      remainingSamples_.push_back(sample);
    }
  }
  OctetMoments& out = moments_[subset.index][octetIndex];
  for (int lane = 0; lane < 8; ++lane) {
    if (margins[lane / 2][lane % 2] >= 0) continue;
    const Moments moments = computeMoments(getRow(values_, genes_[8 * octetIndex + lane]), remainingSamples_);
    out.mean[lane / 2][lane % 2] = moments.mean;
    out.sumOfSquares[lane / 4][lane % 4] = static_cast<float>(keepPositive(moments.sumOfSquares));
  }
}

void SubsetMoments::load(std::span<const int> genes) {
  genes_ = genes;
  isComplete_ = true;
  for (size_t octetIndex = 0; octetIndex < kOctetCount; ++octetIndex) {
    isComplete_ &=
        transposeOctet(genes.subspan(std::min(8 * octetIndex, genes.size())), &octets_[octetIndex * values_.cols()]);
  }
  for (int octetIndex = 0; octetIndex < kOctetCount; ++octetIndex) {
    for (const PoolClass& poolClass : poolClasses_) {
      if (isComplete_) {
        computeClassMoments<true>(poolClass, octetIndex);
      } else {
        computeClassMoments<false>(poolClass, octetIndex);
      }
    }
  }
}

}  // namespace monogene
