#include "method/selected_model.hpp"

#include "classify/catalogue.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

/// Extracts the selected genes from a sample, imputes their missing values, and passes them to the classifier's model.
class SelectedModel : public Model {
 public:
  SelectedModel(GeneIndices genes, Vector imputedValues, ModelPtr inner)
      : genes_(std::move(genes)), imputedValues_(std::move(imputedValues)), inner_(std::move(inner)) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override { return predictWithCovariates(sample, {}); }
  [[nodiscard]] Prediction predictWithCovariates(const Sample& sample,
                                                 std::span<const double> covariates) const override {
    if (!inner_) return {};
    boost::container::small_vector<double, kInlineGeneCount> selectedValues(genes_.size(),
                                                                            boost::container::default_init);
    for (int i = 0; i < getSize(genes_); ++i) {
      const double value = sample[genes_[i]];
      selectedValues[i] = isMissing(value) && imputedValues_.size() > 0 ? imputedValues_[i] : value;
    }
    return inner_->predictWithCovariates(Eigen::Map<const Vector>(selectedValues.data(), getSize(genes_)), covariates);
  }

  [[nodiscard]] Json save() const override {
    return {{"kind", "selected"},
            {"genes", genes_},
            {"fill", toJson(imputedValues_)},
            {"model", inner_ ? inner_->save() : Json()}};
  }

 private:
  /// A prediction from up to this many genes allocates no memory.
  static constexpr size_t kInlineGeneCount = 32;

  GeneIndices genes_;
  Vector imputedValues_;
  ModelPtr inner_;
};

FoldResult makeFoldResult(GeneIndices genes, Vector imputedValues, const ModelPtr& inner) {
  FoldResult result;
  result.setGenes(genes, true);
  result.cutoff = inner ? inner->cutoff() : kMissing;
  result.model = std::make_shared<SelectedModel>(std::move(genes), std::move(imputedValues), inner);
  return result;
}

}  // namespace

FoldResult fitOnGenes(const Classifier& classifier, const TrainingSet& training, std::span<const int> genes,
                      int bestGene) {
  if (genes.empty()) return makeFoldResult({}, {}, nullptr);
  Features features{training.copyValues(genes), training.copyDesign(), training.seed()};
  Vector imputedValues = classifier.acceptsMissing() ? Vector() : imputeMeans(features.values);
  features.bestGene = static_cast<int>(std::ranges::find(genes, bestGene) - genes.begin());
  const FitResult fitResult = classifier.fit(features);
  if (!fitResult.genes) return makeFoldResult({genes.begin(), genes.end()}, std::move(imputedValues), fitResult.model);
  GeneIndices usedGenes;
  for (const int index : *fitResult.genes) usedGenes.push_back(genes[index]);
  return makeFoldResult(std::move(usedGenes),
                        imputedValues.size() > 0 ? Vector(imputedValues(*fitResult.genes)) : fitResult.imputedValues,
                        fitResult.model);
}

FoldResult makeFoldResult(const FitResult& fitResult) {
  return makeFoldResult(fitResult.genes.value_or(GeneIndices()), fitResult.imputedValues, fitResult.model);
}

ModelPtr loadSelectedModel(const Json& json, const ModelShape& shape) {
#define MONOGENE_LOADER(name) {#name, loaders::name},
  static const std::map<std::string, ModelPtr (*)(const Json&, const ModelShape&)> kLoaders{
      MONOGENE_MODELS(MONOGENE_LOADER)};
  GeneIndices genes;
  for (const Json& gene : json.at("genes")) genes.push_back(shape.parseGeneIndex(gene));
  Vector imputedValues = ModelShape::parseVector(json.at("fill"), json.at("fill").empty() ? 0 : getSize(genes));
  const Json& inner = json.at("model");
  if (inner.is_null()) return makeFoldResult({}, {}, nullptr).model;
  const auto loader = kLoaders.find(inner.at("kind"));
  ModelShape::require(loader != kLoaders.end());
  const ModelPtr model = loader->second(inner, {getSize(genes), shape.classCount});
  return makeFoldResult(std::move(genes), std::move(imputedValues), model).model;
}

}  // namespace monogene
