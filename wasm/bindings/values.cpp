#include "values.hpp"

#include "base/numbers.hpp"

namespace monogene {

Json jsonFromJs(const val& value) { return Json::parse(val::global("JSON").call<std::string>("stringify", value)); }

val jsonToJs(const Json& json) {
  return val::global("JSON").call<val>("parse", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void requireType(bool isValid, const char* name, const char* expectedType) {
  if (!isValid) throw std::invalid_argument(std::string(name) + " must be " + expectedType);
}

double numberFromJs(const val& value, const char* name) {
  if (value.isNull()) return kMissing;
  requireType(value.isNumber(), name, "a number");
  return value.as<double>();
}

int parseEnumerator(const val& value, const char* name, const std::vector<std::string>& enumeratorNames) {
  requireType(value.isString(), name, "a word");
  const auto enumeratorName = value.as<std::string>();
  const auto match = std::ranges::find(enumeratorNames, enumeratorName);
  if (match == enumeratorNames.end())
    throw InputError("There is no " + std::string(name) + " “" + enumeratorName + "”.");
  return static_cast<int>(match - enumeratorNames.begin());
}

val numbersToJs(const std::vector<double>& numbers) {
  val list = val::array(numbers);
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!std::isfinite(numbers[i])) list.set(i, val::null());
  }
  return list;
}

}  // namespace monogene
