// The single-gene rule for survival: the gene most correlated with the log-rank scores, split at its median or at the
// maximally selected cutoff.
#include "classify/risk_cutoff.hpp"

#include "base/order.hpp"
#include "classify/catalogue.hpp"
#include "classify/single_gene.hpp"
#include "design/likelihood.hpp"
#include "gene/entropy_cutoff.hpp"
#include "gene/moments.hpp"

namespace monogene {
namespace {

/// Finds the cutoff with the maximum standardised log-rank statistic that leaves at least about 10% of the samples on
/// each side, as in R's maxstat; the lowest in a tie.
std::optional<CutoffRule> fitMaxstatRule(std::span<const double> row, const Eigen::ArrayXd& logRankScores,
                                         SampleIndices observedSamples) {
  std::ranges::stable_sort(observedSamples, {}, [&](int sample) { return row[sample]; });
  const int n = getSize(observedSamples);
  const double mean = logRankScores(observedSamples).mean();
  std::optional<CutoffRule> bestRule;
  double maxStatistic = 0;
  double centredScoreSum = 0;
  for (int lowCount = 1; 10 * lowCount <= 9 * n; ++lowCount) {
    centredScoreSum += logRankScores[observedSamples[lowCount - 1]] - mean;
    const auto [low, high] = std::pair(row[observedSamples[lowCount - 1]], row[observedSamples[lowCount]]);
    const double statistic = square(centredScoreSum) / (1.0 * lowCount * (n - lowCount));
    if (lowCount < n / 10 || low == high || statistic <= maxStatistic * (1 + 1e-9)) continue;
    maxStatistic = statistic;
    bestRule = {midpoint(low, high), centredScoreSum > 0 ? 1 : 0};
  }
  return bestRule;
}

/// Sorts the samples by survival time once for all folds of a design.
class RiskFastPath : public FastPath {
 public:
  RiskFastPath(const Matrix& values, RiskCutoffKind cutoffKind) : values_(values), cutoffKind_(cutoffKind) {}

  void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) override {
    if (std::exchange(design_, fold.design) != fold.design || !likelihood_) likelihood_.emplace(*design_);
    const SampleIndices train = fold.split->listTraining();
    const auto row = getRow(values_, selection.bestGene);
    const CutoffRule rule = fitRiskRule(row, likelihood_->restrictTo(train).computeNullResiduals(), train, cutoffKind_);
    resultsByCutoff[0].cutoff = rule.cut;
    for (const int sample : fold.split->test) resultsByCutoff[0].predictions.push_back(rule.predict(row[sample]));
  }

 private:
  const Matrix& values_;
  RiskCutoffKind cutoffKind_;
  DesignPtr design_;
  std::optional<Likelihood> likelihood_;
};

class SingleGeneRiskClassifier : public Classifier {
 public:
  explicit SingleGeneRiskClassifier(RiskCutoffKind cutoffKind) : cutoffKind_(cutoffKind) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    const Eigen::ArrayXd logRankScores = Likelihood(features.design).computeNullResiduals();
    return makeSingleGeneModel(
        fitRiskRule(getRow(features.values, 0), logRankScores, makeIndexRange(features.size()), cutoffKind_));
  }
  [[nodiscard]] bool acceptsMissing() const override { return true; }
  [[nodiscard]] std::unique_ptr<FastPath> makeFastPath(const Matrix& values) const override {
    return std::make_unique<RiskFastPath>(values, cutoffKind_);
  }

 private:
  RiskCutoffKind cutoffKind_;
};

}  // namespace

CutoffRule fitRiskRule(std::span<const double> row, const Eigen::ArrayXd& logRankScores, const SampleIndices& train,
                       RiskCutoffKind cutoffKind) {
  SampleIndices observedSamples = train;
  std::erase_if(observedSamples, [&](int sample) { return isMissing(row[sample]); });
  if (cutoffKind == RiskCutoffKind::maxstat) {
    if (const auto rule = fitMaxstatRule(row, logRankScores, observedSamples)) return *rule;
  }
  const double mean = computeMoments(row, observedSamples).mean;
  std::vector<double> values;
  values.reserve(observedSamples.size());
  double covariance = 0;
  for (const int sample : observedSamples)
    covariance += (values.emplace_back(row[sample]) - mean) * logRankScores[sample];
  return {median(std::move(values)), covariance > 0 ? 0 : 1};
}

ClassifierEntry entries::sgcLogrank() {
  return {
      .id = "sgc-logrank",
      .name = "SGC-logrank",
      .summary = "One gene, selected by its log-rank score, with one cut-off.",
      .citation =
          "Simon RM, Subramanian J, Li MC, Menezes S (2011). Using cross-validation to evaluate predictive accuracy "
          "of survival risk classifiers based on high-dimensional data. Brief Bioinform 12:203.",
      .outcome = OutcomeKind::survival,
      .usage = Usage::verdict,
      .options = {{.id = "cut",
                   .label = "Risk cut-off",
                   .kind = Option::Kind::keyword,
                   .defaultValue = "median",
                   .keywords = {"median", "maxstat"}}},
      .selector = "logrank",
      .fixedGeneCount = 1,
      .isParallelisable = false,
      .cutoffSupport = CutoffSupport::never,
      .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
        return std::make_shared<SingleGeneRiskClassifier>(options.at("cut") == "maxstat" ? RiskCutoffKind::maxstat
                                                                                         : RiskCutoffKind::median);
      }};
}

}  // namespace monogene
