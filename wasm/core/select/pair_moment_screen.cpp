#include "select/pair_moment_screen.hpp"

#include "select/moment_screen.hpp"
#include "select/moment_tile.hpp"

namespace monogene {
namespace {

/// The moments of a tile's standardised values in one subset of a class.
struct TileMoments {
  FloatVector mean;
  FloatVector sumOfSquares;
  /// The number of observed values.
  FloatVector n;
};

/// Bounds that hold for all subsets of one class.
struct ClassEnvelope {
  FloatVector mean;
  /// A lower bound on the whole class's sum of squares.
  FloatVector minSumOfSquares;
  /// Bounds on the rounding error of any subset's moments.
  FloatVector meanError;
  FloatVector sumOfSquaresError;
  /// The most by which a subset's mean differs from the class's, and its sum of squares is lower.
  FloatVector maxShift;
  FloatVector maxLoss;
  /// The fewest observed values of a subset, and its fewest samples.
  FloatVector minCount;
  int minSize;
};

/// The ways in which the contrasts of a family differ from its whole classes.
enum class Reduction : std::uint8_t { none, oneClass, bothClasses };

class PairMomentScreen : public ClassPairScreen {
 public:
  PairMomentScreen(const Matrix& values, const PairFolds& pairFolds, const TestOptions& options)
      : values_(values),
        pairFolds_(pairFolds),
        options_(options),
        tile_(values, options.eligibility),
        minRatios_(pairFolds.folds.size()),
        minRatioByPair_(pairFolds.families.size() * pairFolds.pairs.size()),
        envelopes_(pairFolds.families.front().samplesByClass.size()),
        unusualCounts_(envelopes_.size()),
        unusualFlags_(values.cols()) {}

  void screenTile(std::span<const int> genes, std::span<CandidateSet> candidateSets) override {
    candidateSets_ = candidateSets;
    tile_.load(genes);
    usableMask_ = toLaneMask(tile_.violationCounts < splat(kInfinity));
    outOfRangeMask_ = toLaneMask(tile_.isOutOfRange) & usableMask_;
    maxMagnitude_ = FloatVector{};
    for (const FloatVector& z : tile_.values()) maxMagnitude_ = elementwiseMax(maxMagnitude_, elementwiseAbs(z));
    flagUnusualValues();
    float* minRatioByPair = minRatioByPair_.data();
    for (const FoldFamily& family : pairFolds_.families) {
      if (tile_.isComplete) {
        computeFamilyMoments<true>(family);
      } else {
        computeFamilyMoments<false>(family);
      }
      if (family.subsets.size() == envelopes_.size()) {
        screenFamily<Reduction::none>(family, minRatioByPair);
      } else if (family.reducesBothClasses) {
        screenFamily<Reduction::bothClasses>(family, minRatioByPair);
      } else {
        screenFamily<Reduction::oneClass>(family, minRatioByPair);
      }
      minRatioByPair += pairFolds_.pairs.size();
    }
  }

 private:
  /// A gene's usual value is its minimum or maximum, whichever is more frequent, as at a detection limit. Sets
  /// `sparseMask_` to the genes in which it is frequent, and flags their other values.
  [[gnu::noinline]] void flagUnusualValues() {
    sparseMask_ = 0;
    forEachLane(usableMask_, [&](int lane) {
      const std::span<const double> row = getRow(values_, tile_.genes[lane]);
      double min = kInfinity;
      double max = -kInfinity;
      for (const double value : row) {
        min = value < min ? value : min;
        max = value > max ? value : max;
      }
      const auto minCount = std::ranges::count(row, min);
      const auto maxCount = std::ranges::count(row, max);
      if (4 * std::max(minCount, maxCount) < getSize(row)) return;
      sparseMask_ |= 1U << lane;
      const double usualValue = minCount > maxCount ? min : max;
      for (size_t sample = 0; sample < row.size(); ++sample)
        unusualFlags_[sample][lane] = static_cast<float>(row[sample] != usualValue);
    });
  }

