// Smyth's moderated t (or F): each gene's variance is shrunk towards a prior that is estimated from all genes.
#include "base/distributions.hpp"
#include "base/order.hpp"
#include "base/progress.hpp"
#include "gene/moments.hpp"
#include "select/catalogue.hpp"

namespace monogene {
namespace {

/// The analysis of variance of the eligible genes, in row order. The arrays may be longer than `size`.
struct GeneVariances {
  explicit GeneVariances(int maxSize) : genes(maxSize), dfs(maxSize), betweenMeanSquares(maxSize), variances(maxSize) {}

  void append(int gene, double betweenMeanSquare, double variance, int df) {
    genes[size] = gene;
    dfs[size] = df;
    betweenMeanSquares[size] = betweenMeanSquare;
    variances[size++] = variance;
  }
  void append(int gene, std::span<const Moments> classMoments) {
    int df = 0;
    for (const Moments& moments : classMoments) df += static_cast<int>(moments.n) - 1;
    append(gene, computeBetweenSumOfSquares(classMoments) / (getSize(classMoments) - 1),
           computeWithinSumOfSquares(classMoments) / df, df);
  }

  int size = 0;
  std::vector<int> genes;
  std::vector<int> dfs;
  Eigen::ArrayXd betweenMeanSquares;
  Eigen::ArrayXd variances;
};

struct VariancePrior {
  double df;
  double variance;
};

/// Inverts the trigamma function, which is strictly decreasing, by bisection on a logarithmic scale.
double invertTrigamma(double value) {
  double low = 1e-8;
  double high = 1e12;
  for (int step = 0; step < 64; ++step) {
    const double middle = std::sqrt(low * high);
    (trigamma(middle) > value ? low : high) = middle;
  }
  return low;
}

/// The floor of the variances whose logarithm is taken: a fraction of their median.
double computeMinVariance(const Eigen::Ref<const Eigen::ArrayXd>& variances) {
  constexpr double kMinFraction = 1e-5;
  // The median is at most twice the mean, so the floor may have no effect.
  if (variances.minCoeff() > 2 * kMinFraction * variances.mean()) return 0;
  const double medianVariance = median({variances.data(), variances.data() + variances.size()});
  return kMinFraction * (medianVariance > 0 ? medianVariance : 1);
}

/// The moderated statistics of one training set.
class ModeratedStatistics {
 public:
  /// `genes` must outlive the object.
  ModeratedStatistics(const GeneVariances& genes, int classCount, int sampleCount)
      : genes_(genes), numeratorDf_(classCount - 1), geneCountByDf_(sampleCount + 1) {
    if (genes.size == 0) return;
    // Counting runs of equal values is faster than an increment in memory for each gene.
    for (auto run = genes.dfs.begin(), end = run + genes.size; run != end;) {
      const auto runEnd = std::find_if(run, end, [df = *run](int otherDf) { return otherDf != df; });
      geneCountByDf_[*run] += static_cast<int>(runEnd - run);
      run = runEnd;
    }
    for (int df = 0; df <= sampleCount; ++df) {
      pooledDf_ += 1.0 * df * geneCountByDf_[df];
      maxDf_ = geneCountByDf_[df] > 0 ? df : maxDf_;
    }
    prior_ = estimatePrior();
  }

  /// Computes −ln p for the genes that `selectionCutoff` may select. A p-value costs far more than its F statistic, and
  /// at equal degrees of freedom both give the same order, so genes are prefiltered by F.
  [[nodiscard, gnu::noinline]] std::vector<ScoredGene> scoreCandidates(const SelectionCutoff& selectionCutoff) const {
    if (genes_.size == 0) return {};
    const Eigen::ArrayXd weights = tabulateByDf([&](double df) { return df / (df + prior_.df); });
    const Eigen::ArrayXd statistics = genes_.betweenMeanSquares.head(genes_.size) /
                                      (weights * genes_.variances.head(genes_.size) + (1 - weights) * prior_.variance);
    double minStatistic =
        findMinTopStatistic(statistics, selectionCutoff.geneCounts.empty() ? 1 : selectionCutoff.geneCounts.back());
    if (!selectionCutoff.alphas.empty())
      minStatistic = std::min(
          minStatistic, computeFCritical(selectionCutoff.alphas.back(), numeratorDf_, computeModeratedDf(maxDf_)));
    std::vector<ScoredGene> scoredGenes;
    for (int i = 0; i < genes_.size; ++i) {
      // With fewer degrees of freedom, a large F has a larger p-value.
      if (statistics[i] < 0.999 * minStatistic && (minStatistic > 3 || genes_.dfs[i] == maxDf_)) continue;
      scoredGenes.push_back(
          {genes_.genes[i], computeFMinusLogP(statistics[i], numeratorDf_, computeModeratedDf(genes_.dfs[i]))});
    }
    return scoredGenes;
  }

