#pragma once

#include <algorithm>
#include <array>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

#include "base/json.hpp"
#include "base/record.hpp"

// Traits and reflection for the types that can cross between C++ and JavaScript.
namespace monogene {

template <class T, template <class...> class Template>
inline constexpr bool kIsSpecialisation = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsSpecialisation<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool kIsTuple = false;
template <class Item, size_t kSize>
inline constexpr bool kIsTuple<std::array<Item, kSize>> = true;

/// Calls `visit(name, pointer to member)`, for inherited members too.
template <class Record, class Visit>
void forEachMember(Visit visit) {
  namespace describe = boost::describe;
  boost::mp11::mp_for_each<describe::describe_members<Record, describe::mod_public | describe::mod_inherited>>(
      [&](auto member) { visit(member.name, member.pointer); });
}

/// The names of the enumerators, with hyphens for underscores, in the order of their values, which must start at zero.
template <class Enum>
std::vector<std::string> listEnumeratorNames() {
  std::vector<std::string> names;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>(
      [&](auto enumerator) { std::ranges::replace(names.emplace_back(enumerator.name), '_', '-'); });
  return names;
}

}  // namespace monogene
