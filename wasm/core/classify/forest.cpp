// Breiman's random forest of Gini trees.
#include "classify/catalogue.hpp"
#include "classify/tree_grower.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

struct ForestOptions {
  int treeCount;
  /// The number of genes tried at each split; 0 for the square root of the gene count.
  int candidateCount;
};

std::vector<Tree> growForest(std::vector<SortedGene> genes, const Design& design, const SampleIndices& train,
                             const ForestOptions& options, Seed seed, const SampleIndices* testSamples = nullptr) {
  const int candidateCount =
      options.candidateCount > 0 ? options.candidateCount : static_cast<int>(std::sqrt(getSize(genes)));
  TreeGrower grower(std::move(genes), design, TreeGrower::Impurity::gini);
  std::vector<Tree> trees;
  std::vector<int> multiplicities;
  while (getSize(trees) < options.treeCount) {
    Random random(deriveSeed(seed, RandomStream::tree, getSize(trees)));
    multiplicities.assign(design.classLabels.size(), 0);
    for (int i = 0; i < getSize(train); ++i) ++multiplicities[train[random.nextIndex(getSize(train))]];
    trees.push_back(grower.grow(multiplicities, candidateCount, random(), testSamples));
  }
  return trees;
}

template <class GetValue>
Prediction predictByTreeVote(const std::vector<Tree>& trees, int classCount, GetValue getValue) {
  Vector votes = Vector::Zero(classCount);
  for (const Tree& tree : trees) ++votes[findLeaf(tree, getValue).label];
  return Prediction::fromClassScores(votes);
}

class ForestModel : public Model {
 public:
  ForestModel(std::vector<Tree> trees, int classCount) : trees_(std::move(trees)), classCount_(classCount) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    return predictByTreeVote(trees_, classCount_, [&](int gene) { return sample[gene]; });
  }

  [[nodiscard]] Json save() const override {
    Json trees = Json::array();
    for (const Tree& tree : trees_) trees.push_back(saveTree(tree));
    return {{"kind", "forest"}, {"trees", std::move(trees)}};
  }

 private:
  std::vector<Tree> trees_;
  int classCount_;
};

/// Grows the trees directly on the study's matrix, so that each gene is sorted once for all folds, and expands only the
/// nodes that a test sample reaches.
class ForestFastPath : public FastPath {
 public:
  ForestFastPath(const Matrix& values, const ForestOptions& options)
      : values_(values), options_(options), sortCache_(values) {}

  void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) override {
    const Split& split = *fold.split;
    const SampleIndices train = split.listTraining();
    for (int cutoffIndex = 0; cutoffIndex < getSize(resultsByCutoff); ++cutoffIndex) {
      const GeneIndices genes = selection.getGenes(cutoffIndex);
      std::vector<SortedGene> sortedGenes = sortCache_.getSortedGenes(genes);
      // Missing values are imputed with the training mean, so incomplete genes are sorted again in each fold.
      std::vector<int> incompleteGenes = makeIndexRange(getSize(genes));
      std::erase_if(incompleteGenes, [&](int index) { return sortCache_.isComplete(genes[index]); });
      Matrix imputedValues(incompleteGenes.size(), values_.cols());
      for (int i = 0; i < getSize(incompleteGenes); ++i) {
        const auto row = values_.row(genes[incompleteGenes[i]]).array();
        imputedValues.row(i) =
            row.isNaN().select(computeMoments(getRow(values_, genes[incompleteGenes[i]]), train).mean, row);
      }
      std::optional<GeneSortCache> imputedSortCache;
      if (!incompleteGenes.empty()) {
        const std::vector<SortedGene> imputedGenes =
            imputedSortCache.emplace(imputedValues).getSortedGenes(makeIndexRange(getSize(incompleteGenes)));
        for (size_t i = 0; i < incompleteGenes.size(); ++i) sortedGenes[incompleteGenes[i]] = imputedGenes[i];
      }
      const auto trees = growForest(sortedGenes, *fold.design, train, options_, split.seed, &split.test);
      for (const int sample : split.test)
        resultsByCutoff[cutoffIndex].predictions.push_back(predictByTreeVote(
            trees, fold.design->classCount, [&](int gene) { return sortedGenes[gene].values[sample]; }));
    }
  }

 private:
  const Matrix& values_;
  ForestOptions options_;
  GeneSortCache sortCache_;
};

class ForestClassifier : public Classifier {
 public:
  explicit ForestClassifier(const ForestOptions& options) : options_(options) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    GeneSortCache sortCache(features.values);
    auto trees = growForest(sortCache.getSortedGenes(makeIndexRange(features.geneCount())), features.design,
                            makeIndexRange(features.size()), options_, features.seed);
    return std::make_shared<ForestModel>(std::move(trees), features.design.classCount);
  }

  [[nodiscard]] std::unique_ptr<FastPath> makeFastPath(const Matrix& values) const override {
    return std::make_unique<ForestFastPath>(values, options_);
  }

 private:
  ForestOptions options_;
};

}  // namespace

ClassifierEntry entries::rf() {
  return {.id = "rf",
          .name = "RF",
          .summary = "Random forest: the vote of many trees, each grown on a bootstrap sample.",
          .citation = "Breiman L (2001). Random forests. Machine Learning 45:5.",
          .usage = Usage::compared,
          .options = {{.id = "trees",
                       .label = "Trees in the forest",
                       .kind = Option::Kind::integer,
                       .defaultValue = 100,
                       .min = 1,
                       .max = 10'000},
                      {.id = "candidates",
                       .label = "Candidate genes per split",
                       .kind = Option::Kind::integer,
                       .defaultValue = "sqrt",
                       .min = 1,
                       .max = 1e6,
                       .keywords = {"sqrt"}}},
          .hasLargeModel = true,
          .relativeFitCost = 200,
          .matrixCount = 1.8,
          .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
            return std::make_shared<ForestClassifier>(ForestOptions{
                options.at("trees"), static_cast<int>(toOptionalNumber(options.at("candidates")).value_or(0))});
          }};
}

ModelPtr loaders::forest(const Json& json, const ModelShape& shape) {
  std::vector<Tree> trees;
  for (const Json& tree : json.at("trees")) trees.push_back(loadTree(tree, shape));
  ModelShape::require(!trees.empty());
  return std::make_shared<ForestModel>(std::move(trees), shape.classCount);
}

}  // namespace monogene
