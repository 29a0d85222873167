#pragma once

#include "classify/model.hpp"

namespace monogene {

/// Scores a sample z as `weights` · (z − `centre`) + `offsets`, where `weights` is classes × genes. With two classes it
/// has one row, and a positive score predicts class 0.
class LinearModel : public Model {
 public:
  LinearModel(Vector centre, Matrix weights, Vector offsets)
      : centre_(std::move(centre)), weights_(std::move(weights)), offsets_(std::move(offsets)) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override;
  [[nodiscard]] Json save() const override;

 private:
  Vector centre_;
  Matrix weights_;
  Vector offsets_;
};

/// Creates a model that predicts high risk (class 1) if `weights` · (sample − `centre`) is at least its median over
/// `trainingValues` (genes × samples).
std::shared_ptr<const Model> makeRiskModel(const Matrix& trainingValues, Vector centre, const Vector& weights);

}  // namespace monogene
