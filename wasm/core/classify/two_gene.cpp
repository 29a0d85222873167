// The two-gene classifiers: each of the two top-ranked genes gets a single-gene rule, and one of the rules predicts.
#include "classify/catalogue.hpp"
#include "classify/cutoff_fitter.hpp"

namespace monogene {
namespace {

struct GeneRule {
  int gene;
  CutoffRule rule;
  /// The training mean of |x|, by which the distance from the cutoff is normalised.
  double scale;

  [[nodiscard]] double computeDistance(double value) const { return std::abs(value - rule.cut) / scale; }
};

/// Predicts with the gene that has the largest normalised distance from its cutoff; the first in a tie.
class CutoffsModel : public Model {
 public:
  explicit CutoffsModel(std::vector<GeneRule> rules) : rules_(std::move(rules)) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    Prediction prediction;
    double maxDistance = -1;
    for (const GeneRule& geneRule : rules_) {
      const auto& [gene, rule, scale] = geneRule;
      const double distance = geneRule.computeDistance(sample[gene]);
      if (!(distance > maxDistance)) continue;
      maxDistance = distance;
      prediction = rule.predict(sample[gene]);
      for (double& classScore : prediction.classScores) classScore /= scale;
    }
    return prediction;
  }

  [[nodiscard]] Json save() const override {
    Json rules = Json::array();
    for (const auto& [gene, rule, scale] : rules_)
      rules.push_back({{"gene", gene}, {"rule", rule.save()}, {"scale", scale}});
    return {{"kind", "cuts"}, {"rules", rules}};
  }

 private:
  std::vector<GeneRule> rules_;
};

/// Of `rules`, those of the first and the second gene, keeps the one that fits better; the first in a tie.
void keepBetterRule(std::vector<GeneRule>& rules) {
  rules = {rules.back().rule.correctCount > rules.front().rule.correctCount ? rules.back() : rules.front()};
}

class TwoGeneFastPath : public FastPath {
 public:
  TwoGeneFastPath(const Matrix& values, const CutoffGoal& goal, bool keepsBothRules)
      : values_(values), fitter_(values, goal), keepsBothRules_(keepsBothRules) {}

  void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) override {
    std::vector<GeneRule> rules;
    for (const int gene : selection.getGenes(0))
      rules.push_back({gene, fitter_.fitRule(fold, gene), computeScale(*fold.split, gene)});
    if (rules.back().gene == selection.bestGene) std::ranges::reverse(rules);
    if (!keepsBothRules_) keepBetterRule(rules);
    const auto isBorderline = [&](int sample) {
      const double ratio = rules.front().computeDistance(values_(rules.front().gene, sample)) /
                           rules.back().computeDistance(values_(rules.back().gene, sample));
      return std::abs(ratio - 1) < 1e-9;
    };
    // The scales are summed in another order than in a refit, so only a refit decides between equal distances.
    if (rules.size() > 1 && std::ranges::any_of(fold.split->test, isBorderline)) return;
    const CutoffsModel model(std::move(rules));
    for (const int sample : fold.split->test)
      resultsByCutoff[0].predictions.push_back(model.predict(values_.col(sample)));
  }

 private:
  [[nodiscard, gnu::noinline]] double computeScale(const Split& split, int gene) const {
    const std::span<const double> row = getRow(values_, gene);
    double absoluteSum = 0;
    int observedCount = 0;
    for (const int sample : split.listTraining()) {
      if (isMissing(row[sample])) continue;
      absoluteSum += std::abs(row[sample]);
      ++observedCount;
    }
    return absoluteSum / observedCount;
  }

  const Matrix& values_;
  CutoffFitter fitter_;
  bool keepsBothRules_;
};

template <bool kKeepsBothRules>
class TwoGeneClassifier : public Classifier {
 public:
  explicit TwoGeneClassifier(const CutoffGoal& goal) : goal_(goal) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    std::vector<GeneRule> rules;
    for (int offset = 0; offset < features.geneCount(); ++offset) {
      const int gene = (features.bestGene + offset) % features.geneCount();
      const GeneValues sortedValues = features.getSortedGene(gene);
      double absoluteSum = 0;
      for (const Observation& observation : sortedValues.observed()) absoluteSum += std::abs(observation.value);
      rules.push_back(
          {gene, goal_.fitRule(sortedValues, features.design.positiveClass), absoluteSum / sortedValues.size()});
    }
    if (!kKeepsBothRules) keepBetterRule(rules);
    return std::make_shared<CutoffsModel>(std::move(rules));
  }
  [[nodiscard]] bool acceptsMissing() const override { return true; }
  [[nodiscard]] std::unique_ptr<FastPath> makeFastPath(const Matrix& values) const override {
    return std::make_unique<TwoGeneFastPath>(values, goal_, kKeepsBothRules);
  }

 private:
  CutoffGoal goal_;
};

}  // namespace

ClassifierEntry entries::tgc1() {
  return {.id = "tgc-1",
          .name = "TGC-1",
          .summary = "Of the two best genes, the one whose cut-off fits the training samples better.",
          .citation = "Wang X (2012). Robust two-gene classifiers for cancer prediction. Genomics 99:90.",
          .usage = Usage::compared,
          .fixedGeneCount = 2,
          .supportsMulticlass = false,
          .isParallelisable = false,
          .cutoffSupport = CutoffSupport::values,
          .make = makeWithCutoffGoal<TwoGeneClassifier<false>>};
}

ClassifierEntry entries::tgc2() {
  ClassifierEntry entry = tgc1();
  entry.id = "tgc-2";
  entry.name = "TGC-2";
  entry.summary = "Of the two best genes, the one that lies further from its cut-off in each sample.";
  entry.make = makeWithCutoffGoal<TwoGeneClassifier<true>>;
  return entry;
}

ModelPtr loaders::cuts(const Json& json, const ModelShape& shape) {
  ModelShape::require(shape.classCount == 2 && !json.at("rules").empty());
  std::vector<GeneRule> rules;
  for (const Json& ruleJson : json.at("rules")) {
    rules.push_back(
        {shape.parseGeneIndex(ruleJson.at("gene")), CutoffRule::load(ruleJson.at("rule")), ruleJson.at("scale")});
  }
  return std::make_shared<CutoffsModel>(std::move(rules));
}

}  // namespace monogene
