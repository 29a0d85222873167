// The precompiled header of the core. It is an optimisation only: each source still includes what it uses.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/random/splitmix64.hpp>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <vector>

// These functions are never called. The templates that they use are instantiated once, in the precompiled header,
// instead of once in each translation unit.
namespace monogene::precompiled {

template <class Element>
void instantiateVector(std::vector<Element>& elements, const Element& element) {
  std::vector<Element> copy(elements.begin(), elements.end());
  copy = elements;
  copy.push_back(element);
  copy.push_back(Element());
  copy.emplace_back();
  copy.resize(1);
  copy.reserve(1);
  copy.assign(1, element);
  copy.insert(copy.end(), elements.begin(), elements.end());
  elements = std::vector<Element>(1, element);
  elements = std::vector<Element>(1);
  elements = std::vector<Element>{element};
  elements = std::vector<Element>(copy);
}

template <class Number>
void instantiateNumeric(std::vector<Number>& numbers, nlohmann::json& json) {
  instantiateVector(numbers, Number());
  std::vector<std::vector<Number>> rows;
  instantiateVector(rows, numbers);
  const std::span<const Number> view = numbers;
  std::ranges::sort(numbers);
  std::ranges::fill(numbers, std::ranges::max(view));
  std::ranges::copy(view, std::ranges::find(numbers, *std::ranges::max_element(view)));
  json = {{"numbers", numbers}, {"number", numbers[0]}};
  numbers = json.at("numbers").get<std::vector<Number>>();
  numbers[0] = json["number"].get<Number>();
}

inline void instantiateTemplates(std::vector<int>& integers, std::vector<double>& reals,
                                 std::vector<std::string>& strings, nlohmann::json& json, Eigen::MatrixXd& matrix) {
  instantiateNumeric(integers, json);
  instantiateNumeric(reals, json);
  instantiateVector(strings, json == "" ? json.dump() : json.get<std::string>());
  Eigen::VectorXd vector = Eigen::VectorXd::Zero(1);
  vector = matrix.col(0);
  matrix = Eigen::MatrixXd::Zero(1, 1);
  matrix.col(0) = vector;
  reals = {vector.sum(), vector.dot(vector), matrix.row(0).sum(), vector.array().square().sum()};
}

}  // namespace monogene::precompiled
