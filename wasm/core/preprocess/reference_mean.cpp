// Normalisation of qPCR cycle thresholds to the mean of the housekeeping genes (ΔCt).
#include "preprocess/step.hpp"

namespace monogene {
namespace {

/// The mean of `sample` over the genes at which `mask` is not NaN; missing if any of those genes is missing.
double computeHousekeepingMean(const Vector& mask, const Sample& sample) {
  return mask.array().isNaN().select(0, sample).sum() / static_cast<double>((!mask.array().isNaN()).count());
}

class HousekeepingMaskLearner : public StepLearner {
 public:
  HousekeepingMaskLearner(const Matrix& values, std::span<const int> genes)
      : values_(values), mask_(Vector::Constant(values.rows(), kMissing)) {
    mask_(genes).setZero();
  }

  Vector learn(std::span<const int> /*train*/) override { return mask_; }
  void applyToAll(const Vector& mask, Matrix& out) override {
    out = values_;
    for (auto sample : out.colwise()) sample.array() -= computeHousekeepingMean(mask, sample);
  }

 private:
  const Matrix& values_;
  Vector mask_;
};

class ReferenceMean : public PreprocessingStep {
 public:
  explicit ReferenceMean(std::vector<int> genes) : genes_(std::move(genes)) {}

  [[nodiscard]] std::unique_ptr<StepLearner> makeLearner(const Matrix& values) const override {
    return std::make_unique<HousekeepingMaskLearner>(values, genes_);
  }
  [[nodiscard]] Vector apply(const Vector& mask, const Sample& sample) const override {
    return sample.array() - computeHousekeepingMean(mask, sample);
  }
  [[nodiscard]] std::string serialisedName() const override { return "reference-mean"; }

 private:
  std::vector<int> genes_;
};

}  // namespace

PreprocessingStepPtr makeReferenceMeanStep(std::vector<int> genes) {
  return std::make_shared<ReferenceMean>(std::move(genes));
}

}  // namespace monogene
