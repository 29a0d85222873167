// A decision tree with entropy splits and cost-complexity pruning.
#include "classify/catalogue.hpp"
#include "classify/tree_grower.hpp"
#include "design/scorer.hpp"
#include "folds/splitters.hpp"

namespace monogene {
namespace {

/// The candidate penalties per split, in training errors. Inner cross-validation chooses one; the largest in a tie.
constexpr std::array kComplexityPenalties{0.0, 1.0, 1.5, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0, 34.0};

Tree pruneTree(Tree tree, double penalty) {
  std::vector<double> costs(tree.size());
  for (int index = getSize(tree) - 1; index >= 0; --index) {
    TreeNode& node = tree[index];
    costs[index] = node.sampleCount - node.correctCount;
    if (node.gene == TreeNode::kLeaf) continue;
    const double splitCost = costs[node.lowChild] + costs[node.lowChild + 1] + penalty;
    if (splitCost >= costs[index]) node.gene = TreeNode::kLeaf;
    costs[index] = std::min(costs[index], splitCost);
  }
  Tree prunedTree{tree.front()};
  for (size_t index = 0; index < prunedTree.size(); ++index) {
    if (prunedTree[index].gene == TreeNode::kLeaf) continue;
    const int lowChild = std::exchange(prunedTree[index].lowChild, getSize(prunedTree));
    prunedTree.insert(prunedTree.end(), {tree[lowChild], tree[lowChild + 1]});
  }
  return prunedTree;
}

class TreeModel : public Model {
 public:
  TreeModel(Tree tree, int classCount) : tree_(std::move(tree)), classCount_(classCount) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    const TreeNode& leaf = findLeaf(tree_, [&](int gene) { return sample[gene]; });
    return Prediction::fromConfidence(leaf.label, 1.0 * leaf.correctCount / std::max(leaf.sampleCount, 1), classCount_);
  }
  [[nodiscard]] Json save() const override { return {{"kind", "tree"}, {"nodes", saveTree(tree_)}}; }

 private:
  Tree tree_;
  int classCount_;
};

class EntropyTree : public Classifier {
 public:
  explicit EntropyTree(bool shouldPrune) : shouldPrune_(shouldPrune) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    GeneSortCache sortCache(features.values);
    TreeGrower grower(sortCache.getSortedGenes(makeIndexRange(features.geneCount())), features.design,
                      TreeGrower::Impurity::entropy);
    const auto growTree = [&](const SampleIndices& samples) {
      return grower.grow(countMultiplicities(samples, features.size()), features.geneCount(), 0);
    };
    Tree tree = growTree(makeIndexRange(features.size()));
    if (shouldPrune_) {
      std::vector scorers(kComplexityPenalties.size(), Scorer(features.design));
      for (const Fold& fold : makeInnerFolds(features.design, features.seed))
        scorePrunedTrees(growTree(fold.split->listTraining()), features, fold.split->test, scorers);
      const auto bestScorer = std::ranges::min_element(scorers.rbegin(), scorers.rend(), {}, &Scorer::loss);
      tree = pruneTree(std::move(tree), kComplexityPenalties[scorers.rend() - bestScorer - 1]);
    }
    GeneIndices usedGenes;
    for (TreeNode& node : tree) {
      if (node.gene != TreeNode::kLeaf) node.gene = findOrAppendGene(usedGenes, node.gene);
    }
    return {std::make_shared<TreeModel>(std::move(tree), features.design.classCount), usedGenes};
  }

 private:
  static void scorePrunedTrees(const Tree& fullTree, const Features& features, const SampleIndices& test,
                               std::vector<Scorer>& scorers) {
    for (size_t penaltyIndex = 0; penaltyIndex < kComplexityPenalties.size(); ++penaltyIndex) {
      const Tree tree = pruneTree(fullTree, kComplexityPenalties[penaltyIndex]);
      for (const int sample : test) {
        const int label = findLeaf(tree, [&](int gene) { return features.values(gene, sample); }).label;
        scorers[penaltyIndex].add(sample, label);
      }
    }
  }

  bool shouldPrune_;
};

}  // namespace

ClassifierEntry entries::tree() {
  return {.id = "tree",
          .name = "Decision tree",
          .summary = "A sequence of cut-offs on single genes, pruned by inner cross-validation.",
          .options = {{.id = "prune",
                       .label = "Prune",
                       .kind = Option::Kind::keyword,
                       .defaultValue = "yes",
                       .keywords = {"yes", "no"}}},
          .relativeFitCost = 60,
          .cutoffSupport = CutoffSupport::never,
          .matrixCount = 1.8,
          .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
            return std::make_shared<EntropyTree>(options.at("prune") == "yes");
          }};
}

ModelPtr loaders::tree(const Json& json, const ModelShape& shape) {
  return std::make_shared<TreeModel>(loadTree(json.at("nodes"), shape), shape.classCount);
}

}  // namespace monogene
