// Top-scoring pairs (Geman et al. 2004; Tan et al. 2005).
#include "classify/catalogue.hpp"
#include "pairs/pair_search.hpp"

namespace monogene {
namespace {

class PairsModel : public Model {
 public:
  explicit PairsModel(std::vector<GenePair> pairs) : pairs_(std::move(pairs)) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    int voteMargin = 0;
    for (const auto [first, second, classIfFirstLower] : pairs_) {
      const int sign =
          static_cast<int>(sample[first] < sample[second]) - static_cast<int>(sample[first] > sample[second]);
      voteMargin += classIfFirstLower == 0 ? sign : -sign;
    }
    return voteMargin == 0 ? Prediction{} : Prediction::fromMargin(voteMargin);
  }

  [[nodiscard]] Json save() const override {
    Json pairs = Json::array();
    for (const auto [first, second, classIfFirstLower] : pairs_) {
      pairs.push_back({{"first", first}, {"second", second}, {"lowerVotes", classIfFirstLower}});
    }
    return {{"kind", "pairs"}, {"pairs", pairs}};
  }

 private:
  std::vector<GenePair> pairs_;
};

class TopPairsClassifier : public Classifier {
 public:
  explicit TopPairsClassifier(int pairCount) : pairCount_(pairCount) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    const Fold fullFold{std::make_shared<Design>(features.design),
                        makeFullSplit(makeIndexRange(features.size()), {}, features.seed)};
    return fitPerFold(features.values, {&fullFold, 1}).front();
  }

  [[nodiscard]] std::vector<FitResult> fitPerFold(const Matrix& values, FoldSpan folds) const override {
    std::vector<FitResult> models;
    for (std::vector<GenePair>& pairs : findTopPairs(values, folds, pairCount_)) {
      if (pairs.size() % 2 == 0 && !pairs.empty()) pairs.pop_back();
      GeneIndices usedGenes;
      for (GenePair& pair : pairs)
        pair = {findOrAppendGene(usedGenes, pair.first), findOrAppendGene(usedGenes, pair.second),
                pair.classIfFirstLower};
      models.emplace_back(std::make_shared<PairsModel>(std::move(pairs)), std::move(usedGenes));
    }
    return models;
  }

  [[nodiscard]] bool acceptsMissing() const override { return true; }

 private:
  int pairCount_;
};

}  // namespace

ClassifierEntry entries::tsp() {
  return {.id = "tsp",
          .name = "TSP",
          .summary = "Top-scoring pair: which of two genes is higher within the sample. It needs no common scale.",
          .citation =
              "Tan AC, Naiman DQ, Xu L, Winslow RL, Geman D (2005). Simple decision rules for classifying human "
              "cancers from gene expression profiles. Bioinformatics 21:3896.",
          .usage = Usage::compared,
          .selector = "none",
          .supportsMulticlass = false,
          .isParallelisable = false,
          .comparesPairs = true,
          .relativeFitCost = 200,
          .cutoffSupport = CutoffSupport::never,
          .matrixCount = 1.5,
          .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
            return std::make_shared<TopPairsClassifier>(options.value("pairs", 1));
          }};
}

ClassifierEntry entries::ktsp() {
  ClassifierEntry entry = tsp();
  entry.id = "ktsp";
  entry.name = "k-TSP";
  entry.summary = "The vote of several top-scoring pairs that share no gene.";
  entry.usage = Usage::onRequest;
  entry.options = {{.id = "pairs",
                    .label = "Pairs for k-TSP",
                    .kind = Option::Kind::oddInteger,
                    .defaultValue = 3,
                    .min = 1,
                    .max = 9,
                    .grid = {1, 3, 5, 7, 9}}};
  return entry;
}

ModelPtr loaders::pairs(const Json& json, const ModelShape& shape) {
  ModelShape::require(shape.classCount == 2);
  std::vector<GenePair> pairs;
  for (const Json& pair : json.at("pairs")) {
    pairs.push_back({shape.parseGeneIndex(pair.at("first")), shape.parseGeneIndex(pair.at("second")),
                     shape.parseLabel(pair.at("lowerVotes"))});
  }
  return std::make_shared<PairsModel>(std::move(pairs));
}

}  // namespace monogene
