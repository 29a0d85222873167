#pragma once

#include "boundary.hpp"
#include "shapes.hpp"

// Converts Boost.Describe records to JavaScript values and back. `name` is always the member's name, for error
// messages.
namespace monogene {

/// For models and options, whose structure depends on the method and is checked by the core.
Json jsonFromJs(const val& value);
val jsonToJs(const Json& json);

/// Throws `std::invalid_argument`, naming `expectedType`, unless `isValid`.
void requireType(bool isValid, const char* name, const char* expectedType);
/// Converts null to NaN.
double numberFromJs(const val& value, const char* name);
/// The index of `value` in `enumeratorNames`. Throws `InputError` if it is not among them.
int parseEnumerator(const val& value, const char* name, const std::vector<std::string>& enumeratorNames);
/// An array in which non-finite `numbers` are null.
val numbersToJs(const std::vector<double>& numbers);

/// Converts `value` into `out`. Throws if a required member is missing or has the wrong type.
template <class T>
void fromJs(const val& value, const char* name, T& out) {
  if constexpr (std::is_same_v<T, bool>) {
    requireType(value.isTrue() || value.isFalse(), name, "true or false");
    out = value.isTrue();
  } else if constexpr (std::is_arithmetic_v<T>) {
    requireType(std::is_floating_point_v<T> || value.isNumber(), name, "a number");
    out = static_cast<T>(numberFromJs(value, name));
  } else if constexpr (std::is_enum_v<T>) {
    out = static_cast<T>(parseEnumerator(value, name, listEnumeratorNames<T>()));
  } else if constexpr (std::is_same_v<T, std::string>) {
    requireType(value.isString(), name, "text");
    out = value.as<std::string>();
  } else if constexpr (std::is_same_v<T, SavedModel>) {
    out.json = jsonFromJs(value);
  } else if constexpr (std::is_same_v<T, Json::object_t>) {
    out = jsonFromJs(value).get<T>();
  } else if constexpr (kIsSpecialisation<T, std::optional>) {
    if (!value.isUndefined()) fromJs(value, name, out.emplace());
  } else if constexpr (kIsSpecialisation<T, std::vector> || kIsTuple<T>) {
    requireType(value.isArray(), name, "a list");
    if constexpr (kIsSpecialisation<T, std::vector>) out.resize(value["length"].as<size_t>());
    if constexpr (std::is_arithmetic_v<typename T::value_type> && !kIsTuple<T>) {
      // Copying all at once would turn null into zero.
      if (!value.call<bool>("includes", val::null()))
        return val(emscripten::typed_memory_view(out.size(), out.data())).template call<void>("set", value);
    }
    for (size_t i = 0; i < out.size(); ++i) fromJs(value[i], name, out[i]);
  } else {
    requireType(!value.isUndefined() && !value.isNull(), name, "an object");
    forEachMember<T>([&](const char* member, auto pointer) { fromJs(value[member], member, out.*pointer); });
  }
}

/// Converts `item`. A non-finite number becomes null, as in JSON, and an empty optional member is omitted.
template <class T>
val toJs(const T& item) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(item) ? val(item) : val::null();
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return val(item);
  } else if constexpr (std::is_enum_v<T>) {
    return val(listEnumeratorNames<T>()[static_cast<int>(item)]);
  } else if constexpr (std::is_same_v<T, SavedModel>) {
    return jsonToJs(item.json);
  } else if constexpr (std::is_same_v<T, Json>) {
    return jsonToJs(item);
  } else if constexpr (kIsSpecialisation<T, TypedArray>) {
    return toTypedArray(item);
  } else if constexpr (std::is_same_v<T, std::vector<double>>) {
    return numbersToJs(item);
  } else if constexpr (std::is_same_v<T, std::vector<int>>) {
    return val::array(item);
  } else if constexpr (kIsSpecialisation<T, std::vector> || kIsTuple<T>) {
    val list = val::array();
    for (size_t i = 0; i < item.size(); ++i) list.set(i, toJs<typename T::value_type>(item[i]));
    return list;
  } else {
    val record = val::object();
    forEachMember<T>([&](const char* name, auto pointer) {
      const auto& member = item.*pointer;
      if constexpr (kIsSpecialisation<std::decay_t<decltype(member)>, std::optional>) {
        if (member) record.set(name, toJs(*member));
      } else {
        record.set(name, toJs(member));
      }
    });
    return record;
  }
}

}  // namespace monogene
