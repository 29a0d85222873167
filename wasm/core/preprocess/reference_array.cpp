// Median and housekeeping normalisation to a reference array, as in BRB-ArrayTools.
#include "preprocess/step.hpp"

#include "base/json.hpp"
#include "base/order.hpp"

namespace monogene {
namespace {

/// The median of `sample` − `reference`. `reference` is NaN for the genes that are excluded.
double computeMedianDifference(const Vector& reference, const Sample& sample) {
  std::vector<double> differences(reference.size());
  Vector::Map(differences.data(), reference.size()) = sample - reference;
  return median(std::move(differences));
}

class ReferenceLearner : public StepLearner {
 public:
  ReferenceLearner(const Matrix& values, std::vector<int> genes) : values_(values), genes_(std::move(genes)) {
    forEachSample(values, [&](int /*sample*/, std::span<const double> sampleValues) {
      const double sampleMedian = median(toStdVector(sampleValues));
      medians_.push_back(isMissing(sampleMedian) ? -kInfinity : sampleMedian);
    });
  }

  Vector learn(std::span<const int> train) override {
    std::vector<int> order(train.begin(), train.end());
    std::ranges::stable_sort(order, {}, [&](int sample) { return medians_[sample]; });
    const auto array = values_.col(order[(order.size() - 1) / 2]);
    if (genes_.empty()) return array;
    Vector reference = Vector::Constant(values_.rows(), kMissing);
    reference(genes_) = array(genes_);
    return reference;
  }

  void applyToAll(const Vector& reference, Matrix& out) override {
    const auto cached = std::ranges::find_if(
        cache_, [&](const CachedOffsets& entry) { return areParametersEqual(entry.reference, reference); });
    out = values_.rowwise() -
          (cached != cache_.end() ? *cached : cache_.emplace_back(reference, computeOffsets(reference))).offsets;
  }

 private:
  /// Offsets are cached by reference array, since only a few arrays are ever the median array of a training set.
  struct CachedOffsets {
    Vector reference;
    Eigen::RowVectorXd offsets;
  };

  [[nodiscard]] Eigen::RowVectorXd computeOffsets(const Vector& reference) const {
    Eigen::RowVectorXd offsets(values_.cols());
    const auto fillOffsets = [&](const Matrix& rows, const Vector& referenceValues) {
      forEachSample(rows, [&](int sample, std::span<const double> values) {
        offsets[sample] = computeMedianDifference(referenceValues, Vector::Map(values.data(), referenceValues.size()));
      });
    };
    if (genes_.empty()) {
      fillOffsets(values_, reference);
    } else {
      fillOffsets(values_(genes_, Eigen::placeholders::all), reference(genes_));
    }
    return offsets;
  }

  const Matrix& values_;
  std::vector<int> genes_;
  std::vector<double> medians_;
  std::vector<CachedOffsets> cache_;
};

class ReferenceArray : public PreprocessingStep {
 public:
  explicit ReferenceArray(std::vector<int> genes) : genes_(std::move(genes)) {
    std::ranges::sort(genes_);
    genes_.erase(std::ranges::unique(genes_).begin(), genes_.end());
  }

  [[nodiscard]] std::unique_ptr<StepLearner> makeLearner(const Matrix& values) const override {
    return std::make_unique<ReferenceLearner>(values, genes_);
  }
  [[nodiscard]] Vector apply(const Vector& reference, const Sample& sample) const override {
    return sample.array() - computeMedianDifference(reference, sample);
  }
  [[nodiscard]] std::string serialisedName() const override { return "reference"; }
  [[nodiscard]] Traits traits() const override {
    return {.learnerName = serialisedName() + Json(genes_).dump(), .preservesOrder = true};
  }

 private:
  std::vector<int> genes_;
};

}  // namespace

PreprocessingStepPtr makeReferenceArrayStep(std::vector<int> genes) {
  return std::make_shared<ReferenceArray>(std::move(genes));
}

}  // namespace monogene
