#pragma once

#include <Eigen/Core>
#include <limits>
#include <nlohmann/json.hpp>
#include <vector>

namespace monogene {

using Json = nlohmann::json;

/// A serialised model, as returned by `Model::save`.
struct SavedModel {
  Json json;
};

/// Converts a JSON number to a double, and null to NaN (JSON cannot represent NaN).
inline double toNumberOrMissing(const Json& value) {
  return value.is_null() ? std::numeric_limits<double>::quiet_NaN() : value.get<double>();
}

/// Converts `vector` to a JSON array of numbers.
Json toJson(const Eigen::VectorXd& vector);
/// Converts the JSON array `values` to a vector; null becomes NaN.
Eigen::VectorXd toVector(const Json& values);

}  // namespace monogene
