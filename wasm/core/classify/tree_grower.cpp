#include "classify/tree_grower.hpp"

#include "base/entropy.hpp"
#include "base/order.hpp"
#include "gene/entropy_cutoff.hpp"

namespace monogene {
namespace {

constexpr double kMinImprovementFactor = 1 + 1e-12;

/// `prefilterCandidates` is used if the rank histogram has fewer than this many bins per sample of the node.
constexpr size_t kMaxRanksPerSample = 10;

PerClass<int> countWeightedClasses(std::span<const int> nodeSamples, const int* multiplicities, const Design& design) {
  const int* classLabels = design.classLabels.data();
  PerClass<int> counts(design.classCount);
  if (design.classCount > 2) {
    for (const int sample : nodeSamples) counts[classLabels[sample]] += multiplicities[sample];
    return counts;
  }
  // Accumulating in registers avoids store-to-load dependencies on `counts`.
  int totalCount = 0;
  int secondClassCount = 0;
  for (const int sample : nodeSamples) {
    totalCount += multiplicities[sample];
    secondClassCount += multiplicities[sample] * classLabels[sample];
  }
  return {totalCount - secondClassCount, secondClassCount};
}

/// Moves the `samples` with values at or below `cutoff` to the front, and returns their count. Branchless, since the
/// comparison is unpredictable.
size_t partitionSamples(std::span<int> samples, const double* values, double cutoff) {
  size_t lowCount = 0;
  for (int& sample : samples) {
    const size_t isLow = values[sample] <= cutoff ? 1 : 0;
    std::swap(sample, samples[lowCount]);
    lowCount += isLow;
  }
  return lowCount;
}

struct NodeSamples {
  std::span<const int> nodeSamples;
  const int* multiplicities;
  const int* classLabels;
  const PerClass<int>& counts;
  double total;
};

/// With two classes, the decrease in Gini impurity is proportional to imbalance² / (lowCount · highCount), where
/// imbalance = total · (class 1 count on the low side) − lowCount · (class 1 count).
class TwoClassGini {
 public:
  TwoClassGini(const NodeSamples& node, std::vector<std::array<double, 2>>& increments)
      : increments_(increments.data()), total_(node.total) {
    for (const int sample : node.nodeSamples) {
      const double multiplicity = node.multiplicities[sample];
      increments[sample] = {multiplicity, multiplicity * (node.classLabels[sample] * total_ - node.counts[1])};
    }
  }
  void moveToLowSide(int sample) {
    lowCount_ += increments_[sample][0];
    imbalance_ += increments_[sample][1];
  }
  [[nodiscard]] bool exceeds(double bestGain) const {
    return imbalance_ * imbalance_ > bestGain * (lowCount_ * (total_ - lowCount_));
  }
  [[nodiscard]] double computeGain() const { return imbalance_ * imbalance_ / (lowCount_ * (total_ - lowCount_)); }

 private:
  const std::array<double, 2>* increments_;
  double total_;
  double lowCount_ = 0;
  double imbalance_ = 0;
};

/// The split criterion for any number of classes, by Gini impurity or entropy.
template <bool kUsesEntropy>
class MulticlassCriterion {
 public:
  MulticlassCriterion(const NodeSamples& node, std::vector<std::array<double, 2>>& /*increments*/)
      : node_(node),
        nLogNTable_(getNLogNTable(static_cast<int>(node.total)).data()),
        lowCounts_(node.counts.size()),
        highSize_(static_cast<int>(node.total)) {
    for (const int n : node.counts) highTerms_ += computeTerm(n);
    nodePurity_ = computePurity(highTerms_, highSize_);
  }
  void moveToLowSide(int sample) {
    const int multiplicity = node_.multiplicities[sample];
    int& lowCount = lowCounts_[node_.classLabels[sample]];
    const int highCount = node_.counts[node_.classLabels[sample]] - lowCount;
    lowTerms_ += computeTerm(lowCount + multiplicity) - computeTerm(lowCount);
    highTerms_ += computeTerm(highCount - multiplicity) - computeTerm(highCount);
    lowCount += multiplicity;
    lowSize_ += multiplicity;
    highSize_ -= multiplicity;
  }
  [[nodiscard]] bool exceeds(double bestGain) const { return lowSize_ > 0 && computeGain() > bestGain; }
  /// Shifted up by the node's size, so that the relative tolerance also covers rounding in a gain of zero.
  [[nodiscard]] double computeGain() const {
    return computePurity(lowTerms_, lowSize_) + computePurity(highTerms_, highSize_) - nodePurity_ + node_.total;
  }

 private:
  [[nodiscard]] double computeTerm(int n) const { return kUsesEntropy ? nLogNTable_[n] : square<double>(n); }
  [[nodiscard]] double computePurity(double terms, int size) const {
    return kUsesEntropy ? terms - nLogNTable_[size] : terms / size;
  }

