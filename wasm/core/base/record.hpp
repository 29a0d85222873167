#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

// Types that are passed to or from JavaScript are declared once, with Boost.Describe. The bindings derive both the
// conversions and the TypeScript types from that declaration. An underscore in an enumerator becomes a hyphen.
namespace monogene {

/// Specialise this with pointers to the members of `Record` that may be NaN; JavaScript receives null for NaN.
template <class Record>
inline constexpr auto kNullableMembers = std::tuple();

/// A vector that JavaScript receives as a typed array.
template <class Number>
struct TypedArray : std::vector<Number> {
  using std::vector<Number>::vector;
  explicit TypedArray(std::vector<Number> numbers) : std::vector<Number>(std::move(numbers)) {}
};

}  // namespace monogene
