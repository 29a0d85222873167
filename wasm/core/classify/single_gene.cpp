// Wang and Simon's single-gene classifiers: the top-ranked gene, split by default at its minimum-entropy cutoff.
#include "classify/single_gene.hpp"

#include "classify/catalogue.hpp"
#include "classify/cutoff_fitter.hpp"

namespace monogene {
namespace {

class SingleGeneModel : public Model {
 public:
  explicit SingleGeneModel(const CutoffRule& rule) : rule_(rule) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override { return rule_.predict(sample[0]); }
  [[nodiscard]] Json save() const override { return {{"kind", "cut"}, {"rule", rule_.save()}}; }
  [[nodiscard]] double cutoff() const override { return rule_.cut; }

 private:
  CutoffRule rule_;
};

class SingleGeneFastPath : public FastPath {
 public:
  SingleGeneFastPath(const Matrix& values, const CutoffGoal& goal) : values_(values), fitter_(values, goal) {}

  void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) override {
    const CutoffRule rule = fitter_.fitRule(fold, selection.bestGene);
    resultsByCutoff[0].cutoff = rule.cut;
    resultsByCutoff[0].predictions.reserve(fold.split->test.size());
    for (const int sample : fold.split->test)
      resultsByCutoff[0].predictions.push_back(rule.predict(values_(selection.bestGene, sample)));
  }

 private:
  const Matrix& values_;
  CutoffFitter fitter_;
};

class SingleGeneClassifier : public Classifier {
 public:
  explicit SingleGeneClassifier(const CutoffGoal& goal) : goal_(goal) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    return std::make_shared<SingleGeneModel>(goal_.fitRule(features.getSortedGene(0), features.design.positiveClass));
  }
  [[nodiscard]] bool acceptsMissing() const override { return true; }
  [[nodiscard]] std::unique_ptr<FastPath> makeFastPath(const Matrix& values) const override {
    return std::make_unique<SingleGeneFastPath>(values, goal_);
  }

 private:
  CutoffGoal goal_;
};

ClassifierEntry makeSingleGeneEntry(ClassifierEntry entry) {
  entry.citation =
      "Wang X, Simon R (2011). Microarray-based cancer prediction using single genes. BMC Bioinformatics 12:391.";
  entry.fixedGeneCount = 1;
  entry.supportsMulticlass = false;
  entry.isParallelisable = false;
  entry.cutoffSupport = CutoffSupport::values;
  entry.make = makeWithCutoffGoal<SingleGeneClassifier>;
  return entry;
}

}  // namespace

ModelPtr makeSingleGeneModel(const CutoffRule& rule) { return std::make_shared<SingleGeneModel>(rule); }

ClassifierEntry entries::sgcT() {
  return makeSingleGeneEntry({.id = "sgc-t",
                              .name = "SGC-t",
                              .summary = "One gene, selected by the t-test, with one cut-off.",
                              .usage = Usage::verdict,
                              .selectors = {"t", "welch", "list"}});
}

ClassifierEntry entries::sgcW() {
  return makeSingleGeneEntry({.id = "sgc-w",
                              .name = "SGC-W",
                              .summary = "One gene, selected by the Wilcoxon rank-sum test, with one cut-off.",
                              .usage = Usage::verdict,
                              .selector = "wilcoxon",
                              .selectors = {"wilcoxon", "list"}});
}

ClassifierEntry entries::sgc() {
  return makeSingleGeneEntry(
      {.id = "sgc", .name = "Single gene", .summary = "One gene, from any selector, with one cut-off."});
}

ModelPtr loaders::cut(const Json& json, const ModelShape& shape) {
  ModelShape::require(shape.geneCount == 1 && shape.classCount == 2);
  return std::make_shared<SingleGeneModel>(CutoffRule::load(json.at("rule")));
}

}  // namespace monogene