 private:
  /// For each gene, `compute(df)` of its degrees of freedom.
  [[nodiscard]] Eigen::ArrayXd tabulateByDf(const std::function<double(double)>& compute) const {
    if (geneCountByDf_[maxDf_] == genes_.size) return Eigen::ArrayXd::Constant(genes_.size, compute(maxDf_));
    std::vector<double> valueByDf(maxDf_ + 1);
    for (int df = 0; df <= maxDf_; ++df) valueByDf[df] = geneCountByDf_[df] > 0 ? compute(df) : 0;
    return Eigen::ArrayXd::NullaryExpr(genes_.size, [&](Eigen::Index i) { return valueByDf[genes_.dfs[i]]; });
  }

  /// Matches the moments of the log variances to a scaled F distribution.
  [[nodiscard, gnu::noinline]] VariancePrior estimatePrior() const {
    const auto variances = genes_.variances.head(genes_.size);
    const double minVariance = computeMinVariance(variances);
    Eigen::ArrayXd logVariances = tabulateByDf([](double df) { return std::log(df / 2) - digamma(df / 2); });
    logVariances += variances.max(minVariance).log();
    const double mean = logVariances.mean();
    double excessVariance = (logVariances - mean).square().sum() / (genes_.size - 1);
    for (int df = 1; df <= maxDf_; ++df) {
      if (geneCountByDf_[df] > 0) excessVariance -= trigamma(df / 2.0) * geneCountByDf_[df] / genes_.size;
    }
    if (!(excessVariance > 0)) return {kInfinity, variances.max(minVariance).mean()};
    const double halfDf = invertTrigamma(excessVariance);
    return {2 * halfDf, std::exp(mean + digamma(halfDf) - std::log(halfDf))};
  }

  /// The `requestedCount`-th highest of `statistics` among the genes with the most degrees of freedom; 0 if they are
  /// fewer.
  [[nodiscard]] double findMinTopStatistic(const Eigen::ArrayXd& statistics, int requestedCount) const {
    const int fullDfCount = geneCountByDf_[maxDf_];
    if (requestedCount > fullDfCount) return 0;
    if (requestedCount == 1 && fullDfCount == genes_.size) return statistics.maxCoeff();
    std::vector<double> fullDfStatistics(fullDfCount + 1);
    double* out = fullDfStatistics.data();
    for (int i = 0; i < genes_.size; ++i) {
      *out = statistics[i];
      out += static_cast<int>(genes_.dfs[i] == maxDf_);
    }
    return selectNthAndNext({fullDfStatistics.data(), out}, fullDfCount - requestedCount).first;
  }

  [[nodiscard]] double computeModeratedDf(int residualDf) const { return std::min(residualDf + prior_.df, pooledDf_); }

  const GeneVariances& genes_;
  int numeratorDf_;
  std::vector<int> geneCountByDf_;
  int maxDf_ = 0;
  double pooledDf_ = 0;
  VariancePrior prior_{};
};

/// Computes the variances of the eligible genes in the folds of one fold set, by downdating the pool's moments.
class FoldVarianceCalculator {
 public:
  FoldVarianceCalculator(const Matrix& values, const Fold& firstFold)
      : values_(values),
        poolByClass_(groupByClass(*firstFold.design, *firstFold.split->pool)),
        genes_(getGeneCount(values)) {
    poolMoments_.reserve(values.rows() * poolByClass_.size());
    for (int gene = 0; gene < values.rows(); ++gene) appendPoolMoments(gene);
  }

  /// The result is valid until the next call.
  const GeneVariances& computeVariances(const Fold& fold) {
    leftOutByClass_ = groupByClass(*fold.design, fold.split->leftOut);
    trainingByClass_ = groupByClass(*fold.design, fold.split->listTraining());
    trainingSize_ = fold.split->trainingSize();
    genes_.size = 0;
    const bool hasTwoClasses =
        poolByClass_.size() == 2 && trainingByClass_[0].size() >= 2 && trainingByClass_[1].size() >= 2;
    // Short calls let the engine switch to optimised code within the first fold.
    constexpr int kGenesPerCall = 256;
    for (int first = 0; first < values_.rows(); first += kGenesPerCall) {
      const int last = std::min(first + kGenesPerCall, getGeneCount(values_));
      if (hasTwoClasses) appendTwoClassGenes(first, last);
      for (int gene = first; !hasTwoClasses && gene < last; ++gene) appendGene(gene);
    }
    return genes_;
  }

 private:
  [[gnu::noinline]] void appendPoolMoments(int gene) {
    for (const SampleIndices& classSamples : poolByClass_)
      poolMoments_.push_back(computeMoments(getRow(values_, gene), classSamples));
  }

