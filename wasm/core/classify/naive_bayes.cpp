// Gaussian naive Bayes, with scikit-learn's variances and smoothing.
#include "classify/catalogue.hpp"
#include "classify/class_moments.hpp"

namespace monogene {
namespace {

/// `means` and `variances` are genes × classes.
class BayesModel : public Model {
 public:
  BayesModel(Matrix means, Matrix variances, Vector priors)
      : means_(std::move(means)), variances_(std::move(variances)), priors_(std::move(priors)) {
    logConstants_ = priors_.array().log() - variances_.array().log().colwise().sum().transpose() / 2;
  }

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    const Vector distances = ((means_.colwise() - sample).array().square() / variances_.array()).colwise().sum();
    return Prediction::fromClassScores(logConstants_ - distances / 2);
  }

  [[nodiscard]] Json save() const override {
    return {{"kind", "bayes"},
            {"means", rowsToJson(means_)},
            {"variances", rowsToJson(variances_)},
            {"priors", toJson(priors_)}};
  }

 private:
  Matrix means_;
  Matrix variances_;
  Vector priors_;
  Vector logConstants_;
};

class NaiveBayes : public Classifier {
 public:
  [[nodiscard]] FitResult fit(const Features& features) const override {
    Matrix means(features.geneCount(), features.design.classCount);
    Matrix variances(means.rows(), means.cols());
    Vector priors(means.cols());
    double maxVariance = 0;
    forEachGeneMoments(features, makeIndexRange(features.size()), [&](int gene, std::span<const Moments> classMoments) {
      maxVariance = std::max(maxVariance, combineMoments(classMoments).sumOfSquares / features.size());
      for (int classIndex = 0; classIndex < getSize(classMoments); ++classIndex) {
        means(gene, classIndex) = classMoments[classIndex].mean;
        variances(gene, classIndex) = classMoments[classIndex].sumOfSquares / classMoments[classIndex].n;
        priors[classIndex] = classMoments[classIndex].n / features.size();
      }
    });
    variances.array() += 1e-9 * maxVariance;
    return std::make_shared<BayesModel>(std::move(means), std::move(variances), std::move(priors));
  }
};

}  // namespace

ClassifierEntry entries::nb() {
  return {.id = "nb",
          .name = "Naive Bayes",
          .summary = "The most probable class, assuming independent, normally distributed genes in each class.",
          .relativeFitCost = 2,
          .matrixCount = 1.2,
          .make = makeWithoutOptions<NaiveBayes>};
}

ModelPtr loaders::bayes(const Json& json, const ModelShape& shape) {
  Matrix means = ModelShape::parseMatrix(json.at("means"), shape.classCount);
  Matrix variances = ModelShape::parseMatrix(json.at("variances"), shape.classCount);
  Vector priors = ModelShape::parseVector(json.at("priors"), shape.classCount);
  ModelShape::require(means.rows() == shape.geneCount && variances.rows() == shape.geneCount &&
                      variances.minCoeff() > 0 && priors.minCoeff() > 0);
  return std::make_shared<BayesModel>(std::move(means), std::move(variances), std::move(priors));
}

}  // namespace monogene