  template <bool kIsComplete>
  [[gnu::noinline]] void computeFamilyMoments(const FoldFamily& family) {
    const FloatVector* z = tile_.values().data();
    const FloatVector* observedFlags = tile_.observedFlags().data();
    if (moments_.size() < family.subsets.size()) moments_.resize(family.subsets.size());
    for (size_t label = 0; label < envelopes_.size(); ++label) {
      const SampleIndices& samples = family.samplesByClass[label];
      const auto size = static_cast<float>(samples.size());
      FloatVector sum{};
      for (const int sample : samples) sum += z[sample];
      FloatVector n = splat(kIsComplete ? size : 0);
      for (size_t i = 0; !kIsComplete && i < samples.size(); ++i) n += observedFlags[samples[i]];
      const FloatVector mean = kIsComplete ? sum * (1 / std::max(size, 1.0F)) : sum / clampBelow(n, 1);
      FloatVector sumOfSquares{};
      for (const int sample : samples)
        sumOfSquares += kIsComplete ? square(z[sample] - mean) : square(z[sample] - mean) * observedFlags[sample];
      moments_[label] = {mean, sumOfSquares, n};
      ClassEnvelope& envelope = envelopes_[label];
      envelope.mean = mean;
      envelope.maxShift = envelope.maxLoss = FloatVector{};
      envelope.minCount = n;
      envelope.minSize = getSize(samples);
      if (sparseMask_ == 0) continue;
      FloatVector unusualCount{};
      for (const int sample : samples) unusualCount += unusualFlags_[sample];
      unusualCounts_[label] = unusualCount;
    }
    for (size_t subsetIndex = envelopes_.size(); subsetIndex < family.subsets.size(); ++subsetIndex) {
      const FoldFamily::Subset& subset = family.subsets[subsetIndex];
      const TileMoments& wholeClass = moments_[subset.label];
      FloatVector sum{};
      FloatVector loss{};
      FloatVector n = kIsComplete ? splat(subset.size) : wholeClass.n;
      for (const int sample : subset.leftOut) {
        const FloatVector deviation =
            kIsComplete ? z[sample] - wholeClass.mean : (z[sample] - wholeClass.mean) * observedFlags[sample];
        sum += deviation;
        loss += deviation * deviation;
        if (!kIsComplete) n -= observedFlags[sample];
      }
      const FloatVector shift =
          kIsComplete ? sum * (1 / static_cast<float>(std::max(subset.size, 1))) : sum / clampBelow(n, 1);
      loss += sum * shift;
      moments_[subsetIndex] = {wholeClass.mean - shift, wholeClass.sumOfSquares - loss, n};
      ClassEnvelope& envelope = envelopes_[subset.label];
      envelope.maxShift = elementwiseMax(envelope.maxShift, elementwiseAbs(shift));
      envelope.maxLoss = elementwiseMax(envelope.maxLoss, loss);
      envelope.minCount = elementwiseMin(envelope.minCount, n);
      envelope.minSize = std::min(envelope.minSize, subset.size);
    }
    for (size_t label = 0; label < envelopes_.size(); ++label) {
      const auto size = static_cast<float>(family.subsets[label].size);
      ClassEnvelope& envelope = envelopes_[label];
      const FloatVector& sumOfSquares = moments_[label].sumOfSquares;
      const FloatVector error = maxMagnitude_ * (0x1p-22F * (size + 8) * size) / clampBelow(envelope.minCount, 1);
      envelope.meanError = error;
      envelope.sumOfSquaresError = error * (6 * elementwiseSqrt(size * sumOfSquares) + size * error);
      envelope.minSumOfSquares = sumOfSquares - envelope.sumOfSquaresError;
    }
  }

