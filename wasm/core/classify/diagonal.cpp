#include "classify/diagonal.hpp"

#include "classify/class_moments.hpp"
#include "classify/linear_model.hpp"

namespace monogene {
namespace {

double computePooledVariance(double withinSumOfSquares, double betweenSumOfSquares, double n, int classCount) {
  const double variance = withinSumOfSquares / (n - classCount);
  return withinSumOfSquares > 1e-9 * betweenSumOfSquares
             ? variance
             : std::max(variance, 1e-10 * (withinSumOfSquares + betweenSumOfSquares) / (n - 1));
}

GeneContrast computeGeneContrast(const Moments& firstClass, const Moments& secondClass) {
  const double n = firstClass.n + secondClass.n;
  const double meanDifference = firstClass.mean - secondClass.mean;
  const double inverseSizeSum = n / (firstClass.n * secondClass.n);
  return {meanDifference,
          computePooledVariance(firstClass.sumOfSquares + secondClass.sumOfSquares,
                                meanDifference * meanDifference / inverseSizeSum, n, 2),
          inverseSizeSum};
}

/// Subtracts the left-out samples from the pool's moments instead of summing over the training samples again.
class DowndatingFastPath : public FastPath {
 public:
  DowndatingFastPath(const Matrix& values, GeneWeightFunction computeWeight)
      : values_(values), computeWeight_(computeWeight), poolMoments_(values.rows()) {}

  void predictFold(const Fold& fold, const Selection& selection, std::span<FoldResult> resultsByCutoff) override {
    if (fold.design->classCount != 2) return;
    beginFold(fold);
    decisionValues_.assign(fold.split->test.size(), 0);
    errorScale_ = 0;
    for (int cutoffIndex = 0, nextGene = 0; cutoffIndex < getSize(resultsByCutoff); ++cutoffIndex) {
      for (; nextGene < selection.geneCounts[cutoffIndex]; ++nextGene) addGene(selection.genes[nextGene], *fold.split);
      if (std::ranges::any_of(decisionValues_,
                              [&](double decisionValue) { return !(std::abs(decisionValue) > 1e-9 * errorScale_); }))
        continue;
      for (const double decisionValue : decisionValues_)
        resultsByCutoff[cutoffIndex].predictions.push_back(Prediction::fromMargin(decisionValue));
    }
  }

 private:
  struct PoolMoments {
    int foldSetId = 0;
    /// Whether every sample has a value.
    bool isComplete = false;
    double maxMagnitude = 0;
    std::array<Moments, 2> classMoments;
  };

  void beginFold(const Fold& fold) {
    const auto partitionByClass = [&](const SampleIndices& samples, std::array<SampleIndices, 2>& samplesByClass) {
      for (SampleIndices& classSamples : samplesByClass) classSamples.clear();
      for (const int sample : samples) samplesByClass[fold.design->classLabels[sample]].push_back(sample);
    };
    if (foldSetId_ == 0 || !fold.sharesPool(firstFold_)) {
      ++foldSetId_;
      firstFold_ = fold;
      partitionByClass(*fold.split->pool, poolByClass_);
    }
    partitionByClass(fold.split->leftOut, leftOutByClass_);
    partitionByClass(fold.split->listTraining(), trainingByClass_);
  }

  const PoolMoments& getPoolMoments(int gene) {
    PoolMoments& entry = poolMoments_[gene];
    if (entry.foldSetId == foldSetId_) return entry;
    const auto row = getRow(values_, gene);
    if (entry.foldSetId == 0) {
      entry.isComplete = std::ranges::none_of(row, isMissing);
      for (const double value : row) entry.maxMagnitude = std::max(entry.maxMagnitude, std::abs(value));
    }
    entry.foldSetId = foldSetId_;
    entry.classMoments = {computeMoments(row, poolByClass_[0]), computeMoments(row, poolByClass_[1])};
    return entry;
  }

  template <bool kIsComplete>
  Moments downdateClassMoments(std::span<const double> row, const Moments& poolMoments, int label) const {
    return downdateMoments<kIsComplete>(row, poolMoments, leftOutByClass_[label], trainingByClass_[label]);
  }

