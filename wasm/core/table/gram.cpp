#include "table/gram.hpp"

namespace monogene {

Eigen::MatrixXd computeGramMatrix(const Eigen::Ref<const Eigen::MatrixXd>& points) {
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(points.rows(), points.rows());
  gram.selfadjointView<Eigen::Lower>().rankUpdate(points);
  gram.triangularView<Eigen::StrictlyUpper>() = gram.transpose();
  return gram;
}

}  // namespace monogene