  /// Passes on the genes whose squared mean difference may reach `minRatioByPair` times their sum of squares.
  template <Reduction kReduction>
  [[gnu::noinline]] void screenFamily(const FoldFamily& family, float* minRatioByPair) {
    size_t pairIndex = 0;
    const ClassEnvelope* end = std::to_address(envelopes_.end());
    for (const ClassEnvelope* a = envelopes_.data(); a != end; ++a) {
      for (const ClassEnvelope* b = a + 1; b != end; ++b, ++pairIndex) {
        FloatVector difference = elementwiseAbs(a->mean - b->mean) + a->meanError + b->meanError;
        FloatVector sumOfSquares = a->minSumOfSquares + b->minSumOfSquares;
        if constexpr (kReduction == Reduction::oneClass) {
          difference += elementwiseMax(a->maxShift, b->maxShift);
          sumOfSquares -= elementwiseMax(a->maxLoss, b->maxLoss);
        } else if constexpr (kReduction == Reduction::bothClasses) {
          difference += a->maxShift + b->maxShift;
          sumOfSquares -= a->maxLoss + b->maxLoss;
        }
        const unsigned activeMask =
            toLaneMask(difference * difference >= minRatioByPair[pairIndex] * sumOfSquares) & usableMask_;
        if (activeMask != 0) screenPair(family, pairIndex, activeMask, minRatioByPair[pairIndex]);
      }
    }
  }

  [[gnu::noinline]] void screenPair(const FoldFamily& family, size_t pairIndex, unsigned activeMask,
                                    float& pairMinRatio) {
    const auto [firstClass, secondClass] = pairFolds_.pairs[pairIndex];
    const ClassEnvelope& a = envelopes_[firstClass];
    const ClassEnvelope& b = envelopes_[secondClass];
    // With no unusual value a gene is constant. With one in a class of n samples, its ratio is 1 / (n (n − 1)).
    if ((activeMask & sparseMask_) != 0) {
      const auto n = static_cast<float>(std::max(std::min(a.minSize, b.minSize), 2));
      const float maxUnusualCount = pairMinRatio * n * (n - 1) > kRoundUpFactor ? 1 : 0;
      activeMask &=
          ~(sparseMask_ & toLaneMask(unusualCounts_[firstClass] + unusualCounts_[secondClass] <= maxUnusualCount));
    }
    const std::span<const FoldFamily::Contrast> contrasts = family.getContrasts(pairIndex);
    bool hasCandidate = false;
    forEachLane(activeMask, [&](int lane) {
      const float meanError = a.meanError[lane] + b.meanError[lane];
      const float sumOfSquaresError = a.sumOfSquaresError[lane] + b.sumOfSquaresError[lane];
      for (const FoldFamily::Contrast& contrast : contrasts) {
        const TileMoments& first = moments_[contrast.subsetIndices[0]];
        const TileMoments& second = moments_[contrast.subsetIndices[1]];
        const float difference = std::abs(first.mean[lane] - second.mean[lane]);
        const float sumOfSquares = first.sumOfSquares[lane] + second.sumOfSquares[lane];
        if (square(difference + meanError) < minRatios_[contrast.foldIndex] * (sumOfSquares - sumOfSquaresError))
          continue;
        addCandidate(family, contrast, lane, {difference, meanError}, {sumOfSquares, sumOfSquaresError});
        hasCandidate = true;
      }
    });
    if (!hasCandidate) return;
    pairMinRatio = std::numeric_limits<float>::max();
    for (const FoldFamily::Contrast& contrast : contrasts)
      pairMinRatio = std::min(pairMinRatio, minRatios_[contrast.foldIndex]);
  }

  struct RoundedValue {
    float value;
    float error;
  };

