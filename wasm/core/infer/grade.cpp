#include "infer/grade.hpp"

#include "validate/metrics.hpp"

namespace monogene {
namespace {

/// Grades the rounded percentage that is displayed, so that a metric shown as 80% is always strong.
Strength gradeMetric(double metric, GradeThresholds thresholds = kBalancedAccuracyGrades) {
  const double percent = std::round(100 * metric);
  if (percent >= thresholds.strong) return Strength::strong;
  return percent >= thresholds.moderate ? Strength::moderate : Strength::weak;
}

}  // namespace

Strength gradeConcordance(double concordance) { return gradeMetric(concordance, kConcordanceGrades); }

std::vector<PairGrade> computeGrades(const PredictionTable& predictions, const Design& design) {
  if (design.classCount == 2) {
    const double balancedAccuracy = scorePredictions(predictions, design).score();
    return {{0, 1, balancedAccuracy, gradeMetric(balancedAccuracy)}};
  }
  const std::vector<int> classSizes = countClassSizes(design, predictions.sample);
  Eigen::ArrayXXd pairwiseRecall = Eigen::ArrayXXd::Zero(design.classCount, design.classCount);
  for (int i = 0; i < predictions.size(); ++i) {
    const int trueClass = design.classLabels[predictions.sample[i]];
    const auto getSortKey = [&](int classIndex) {
      return std::pair(classIndex == predictions.predicted[i], predictions.getClassScores(i)[classIndex]);
    };
    for (int otherClass = 0; otherClass < design.classCount; ++otherClass) {
      pairwiseRecall(trueClass, otherClass) +=
          ((getSortKey(trueClass) > getSortKey(otherClass)) + (getSortKey(trueClass) >= getSortKey(otherClass))) / 2.0 /
          classSizes[trueClass];
    }
  }
  std::vector<PairGrade> grades;
  for (int firstClass = 0; firstClass < design.classCount; ++firstClass) {
    for (int secondClass = firstClass + 1; secondClass < design.classCount; ++secondClass) {
      const double balancedAccuracy =
          (pairwiseRecall(firstClass, secondClass) + pairwiseRecall(secondClass, firstClass)) / 2;
      grades.push_back({firstClass, secondClass, balancedAccuracy, gradeMetric(balancedAccuracy)});
    }
  }
  std::ranges::stable_sort(grades, {}, &PairGrade::balancedAccuracy);
  return grades;
}

}  // namespace monogene
