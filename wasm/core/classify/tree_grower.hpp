#pragma once

#include "classify/decision_tree.hpp"

namespace monogene {

/// Non-owning views of one gene's values and sort order. All but `order` are indexed by sample.
struct SortedGene {
  const double* values;
  /// The sample indices in ascending order of value.
  const std::uint16_t* order;
  /// Each sample's index in `order`.
  const std::uint16_t* ranks;
  /// The lowest rank among the samples with the same value.
  const std::uint16_t* minRanks;
};

/// Sorts the genes of a matrix on demand, each once for any number of trees.
class GeneSortCache {
 public:
  explicit GeneSortCache(const Matrix& values) : values_(values), orders_(values), ranksByGene_(values.rows()) {}

  /// Returns views of the rows `genes`, which are valid for the lifetime of the cache.
  std::vector<SortedGene> getSortedGenes(std::span<const int> genes);
  /// Whether a gene that has been sorted has a value in every sample.
  [[nodiscard]] bool isComplete(int gene) const { return getSize(orders_[gene]) == getSampleCount(values_); }

 private:
  const Matrix& values_;
  SampleOrders orders_;
  std::vector<std::vector<std::uint16_t>> ranksByGene_;
};

/// Grows trees until their leaves are pure or cannot be split.
class TreeGrower {
 public:
  enum class Impurity : std::uint8_t { gini, entropy };

  TreeGrower(std::vector<SortedGene> genes, const Design& design, Impurity impurity);

  /// Grows one tree, whose gene indices refer to the constructor's `genes`.
  /// @param multiplicities How many times each sample of the design occurs in the training set.
  /// @param candidateCount The number of random genes tried at each split. If it covers all genes, ties go to the
  /// lowest index.
  /// @param testSamples If not null, only the nodes that these samples reach are expanded. Their predictions are
  /// unaffected, since each node has its own random stream.
  Tree grow(std::span<const int> multiplicities, int candidateCount, Seed seed,
            const SampleIndices* testSamples = nullptr);

 private:
  struct NodeSplit {
    double gain = -1;
    int gene = TreeNode::kLeaf;
    /// The adjacent samples below and above the cutoff.
    int lowSample = 0;
    int highSample = 0;
  };

  template <class Criterion>
  NodeSplit findBestSplit(std::span<const int> nodeSamples, const PerClass<int>& counts);
  void drawCandidates(int candidateCount, Random& random);
  void prefilterCandidates(std::span<const int> nodeSamples, const PerClass<int>& counts);
  template <class Criterion>
  void evaluateGene(int gene, std::span<const int> nodeSamples, Criterion criterion, NodeSplit& bestSplit);

  std::vector<SortedGene> genes_;
  const Design& design_;
  Impurity impurity_;
  std::span<const int> multiplicities_;
  std::vector<int> genePermutation_;
  std::vector<int> candidates_;
  /// For `prefilterCandidates`: the packed class counts at each rank, for four genes.
  std::vector<Int4> rankHistogram_;
  std::vector<int> weights_;
  std::vector<float> gains_;
  SampleIndices samples_;
  std::vector<std::uint64_t> rankBitset_;
  std::vector<std::array<double, 2>> increments_;
};

}  // namespace monogene
