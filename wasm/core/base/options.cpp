#include "base/options.hpp"

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"

namespace monogene {
namespace {

std::string formatAlternatives(const std::vector<std::string>& items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " or " : ", ";
    text += items[i];
  }
  return text;
}

}  // namespace

std::string formatNumber(double number) {
  return number == std::floor(number) ? std::to_string(std::llround(number)) : Json(number).dump();
}

std::string Option::describeAllowedValues() const {
  std::vector<std::string> alternatives = keywords;
  if (!grid.empty()) alternatives.emplace_back("tune");
  const std::string range = " from " + formatNumber(min) + " to " + formatNumber(max);
  if (kind == Kind::real) alternatives.insert(alternatives.begin(), "a number" + range);
  if (kind == Kind::integer) alternatives.insert(alternatives.begin(), "a whole number" + range);
  if (kind == Kind::oddInteger) alternatives.insert(alternatives.begin(), "an odd number" + range);
  if (kind == Kind::geneList) alternatives.emplace_back("a list of genes");
  return formatAlternatives(alternatives);
}

bool Option::isAllowed(const Json& value) const {
  if (kind == Kind::geneList) return value.is_array();
  if (value.is_string()) {
    return (value == "tune" && !grid.empty()) || std::ranges::count(keywords, value.get<std::string>()) > 0;
  }
  if (!value.is_number() || kind == Kind::keyword) return false;
  const double number = value;
  if (number < min || number > max) return false;
  return kind == Kind::real || (kind == Kind::oddInteger ? std::fmod(number, 2) == 1 : number == std::floor(number));
}

Json resolveOptions(const std::string& ownerName, const std::vector<Option>& options, const Json& requested) {
  Json resolved = Json::object();
  std::vector<std::string> ids;
  for (const Option& option : options) {
    resolved[option.id] = option.defaultValue;
    ids.push_back(option.id);
  }
  for (const auto& [id, value] : requested.items()) {
    const auto option = std::ranges::find(options, id, &Option::id);
    if (option == options.end()) {
      throw InputError(ownerName + " has no setting “" + id + "”." +
                       (ids.empty() ? "" : " Use " + formatAlternatives(ids) + "."));
    }
    if (!option->isAllowed(value)) {
      throw InputError(ownerName + ": " + id + " must be " + option->describeAllowedValues() + ", not " + value.dump() +
                       ".");
    }
    resolved[id] = value;
  }
  return resolved;
}

}  // namespace monogene