  [[gnu::noinline]] void addGene(int gene, const Split& split) {
    const auto row = getRow(values_, gene);
    const PoolMoments& poolMoments = getPoolMoments(gene);
    std::array<Moments, 2> classMoments;
    double imputedValue = 0;
    if (poolMoments.isComplete) {
      classMoments = {downdateClassMoments<true>(row, poolMoments.classMoments[0], 0),
                      downdateClassMoments<true>(row, poolMoments.classMoments[1], 1)};
    } else {
      classMoments = {downdateClassMoments<false>(row, poolMoments.classMoments[0], 0),
                      downdateClassMoments<false>(row, poolMoments.classMoments[1], 1)};
      imputedValue = combineMoments(classMoments).mean;
      for (int classIndex = 0; classIndex < 2; ++classIndex)
        classMoments[classIndex] =
            classMoments[classIndex] +
            Moments{getSize(trainingByClass_[classIndex]) - classMoments[classIndex].n, imputedValue, 0};
    }
    GeneContrast contrast = computeGeneContrast(classMoments[0], classMoments[1]);
    const double weight = computeWeight_(contrast);
    const double centre = (classMoments[0].mean + classMoments[1].mean) / 2;
    // A mean difference as small as rounding error may be zero in a refit, so the error scale uses a bound on the
    // weight.
    errorScale_ += std::abs(contrast.meanDifference) > 1e-7 * poolMoments.maxMagnitude
                       ? std::abs(weight) * poolMoments.maxMagnitude
                       : computeErrorScale(contrast, poolMoments.maxMagnitude);
    double* decisionValues = decisionValues_.data();
    for (const int sample : split.test)
      *decisionValues++ += weight * ((isMissing(row[sample]) ? imputedValue : row[sample]) - centre);
  }

  [[nodiscard]] double computeErrorScale(GeneContrast contrast, double maxMagnitude) const {
    contrast.meanDifference = 1e-6 * maxMagnitude;
    return std::abs(computeWeight_(contrast)) * maxMagnitude;
  }

  const Matrix& values_;
  GeneWeightFunction computeWeight_;
  std::vector<PoolMoments> poolMoments_;
  int foldSetId_ = 0;
  Fold firstFold_;
  std::array<SampleIndices, 2> poolByClass_;
  std::array<SampleIndices, 2> leftOutByClass_;
  std::array<SampleIndices, 2> trainingByClass_;
  std::vector<double> decisionValues_;
  /// The magnitude of the terms of a decision value, relative to which its rounding error is bounded.
  double errorScale_ = 0;
};

class DiagonalClassifier : public Classifier {
 public:
  explicit DiagonalClassifier(GeneWeightFunction computeWeight) : computeWeight_(computeWeight) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    const int classCount = features.design.classCount;
    Vector centre(features.geneCount());
    Matrix weights(classCount == 2 ? 1 : classCount, features.geneCount());
    Vector offsets = Vector::Zero(weights.rows());
    forEachGeneMoments(features, makeIndexRange(features.size()), [&](int gene, std::span<const Moments> moments) {
      centre[gene] = 0;
      for (const Moments& classMoments : moments) centre[gene] += classMoments.mean / classCount;
      if (classCount == 2) {
        weights(0, gene) = computeWeight_(computeGeneContrast(moments[0], moments[1]));
        return;
      }
      const double variance = computePooledVariance(computeWithinSumOfSquares(moments),
                                                    computeBetweenSumOfSquares(moments), features.size(), classCount);
      for (int classIndex = 0; classIndex < classCount; ++classIndex) {
        const double meanDifference = moments[classIndex].mean - centre[gene];
        weights(classIndex, gene) = computeWeight_({meanDifference, variance, kMissing});
        offsets[classIndex] -= weights(classIndex, gene) * meanDifference / 2;
      }
    });
    return std::make_shared<LinearModel>(std::move(centre), std::move(weights), std::move(offsets));
  }

  [[nodiscard]] std::unique_ptr<FastPath> makeFastPath(const Matrix& values) const override {
    return std::make_unique<DowndatingFastPath>(values, computeWeight_);
  }

 private:
  GeneWeightFunction computeWeight_;
};

}  // namespace

ClassifierPtr makeDiagonalClassifier(GeneWeightFunction computeWeight) {
  return std::make_shared<DiagonalClassifier>(computeWeight);
}

}  // namespace monogene
