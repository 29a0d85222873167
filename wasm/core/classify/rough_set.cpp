// Rough-set rules from the one gene or pair of genes on which the class depends most (Wang and Gotoh 2009).
#include "classify/catalogue.hpp"
#include "classify/rules.hpp"

namespace monogene {
namespace {

class RoughSetModel : public Model {
 public:
  explicit RoughSetModel(RuleSet ruleSet) : ruleSet_(std::move(ruleSet)) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    const auto rule =
        std::ranges::find_if(ruleSet_.rules, [&](const IntervalRule& candidate) { return candidate.matches(sample); });
    return rule == ruleSet_.rules.end()
               ? Prediction{}
               : Prediction::fromConfidence(rule->label, 1.0 * rule->correctCount / rule->coveredCount,
                                            getSize(ruleSet_.classSizes));
  }
  [[nodiscard]] Json save() const override { return ruleSet_.save("rules"); }

 private:
  RuleSet ruleSet_;
};

class RoughSetClassifier : public Classifier {
 public:
  explicit RoughSetClassifier(double minPurity) : minPurity_(minPurity) {}

  // Maximises the number of covered samples. Ties go to more correct samples, then to one gene over two, then to the
  // lower gene indices.
  [[nodiscard]] FitResult fit(const Features& features) const override {
    const std::vector<DiscreteGene> genes = discretiseGenes(features);
    RuleSet bestRules{{}, countClassSizes(features.design, makeIndexRange(features.size()))};
    std::pair bestScore(0, 0);
    const auto evaluatePair = [&](const DiscreteGene& firstGene, const DiscreteGene& secondGene) {
      std::pair score(0, 0);
      forEachPureCell(firstGene, secondGene, features.design, [&](int, int, const IntervalRule& rule) {
        score = {score.first + rule.coveredCount, score.second + rule.correctCount};
      });
      if (score <= bestScore) return;
      bestScore = score;
      bestRules.rules.clear();
      forEachPureCell(firstGene, secondGene, features.design, [&](int i, int j, IntervalRule rule) {
        rule.conditions = {firstGene.makeCondition(i)};
        if (&firstGene != &secondGene) rule.conditions.push_back(secondGene.makeCondition(j));
        bestRules.rules.push_back(std::move(rule));
      });
    };
    for (const DiscreteGene& gene : genes) evaluatePair(gene, gene);
    for (size_t i = 0; i < genes.size(); ++i) {
      for (size_t j = i + 1; j < genes.size(); ++j) evaluatePair(genes[i], genes[j]);
    }
    GeneIndices usedGenes = bestRules.compactGeneIndices();
    return {std::make_shared<RoughSetModel>(std::move(bestRules)), std::move(usedGenes)};
  }

  [[nodiscard]] bool acceptsMissing() const override { return true; }

 private:
  template <class Visit>
  void forEachPureCell(const DiscreteGene& firstGene, const DiscreteGene& secondGene, const Design& design,
                       Visit visit) const {
    const int columnCount = secondGene.discretisation.size();
    Eigen::ArrayXXi counts = Eigen::ArrayXXi::Zero(
        design.classCount, static_cast<Eigen::Index>(firstGene.discretisation.size()) * columnCount);
    for (size_t sample = 0; sample < design.classLabels.size(); ++sample) {
      if (firstGene.intervalIndices[sample] >= 0 && secondGene.intervalIndices[sample] >= 0)
        ++counts(design.classLabels[sample],
                 firstGene.intervalIndices[sample] * columnCount + secondGene.intervalIndices[sample]);
    }
    for (int cell = 0; cell < counts.cols(); ++cell) {
      const int label = argmax(counts.col(cell));
      const IntervalRule rule{{}, label, counts.col(cell).sum(), counts(label, cell)};
      if (rule.coveredCount > 0 && 1.0 * rule.correctCount / rule.coveredCount >= minPurity_)
        visit(cell / columnCount, cell % columnCount, rule);
    }
  }

  double minPurity_;
};

}  // namespace

ClassifierEntry entries::roughSet() {
  return {.id = "rough-set",
          .name = "Rough set",
          .summary = "IF–THEN rules from the intervals of one or two genes; impure intervals give no prediction.",
          .citation =
              "Wang X, Gotoh O (2009). Accurate molecular classification of cancer using simple rules. BMC Med "
              "Genomics 2:64.",
          .options = {{.id = "purity",
                       .label = "Minimum purity of a rule",
                       .defaultValue = 0.8,
                       .min = 0.51,
                       .max = 1,
                       .grid = {0.7, 0.8, 0.9, 1}}},
          .selector = "alpha-degree",
          .defaultTop = 50,
          .maxGeneCount = 500,
          .relativeFitCost = 10,
          .cutoffSupport = CutoffSupport::never,
          .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
            return std::make_shared<RoughSetClassifier>(options.at("purity"));
          }};
}

ModelPtr loaders::rules(const Json& json, const ModelShape& shape) {
  return std::make_shared<RoughSetModel>(RuleSet::load(json, shape));
}

}  // namespace monogene
