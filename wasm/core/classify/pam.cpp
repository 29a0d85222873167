// Nearest shrunken centroids (Tibshirani, Hastie, Narasimhan and Chu 2002).
#include "base/order.hpp"
#include "classify/catalogue.hpp"
#include "classify/class_moments.hpp"
#include "classify/linear_model.hpp"
#include "folds/splitters.hpp"

namespace monogene {
namespace {

constexpr int kThresholdCount = 30;

struct Centroids {
  Centroids(const Features& features, const SampleIndices& samples)
      : centre(features.geneCount()),
        standardDeviations(features.geneCount()),
        scores(features.geneCount(), features.design.classCount) {
    const std::vector<int> classSizes = countClassSizes(features.design, samples);
    const Eigen::ArrayXd n = Eigen::Map<const Eigen::ArrayXi>(classSizes.data(), getSize(classSizes)).cast<double>();
    logPriors = (n / n.sum()).log();
    standardErrorFactors = (1 / n.max(1) - 1 / n.sum()).sqrt();
    forEachGeneMoments(features, samples, [&](int gene, std::span<const Moments> classMoments) {
      centre[gene] = combineMoments(classMoments).mean;
      standardDeviations[gene] =
          std::sqrt(computeWithinSumOfSquares(classMoments) / std::max(n.sum() - getSize(classMoments), 1.0));
      for (int classIndex = 0; classIndex < getSize(classMoments); ++classIndex) {
        scores(gene, classIndex) =
            classMoments[classIndex].n > 0 && standardErrorFactors[classIndex] > 0
                ? (classMoments[classIndex].mean - centre[gene]) / standardErrorFactors[classIndex]
                : 0;
      }
    });
    // Adding the median standard deviation (s₀) keeps a gene from scoring highly only because its variance is small.
    standardDeviations = (standardDeviations.array() + median(toStdVector(standardDeviations)))
                             .max(1e-10 * (1 + standardDeviations.maxCoeff()));
    scores.array().colwise() /= standardDeviations.array();
  }

  Vector centre;
  Vector standardDeviations;
  /// Each class's standardised distance from the centre, before shrinking.
  Matrix scores;
  Eigen::ArrayXd standardErrorFactors;
  Eigen::ArrayXd logPriors;
};

/// Adds to `errorCounts` the test errors at the thresholds 0, `step`, 2·`step`, … A gene's contribution to a class
/// score is quadratic in the threshold until it shrinks to zero, so its coefficients are added once, at the last
/// threshold at which it is active, and then accumulated.
void addErrorCounts(const Features& features, const Split& split, double step, std::vector<int>& errorCounts) {
  const Centroids centroids(features, split.listTraining());
  const int testCount = getSize(split.test);
  std::vector scores(kThresholdCount, Matrix(testCount, features.design.classCount));
  for (int classIndex = 0; classIndex < features.design.classCount; ++classIndex) {
    Eigen::ArrayXXd constant = Eigen::ArrayXXd::Zero(testCount, kThresholdCount);
    Eigen::ArrayXXd linear = constant;
    Eigen::ArrayXd activeGeneCounts = Eigen::ArrayXd::Zero(kThresholdCount);
    for (int gene = 0; gene < features.geneCount(); ++gene) {
      const double magnitude = std::abs(centroids.scores(gene, classIndex));
      const int lastThresholdIndex = static_cast<int>(std::min(magnitude / step, kThresholdCount - 1.0));
      const double standardErrorFactor = centroids.standardErrorFactors[classIndex];
      const double scale =
          std::copysign(standardErrorFactor, centroids.scores(gene, classIndex)) / centroids.standardDeviations[gene];
      for (int testIndex = 0; testIndex < testCount; ++testIndex) {
        const double projection = (features.values(gene, split.test[testIndex]) - centroids.centre[gene]) * scale;
        constant(testIndex, lastThresholdIndex) +=
            magnitude * (projection - standardErrorFactor * standardErrorFactor * magnitude / 2);
        linear(testIndex, lastThresholdIndex) += standardErrorFactor * standardErrorFactor * magnitude - projection;
      }
      ++activeGeneCounts[lastThresholdIndex];
    }
    for (int thresholdIndex = kThresholdCount - 1; thresholdIndex >= 0; --thresholdIndex) {
      const double threshold = thresholdIndex * step;
      scores[thresholdIndex].col(classIndex) =
          constant.col(thresholdIndex) + threshold * linear.col(thresholdIndex) -
          square(threshold * centroids.standardErrorFactors[classIndex]) * activeGeneCounts[thresholdIndex] / 2 +
          centroids.logPriors[classIndex];
      if (thresholdIndex == 0) break;
      constant.col(thresholdIndex - 1) += constant.col(thresholdIndex);
      linear.col(thresholdIndex - 1) += linear.col(thresholdIndex);
      activeGeneCounts[thresholdIndex - 1] += activeGeneCounts[thresholdIndex];
    }
  }
  for (int thresholdIndex = 0; thresholdIndex < kThresholdCount; ++thresholdIndex) {
    for (int testIndex = 0; testIndex < testCount; ++testIndex) {
      errorCounts[thresholdIndex] += Prediction::fromClassScores(scores[thresholdIndex].row(testIndex)).label !=
                                             features.design.classLabels[split.test[testIndex]]
                                         ? 1
                                         : 0;
    }
  }
}

/// Returns the largest threshold with the minimum inner cross-validation error.
double chooseThreshold(const Features& features, const Centroids& centroids) {
  const double step = centroids.scores.cwiseAbs().maxCoeff() / (kThresholdCount - 1);
  if (step == 0) return 0;
  std::vector<int> errorCounts(kThresholdCount);
  for (const Fold& fold : makeInnerFolds(features.design, features.seed))
    addErrorCounts(features, *fold.split, step, errorCounts);
  return step * lastArgmin(errorCounts);
}

class PamClassifier : public Classifier {
 public:
  explicit PamClassifier(std::optional<double> threshold) : threshold_(threshold) {}

