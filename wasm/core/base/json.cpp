#include "base/json.hpp"

namespace monogene {

Json toJson(const Eigen::VectorXd& vector) { return std::vector<double>(vector.begin(), vector.end()); }

Eigen::VectorXd toVector(const Json& values) {
  Eigen::VectorXd vector(values.size());
  for (int i = 0; i < vector.size(); ++i) vector[i] = toNumberOrMissing(values.at(i));
  return vector;
}

}  // namespace monogene
