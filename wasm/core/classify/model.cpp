#include "classify/model.hpp"

#include "base/input_error.hpp"

namespace monogene {

void ModelShape::require(bool isValid) {
  if (!isValid) throw InputError("the model's parts do not fit together");
}

int ModelShape::parseIndex(const Json& index, int limit) {
  require(index.is_number_integer() && index.get<double>() >= 0 && index.get<double>() < limit);
  return index;
}

Vector ModelShape::parseVector(const Json& values, int size) {
  require(values.is_array() && getSize(values) == size);
  Vector numbers = toVector(values);
  require(!numbers.hasNaN());
  return numbers;
}

Matrix ModelShape::parseMatrix(const Json& rows, int columnCount) {
  require(rows.is_array() && !rows.empty());
  for (const Json& row : rows) require(getSize(row) == columnCount);
  Matrix numbers(rows.size(), columnCount);
  for (int row = 0; row < getSize(rows); ++row) numbers.row(row) = parseVector(rows[row], columnCount);
  return numbers;
}

Json rowsToJson(const Matrix& matrix) {
  Json rows = Json::array();
  for (const auto& row : matrix.rowwise()) rows.push_back(toStdVector(row));
  return rows;
}

}  // namespace monogene