  [[nodiscard]] FitResult fit(const Features& features) const override {
    const Centroids centroids(features, makeIndexRange(features.size()));
    const double threshold = threshold_ ? *threshold_ : chooseThreshold(features, centroids);
    GeneIndices usedGenes;
    for (int gene = 0; gene < features.geneCount(); ++gene) {
      if (centroids.scores.row(gene).cwiseAbs().maxCoeff() > threshold * (1 + 1e-12)) usedGenes.push_back(gene);
    }
    const Eigen::ArrayXXd scores = centroids.scores(usedGenes, Eigen::placeholders::all).transpose();
    const Eigen::ArrayXXd shifts =
        (scores.sign() * (scores.abs() - threshold).max(0)).colwise() * centroids.standardErrorFactors;
    Matrix weights = shifts.rowwise() / centroids.standardDeviations(usedGenes).array().transpose();
    Vector offsets = centroids.logPriors - shifts.square().rowwise().sum() / 2;
    if (features.design.classCount == 2) {
      weights = Matrix(weights.row(0) - weights.row(1));
      offsets = Vector::Constant(1, offsets[0] - offsets[1]);
    }
    return {std::make_shared<LinearModel>(centroids.centre(usedGenes), std::move(weights), std::move(offsets)),
            usedGenes};
  }

 private:
  std::optional<double> threshold_;
};

}  // namespace

ClassifierEntry entries::pam() {
  return {.id = "pam",
          .name = "PAM",
          .summary = "Nearest shrunken centroids: class means are shrunk together until most genes drop out.",
          .citation =
              "Tibshirani R, Hastie T, Narasimhan B, Chu G (2002). Diagnosis of multiple cancer types by shrunken "
              "centroids of gene expression. PNAS 99:6567.",
          .options = {{.id = "threshold",
                       .label = "Shrinkage",
                       .defaultValue = "auto",
                       .min = 0,
                       .max = 1000,
                       .keywords = {"auto"}}},
          .defaultTop = "all",
          .relativeFitCost = 100,
          .matrixCount = 1.2,
          .make = [](const Json& options, const StudyShape&) -> ClassifierPtr {
            return std::make_shared<PamClassifier>(toOptionalNumber(options.at("threshold")));
          }};
}

}  // namespace monogene
