#include "gene/intervals.hpp"

#include <bit>

#include "base/entropy.hpp"
#include "gene/entropy_cutoff.hpp"

namespace monogene {
namespace {

using ObservationSpan = std::span<const Observation>;

PerClass<int> countClasses(ObservationSpan observations, int classCount) {
  if (classCount == 2) {
    int secondClassCount = 0;
    for (const Observation& observation : observations) secondClassCount += observation.label;
    return {getSize(observations) - secondClassCount, secondClassCount};
  }
  PerClass<int> counts(classCount);
  for (const Observation& observation : observations) ++counts[observation.label];
  return counts;
}

/// The number of non-empty classes times the class entropy in bits: the term k·Ent(S) of the MDL criterion.
double computeCodingCost(std::span<const int> counts) {
  const int totalCount = std::accumulate(counts.begin(), counts.end(), 0);
  return static_cast<double>(std::ranges::count_if(counts, [](int n) { return n > 0; })) * computeTotalEntropy(counts) /
         std::max(totalCount, 1);
}

int countCandidateCutoffs(ObservationSpan observations) {
  int candidateCount = 0;
  for (int i = 1; i < getSize(observations); ++i)
    candidateCount += observations[i - 1].value < observations[i].value ? 1 : 0;
  return candidateCount;
}

void splitRecursively(ObservationSpan observations, const PerClass<int>& totalCounts, Discretisation& discretisation,
                      bool isRoot) {
  const auto addLeaf = [&] {
    if (!isRoot) discretisation.classCounts.push_back(totalCounts);
  };
  const double entropyBits = computeTotalEntropy(totalCounts);
  const std::optional<EntropyCutoff> cutoff =
      entropyBits > 0 ? findBestCutoff(observations, getSize(totalCounts)) : std::nullopt;
  if (!cutoff) return addLeaf();
  const double gain = entropyBits - cutoff->entropy * getSize(observations);
  if (gain < 1e-9) return addLeaf();
  const int candidateCount = countCandidateCutoffs(observations);
  if (totalCounts.size() == 2 && gain < std::bit_width<unsigned>(candidateCount) - 1 + kMinCutoffOverheadBits)
    return addLeaf();
  const PerClass<int> lowCounts = countClasses(observations.first(cutoff->lowCount), getSize(totalCounts));
  PerClass<int> highCounts(totalCounts.size());
  for (size_t classIndex = 0; classIndex < totalCounts.size(); ++classIndex)
    highCounts[classIndex] = totalCounts[classIndex] - lowCounts[classIndex];
  if (gain <= computeCutoffCost(candidateCount, totalCounts, lowCounts, highCounts)) return addLeaf();
  splitRecursively(observations.first(cutoff->lowCount), lowCounts, discretisation, false);
  discretisation.cutoffs.push_back(cutoff->value);
  splitRecursively(observations.subspan(cutoff->lowCount), highCounts, discretisation, false);
}

}  // namespace

Discretisation::Discretisation(const GeneValues& sortedValues) {
  splitRecursively(sortedValues.observed(), sortedValues.countClassSizes(), *this, true);
}

double computeCutoffCost(int candidateCount, std::span<const int> totalCounts, std::span<const int> lowCounts,
                         std::span<const int> highCounts) {
  const auto presentClassCount = std::ranges::count_if(totalCounts, [](int classSize) { return classSize > 0; });
  return std::log2(candidateCount) +
         ((presentClassCount == 2 ? std::log2(7) : std::log2(std::pow(3, presentClassCount) - 2)) -
          (computeCodingCost(totalCounts) - computeCodingCost(lowCounts) - computeCodingCost(highCounts)));
}

}  // namespace monogene
