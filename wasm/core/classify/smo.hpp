#pragma once

#include <map>

#include "table/matrix.hpp"

namespace monogene {

/// Solves the dual of the linear soft-margin SVM. After a few samples or genes change, a warm start solves it again at
/// a fraction of the cost. A positive decision value predicts class 0.
class SvmSolver {
 public:
  /// `points` is genes × samples, with each gene centred. `cost` is the soft-margin penalty C.
  SvmSolver(Matrix points, double cost);

  /// Replaces the points, and updates the cached kernel. `points` must equal the previous points with the rows
  /// `addedRows` and without the rows `removedRows`.
  void changeGenes(Matrix points, const Matrix& addedRows, const Matrix& removedRows);
  /// Solves for `classLabels` (0 or 1), where sample s occurs `multiplicities[s]` times; 0 excludes it.
  /// @throws InputError if the solver does not converge.
  void solve(std::span<const int> classLabels, std::span<const int> multiplicities);

  [[nodiscard]] const Matrix& points() const { return points_; }
  /// Computes the primal weight of each gene.
  [[nodiscard]] Vector computeWeights() const;
  /// Computes the decision values, including the offset, of the column indices `samples`.
  [[nodiscard]] Vector computeMargins(std::span<const int> samples) const;
  /// Computes the intercept: the mean residual of the free support vectors or, if there are none, the midpoint of its
  /// feasible range.
  [[nodiscard]] double computeOffset() const;
  /// Whether the offset is well determined, so that a refit would find the same, and the accumulated rounding error is
  /// negligible.
  [[nodiscard]] bool isReliable() const;

 private:
  void initialise(std::span<const int> classLabels, std::span<const int> multiplicities);
  void fillKernel();
  [[nodiscard]] bool isOptimal() const;
  [[nodiscard]] std::vector<int> selectWorkingSet(int sideSize) const;
  void optimiseWorkingSet(const std::vector<int>& samples);
  void optimiseAllSamples();
  [[nodiscard]] bool hasFullKernel() const { return columns_.size() == points_.cols(); }
  const Vector& getKernelColumn(int sample);
  void updateCoefficient(int sample, double delta);
  bool runPairStep();
  void runNewtonSteps(std::vector<int> freeSamples, int maxStepCount);
  [[nodiscard]] std::vector<int> findFreeSamples() const;

  struct KernelColumn {
    Vector products;
    bool isUsed = true;
  };

  Matrix points_;
  double cost_;
  /// The columns of the Gram matrix by sample index, computed on demand.
  std::map<int, KernelColumn> columns_;
  Eigen::ArrayXd diagonal_;
  /// The maximum kernel entry since `columns_` was last cleared.
  double maxKernelEntry_ = 0;
  /// The signed dual coefficients β = yα, which satisfy the box constraints and sum to zero.
  Eigen::ArrayXd beta_;
  Eigen::ArrayXd lowerBounds_;
  Eigen::ArrayXd upperBounds_;
  /// y minus the decision value without the offset.
  Eigen::ArrayXd residual_;
  /// 0, or −∞ (upper) and +∞ (lower) for a coefficient at that bound. Adding a mask to the residuals excludes those
  /// samples from a maximum or minimum.
  Eigen::ArrayXd upperBoundMask_;
  Eigen::ArrayXd lowerBoundMask_;
  Eigen::ArrayXd gain_;
};

}  // namespace monogene
