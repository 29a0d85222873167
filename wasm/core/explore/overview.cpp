#include "explore/overview.hpp"

#include <Eigen/Eigenvalues>

#include "base/order.hpp"
#include "gene/moments.hpp"
#include "select/selection.hpp"
#include "table/gram.hpp"

namespace monogene {
namespace {

constexpr int kVariableGeneCount = 1000;
constexpr int kPercentileGeneCount = 4000;

/// The Gram matrix of the samples. With more samples than genes, it is applied through its two factors instead.
class SampleGram {
 public:
  /// `points` is samples × genes, and must outlive this object.
  explicit SampleGram(const Eigen::MatrixXd& points)
      : points_(points),
        gram_(points.rows() > points.cols() ? Eigen::MatrixXd() : computeGramMatrix(points)),
        trace_(points.squaredNorm()) {}

  [[nodiscard]] Eigen::Index rows() const { return points_.rows(); }
  [[nodiscard]] double trace() const { return trace_; }
  Eigen::MatrixXd operator*(const Eigen::MatrixXd& basis) const {
    if (gram_.size() > 0) return gram_ * basis;
    return points_ * Eigen::MatrixXd(points_.transpose() * basis);
  }

 private:
  const Eigen::MatrixXd& points_;
  Eigen::MatrixXd gram_;
  double trace_;
};

/// Orthogonal iteration finds the leading eigenvectors of `gram` without a full decomposition.
Eigen::MatrixXd computeLeadingSubspace(const SampleGram& gram) {
  Random random(1);
  Eigen::MatrixXd basis(gram.rows(), std::min<Eigen::Index>(8, gram.rows()));
  for (double& entry : basis.reshaped()) entry = random.nextUniform() - 0.5;
  for (int iteration = 0; iteration < 40; ++iteration) {
    // The small shift keeps the columns independent when there are fewer genes than columns.
    basis = gram * basis + 1e-6 * gram.trace() * basis;
    for (int i = 0; i < basis.cols(); ++i) {
      for (int j = 0; j < i; ++j) basis.col(i) -= basis.col(j).dot(basis.col(i)) * basis.col(j);
      basis.col(i).normalize();
    }
  }
  return basis;
}

}  // namespace

Eigen::MatrixXd selectVariableGenes(const Matrix& values, int maxGeneCount, int stride) {
  const SampleIndices allSamples = makeIndexRange(getSampleCount(values));
  std::vector<ScoredGene> variabilityScores;
  std::vector<double> means(values.rows());
  for (int gene = 0; gene < values.rows(); gene += stride) {
    const Moments moments = computeMoments(getRow(values, gene), allSamples);
    means[gene] = moments.mean;
    if (moments.sumOfSquares > 0 && std::isfinite(moments.sumOfSquares))
      variabilityScores.push_back({gene, moments.sumOfSquares});
  }
  const std::vector<int> genes = rankTopGenes(std::move(variabilityScores), maxGeneCount);
  Eigen::MatrixXd centred(values.cols(), genes.size());
  for (int i = 0; i < getSize(genes); ++i) {
    centred.col(i) = values.row(genes[i]).array().isNaN().select(0, values.row(genes[i]).array() - means[genes[i]]);
  }
  return centred;
}

SampleOverview::SampleOverview(const Matrix& values) {
  const auto sampledRows = Eigen::seq(0, Eigen::placeholders::last, values.rows() / kPercentileGeneCount + 1);
  for (int sample = 0; sample < values.cols(); ++sample) {
    const std::vector<double> column = toStdVector(Vector(values(sampledRows, sample)));
    percentiles.push_back({quantile(column, 0.05), quantile(column, 0.25), median(column), quantile(column, 0.75),
                           quantile(column, 0.95)});
  }
  const Eigen::MatrixXd centred = selectVariableGenes(values, kVariableGeneCount);
  if (centred.cols() == 0) return;
  const SampleGram gram(centred);

  const Eigen::MatrixXd basis = computeLeadingSubspace(gram);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(basis.transpose() * (gram * basis));
  components.resize(values.cols());
  for (int axis = 0; axis < 2; ++axis) {
    const Eigen::Index eigenIndex = basis.cols() - 1 - axis;
    const double variance = std::max(solver.eigenvalues()[eigenIndex], 0.0);
    const Vector scores = basis * solver.eigenvectors().col(eigenIndex) * std::sqrt(variance);
    explainedVariance[axis] = variance / gram.trace();
    for (int sample = 0; sample < scores.size(); ++sample) components[sample][axis] = scores[sample];
  }
}

}  // namespace monogene
