#include "infer/stratified_test.hpp"

#include <Eigen/Core>

#include "base/distributions.hpp"
#include "gene/moments.hpp"

namespace monogene {

// The values and the class indicators are centred within strata, and their cross-products are then swept.
StratifiedClassTest::StratifiedClassTest(std::span<const double> values, const Design& design) {
  constexpr double kMinPivot = 1e-9;
  const int classCount = design.classCount;
  std::vector<MomentAccumulator> strata(design.countStrata());
  Eigen::MatrixXd classSizes = Eigen::MatrixXd::Zero(classCount, getSize(strata));
  Eigen::MatrixXd classSums = classSizes;
  for (int sample = 0; sample < getSize(values); ++sample) {
    if (isMissing(values[sample])) continue;
    MomentAccumulator& stratum = strata[design.getStratum(sample)];
    if (stratum.n == 0) stratum.origin = values[sample];
    stratum.add(values[sample]);
    ++classSizes(design.classLabels[sample], design.getStratum(sample));
    classSums(design.classLabels[sample], design.getStratum(sample)) += values[sample] - stratum.origin;
  }
  Eigen::MatrixXd information = Eigen::MatrixXd::Zero(classCount, classCount);
  Eigen::VectorXd scores = Eigen::VectorXd::Zero(classCount);
  double totalSumOfSquares = 0;
  double residualDf = 0;
  for (int stratumIndex = 0; stratumIndex < getSize(strata); ++stratumIndex) {
    const MomentAccumulator& stratum = strata[stratumIndex];
    if (stratum.n == 0) continue;
    const auto sizes = classSizes.col(stratumIndex);
    information.diagonal() += sizes;
    information -= sizes.lazyProduct(sizes.transpose()) / stratum.n;
    scores += classSums.col(stratumIndex) - sizes * (stratum.sum / stratum.n);
    totalSumOfSquares += stratum.getMoments().sumOfSquares;
    residualDf += stratum.n - 1;
  }
  if (information(1, 1) > kMinPivot) meanDifference = scores[1] / information(1, 1);
  double classSumOfSquares = 0;
  int classDf = 0;
  for (int pivot = 0; pivot < classCount; ++pivot) {
    if (information(pivot, pivot) < kMinPivot) continue;
    ++classDf;
    classSumOfSquares += square(scores[pivot]) / information(pivot, pivot);
    for (int row = pivot + 1; row < classCount; ++row) {
      const double factor = information(row, pivot) / information(pivot, pivot);
      scores[row] -= factor * scores[pivot];
      information.row(row) -= factor * information.row(pivot);
    }
  }
  residualDf -= classDf;
  if (classDf == 0 || residualDf < 1 || totalSumOfSquares == 0) return;
  f = classSumOfSquares / classDf / (std::max(totalSumOfSquares - classSumOfSquares, 0.0) / residualDf);
  minusLogP = computeFMinusLogP(f, classDf, residualDf);
}

}  // namespace monogene