  /// `appendGene` for the rows `first` to `last` − 1, without a division for a gene that has no missing value.
  [[gnu::noinline]] void appendTwoClassGenes(int first, int last) {
    const double firstSize = getSize(trainingByClass_[0]);
    const double secondSize = getSize(trainingByClass_[1]);
    const std::array inverseSizes{1 / firstSize, 1 / secondSize};
    const std::array<std::span<const int>, 2> leftOutByClass{leftOutByClass_[0], leftOutByClass_[1]};
    const double poolSize = getSize(poolByClass_[0]) + getSize(poolByClass_[1]);
    const double betweenWeight = firstSize * secondSize / (firstSize + secondSize);
    const int df = trainingSize_ - 2;
    const double inverseDf = 1.0 / df;
    for (int gene = first; gene < last; ++gene) {
      const double* row = getRow(values_, gene).data();
      const Moments* pool = &poolMoments_[size_t{2} * gene];
      const double poolSumOfSquares = pool[0].sumOfSquares + pool[1].sumOfSquares;
      double sumOfSquares = poolSumOfSquares;
      double difference = pool[0].mean - pool[1].mean;
#pragma unroll
      for (int label = 0; label < 2; ++label) {
        if (leftOutByClass[label].empty()) continue;
        double sum = 0;
        for (const int sample : leftOutByClass[label]) {
          const double deviation = row[sample] - pool[label].mean;
          sum += deviation;
          sumOfSquares -= deviation * deviation;
        }
        const double shift = sum * inverseSizes[label];
        sumOfSquares -= sum * shift;
        difference += label == 0 ? -shift : shift;
      }
      if (pool[0].n + pool[1].n == poolSize && sumOfSquares > 1e-4 * poolSumOfSquares) {
        genes_.append(gene, difference * difference * betweenWeight, sumOfSquares * inverseDf, df);
      } else if (poolSumOfSquares > 0 || pool[0].mean != pool[1].mean) {
        appendGene(gene);
      }
    }
  }

  [[gnu::noinline]] void appendGene(int gene) {
    const auto row = getRow(values_, gene);
    const Moments* pool = &poolMoments_[gene * poolByClass_.size()];
    classMoments_.resize(poolByClass_.size());
    double observedCount = 0;
    for (size_t label = 0; label < classMoments_.size(); ++label) {
      classMoments_[label] =
          leftOutByClass_[label].empty()
              ? pool[label]
              : downdateMoments<false>(row, pool[label], leftOutByClass_[label], trainingByClass_[label]);
      if (classMoments_[label].n < 2) return;
      observedCount += classMoments_[label].n;
    }
    if (2 * observedCount < trainingSize_) return;
    genes_.append(gene, classMoments_);
    const bool isVarying = genes_.betweenMeanSquares[genes_.size - 1] > 0 || genes_.variances[genes_.size - 1] > 0;
    if (!isVarying) --genes_.size;
  }

  const Matrix& values_;
  std::vector<SampleIndices> poolByClass_;
  /// Genes × classes, row-major.
  std::vector<Moments> poolMoments_;
  std::vector<SampleIndices> leftOutByClass_;
  std::vector<SampleIndices> trainingByClass_;
  int trainingSize_ = 0;
  std::vector<Moments> classMoments_;
  GeneVariances genes_;
};

class ModeratedTRanker : public Ranker {
 public:
  explicit ModeratedTRanker(const Eligibility& eligibility) : eligibility_(eligibility) {}

  [[nodiscard]] std::vector<ScoredGene> scoreGenes(const TrainingSet& training) const override {
    GeneVariances genes(training.geneCount());
    forEachEligible(training, eligibility_,
                    [&](int gene, const GeneValues& values) { genes.append(gene, computeClassMoments(values)); });
    return ModeratedStatistics(genes, training.classCount(), training.size())
        .scoreCandidates({.geneCounts = {SelectionCutoff::kAll}});
  }

  [[nodiscard]] std::vector<Selection> selectPerFold(const Matrix& values, FoldSpan folds,
                                                     const SelectionCutoff& selectionCutoff) const override {
    if (eligibility_.requiresComplete) return Ranker::selectPerFold(values, folds, selectionCutoff);
    std::vector<Selection> selections;
    ProgressScope progress(getSize(folds));
    for (const FoldSpan foldSet : splitIntoFoldSets(folds)) {
      const int classCount = foldSet.front().design->classCount;
      FoldVarianceCalculator calculator(values, foldSet.front());
      for (const Fold& fold : foldSet) {
        const std::vector<ScoredGene> scoredGenes =
            ModeratedStatistics(calculator.computeVariances(fold), classCount, fold.split->trainingSize())
                .scoreCandidates(selectionCutoff);
        // Scores near zero are dominated by rounding error, so only a refit reproduces their order.
        const bool isNumericallyStable =
            std::ranges::none_of(scoredGenes, [](const ScoredGene& scoredGene) { return scoredGene.score < 1e-3; }) ||
            selectionCutoff.geneCounts == std::vector{SelectionCutoff::kAll};
        selections.push_back(isNumericallyStable ? selectFromScores(scoredGenes, classCount, selectionCutoff)
                                                 : select(fold.getTrainingSet(values), selectionCutoff));
        progress.advance();
      }
    }
    return selections;
  }

  [[nodiscard]] double computeScoreThreshold(double alpha, int /*classCount*/) const override {
    return -std::log(alpha);
  }

 private:
  Eligibility eligibility_;
};

}  // namespace

SelectorPtr makeModeratedTSelector(const Eligibility& eligibility) {
  return std::make_shared<ModeratedTRanker>(eligibility);
}

}  // namespace monogene
