// A small panel: the mean of the up genes less the mean of the down genes, against one cutoff.
#include <map>

#include "classify/catalogue.hpp"
#include "classify/cutoff_rule.hpp"
#include "gene/class_moment_downdater.hpp"
#include "select/panel_screen.hpp"

namespace monogene {
namespace {

/// The mean of `upCount` values that sum to `upSum`, less that of the down genes. An empty side counts as zero.
double computePanelScore(double upSum, int upCount, double downSum, int downCount) {
  return upSum / std::max(upCount, 1) - downSum / std::max(downCount, 1);
}

class PanelModel : public Model {
 public:
  /// The first `upCount` genes of a sample are the up genes.
  PanelModel(int upCount, const CutoffRule& rule) : upCount_(upCount), rule_(rule) {}

  [[nodiscard]] Prediction predict(const Sample& sample) const override {
    std::array<double, 2> sums{};
    for (int gene = 0; gene < getSize(sample); ++gene) sums[gene < upCount_ ? 0 : 1] += sample[gene];
    return rule_.predict(computePanelScore(sums[0], upCount_, sums[1], getSize(sample) - upCount_));
  }
  [[nodiscard]] Json save() const override {
    return {{"kind", "panel"}, {"upCount", upCount_}, {"rule", rule_.save()}};
  }

 private:
  int upCount_;
  CutoffRule rule_;
};

/// Adds the training values of `gene` to `sums`, with the mean in place of a missing one, and returns that mean.
[[gnu::noinline]] double addImputedValues(const TrainingSet& training, int gene, std::span<double> sums) {
  double total = 0;
  int observedCount = 0;
  for (int i = 0; i < training.size(); ++i) {
    const double value = training.value(gene, i);
    if (isMissing(value)) continue;
    sums[i] += value;
    total += value;
    ++observedCount;
  }
  const double mean = total / observedCount;
  for (int i = 0; observedCount < training.size() && i < training.size(); ++i)
    sums[i] += isMissing(training.value(gene, i)) ? mean : 0;
  return mean;
}

CutoffRule fitPanelRule(const Moments& first, const Moments& second, double priorVariance) {
  const auto computeWidth = [&](const Moments& scores) {
    return std::sqrt(computeVariance(scores)) + std::sqrt(priorVariance) / 4;
  };
  const double firstWidth = computeWidth(first);
  const double secondWidth = computeWidth(second);
  return {(first.mean * secondWidth + second.mean * firstWidth) / (firstWidth + secondWidth),
          second.mean >= first.mean ? 0 : 1};
}

/// The up genes, and then the down genes.
GeneIndices concatenateGenes(const PanelGenes& panelGenes) {
  GeneIndices genes(panelGenes.upGenes.begin(), panelGenes.upGenes.end());
  genes.insert(genes.end(), panelGenes.downGenes.begin(), panelGenes.downGenes.end());
  return genes;
}

FitResult fitPanel(const TrainingSet& training, const PanelGenes& panelGenes, double priorVariance) {
  const auto& [upGenes, downGenes] = panelGenes;
  GeneIndices genes = concatenateGenes(panelGenes);
  if (genes.empty()) return {ModelPtr(), std::move(genes)};
  const int upCount = getSize(upGenes);
  std::array sums{std::vector<double>(training.size()), std::vector<double>(training.size())};
  Vector means(genes.size());
  for (int i = 0; i < getSize(genes); ++i) means[i] = addImputedValues(training, genes[i], sums[i < upCount ? 0 : 1]);

  std::array<MomentAccumulator, 2> scoresByClass{};
  for (int i = 0; i < training.size(); ++i) {
    const double score = computePanelScore(sums[0][i], upCount, sums[1][i], getSize(downGenes));
    MomentAccumulator& scores = scoresByClass[training.label(i)];
    if (scores.n == 0) scores.origin = score;
    scores.add(score);
  }
  const CutoffRule rule = fitPanelRule(scoresByClass[0].getMoments(), scoresByClass[1].getMoments(), priorVariance);
  FitResult result(std::make_shared<PanelModel>(upCount, rule), std::move(genes));
  if (means.size() > 1) result.imputedValues = std::move(means);
  return result;
}

/// Fits panels in successive folds. Folds that leave out few samples mostly select the same genes, whose scores are
/// then computed once, with their moments downdated for each fold.
class PanelFitter {
 public:
  explicit PanelFitter(const Matrix& values) : values_(values) {}

