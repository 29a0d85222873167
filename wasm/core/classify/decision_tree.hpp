#pragma once

#include "classify/model.hpp"

namespace monogene {

/// A node of a binary decision tree.
struct TreeNode {
  static constexpr int kLeaf = -1;

  /// The index of the gene on which the node splits, or `kLeaf`.
  int gene = kLeaf;
  /// The index of the child for values at or below `cutoff`; the other child is at `lowChild` + 1.
  int lowChild = 0;
  double cutoff = 0;
  /// The majority class of the node's training samples; the lowest index in a tie.
  int label = 0;
  /// The number of training samples in the node, and the number of those in class `label`.
  int sampleCount = 0;
  int correctCount = 0;
};

/// The root is first, and children follow their parents.
using Tree = std::vector<TreeNode>;

/// Returns the leaf of `tree` that a sample reaches; `getValue(gene)` returns the sample's value of a gene.
template <class GetValue>
const TreeNode& findLeaf(const Tree& tree, GetValue getValue) {
  const TreeNode* node = tree.data();
  while (node->gene != TreeNode::kLeaf) node = &tree[node->lowChild + (getValue(node->gene) <= node->cutoff ? 0 : 1)];
  return *node;
}

/// Serialises `tree` as an array of nodes.
Json saveTree(const Tree& tree);
/// Deserialises the output of `saveTree`. Throws InputError if an index is inconsistent with `shape` or with the tree.
Tree loadTree(const Json& json, const ModelShape& shape);

}  // namespace monogene
