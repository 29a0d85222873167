#include "classify/decision_tree.hpp"

namespace monogene {

Json saveTree(const Tree& tree) {
  Json nodes = Json::array();
  for (const TreeNode& node : tree) {
    Json nodeJson{{"label", node.label}, {"size", node.sampleCount}, {"right", node.correctCount}};
    if (node.gene != TreeNode::kLeaf)
      nodeJson.update({{"gene", node.gene}, {"cut", node.cutoff}, {"low", node.lowChild}});
    nodes.push_back(std::move(nodeJson));
  }
  return nodes;
}

Tree loadTree(const Json& json, const ModelShape& shape) {
  ModelShape::require(json.is_array() && !json.empty());
  Tree tree;
  for (const Json& nodeJson : json) {
    TreeNode node{.label = shape.parseLabel(nodeJson.at("label")),
                  .sampleCount = ModelShape::parseIndex(nodeJson.at("size"), 1 << 24)};
    node.correctCount = ModelShape::parseIndex(nodeJson.at("right"), node.sampleCount + 1);
    if (nodeJson.contains("gene")) {
      node.gene = shape.parseGeneIndex(nodeJson.at("gene"));
      node.cutoff = nodeJson.at("cut");
      node.lowChild = ModelShape::parseIndex(nodeJson.at("low"), getSize(json) - 1);
      ModelShape::require(node.lowChild > getSize(tree));
    }
    tree.push_back(node);
  }
  return tree;
}

}  // namespace monogene
