#include "select/moment_tile.hpp"

namespace monogene {
namespace {

bool isConstantExceptOne(std::span<const double> row) {
  const auto countDifferent = [&](double reference) {
    return std::ranges::count_if(row, [&](double value) { return value < reference || value > reference; });
  };
  return !isMissing(row[0] + row[1]) && (countDifferent(row[0]) == 1 || countDifferent(row[1]) == 1);
}

/// A sum of single-precision vectors in double precision.
class BlockTotal {
 public:
  void add(const FloatVector& blockSum) { total_ += __builtin_convertvector(blockSum, WideVector); }
  [[nodiscard]] FloatVector round() const { return __builtin_convertvector(total_, FloatVector); }

 private:
  using WideVector = double __attribute__((vector_size(kLaneCount * sizeof(double))));
  WideVector total_{};
};

/// Calls `visit(block)` for consecutive subspans of `elements` with at most `blockSize` elements.
template <class Element, class Visit>
void forEachBlock(std::span<Element> elements, size_t blockSize, Visit visit) {
  for (size_t first = 0; first < elements.size(); first += blockSize)
    visit(elements.subspan(first, std::min(blockSize, elements.size() - first)));
}

}  // namespace

// docs/screens.md derives the rounding error.
MomentTile::MomentTile(const Matrix& values, const Eligibility& eligibility)
    : values_(values),
      eligibility_(eligibility),
      sumError_(static_cast<float>(
          0x1p-22 * std::sqrt(getSampleCount(values) + 8) *
          std::min(getSampleCount(values) + 8.0, kBlockSize + std::sqrt(getSampleCount(values)) / 4))),
      z_(getSampleCount(values)),
      observedFlags_(getSampleCount(values)) {}

// Each gene is shifted by its first non-missing value before conversion to float, so that a large mean loses no
// precision.
void MomentTile::load(std::span<const int> tile) {
  genes = tile;
  violationCounts = splat(kInfinity);
  cachedPool_ = nullptr;
  std::array<const double*, kLaneCount> rows{};
  std::array<double, kLaneCount> origins{};
  for (int lane = 0; lane < kLaneCount; ++lane) {
    const auto row = getRow(values_, genes[lane < getSize(genes) ? lane : 0]);
    const auto firstObserved = std::ranges::find_if_not(row, isMissing);
    const double origin = firstObserved == row.end() ? 0 : *firstObserved;
    rows[lane] = row.data();
    origins[lane] = origin;
    if (lane < getSize(genes) &&
        std::any_of(firstObserved, row.end(), [&](double value) { return value < origin || value > origin; })) {
      violationCounts[lane] = static_cast<float>(eligibility_.countViolations(row));
    }
  }
  transposeToLanes(rows, origins, z_);
  FloatVector sum{};
  for (const FloatVector& z : z_) sum += z;
  isComplete = toLaneMask(sum != sum) == 0;  // NOLINT(misc-redundant-expression): true for NaN
  totalSums_.n = splat(z_.size());
  standardise(isComplete ? sum : imputeMissing());
}

[[gnu::noinline]] FloatVector MomentTile::imputeMissing() {
  LaneSums<FloatVector> rawSums;
  for (size_t sample = 0; sample < z_.size(); ++sample) {
    const IntVector isObserved = z_[sample] == z_[sample];  // NOLINT(misc-redundant-expression): false for NaN
    observedFlags_[sample] = isObserved ? splat(1) : splat(0);
    z_[sample] = isObserved ? z_[sample] : splat(0);
    rawSums.n += observedFlags_[sample];
    rawSums.sum += z_[sample];
  }
  totalSums_.n = rawSums.n;
  // Imputes the mean, which centring then turns into zero.
  const FloatVector mean = rawSums.sum / clampBelow(rawSums.n, 1);
  for (size_t sample = 0; sample < z_.size(); ++sample) z_[sample] += (1 - observedFlags_[sample]) * mean;
  return rawSums.sum;
}

[[gnu::noinline]] void MomentTile::standardise(const FloatVector& sum) {
  const FloatVector mean = sum / clampBelow(totalSums_.n, 1);
  BlockTotal totalOfSquares;
  FloatVector maxSquaredDeviation{};
  forEachBlock(std::span(z_), kBlockSize, [&](std::span<FloatVector> block) {
    FloatVector blockSum{};
    for (const FloatVector& z : block) {
      blockSum += square(z - mean);
      maxSquaredDeviation = elementwiseMax(maxSquaredDeviation, square(z - mean));
    }
    totalOfSquares.add(blockSum);
  });
  const FloatVector sumOfSquares = totalOfSquares.round();
  isOutOfRange = !(sumOfSquares > splat(1e-25F) && sumOfSquares < splat(1e35F));
  forEachLane(toLaneMask(isOutOfRange), [&](int lane) {
    for (FloatVector& z : z_) z[lane] = 0;
  });
  nearConstantMask = 0;
  forEachLane(toLaneMask(maxSquaredDeviation * totalSums_.n > 0.999F * sumOfSquares * (totalSums_.n - 1) &&
                         !isOutOfRange && violationCounts < splat(kInfinity)),
              [&](int lane) {
                if (isConstantExceptOne(getRow(values_, genes[lane]))) nearConstantMask |= 1U << lane;
              });
  const FloatVector centre = isOutOfRange ? splat(0) : mean;
  const FloatVector scale = isOutOfRange ? splat(0) : 1 / elementwiseSqrt(sumOfSquares);
  BlockTotal total;
  forEachBlock(std::span(z_), kBlockSize, [&](std::span<FloatVector> block) {
    FloatVector blockSum{};
    for (FloatVector& z : block) {
      z = (z - centre) * scale;
      blockSum += z;
    }
    total.add(blockSum);
  });
  totalSums_.sum = total.round();
  totalSums_.sumOfSquares = isOutOfRange ? splat(0) : splat(1);
}

LaneSums<float> MomentTile::sumBlocks(std::span<const int> samples) const {
  BlockTotal total;
  BlockTotal totalOfSquares;
  forEachBlock(samples, kBlockSize, [&](std::span<const int> block) {
    const LaneSums<float> blockSums = sumBlock(block);
    total.add(blockSums.sum);
    totalOfSquares.add(blockSums.sumOfSquares);
  });
  return {0, total.round(), totalOfSquares.round()};
}

FloatVector MomentTile::dot(const Eigen::ArrayXf& weights) const {
  FloatVector total{};
  const float* weight = weights.data();
  for (const FloatVector& z : z_) total += z * *weight++;
  return total;
}

const MomentTile::LeftOutBounds& MomentTile::getLeftOutBounds(const FoldSet& foldSet) {
  if (cachedPool_ == &foldSet.pool() && cachedLeftOutCount_ == foldSet.maxLeftOutCount) return cachedBounds_;
  cachedPool_ = &foldSet.pool();
  cachedLeftOutCount_ = foldSet.maxLeftOutCount;
  FloatVector maxMagnitude{};
  std::array<FloatVector, Screen::kMaxPrefilterLeftOutCount - 1> nextLargest{};
  const FloatVector* z = z_.data();
  for (const int sample : foldSet.pool()) {
    const FloatVector magnitude = elementwiseAbs(z[sample]);
    FloatVector displaced = elementwiseMin(maxMagnitude, magnitude);
    maxMagnitude = elementwiseMax(maxMagnitude, magnitude);
    for (int rank = 0; rank + 1 < foldSet.maxLeftOutCount; ++rank) {
      displaced =
          elementwiseMin(displaced, std::exchange(nextLargest[rank], elementwiseMax(nextLargest[rank], displaced)));
    }
  }
  cachedBounds_ = {maxMagnitude, maxMagnitude * maxMagnitude};
  for (const FloatVector& magnitude : nextLargest)
    cachedBounds_ = {cachedBounds_.sum + magnitude, cachedBounds_.norm + magnitude * magnitude};
  cachedBounds_.norm = elementwiseSqrt(cachedBounds_.norm);
  forEachLane(nearConstantMask, [&](int lane) {
    const auto leftOutCount = static_cast<float>(foldSet.maxLeftOutCount);
    const float commonMagnitude = 1.01F / (totalSums_.n[lane] - 1);
    cachedBounds_.sum[lane] = leftOutCount * commonMagnitude;
    cachedBounds_.norm[lane] = elementwiseSqrt(leftOutCount) * commonMagnitude;
  });
  return cachedBounds_;
}

}  // namespace monogene