  const NodeSamples& node_;
  const double* nLogNTable_;
  PerClass<int> lowCounts_;
  int lowSize_ = 0;
  int highSize_;
  double lowTerms_ = 0;
  double highTerms_ = 0;
  double nodePurity_ = 0;
};

}  // namespace

std::vector<SortedGene> GeneSortCache::getSortedGenes(std::span<const int> genes) {
  orders_.sortGenes(genes);
  std::vector<SortedGene> sorted;
  sorted.reserve(genes.size());
  for (const int gene : genes) {
    const SampleOrder order = orders_[gene];
    std::vector<std::uint16_t>& ranks = ranksByGene_[gene];
    if (ranks.empty()) {
      ranks.resize(2 * values_.cols());
      forEachTiedRun(getRow(values_, gene), order, [&](int first, int last) {
        for (int i = first; i < last; ++i) {
          ranks[order[i]] = i;
          ranks[values_.cols() + order[i]] = first;
        }
      });
    }
    sorted.push_back({getRow(values_, gene).data(), order.data(), ranks.data(), ranks.data() + values_.cols()});
  }
  return sorted;
}

TreeGrower::TreeGrower(std::vector<SortedGene> genes, const Design& design, Impurity impurity)
    : genes_(std::move(genes)),
      design_(design),
      impurity_(impurity),
      genePermutation_(makeIndexRange(getSize(genes_))),
      rankHistogram_((design.classLabels.size() + 3) / 4 * 4),
      rankBitset_((design.classLabels.size() + 63) / 64),
      increments_(design.classLabels.size()) {}

// Setting the ranks of the node's samples in a bitset sorts them without comparisons.
template <class Criterion>
void TreeGrower::evaluateGene(int gene, std::span<const int> nodeSamples, Criterion criterion, NodeSplit& bestSplit) {
  const auto [values, order, ranks, minRanks] = genes_[gene];
  std::uint64_t* rankBitset = rankBitset_.data();
  for (const int sample : nodeSamples) rankBitset[ranks[sample] / 64] |= std::uint64_t{1} << (ranks[sample] % 64U);
  double minGain = bestSplit.gain * kMinImprovementFactor;
  int previousSample = 0;
  for (size_t word = 0; word < rankBitset_.size(); ++word) {
    for (std::uint64_t bits = std::exchange(rankBitset[word], 0); bits != 0; bits &= bits - 1) {
      const int sample = order[word * 64 + std::countr_zero(bits)];
      if (criterion.exceeds(minGain) && values[previousSample] < values[sample]) [[unlikely]] {
        bestSplit = {criterion.computeGain(), gene, previousSample, sample};
        minGain = bestSplit.gain * kMinImprovementFactor;
      }
      criterion.moveToLowSide(sample);
      previousSample = sample;
    }
  }
}

// A partial Fisher–Yates shuffle, undone afterwards, so that each node's draw is independent of the other nodes.
void TreeGrower::drawCandidates(int candidateCount, Random& random) {
  if (candidateCount >= getSize(genePermutation_)) {
    candidates_ = genePermutation_;
    return;
  }
  candidates_.resize(candidateCount);
  for (int i = 0; i < candidateCount; ++i)
    std::swap(genePermutation_[i],
              genePermutation_[candidates_[i] = i + random.nextIndex(getSize(genePermutation_) - i)]);
  for (int i = candidateCount - 1; i >= 0; --i)
    std::swap(genePermutation_[i], genePermutation_[std::exchange(candidates_[i], genePermutation_[i])]);
}

// For two classes and a large node, computes the Gini gains of four genes at once in single precision, and keeps only
// the candidates that may be the best.
[[gnu::noinline]] void TreeGrower::prefilterCandidates(std::span<const int> nodeSamples, const PerClass<int>& counts) {
  const int total = counts[0] + counts[1];
  weights_.clear();
  for (const int sample : nodeSamples)
    weights_.push_back(multiplicities_[sample] * (1 + (design_.classLabels[sample] << 16)));
  // A bin packs its sample count (low 16 bits) and class 1 count (high 16 bits). The dot product of the cumulative
  // counts with `factors` is the imbalance of `TwoClassGini`.
  const Int4 factors = Int4{} + ((total << 16) | (-counts[1] & 0xFFFF));
  gains_.clear();
  for (size_t first = 0; first < candidates_.size(); first += 4) {
    for (size_t lane = 0; lane < std::min<size_t>(4, candidates_.size() - first); ++lane) {
      const std::uint16_t* minRanks = genes_[candidates_[first + lane]].minRanks;
      int* cells = reinterpret_cast<int*>(rankHistogram_.data()) + lane;
      const int* weight = weights_.data();
#pragma unroll 4
      for (const int sample : nodeSamples) cells[size_t{minRanks[sample]} * 4] += *weight++;
    }
    Int4 lowCounts{};
    const auto accumulateGain = [&](Int4& bin) {
      lowCounts += std::exchange(bin, Int4{});
      const Float4 lowCount = __builtin_convertvector(lowCounts & 0xFFFF, Float4);
      const Float4 imbalance = __builtin_convertvector(multiplyAddPairs(lowCounts, factors), Float4);
      return imbalance * imbalance / (lowCount * (static_cast<float>(total) - lowCount));
    };
    std::array<Float4, 4> maxGains{};
    for (Int4* bin = rankHistogram_.data(); bin != std::to_address(rankHistogram_.end()); bin += 4) {
#pragma unroll
      for (int i = 0; i < 4; ++i) maxGains[i] = elementwiseMax(maxGains[i], accumulateGain(bin[i]));
    }
    const Float4 maxGain =
        elementwiseMax(elementwiseMax(maxGains[0], maxGains[1]), elementwiseMax(maxGains[2], maxGains[3]));
    for (int lane = 0; lane < 4; ++lane) gains_.push_back(maxGain[lane]);
  }
  const float minGain = std::ranges::max(gains_) * (1 - 1e-5F);
  size_t retainedCount = 0;
  for (size_t i = 0; i < candidates_.size(); ++i) {
    if (gains_[i] >= minGain) candidates_[retainedCount++] = candidates_[i];
  }
  candidates_.resize(retainedCount);
}

template <class Criterion>
[[gnu::noinline]] TreeGrower::NodeSplit TreeGrower::findBestSplit(std::span<const int> nodeSamples,
                                                                  const PerClass<int>& counts) {
  const NodeSamples node{nodeSamples, multiplicities_.data(), design_.classLabels.data(), counts,
                         std::accumulate(counts.begin(), counts.end(), 0.0)};
  const Criterion criterion(node, increments_);
  NodeSplit bestSplit;
  for (const int gene : candidates_) {
    evaluateGene(gene, nodeSamples, criterion, bestSplit);
    // A split into two pure children has the maximum possible gain.
    if (std::is_same_v<Criterion, TwoClassGini> &&
        bestSplit.gain * kMinImprovementFactor >= 1.0 * counts[0] * counts[1])
      break;
  }
  return bestSplit;
}

Tree TreeGrower::grow(std::span<const int> multiplicities, int candidateCount, Seed seed,
                      const SampleIndices* testSamples) {
  multiplicities_ = multiplicities;
  samples_.resize(multiplicities.size());
  size_t drawnCount = 0;
  for (int sample = 0; sample < getSize(multiplicities); ++sample) {
    samples_[drawnCount] = sample;
    drawnCount += multiplicities[sample] > 0 ? 1 : 0;
  }
  struct PendingNode {
    std::span<int> nodeSamples;
    std::span<int> testSamples;
    Seed seed;
  };
  SampleIndices trackedSamples = testSamples != nullptr ? *testSamples : SampleIndices();
  Tree tree(1);
  std::vector<PendingNode> pendingNodes{{std::span(samples_).first(drawnCount), trackedSamples, seed}};
  tree.reserve(32);
  pendingNodes.reserve(32);
  for (int index = 0; index < getSize(tree); ++index) {
    const auto [nodeSamples, nodeTestSamples, nodeSeed] = pendingNodes[index];
    if (testSamples != nullptr && nodeTestSamples.empty()) continue;
    const PerClass<int> counts = countWeightedClasses(nodeSamples, multiplicities.data(), design_);
    TreeNode& node = tree[index];
    node.label = argmax(counts);
    node.correctCount = counts[node.label];
    node.sampleCount = std::accumulate(counts.begin(), counts.end(), 0);
    if (node.correctCount == node.sampleCount) continue;

    Random random(nodeSeed);
    drawCandidates(candidateCount, random);
    NodeSplit bestSplit;
    if (impurity_ == Impurity::entropy) {
      bestSplit = findBestSplit<MulticlassCriterion<true>>(nodeSamples, counts);
    } else if (design_.classCount == 2) {
      if (candidates_.size() > 2 && kMaxRanksPerSample * nodeSamples.size() > rankHistogram_.size())
        prefilterCandidates(nodeSamples, counts);
      bestSplit = findBestSplit<TwoClassGini>(nodeSamples, counts);
    } else {
      bestSplit = findBestSplit<MulticlassCriterion<false>>(nodeSamples, counts);
    }
    if (bestSplit.gene == TreeNode::kLeaf) continue;
    const double* values = genes_[bestSplit.gene].values;
    node.gene = bestSplit.gene;
    node.cutoff = midpoint(values[bestSplit.lowSample], values[bestSplit.highSample]);
    node.lowChild = getSize(tree);
    const size_t lowCount = partitionSamples(nodeSamples, values, node.cutoff);
    const size_t testLowCount = partitionSamples(nodeTestSamples, values, node.cutoff);
    pendingNodes.push_back({nodeSamples.first(lowCount), nodeTestSamples.first(testLowCount), random()});
    pendingNodes.push_back({nodeSamples.subspan(lowCount), nodeTestSamples.subspan(testLowCount), random()});
    tree.resize(tree.size() + 2);
  }
  return tree;
}

}  // namespace monogene
