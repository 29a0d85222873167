#include "classify/gradient_screen.hpp"

namespace monogene {
namespace {

/// The norm of row `gene` in fixed point, once it is centred on the `trainingSize` samples other than `leftOut`.
[[gnu::noinline]] double computeTrainingNorm(const FixedPointGenes& genes, int gene, std::span<const int> leftOut,
                                             double trainingSize) {
  int leftOutSum = 0;
  int leftOutSumOfSquares = 0;
  for (const int sample : leftOut) {
    const int element = genes.rows.getElement(gene, sample);
    leftOutSum += element;
    leftOutSumOfSquares += element * element;
  }
  return std::sqrt(std::max(
      genes.sumsOfSquares[gene] - leftOutSumOfSquares - square(genes.sums[gene] - leftOutSum) / trainingSize, 0.0));
}

/// Lists the indices of the `bounds` that exceed `threshold`, without branches.
[[gnu::noinline]] std::vector<int> findBoundsAbove(const Eigen::ArrayXd& bounds, double threshold) {
  std::vector<int> indices(bounds.size());
  int* out = indices.data();
  int index = 0;
  for (const double bound : std::span(bounds.data(), indices.size())) {
    *out = index++;
    out += bound > threshold ? 1 : 0;
  }
  indices.resize(out - indices.data());
  return indices;
}

[[gnu::noinline]] void setStandardisedRow(FixedPointRows& rows, const Matrix& values, int gene) {
  const double mean = values.row(gene).mean();
  const double sumOfSquares = (values.row(gene).array() - mean).square().sum();
  // A row that stays zero gets an unlimited scale, and so is always a candidate.
  if (std::isnormal(sumOfSquares)) rows.setRow(gene, getRow(values, gene), mean, 1 / std::sqrt(sumOfSquares));
}

}  // namespace

FixedPointGenes::FixedPointGenes(const Matrix& values)
    : rows(getGeneCount(values), getSampleCount(values)), sums(values.rows()), sumsOfSquares(values.rows()) {
  FixedPointRows ones(1, getSampleCount(values));
  ones.setRow(0, std::vector(values.cols(), 1 / FixedPointRows::kElementScale));
  for (int gene = 0; gene < values.rows(); ++gene) {
    setStandardisedRow(rows, values, gene);
    sums[gene] = rows.computeDotProduct(gene, ones.getPackedRow(0));
    sumsOfSquares[gene] = rows.computeDotProduct(gene, rows.getPackedRow(gene));
  }
}

GradientScreen::GradientScreen(const FixedPointGenes& genes, const Eigen::ArrayXd& weights)
    : genes_(genes),
      trainingSize_(weights.sum()),
      scales_(genes.sums.size()),
      bounds_(Eigen::ArrayXd::Constant(genes.sums.size(), kInfinity)),
      lastResiduals_(Vector::Zero(weights.size())),
      residualRow_(1, getSize(weights)) {
  constexpr double kMinNorm = 1e-9;
  std::vector<int> leftOut = makeIndexRange(getSize(weights));
  std::erase_if(leftOut, [&](int sample) { return weights[sample] > 0; });
  for (int gene = 0; gene < scales_.size(); ++gene)
    scales_[gene] =
        std::max(computeTrainingNorm(genes, gene, leftOut, trainingSize_) - genes.rows.rowError(), kMinNorm);
  scales_ = FixedPointRows::kElementScale / std::sqrt(trainingSize_) / scales_;
}

// Along the path the residuals mostly shrink. Decomposing their change into that shrinkage and a remainder carries the
// bounds over, so only the genes whose bound then exceeds `penalty` need a product.
std::vector<int> GradientScreen::findCandidates(const Vector& residuals, double penalty) {
  const double lastSumOfSquares = lastResiduals_.squaredNorm();
  const double shrinkage = lastSumOfSquares > 0 ? std::max(residuals.dot(lastResiduals_) / lastSumOfSquares, 1e-9) : 1;
  bounds_ = bounds_ * shrinkage + (residuals - shrinkage * lastResiduals_).norm() / std::sqrt(trainingSize_);
  lastResiduals_ = residuals;
  std::vector<int> genes = findBoundsAbove(bounds_, penalty);
  computeBounds(genes, residuals);
  std::erase_if(genes, [&](int gene) { return bounds_[gene] <= penalty; });
  return genes;
}

[[gnu::noinline]] void GradientScreen::computeBounds(std::span<const int> genes, const Vector& residuals) {
  const double norm = residuals.norm();
  residualRow_.setRow(0, {residuals.data(), static_cast<size_t>(residuals.size())}, 0, norm > 0 ? 1 / norm : 0);
  const double productUnit = norm / FixedPointRows::kProductScale;
  // The second term allows for the training mean of a row, which is at most 1 / √trainingSize_.
  const double error = residualRow_.productError() * productUnit + std::abs(residuals.sum()) / std::sqrt(trainingSize_);
  const std::span<const int> packedResiduals = residualRow_.getPackedRow(0);
  for (const int gene : genes)
    bounds_[gene] =
        (std::abs(genes_.rows.computeDotProduct(gene, packedResiduals)) * productUnit + error) * scales_[gene];
}

}  // namespace monogene
