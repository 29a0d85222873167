#pragma once

#include "base/json.hpp"
#include "gene/gene_values.hpp"
#include "select/selection.hpp"

namespace monogene {

/// A model's output for one sample.
struct Prediction {
  static constexpr int kNone = -1;

  /// The zero-based index of the predicted class, or `kNone` if the model cannot predict.
  int label = kNone;
  /// A score for each class, on a model-specific scale; higher is more likely. Empty if there are no scores.
  boost::container::small_vector<double, 2> classScores{};

  /// Predicts class 0 if the decision value `margin` is positive, and otherwise class 1.
  static Prediction fromMargin(double margin) { return {margin > 0 ? 0 : 1, {margin, -margin}}; }
  /// Predicts `label` with the score `confidence`, in [0, 1]; the other classes share 1 − `confidence` equally.
  static Prediction fromConfidence(int label, double confidence, int classCount) {
    Prediction prediction{label, decltype(classScores)(classCount, (1 - confidence) / (classCount - 1))};
    prediction.classScores[label] = confidence;
    return prediction;
  }
  /// Predicts the class with the highest score. A tie gives class 1 with two classes, like a zero margin, and otherwise
  /// the lowest index.
  static Prediction fromClassScores(const Vector& classScores) {
    const int label =
        classScores.size() == 2 ? static_cast<int>(classScores[0] <= classScores[1]) : argmax(classScores);
    return {label, {classScores.begin(), classScores.end()}};
  }
};

/// An immutable fitted model. It has no access to the labels of the samples that it predicts.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// Classifies `sample`, which holds the values of the model's genes in the model's index order.
  [[nodiscard]] virtual Prediction predict(const Sample& sample) const = 0;
  /// Like `predict`, for a model that may also use the sample's `covariates`.
  [[nodiscard]] virtual Prediction predictWithCovariates(const Sample& sample,
                                                         std::span<const double> /*covariates*/) const {
    return predict(sample);
  }
  /// Serialises the model as an object whose "kind" identifies its loader and its display.
  [[nodiscard]] virtual Json save() const = 0;

  /// Applies the model's fitted preprocessing to `values` (genes × samples) in place, and returns the model that takes
  /// the result as input; null if there is no preprocessing.
  [[nodiscard]] virtual std::shared_ptr<const Model> applyPreprocessing(Matrix& /*values*/) const { return nullptr; }

  /// The cutoff of a single-gene rule; NaN for other models.
  [[nodiscard]] virtual double cutoff() const { return kMissing; }
};

using ModelPtr = std::shared_ptr<const Model>;

/// The dimensions against which a saved model is validated, so that a corrupt model cannot index out of bounds. Each
/// member function throws InputError if its check fails.
struct ModelShape {
  int geneCount;
  int classCount;

  [[nodiscard]] int parseGeneIndex(const Json& index) const { return parseIndex(index, geneCount); }
  [[nodiscard]] int parseLabel(const Json& index) const { return parseIndex(index, classCount); }

  static void require(bool isValid);
  /// Parses an integer in [0, `limit`).
  static int parseIndex(const Json& index, int limit);
  /// Parses an array of `size` non-missing numbers.
  static Vector parseVector(const Json& values, int size);
  /// Parses a non-empty array of rows, each of `columnCount` non-missing numbers.
  static Matrix parseMatrix(const Json& rows, int columnCount);
};

/// Serialises `matrix` as an array of rows; the inverse of `ModelShape::parseMatrix`.
Json rowsToJson(const Matrix& matrix);

}  // namespace monogene
