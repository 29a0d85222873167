// The compound covariate predictor for survival.
#include "base/order.hpp"
#include "classify/catalogue.hpp"
#include "classify/linear_model.hpp"
#include "design/likelihood.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

/// Sorts the samples by survival time once for all folds of a design, reads the genes in place, and extends one sum
/// from each number of genes to the next.
class CompoundRiskFastPath : public FastPath {
 public:
  explicit CompoundRiskFastPath(const Matrix& values) : values_(values) {}

  void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) override {
    if (std::exchange(design_, fold.design) != fold.design || !likelihood_) likelihood_.emplace(*design_);
    const SampleIndices train = fold.split->listTraining();
    const Likelihood likelihood = likelihood_->restrictTo(train);
    const Eigen::ArrayXd weightedScores = likelihood.computeNullResiduals() * likelihood.weights();
    Eigen::ArrayXd risks = Eigen::ArrayXd::Zero(values_.cols());
    std::vector<double> trainingRisks(train.size());
    int geneCount = 0;
    for (size_t cutoffIndex = 0; cutoffIndex < resultsByCutoff.size(); ++cutoffIndex) {
      for (; geneCount < selection.geneCounts[cutoffIndex]; ++geneCount) {
        if (!addGene(selection.genes[geneCount], train, likelihood.weights(), weightedScores, risks)) return;
      }
      std::ranges::transform(train, trainingRisks.begin(), [&](int sample) { return risks[sample]; });
      const double cutoff = median(trainingRisks);
      const auto isBorderline = [&](int sample) { return !(std::abs(cutoff - risks[sample]) > kMinMargin); };
      if (std::ranges::any_of(fold.split->test, isBorderline)) continue;
      for (const int sample : fold.split->test)
        resultsByCutoff[cutoffIndex].predictions.push_back(Prediction::fromMargin(cutoff - risks[sample]));
    }
  }

 private:
  /// A risk does not depend on the genes' units, and its rounding error is far below this.
  static constexpr double kMinMargin = 1e-6;
  /// A gene whose standard deviation is a smaller fraction of its mean is refitted, since its centring is imprecise.
  static constexpr double kMinRelativeVariation = 1e-6;

  /// Adds the term of row `gene` to `risks`, unless that is imprecise; returns whether it did.
  [[gnu::noinline]] bool addGene(int gene, const SampleIndices& train, const Eigen::ArrayXd& sampleWeights,
                                 const Eigen::ArrayXd& weightedScores, Eigen::ArrayXd& risks) {
    const auto row = values_.row(gene).transpose().array();
    double mean = (row * sampleWeights).sum() / getSize(train);
    if (isMissing(mean)) {
      mean = computeMoments(getRow(values_, gene), train).mean;
      deviations_ = row.isNaN().select(0, row - mean);
    } else {
      deviations_ = row - mean;
    }
    const double sumOfSquares = (deviations_.square() * sampleWeights).sum();
    risks += (deviations_ * weightedScores).sum() / sumOfSquares * deviations_;
    return sumOfSquares > square(kMinRelativeVariation * mean) * getSize(train);
  }

  const Matrix& values_;
  DesignPtr design_;
  std::optional<Likelihood> likelihood_;
  Eigen::ArrayXd deviations_;
};

class CompoundCovariateCox : public Classifier {
 public:
  // A gene's weight, its covariance with the log-rank scores divided by its variance, approximates the first Newton
  // step for its univariate Cox coefficient.
  [[nodiscard]] FitResult fit(const Features& features) const override {
    const Vector logRankScores = Likelihood(features.design).computeNullResiduals();
    Vector centre = features.values.rowwise().mean();
    const Matrix centred = features.values.colwise() - centre;
    const Vector weights = centred.lazyProduct(logRankScores).cwiseQuotient(centred.rowwise().squaredNorm());
    return makeRiskModel(features.values, std::move(centre), weights);
  }
  [[nodiscard]] std::unique_ptr<FastPath> makeFastPath(const Matrix& values) const override {
    return std::make_unique<CompoundRiskFastPath>(values);
  }
};

}  // namespace

ClassifierEntry entries::ccpCox() {
  return {.id = "ccp-cox",
          .name = "Compound covariate",
          .summary = "The sum of the top genes, each standardised and weighted by its own log-rank statistic.",
          .citation = entries::ccp().citation,
          .outcome = OutcomeKind::survival,
          .usage = Usage::candidate,
          .selector = "logrank",
          .isParallelisable = false,
          .cutoffSupport = CutoffSupport::never,
          .make = makeWithoutOptions<CompoundCovariateCox>};
}

}  // namespace monogene