  /// Appends the fit of `fold` for each of `sizes` to the matching element of `fitsBySize`.
  void appendFits(const Fold& fold, const PanelRanking& ranking, std::span<const int> sizes,
                  std::span<std::vector<FitResult>> fitsBySize) {
    const bool sharesScores = !fold.needsModel() && ClassMomentDowndater::isWorthwhile(fold) &&
                              fold.split->trainingSize() >= kMinSizeRatio * getSize(fold.split->leftOut);
    std::optional<TrainingSet> training;
    for (size_t sizeIndex = 0; sizeIndex < sizes.size(); ++sizeIndex) {
      const PanelGenes genes = ranking.selectGenes(sizes[sizeIndex]);
      if (const auto rule = sharesScores ? findDowndatedRule(fold, genes, ranking.priorVariance()) : std::nullopt) {
        fitsBySize[sizeIndex].emplace_back(std::make_shared<PanelModel>(getSize(genes.upGenes), *rule),
                                           concatenateGenes(genes));
        continue;
      }
      if (!training) training.emplace(fold.getTrainingSet(values_));
      fitsBySize[sizeIndex].push_back(fitPanel(*training, genes, ranking.priorVariance()));
    }
  }

 private:
  /// Scores are shared if the training set is at least this many times as large as the left-out set.
  static constexpr int kMinSizeRatio = 40;
  static constexpr size_t kMaxCachedPanelCount = 100;

  struct PanelScores {
    /// For each sample of the study; empty if a gene has a missing value, which each fold imputes differently.
    std::vector<double> scores;
    ClassMomentDowndater::ClassMoments poolMoments;
    /// Far above the rounding error of a score.
    double tolerance = 0;
  };

  /// The rule up to rounding; nullopt unless it certainly predicts the fold's test samples as a refit does.
  std::optional<CutoffRule> findDowndatedRule(const Fold& fold, const PanelGenes& genes, double priorVariance) {
    if (!downdater_ || !downdater_->hasPool(fold) || scoresByPanel_.size() > kMaxCachedPanelCount) {
      downdater_.emplace(fold);
      scoresByPanel_.clear();
    }
    std::array key{genes.upGenes, genes.downGenes};
    for (std::vector<int>& sideGenes : key) std::ranges::sort(sideGenes);
    const auto [entry, isNew] = scoresByPanel_.try_emplace(std::move(key));
    if (isNew) entry->second = computeScores(genes);
    const PanelScores& panel = entry->second;
    if (panel.scores.empty()) return std::nullopt;
    const auto moments = ClassMomentDowndater::downdate(panel.scores, panel.poolMoments, fold);
    if (!moments) return std::nullopt;
    const CutoffRule rule = fitPanelRule((*moments)[0], (*moments)[1], priorVariance);
    const auto isBorderline = [&](double a, double b) { return !(std::abs(a - b) > panel.tolerance); };
    if (isBorderline((*moments)[0].mean, (*moments)[1].mean) ||
        std::ranges::any_of(fold.split->test, [&](int sample) { return isBorderline(panel.scores[sample], rule.cut); }))
      return std::nullopt;
    return rule;
  }

