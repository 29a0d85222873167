#pragma once

#include "base/fixed_point.hpp"
#include "table/matrix.hpp"

namespace monogene {

/// The genes of one training set in fixed point, which all the lasso paths of its inner folds share.
struct FixedPointGenes {
  /// @param values Genes × samples, without missing values.
  explicit FixedPointGenes(const Matrix& values);

  /// Each gene centred and scaled to unit length.
  FixedPointRows rows;
  /// The sum and the sum of squares of each of `rows`.
  Eigen::ArrayXd sums;
  Eigen::ArrayXd sumsOfSquares;
};

/// Upper bounds on the lasso's absolute gradients: the mean product of the residuals with a gene that is standardised
/// on the training samples. docs/screens.md derives them.
class GradientScreen {
 public:
  /// @param genes Must outlive the screen.
  /// @param weights For each sample, 1 if it is trained on and otherwise 0.
  GradientScreen(const FixedPointGenes& genes, const Eigen::ArrayXd& weights);

  /// Lists, in ascending order, the genes whose absolute gradient may exceed `penalty`.
  /// @param residuals One for each sample; zero for those that are not trained on.
  [[nodiscard]] std::vector<int> findCandidates(const Vector& residuals, double penalty);
  /// The bound on the absolute gradient of `gene` at the last residuals.
  [[nodiscard]] double getBound(int gene) const { return bounds_[gene]; }
  /// Omits `gene` from all later results.
  void exclude(int gene) { bounds_[gene] = -kInfinity; }

 private:
  void computeBounds(std::span<const int> genes, const Vector& residuals);

  const FixedPointGenes& genes_;
  double trainingSize_;
  /// Upper bounds on the factors that standardise `genes_.rows` on the training samples, divided by `trainingSize_`.
  Eigen::ArrayXd scales_;
  Eigen::ArrayXd bounds_;
  /// The residuals at which `bounds_` hold.
  Vector lastResiduals_;
  FixedPointRows residualRow_;
};

}  // namespace monogene