  [[gnu::noinline]] void addCandidate(const FoldFamily& family, const FoldFamily::Contrast& contrast, int lane,
                                      RoundedValue difference, RoundedValue sumOfSquares) {
    const auto [firstIndex, secondIndex] = contrast.subsetIndices;
    const double firstSize = family.subsets[firstIndex].size;
    const double secondSize = family.subsets[secondIndex].size;
    const double firstCount = moments_[firstIndex].n[lane];
    const double secondCount = moments_[secondIndex].n[lane];
    if (std::min(firstCount, secondCount) < 2 || 2 * (firstCount + secondCount) < firstSize + secondSize) return;
    ScoreBounds bounds{tile_.genes[lane], 0, 0};
    double df = firstCount + secondCount - 2;
    if (options_.isWelch || difference.value <= difference.error || sumOfSquares.value <= sumOfSquares.error ||
        tile_.violationCounts[lane] > 0 || ((outOfRangeMask_ >> lane) & 1U) != 0) {
      geneValues_.read(pairFolds_.folds[contrast.foldIndex].getTrainingSet(values_), bounds.gene);
      if (!options_.eligibility.isEligible(geneValues_)) return;
      const PerClass<Moments> classMoments = computeClassMoments(geneValues_);
      const FStatistic statistic = options_.isWelch ? computeWelchTest(classMoments) : computePooledTest(classMoments);
      bounds.low = statistic.f * kRoundDownFactor;
      bounds.high = statistic.f * kRoundUpFactor;
      df = statistic.df;
    } else {
      const double scale = 1 / computePooledScale(firstCount, secondCount);
      bounds.low = square<double>(difference.value - difference.error) / (sumOfSquares.value + sumOfSquares.error) *
                   scale * kRoundDownFactor;
      bounds.high = square<double>(difference.value + difference.error) / (sumOfSquares.value - sumOfSquares.error) *
                    scale * kRoundUpFactor;
    }
    if (const double fullDf = firstSize + secondSize - 2; df < fullDf && !options_.ranksByStatistic) {
      bounds.low = computeScoreLowerBound(bounds.low, df, fullDf);
      bounds.high = computeScoreUpperBound(bounds.high, df, fullDf);
    }
    // A statistic that overflows or underflows bounds nothing.
    if (!(bounds.low <= bounds.high)) bounds = {bounds.gene, ScoreBounds::kUnknownEligibility, kInfinity};
    CandidateSet& candidateSet = candidateSets_[contrast.foldIndex];
    candidateSet.addCandidate(bounds);
    // Missing values only increase the scale.
    const double minScale = options_.isWelch
                                ? 1 / (std::max(firstSize, secondSize) * (std::max(firstSize, secondSize) - 1))
                                : computePooledScale(firstSize, secondSize);
    minRatios_[contrast.foldIndex] =
        static_cast<float>(std::min(candidateSet.minScore() * minScale * kRoundDownFactor, kMaxRatio));
  }

  /// The squared standard error of the mean difference, divided by the within-class sum of squares.
  static double computePooledScale(double firstSize, double secondSize) {
    return (firstSize + secondSize) / (firstSize * secondSize * (firstSize + secondSize - 2));
  }

  static constexpr double kMaxRatio = 1e20;

  const Matrix& values_;
  const PairFolds& pairFolds_;
  TestOptions options_;
  MomentTile tile_;
  std::span<CandidateSet> candidateSets_;
  /// For each two-class fold, the squared mean difference over the sum of squares that a gene needs to be selected.
  std::vector<float> minRatios_;
  /// The minimum of `minRatios_` for each family (rows) and class pair (columns), row-major.
  std::vector<float> minRatioByPair_;
  /// For each subset and each class of the current family.
  std::vector<TileMoments> moments_;
  std::vector<ClassEnvelope> envelopes_;
  std::vector<FloatVector> unusualCounts_;
  /// For each sample; set only in the lanes of `sparseMask_`.
  std::vector<FloatVector> unusualFlags_;
  FloatVector maxMagnitude_{};
  unsigned usableMask_ = 0;
  unsigned outOfRangeMask_ = 0;
  unsigned sparseMask_ = 0;
  GeneValues geneValues_;
};

}  // namespace

std::unique_ptr<ClassPairScreen> makePairMomentScreen(const Matrix& values, const PairFolds& pairFolds,
                                                      const TestOptions& options) {
  return std::make_unique<PairMomentScreen>(values, pairFolds, options);
}

}  // namespace monogene
