#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace monogene {

/// The declaration of one setting of a method. The page and the command line generate their controls from it.
struct Option {
  enum class Kind : std::uint8_t { real, integer, oddInteger, keyword, geneList };

  std::string id{};
  std::string label{};
  Kind kind = Kind::real;
  Json defaultValue{};
  /// The inclusive range of a numeric value.
  double min = 0;
  double max = 0;
  /// String values that are accepted, in addition to numbers if `kind` is numeric.
  std::vector<std::string> keywords{};
  /// The values that inner cross-validation tries when the option is "tune", simplest model first. Empty if the option
  /// cannot be tuned.
  std::vector<double> grid{};

  /// Describes the allowed values for an error message, such as "a number from 0 to 1 or tune".
  [[nodiscard]] std::string describeAllowedValues() const;
  /// Whether `value` has the right type and range, or is an accepted keyword.
  [[nodiscard]] bool isAllowed(const Json& value) const;
};

/// Returns the option value `value` if it is a number, and nullopt if it is a keyword.
inline std::optional<double> toOptionalNumber(const Json& value) {
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

/// Formats `number` in its shortest form; an integer has no decimal point.
std::string formatNumber(double number);

/// Returns an object with a value for each of `options`: the one in `requested`, or else the default.
/// @param ownerName The method's name, for error messages.
/// @throws InputError if `requested` has an unknown id or a value that is not allowed.
Json resolveOptions(const std::string& ownerName, const std::vector<Option>& options, const Json& requested);

}  // namespace monogene
