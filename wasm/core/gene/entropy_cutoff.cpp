#include "gene/entropy_cutoff.hpp"

#include "base/entropy.hpp"

namespace monogene {
namespace {

constexpr double kEntropyTolerance = 1e-12;

/// Class counts on both sides of a moving cutoff. The two-class counts fit in registers, which doubles the speed.
class TwoClassPartition {
 public:
  TwoClassPartition(std::span<const Observation> sortedValues, int /*classCount*/) {
    for (const Observation& observation : sortedValues) secondClassCount_ += observation.label;
  }
  void moveToLowSide(int label) { lowSecondClassCount_ += label; }
  [[nodiscard]] double sumClassTerms(const double* nLogNTable, int lowCount, int highCount) const {
    const int highSecondClassCount = secondClassCount_ - lowSecondClassCount_;
    return nLogNTable[lowSecondClassCount_] + nLogNTable[lowCount - lowSecondClassCount_] +
           nLogNTable[highSecondClassCount] + nLogNTable[highCount - highSecondClassCount];
  }

 private:
  int secondClassCount_ = 0;
  int lowSecondClassCount_ = 0;
};

class MulticlassPartition {
 public:
  MulticlassPartition(std::span<const Observation> sortedValues, int classCount)
      : totalCounts_(classCount), lowCounts_(classCount) {
    for (const Observation& observation : sortedValues) ++totalCounts_[observation.label];
  }
  void moveToLowSide(int label) { ++lowCounts_[label]; }
  [[nodiscard]] double sumClassTerms(const double* nLogNTable, int /*lowCount*/, int /*highCount*/) const {
    double termSum = 0;
    for (int classIndex = 0; classIndex < getSize(totalCounts_); ++classIndex)
      termSum += nLogNTable[lowCounts_[classIndex]] + nLogNTable[totalCounts_[classIndex] - lowCounts_[classIndex]];
    return termSum;
  }

 private:
  PerClass<int> totalCounts_;
  PerClass<int> lowCounts_;
};

/// Whether the observations with the values on either side of index `lowCount` belong to more than one class.
bool isBoundary(std::span<const Observation> sortedValues, int lowCount) {
  const int label = sortedValues[lowCount].label;
  for (int i = lowCount - 1; i >= 0 && sortedValues[i].value == sortedValues[lowCount - 1].value; --i) {
    if (sortedValues[i].label != label) return true;
  }
  for (int i = lowCount; i < getSize(sortedValues) && sortedValues[i].value == sortedValues[lowCount].value; ++i) {
    if (sortedValues[i].label != label) return true;
  }
  return false;
}

template <class Partition>
std::optional<EntropyCutoff> scanCutoffs(std::span<const Observation> sortedValues, int classCount) {
  const int n = getSize(sortedValues);
  const double* nLogNTable = getNLogNTable(n).data();
  Partition partition(sortedValues, classCount);
  double minEntropy = kInfinity;
  int bestLowCount = 0;
  for (int lowCount = 1; lowCount < n; ++lowCount) {
    partition.moveToLowSide(sortedValues[lowCount - 1].label);
    const double entropyBits =
        nLogNTable[lowCount] + nLogNTable[n - lowCount] - partition.sumClassTerms(nLogNTable, lowCount, n - lowCount);
    if (entropyBits < minEntropy - kEntropyTolerance * n &&
        sortedValues[lowCount - 1].value < sortedValues[lowCount].value && isBoundary(sortedValues, lowCount)) {
      minEntropy = entropyBits;
      bestLowCount = lowCount;
    }
  }
  if (bestLowCount == 0) return std::nullopt;
  return EntropyCutoff{midpoint(sortedValues[bestLowCount - 1].value, sortedValues[bestLowCount].value), bestLowCount,
                       std::max(minEntropy, 0.0) / n};
}

}  // namespace

std::optional<EntropyCutoff> findBestCutoff(std::span<const Observation> sortedValues, int classCount) {
  return classCount == 2 ? scanCutoffs<TwoClassPartition>(sortedValues, classCount)
                         : scanCutoffs<MulticlassPartition>(sortedValues, classCount);
}

}  // namespace monogene
