#include "infer/label_permutations.hpp"

#include <map>
#include <ranges>
#include <set>

#include "folds/splitters.hpp"

namespace monogene {
namespace {

std::set<int> listStrata(const Design& design, const SampleIndices& samples) {
  std::set<int> strata;
  for (const int sample : samples) strata.insert(design.getStratum(sample));
  return strata;
}

}  // namespace

Design permuteOutcomes(const Design& design, Seed seed) {
  return LabelPermutations(design, 1, seed).makeDesigns(1, 2).front();
}

LabelPermutations::LabelPermutations(const Design& design, int permutationCount, Seed seed,
                                     std::span<const int> residualBlocks)
    : design_(design), requestedCount_(permutationCount), seed_(seed) {
  buildBlocks(residualBlocks);
  std::map<int, std::map<size_t, int>> unitCountsBySource;
  for (size_t blockIndex = 0; blockIndex < blocks_.size(); ++blockIndex) {
    int unitCount = 0;
    for (const int sourceIndex : blocks_[blockIndex].sourceIndices)
      distinctCount_ = distinctCount_ * ++unitCount / ++unitCountsBySource[sourceIndex][blockIndex];
  }
  const bool hasOnlyClassSources = getSize(sources_) == getSize(design.classLabels);
  if (!design.outcome().info().predictsClassLabel || !residualBlocks.empty() || !hasOnlyClassSources) return;
  std::map<std::map<size_t, int>, int> classCountByProfile;
  for (const auto& [sourceIndex, countsByBlock] : unitCountsBySource)
    equivalentCount_ *= ++classCountByProfile[countsByBlock];
}

void LabelPermutations::buildBlocks(std::span<const int> residualBlocks) {
  const SampleIndices allSamples = makeIndexRange(getSize(design_.classLabels));
  // For each sample, the first one that has its outcome.
  SampleIndices representatives;
  std::map<std::pair<int, double>, int> firstSampleByOutcome;
  for (const int sample : allSamples) {
    sources_.push_back({sample});
    representatives.push_back(
        firstSampleByOutcome.try_emplace({design_.classLabels[sample], design_.getTime(sample)}, sample).first->second);
  }
  const auto hasOneOutcome = [&](const SampleIndices& samples) {
    return std::ranges::all_of(samples,
                               [&](int sample) { return representatives[sample] == representatives[samples.front()]; });
  };
  const auto addUnit = [&](ExchangeableBlock& block, const SampleIndices& unit) {
    block.sourceIndices.push_back(residualBlocks.empty() ? representatives[unit.front()] : unit.front());
    block.units.push_back(unit);
  };
  std::map<std::pair<int, std::set<int>>, ExchangeableBlock> uniformBlockByStrata;
  std::map<std::vector<int>, ExchangeableBlock> mixedBlockByStrata;
  std::map<SampleIndices, int> sourceIndexByOutcomes;
  for (const SampleIndices& group : partitionByGroup(design_, allSamples)) {
    std::map<int, SampleIndices> samplesByStratum;
    for (const int sample : group) samplesByStratum[design_.getStratum(sample)].push_back(sample);
    if (hasOneOutcome(group)) {
      addUnit(uniformBlockByStrata[{residualBlocks.empty() ? 0 : residualBlocks[group.front()],
                                    listStrata(design_, group)}],
              group);
    } else if (std::ranges::all_of(std::views::values(samplesByStratum), hasOneOutcome)) {
      // Such as a patient's tumour in one batch and normal tissue in another: groups exchange all outcomes at once.
      SampleIndices unit = group;
      std::ranges::stable_sort(unit, {}, [&](int sample) { return design_.getStratum(sample); });
      SampleIndices source;
      std::vector<int> strata;
      for (const int sample : unit) {
        strata.push_back(design_.getStratum(sample));
        source.push_back(residualBlocks.empty() ? representatives[sample] : sample);
      }
      const auto [entry, isNew] = sourceIndexByOutcomes.try_emplace(source, getSize(sources_));
      if (isNew) sources_.push_back(source);
      mixedBlockByStrata[strata].units.push_back(std::move(unit));
      mixedBlockByStrata[strata].sourceIndices.push_back(entry->second);
    } else {
      std::map<int, SampleIndices> samplesBySpecimen;
      for (const int sample : group)
        samplesBySpecimen[design_.specimenIndices ? (*design_.specimenIndices)[sample] : sample].push_back(sample);
      std::map<std::set<int>, ExchangeableBlock> specimenBlockByStrata;
      for (const SampleIndices& specimen : std::views::values(samplesBySpecimen))
        addUnit(specimenBlockByStrata[listStrata(design_, specimen)], specimen);
      std::ranges::move(std::views::values(specimenBlockByStrata), std::back_inserter(blocks_));
    }
  }
  std::ranges::move(std::views::values(uniformBlockByStrata), std::back_inserter(blocks_));
  std::ranges::move(std::views::values(mixedBlockByStrata), std::back_inserter(blocks_));
}

[[gnu::noinline]] void LabelPermutations::assignSources(const ExchangeableBlock& block, int* permutation) const {
  const int* sourceIndex = block.sourceIndices.data();
  for (const SampleIndices& unit : block.units) {
    // The first sources are the single samples.
    if (unit.size() == 1) {
      permutation[unit.front()] = *sourceIndex++;
      continue;
    }
    const SampleIndices& source = sources_[*sourceIndex++];
    for (size_t k = 0; k < unit.size(); ++k) permutation[unit[k]] = source[source.size() > 1 ? k : 0];
  }
}

std::vector<std::vector<int>> LabelPermutations::makePermutationIndices(int first, int last) const {
  std::vector<std::vector<int>> permutations;
  std::vector<ExchangeableBlock> blocks = blocks_;
  for (int index = isExhaustive() ? 0 : first; index < last; ++index) {
    if (!isExhaustive() && index > 0) {
      Random random(deriveSeed(seed_, RandomStream::permutation, index - 1));
      for (size_t blockIndex = 0; blockIndex < blocks.size(); ++blockIndex)
        random.shuffle(blocks[blockIndex].sourceIndices = blocks_[blockIndex].sourceIndices);
    }
    if (index >= first) {
      std::vector<int>& permutation = permutations.emplace_back(design_.classLabels.size());
      for (const ExchangeableBlock& block : blocks) assignSources(block, permutation.data());
    }
    // Mixed-radix enumeration: when a block returns to its observed order, the next block advances.
    for (size_t blockIndex = 0; isExhaustive() && blockIndex < blocks.size(); ++blockIndex) {
      std::ranges::next_permutation(blocks[blockIndex].sourceIndices);
      if (blocks[blockIndex].sourceIndices != blocks_[blockIndex].sourceIndices) break;
    }
  }
  return permutations;
}

std::vector<Design> LabelPermutations::makeDesigns(int first, int last) const {
  std::vector<Design> designs;
  for (const std::vector<int>& permutation : makePermutationIndices(first, last)) {
    designs.push_back(design_.selectSamples(permutation));
    designs.back().groupIndices = design_.groupIndices;
    designs.back().covariates = design_.covariates;
    designs.back().stratumIndices = design_.stratumIndices;
    designs.back().specimenIndices = design_.specimenIndices;
  }
  return designs;
}

}  // namespace monogene
