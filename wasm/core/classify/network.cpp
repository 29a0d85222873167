// A neural network with one hidden layer of logistic units, fitted as R's nnet does.
#include "base/minimise.hpp"
#include "classify/catalogue.hpp"

namespace monogene {
namespace {

constexpr int kMaxNetworkIterations = 100;
constexpr double kInitialWeightRange = 0.7;

using Weights = Eigen::Ref<const Matrix>;

/// `layer` has one row per unit: its input weights, then its bias. `inputs` and the result have one column per sample.
Matrix computeActivations(const Weights& layer, const Weights& inputs) {
  Matrix sums = layer.rightCols<1>().replicate(1, inputs.cols());
  for (int unit = 0; unit < layer.rows(); ++unit)
    sums.row(unit).noalias() += layer.row(unit).head(inputs.rows()) * inputs;
  return sums;
}

Matrix computeHiddenValues(const Weights& layer, const Weights& inputs) {
  return 1 / (1 + (-computeActivations(layer, inputs).array()).exp());
}

/// With two classes there is one output unit: the log odds of class 1.
Matrix computeClassScores(const Weights& layer, const Weights& hidden, int classCount) {
  Matrix scores = Matrix::Zero(classCount, hidden.cols());
  scores.bottomRows(layer.rows()) = computeActivations(layer, hidden);
  return scores;
}

void setGradient(Eigen::Map<Matrix> gradient, const Weights& errors, const Weights& inputs) {
  for (int unit = 0; unit < errors.rows(); ++unit)
    gradient.row(unit).head(inputs.rows()).noalias() = errors.row(unit) * inputs.transpose();
  gradient.rightCols<1>() = errors.rowwise().sum();
}

class NetworkModel : public Model {
 public:
  NetworkModel(Vector centre, Vector standardDeviations, Matrix hidden, Matrix output)
      : centre_(std::move(centre)),
        standardDeviations_(std::move(standardDeviations)),
        hidden_(std::move(hidden)),
        output_(std::move(output)) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    const Matrix inputs = (sample - centre_).cwiseQuotient(standardDeviations_);
    return Prediction::fromClassScores(
        computeClassScores(output_, computeHiddenValues(hidden_, inputs), std::max(getGeneCount(output_), 2)));
  }

  [[nodiscard]] Json save() const override {
    return {{"kind", "network"},
            {"centre", toJson(centre_)},
            {"spread", toJson(standardDeviations_)},
            {"hidden", rowsToJson(hidden_)},
            {"output", rowsToJson(output_)}};
  }

 private:
  Vector centre_;
  Vector standardDeviations_;
  Matrix hidden_;
  Matrix output_;
};

class NetworkClassifier : public Classifier {
 public:
  NetworkClassifier(int hiddenUnitCount, double decay) : hiddenUnitCount_(hiddenUnitCount), decay_(decay) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    Vector centre = features.values.rowwise().mean();
    Matrix inputs = features.values.colwise() - centre;
    Vector standardDeviations = inputs.rowwise().norm() / std::sqrt(features.size() - 1);
    inputs.array().colwise() /= standardDeviations.array();
    const int classCount = features.design.classCount;
    const int outputCount = classCount == 2 ? 1 : classCount;
    const int hiddenWeightCount = hiddenUnitCount_ * (features.geneCount() + 1);
    const auto mapLayers = [&]<class Map>(auto* weights) {
      return std::pair(Map(weights, hiddenUnitCount_, features.geneCount() + 1),
                       Map(weights + hiddenWeightCount, outputCount, hiddenUnitCount_ + 1));
    };

    const Objective computeCrossEntropy = [&](const Vector& weights, Vector& gradient) {
      const auto [hiddenLayer, outputLayer] = mapLayers.operator()<Eigen::Map<const Matrix>>(weights.data());
      const Matrix hidden = computeHiddenValues(hiddenLayer, inputs);
      Matrix scores = computeClassScores(outputLayer, hidden, classCount);
      scores.rowwise() -= scores.colwise().maxCoeff().eval();
      Matrix errors = scores.array().exp();
      const Eigen::RowVectorXd totals = errors.colwise().sum();
      errors.array().rowwise() /= totals.array();
      double loss = totals.array().log().sum() + decay_ * weights.squaredNorm();
      for (int i = 0; i < features.size(); ++i) {
        loss -= scores(features.design.classLabels[i], i);
        errors(features.design.classLabels[i], i) -= 1;
      }
      const Matrix backpropagatedErrors =
          outputLayer.leftCols(hiddenUnitCount_).transpose().lazyProduct(errors.bottomRows(outputCount));
      const auto [hiddenGradient, outputGradient] = mapLayers.operator()<Eigen::Map<Matrix>>(gradient.data());
      setGradient(outputGradient, errors.bottomRows(outputCount), hidden);
      setGradient(hiddenGradient, Matrix(backpropagatedErrors.array() * hidden.array() * (1 - hidden.array())), inputs);
      gradient += 2 * decay_ * weights;
      return loss;
    };

    Random random(deriveSeed(features.seed, RandomStream::network));
    Vector weights(hiddenWeightCount + outputCount * (hiddenUnitCount_ + 1));
    for (double& weight : weights) weight = kInitialWeightRange * (2 * random.nextUniform() - 1);
    weights = minimise(computeCrossEntropy, std::move(weights), kMaxNetworkIterations);
    const auto [hiddenLayer, outputLayer] = mapLayers.operator()<Eigen::Map<Matrix>>(weights.data());
    return std::make_shared<NetworkModel>(std::move(centre), std::move(standardDeviations), hiddenLayer, outputLayer);
  }

 private:
  int hiddenUnitCount_;
  double decay_;
};

}  // namespace

ClassifierEntry entries::ann() {
  return {
      .id = "ann",
      .name = "Neural network",
      .summary = "One small hidden layer on standardised genes, with weight decay.",
      .options =
          {{.id = "units",
            .label = "Hidden units",
            .kind = Option::Kind::integer,
            .defaultValue = 3,
            .min = 1,
            .max = 50},
           {.id = "decay", .label = "Weight decay", .defaultValue = 0.1, .min = 0, .max = 100, .grid = {1, 0.1, 0.01}}},
      .defaultTop = 50,
      .relativeFitCost = 300,
      .matrixCount = 2.3,
      .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
        return std::make_shared<NetworkClassifier>(options.at("units"), options.at("decay"));
      }};
}

ModelPtr loaders::network(const Json& json, const ModelShape& shape) {
  Matrix hidden = ModelShape::parseMatrix(json.at("hidden"), shape.geneCount + 1);
  Matrix output = ModelShape::parseMatrix(json.at("output"), getGeneCount(hidden) + 1);
  ModelShape::require(output.rows() == (shape.classCount == 2 ? 1 : shape.classCount));
  return std::make_shared<NetworkModel>(ModelShape::parseVector(json.at("centre"), shape.geneCount),
                                        ModelShape::parseVector(json.at("spread"), shape.geneCount), std::move(hidden),
                                        std::move(output));
}

}  // namespace monogene
