#include "classify/linear_model.hpp"

#include "base/order.hpp"
#include "classify/catalogue.hpp"

namespace monogene {

Prediction LinearModel::predict(const Sample& sample) const {
  Vector scores = offsets_;
  for (int row = 0; row < scores.size(); ++row) {
    for (int gene = 0; gene < centre_.size(); ++gene)
      scores[row] += weights_(row, gene) * (sample[gene] - centre_[gene]);
  }
  return scores.size() == 1 ? Prediction::fromMargin(scores[0]) : Prediction::fromClassScores(scores);
}

Json LinearModel::save() const {
  return {{"kind", "linear"},
          {"centre", toJson(centre_)},
          {"weights", rowsToJson(weights_)},
          {"offsets", toJson(offsets_)}};
}

ModelPtr makeRiskModel(const Matrix& trainingValues, Vector centre, const Vector& weights) {
  std::vector<double> risks;
  for (const auto& sample : trainingValues.colwise()) risks.push_back(weights.dot(sample - centre));
  return std::make_shared<LinearModel>(std::move(centre), -weights.transpose(), Vector::Constant(1, median(risks)));
}

ModelPtr loaders::linear(const Json& json, const ModelShape& shape) {
  const int rowCount = shape.classCount == 2 ? 1 : shape.classCount;
  ModelShape::require(getSize(json.at("weights")) == rowCount);
  return std::make_shared<LinearModel>(ModelShape::parseVector(json.at("centre"), shape.geneCount),
                                       ModelShape::parseMatrix(json.at("weights"), shape.geneCount),
                                       ModelShape::parseVector(json.at("offsets"), rowCount));
}

}  // namespace monogene