  [[nodiscard, gnu::noinline]] PanelScores computeScores(const PanelGenes& genes) const {
    PanelScores panel{std::vector<double>(values_.cols()), {}};
    Eigen::Map<Eigen::RowVectorXd> scores(panel.scores.data(), values_.cols());
    for (const bool isUp : {true, false}) {
      const std::vector<int>& sideGenes = isUp ? genes.upGenes : genes.downGenes;
      for (const int gene : sideGenes) {
        scores += values_.row(gene) * ((isUp ? 1.0 : -1.0) / getSize(sideGenes));
        panel.tolerance = std::max(panel.tolerance, 1e-8 * values_.row(gene).cwiseAbs().maxCoeff());
      }
    }
    if (!downdater_ || std::ranges::any_of(panel.scores, isMissing)) return {};
    panel.poolMoments = downdater_->computePoolMoments(panel.scores);
    return panel;
  }

  const Matrix& values_;
  std::optional<ClassMomentDowndater> downdater_;
  /// By the sorted up genes and down genes.
  std::map<std::array<std::vector<int>, 2>, PanelScores> scoresByPanel_;
};

class PanelClassifier : public Classifier {
 public:
  /// @param listedGenes The row indices to search; empty for all.
  PanelClassifier(int size, std::vector<int> listedGenes) : size_(size), listedGenes_(std::move(listedGenes)) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    const SampleIndices samples = makeIndexRange(features.size());
    const TrainingSet training(features.values, features.design, samples, features.seed);
    const PanelRanking ranking = rankPanelGenes(training, listSearchedGenes(features.values), size_);
    return fitPanel(training, ranking.selectGenes(size_), ranking.priorVariance());
  }

  [[nodiscard]] std::vector<FitResult> fitPerFold(const Matrix& values, FoldSpan folds) const override {
    return std::move(fitPerGeneCount(values, folds, {&size_, 1}).front());
  }

  [[nodiscard]] std::vector<std::vector<FitResult>> fitPerGeneCount(const Matrix& values, FoldSpan folds,
                                                                    std::span<const int> geneCounts) const override {
    std::vector<std::vector<FitResult>> fits(geneCounts.size());
    for (std::vector<FitResult>& foldFits : fits) foldFits.reserve(folds.size());
    PanelFitter fitter(values);
    rankPanelGenesPerFold(
        values, folds, listSearchedGenes(values), geneCounts.back(),
        [&](const Fold& fold, const PanelRanking& ranking) { fitter.appendFits(fold, ranking, geneCounts, fits); });
    return fits;
  }

  [[nodiscard]] bool acceptsMissing() const override { return true; }

 private:
  [[nodiscard]] std::vector<int> listSearchedGenes(const Matrix& values) const {
    return listedGenes_.empty() ? makeIndexRange(getGeneCount(values)) : listedGenes_;
  }

  int size_;
  std::vector<int> listedGenes_;
};

}  // namespace

ClassifierEntry entries::panel() {
  return {.id = "panel",
          .name = "Panel",
          .summary = "The mean of the up-regulated genes minus that of the down-regulated genes, with one cut-off.",
          .usage = Usage::compared,
          .options = {{.id = "top",
                       .label = "Genes in the panel",
                       .kind = Option::Kind::integer,
                       .defaultValue = 10,
                       .min = 1,
                       .max = 1e7,
                       .keywords = {"all"},
                       .grid = {1, 2, 3, 5, 10, 20}}},
          .selector = "none",
          .selectors = {"none", "list"},
          .supportsMulticlass = false,
          .isParallelisable = false,
          .ranksGenes = true,
          .matrixCount = 0,
          .make = [](const Json& options, const StudyShape& shape) -> ClassifierPtr {
            const int size = static_cast<int>(toOptionalNumber(options.at("top")).value_or(shape.geneCount));
            return std::make_shared<PanelClassifier>(size, options.value("genes", std::vector<int>()));
          }};
}

ModelPtr loaders::panel(const Json& json, const ModelShape& shape) {
  ModelShape::require(shape.geneCount > 0 && shape.classCount == 2);
  return std::make_shared<PanelModel>(ModelShape::parseIndex(json.at("upCount"), shape.geneCount + 1),
                                      CutoffRule::load(json.at("rule")));
}

}  // namespace monogene
