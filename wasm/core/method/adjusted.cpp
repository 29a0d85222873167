#include "method/adjusted.hpp"

#include "method/pipeline.hpp"
#include "method/selected_model.hpp"
#include "select/catalogue.hpp"
#include "select/score_test.hpp"

namespace monogene {
namespace {

class RegressionModel : public Model {
 public:
  explicit RegressionModel(const Features& features)
      : encoder_(features.design),
        centre_(features.values.rowwise().mean()),
        scale_((features.values.colwise() - centre_).rowwise().norm() / std::sqrt(features.size())) {
    Eigen::MatrixXd columns(features.size(), encoder_.size() + features.geneCount());
    for (int i = 0; i < features.size(); ++i)
      columns.row(i) = encodeRow(features.values.col(i), features.design.getSampleCovariates(i));
    const Likelihood likelihood(features.design);
    weights_ = fitRegression(columns, likelihood);
    cutoff_ = likelihood.computeCutoff(computeLinearPredictors(columns, weights_));
  }

  [[nodiscard]] Prediction predict(const Sample& sample) const override { return predictWithCovariates(sample, {}); }
  [[nodiscard]] Prediction predictWithCovariates(const Sample& sample,
                                                 std::span<const double> covariates) const override {
    return Prediction::fromMargin(cutoff_ - computeLinearPredictors(encodeRow(sample, covariates), weights_)[0]);
  }

  [[nodiscard]] Json save() const override {
    return {{"kind", "regression"},    {"terms", encoder_.save()},    {"centre", toJson(centre_)},
            {"scale", toJson(scale_)}, {"weights", toJson(weights_)}, {"cut", cutoff_}};
  }

 private:
  [[nodiscard]] Eigen::RowVectorXd encodeRow(const Sample& geneValues, std::span<const double> covariates) const {
    Eigen::RowVectorXd row(encoder_.size() + geneValues.size());
    row.head(encoder_.size()) = encoder_.encode(covariates);
    row.tail(geneValues.size()) = (geneValues - centre_).cwiseQuotient(scale_);
    return row;
  }

  CovariateEncoder encoder_;
  Vector centre_;
  Vector scale_;
  Vector weights_;
  double cutoff_;
};

class JointRegression : public Classifier {
 public:
  [[nodiscard]] FitResult fit(const Features& features) const override {
    return std::make_shared<RegressionModel>(features);
  }
};

class CovariatesOnlyMethod : public Method {
 public:
  [[nodiscard]] FoldResult fit(const TrainingSet& training) const override {
    return makeFoldResult(JointRegression().fit({training.copyValues({}), training.copyDesign()}));
  }

  [[nodiscard]] FoldResults validate(const Matrix& values, FoldSpan folds) const override {
    FoldResults results;
    for (const Fold& fold : folds) results.push_back(refit(*this, values, fold));
    return results;
  }
};

}  // namespace

MethodPtr makeCovariatesOnlyMethod() { return std::make_shared<CovariatesOnlyMethod>(); }

MethodPtr makeGeneRegressionMethod(std::vector<int> genes) {
  const SelectorPtr selector =
      genes.empty() ? makeScoreTest() : makeGeneListSelector(std::move(genes), makeScoreTest());
  return makeSelectionPipeline(selector, {.geneCounts = {1}}, std::make_shared<JointRegression>());
}

}  // namespace monogene
