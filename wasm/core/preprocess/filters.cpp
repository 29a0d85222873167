// Unsupervised filters, which drop genes based on their training values.
#include "base/order.hpp"
#include "gene/moments.hpp"
#include "preprocess/scaling.hpp"
#include "preprocess/step.hpp"

namespace monogene {
namespace {

/// The parameters of a filter are a mask that is added to each sample: 0 keeps a gene, and NaN drops it.
class MaskLearner : public StepLearner {
 public:
  explicit MaskLearner(const Matrix& values) : values_(values) {}

  void applyToAll(const Vector& mask, Matrix& out) override { out = values_.colwise() + mask; }

 protected:
  const Matrix& values_;
};

class FilterLearner : public MaskLearner {
 public:
  FilterLearner(const Matrix& values, const FilterOptions& options)
      : MaskLearner(values), options_(options), orders_(values) {
    if (options.minFoldChange > 1) orders_.sortGenes(makeIndexRange(getGeneCount(values)));
  }

  Vector learn(std::span<const int> train) override {
    const std::vector<int> multiplicities = countMultiplicities({train.begin(), train.end()}, getSampleCount(values_));
    std::vector<double> variances(values_.rows(), kMissing);
    for (int gene = 0; gene < values_.rows(); ++gene) {
      const Moments moments = computeMoments(getRow(values_, gene), train);
      const bool hasEnoughValues =
          moments.n > 1 && getSize(train) - moments.n <= options_.maxMissingFraction * getSize(train);
      if (hasEnoughValues && (options_.minFoldChange <= 1 || hasFoldChange(gene, multiplicities)))
        variances[gene] = moments.sumOfSquares / (moments.n - 1);
    }
    const double minVariance = quantile(variances, 1 - options_.topVarianceFraction);
    return Eigen::Map<Vector>(variances.data(), values_.rows()).unaryExpr([&](double variance) {
      return variance >= minVariance ? 0 : kMissing;
    });
  }

 private:
  bool hasFoldChange(int gene, std::span<const int> multiplicities) {
    sortedValues_.clear();
    for (const int sample : orders_[gene]) {
      for (int copy = 0; copy < multiplicities[sample]; ++copy) sortedValues_.push_back(values_(gene, sample));
    }
    const double medianValue =
        (sortedValues_[(sortedValues_.size() - 1) / 2] + sortedValues_[sortedValues_.size() / 2]) / 2;
    const auto exceedsFoldChange = [&](double value) {
      if (options_.logBase > 0) return std::abs(value - medianValue) >= minLogChange_;
      return value != medianValue &&
             std::max(value, medianValue) >= options_.minFoldChange * std::min(value, medianValue);
    };
    return static_cast<double>(std::ranges::count_if(sortedValues_, exceedsFoldChange)) >=
           options_.foldChangeFraction * getSize(sortedValues_);
  }

  FilterOptions options_;
  /// The tolerance keeps a change of exactly `minFoldChange` from being rejected through rounding in the logarithms.
  double minLogChange_ = std::log(options_.minFoldChange) / std::log(options_.logBase) - 1e-12;
  SampleOrders orders_;
  std::vector<double> sortedValues_;
};

class GeneFilter : public PreprocessingStep {
 public:
  explicit GeneFilter(const FilterOptions& options) : options_(options) {}

  [[nodiscard]] std::unique_ptr<StepLearner> makeLearner(const Matrix& values) const override {
    return std::make_unique<FilterLearner>(values, options_);
  }
  [[nodiscard]] Vector apply(const Vector& mask, const Sample& sample) const override { return sample + mask; }
  [[nodiscard]] std::string serialisedName() const override { return ""; }
  [[nodiscard]] Traits traits() const override {
    return {.differsByFold = true, .matrixCount = options_.minFoldChange > 1 ? 1.25 : 1};
  }

 private:
  FilterOptions options_;
};

/// Has no parameters, so that all folds share one preprocessed matrix.
class ExclusionLearner : public StepLearner {
 public:
  ExclusionLearner(const Matrix& values, std::vector<int> genes) : values_(values), genes_(std::move(genes)) {
    if (std::ranges::any_of(genes_, [&](int gene) { return gene < 0 || gene >= values.rows(); }))
      throw std::out_of_range("excludedGenes holds an index that is not a row of the matrix");
  }

  Vector learn(std::span<const int> /*train*/) override { return {}; }
  void applyToAll(const Vector& /*parameters*/, Matrix& out) override {
    out = values_;
    for (const int gene : genes_) out.row(gene).setConstant(kMissing);
  }

 private:
  const Matrix& values_;
  std::vector<int> genes_;
};

class GeneExclusion : public PreprocessingStep {
 public:
  explicit GeneExclusion(std::vector<int> genes) : genes_(std::move(genes)) {}

  [[nodiscard]] std::unique_ptr<StepLearner> makeLearner(const Matrix& values) const override {
    return std::make_unique<ExclusionLearner>(values, genes_);
  }
  [[nodiscard]] Vector apply(const Vector& /*parameters*/, const Sample& sample) const override {
    Vector out = sample;
    for (const int gene : genes_) out[gene] = kMissing;
    return out;
  }
  [[nodiscard]] std::string serialisedName() const override { return ""; }

 private:
  std::vector<int> genes_;
};

class DudoitLearner : public MaskLearner {
 public:
  using MaskLearner::MaskLearner;

  Vector learn(std::span<const int> train) override {
    constexpr double kRoundingTolerance = 1 - 1e-12;
    Vector mask(values_.rows());
    for (int gene = 0; gene < values_.rows(); ++gene) {
      double low = kInfinity;
      double high = -kInfinity;
      for (const int sample : train) {
        low = std::min(low, values_(gene, sample));
        high = std::max(high, values_(gene, sample));
      }
      const bool hasSufficientRange = high - low >= std::log10(5) * kRoundingTolerance &&
                                      std::pow(10, high) - std::pow(10, low) >= 500 * kRoundingTolerance;
      mask[gene] = hasSufficientRange ? 0 : kMissing;
    }
    return mask;
  }

  void applyToAll(const Vector& mask, Matrix& out) override {
    MaskLearner::applyToAll(mask, out);
    standardiseSamples(out);
  }
};

class DudoitFilter : public PreprocessingStep {
 public:
  [[nodiscard]] std::unique_ptr<StepLearner> makeLearner(const Matrix& values) const override {
    return std::make_unique<DudoitLearner>(values);
  }
  [[nodiscard]] Vector apply(const Vector& mask, const Sample& sample) const override {
    Matrix out = sample + mask;
    standardiseSamples(out);
    return out;
  }
  [[nodiscard]] std::string serialisedName() const override { return "dudoit"; }
  [[nodiscard]] Traits traits() const override { return {.differsByFold = true}; }
};

}  // namespace

PreprocessingStepPtr makeGeneFilter(const FilterOptions& options) { return std::make_shared<GeneFilter>(options); }
PreprocessingStepPtr makeGeneExclusion(std::vector<int> genes) {
  return std::make_shared<GeneExclusion>(std::move(genes));
}
PreprocessingStepPtr makeDudoitFilter() { return std::make_shared<DudoitFilter>(); }

}  // namespace monogene
