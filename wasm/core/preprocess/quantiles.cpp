// Quantile normalisation, with ties and missing values as in limma's normalizeQuantiles.
#include "preprocess/step.hpp"

#include "base/order.hpp"

namespace monogene {
namespace {

double interpolate(const double* sorted, double position) {
  const int lowerIndex = static_cast<int>(position);
  const double fraction = position - lowerIndex;
  return fraction == 0 ? sorted[lowerIndex]
                       : sorted[lowerIndex] + fraction * (sorted[lowerIndex + 1] - sorted[lowerIndex]);
}

class QuantileLearner : public StepLearner {
 public:
  explicit QuantileLearner(const Matrix& values)
      : lastRank_(getGeneCount(values) - 1),
        doubledRanks_(Ranks::Constant(values.rows(), values.cols(), 2 * lastRank_ + 1)),
        rankScales_(values.cols()),
        sampleQuantiles_(values.rows(), values.cols()) {
    forEachSample(values, [&](int sample, std::span<const double> sampleValues) { addSample(sample, sampleValues); });
  }

  Vector learn(std::span<const int> train) override {
    std::vector<int> arrays(train.begin(), train.end());
    std::erase_if(arrays, [&](int sample) { return isMissing(sampleQuantiles_(0, sample)); });
    Vector total = Vector::Zero(sampleQuantiles_.rows());
    const auto getQuantiles = [&](int i) { return sampleQuantiles_.col(arrays[i]); };
    int i = 0;
    for (; i + 4 <= getSize(arrays); i += 4)
      total = total + getQuantiles(i) + getQuantiles(i + 1) + getQuantiles(i + 2) + getQuantiles(i + 3);
    for (; i < getSize(arrays); ++i) total += getQuantiles(i);
    return total / getSize(arrays);
  }

  // A sample without missing values has integer or half-integer ranks, whose target values come from a lookup table.
  void applyToAll(const Vector& target, Matrix& out) override {
    std::vector<double> table(2 * lastRank_ + 2, kMissing);
    for (int doubledRank = 0; doubledRank <= 2 * lastRank_; ++doubledRank)
      table[doubledRank] = interpolate(target.data(), doubledRank / 2.0);
    std::vector<int> incompleteSamples = makeIndexRange(getSize(rankScales_));
    std::erase_if(incompleteSamples, [&](int sample) { return rankScales_[sample] == 1; });
    out.resize(doubledRanks_.rows(), doubledRanks_.cols());
    for (int gene = 0; gene <= lastRank_; ++gene) {
      gatherValues(table.data(), {&doubledRanks_(gene, 0), rankScales_.size()}, &out(gene, 0));
      for (const int sample : incompleteSamples) {
        const int doubledRank = doubledRanks_(gene, sample);
        if (doubledRank <= 2 * lastRank_)
          out(gene, sample) =
              interpolate(target.data(), std::min<double>(doubledRank / 2.0 * rankScales_[sample], lastRank_));
      }
    }
  }

 private:
  using Ranks = Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  [[gnu::noinline]] static void gatherValues(const double* table, std::span<const int> indices, double* out) {
#pragma unroll 4
    for (const int index : indices) *out++ = table[index];
  }

  [[gnu::noinline]] void addSample(int sample, std::span<const double> sampleValues) {
    const std::vector<int> order = argsort(sampleValues);
    forEachTiedRun(sampleValues, order, [&](int first, int last) {
      for (int i = first; i < last; ++i) doubledRanks_(order[i], sample) = first + last - 1;
    });
    std::vector<double> sorted(order.size());
    std::ranges::transform(order, sorted.begin(), [&](int gene) { return sampleValues[gene]; });
    const double lastObservedRank = getSize(sorted) - 1;
    rankScales_[sample] = lastRank_ / std::max(lastObservedRank, 1.0);
    for (int i = 0; i <= lastRank_; ++i)
      sampleQuantiles_(i, sample) =
          sorted.empty()
              ? kMissing
              : interpolate(sorted.data(), std::min(i * (lastObservedRank / std::max(lastRank_, 1)), lastObservedRank));
  }

  int lastRank_;
  /// Twice each value's zero-based mid-rank; 2 × `lastRank_` + 1 for a missing value.
  Ranks doubledRanks_;
  /// For each sample, the factor that maps the ranks of its non-missing values onto 0 to `lastRank_`.
  std::vector<double> rankScales_;
  Eigen::MatrixXd sampleQuantiles_;
};

class QuantileNormalisation : public PreprocessingStep {
 public:
  [[nodiscard]] std::unique_ptr<StepLearner> makeLearner(const Matrix& values) const override {
    return std::make_unique<QuantileLearner>(values);
  }
  [[nodiscard]] Vector apply(const Vector& target, const Sample& sample) const override {
    Matrix out;
    QuantileLearner(sample).applyToAll(target, out);
    return out;
  }
  [[nodiscard]] std::string serialisedName() const override { return "quantiles"; }
  [[nodiscard]] Traits traits() const override {
    return {.learnerName = serialisedName(), .preservesOrder = true, .differsByFold = true, .matrixCount = 2.5};
  }
};

}  // namespace

PreprocessingStepPtr makeQuantileStep() { return std::make_shared<QuantileNormalisation>(); }

}  // namespace monogene
