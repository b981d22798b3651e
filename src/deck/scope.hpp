// deck/scope.hpp: the names that an expression can use.
#pragma once
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "deck/value.hpp"
#include "physics/operator.hpp"

namespace quarkloom::deck {
template <class T>
using ByName = std::map<std::string, T, std::less<>>;

template <class T>
[[nodiscard]] std::vector<std::string_view> names_in(ByName<T> const& map) {
  std::vector<std::string_view> names;
  names.reserve(map.size());
  for (auto const& entry : map) names.emplace_back(entry.first);
  return names;
}

/// i and the spin matrices.
[[nodiscard]] ByName<Value> const& constants();

/// Whether `name` is a constant or a function.
[[nodiscard]] bool is_built_in(std::string_view name);

/// A current is held as a meson whose elemental is this and the name of its kernel.
inline constexpr std::string_view current_mark = "current ";

struct Scope {
  ByName<physics::Field> fields;  // the flavors and their bar forms
  ByName<Value> values = constants();
  ByName<int> definition_lines;  // of every hadron and operator, even those not yet read

  ByName<std::pair<std::string, std::string>> included;  // the place, and the text without spaces
  std::size_t hadrons_in_all = 0;
  bool has_currents = false;  // then `current` is a function

  // The rest keeps one mistake from being reported again at each use.
  std::set<std::string, std::less<>> refused_names;
  bool flavors_are_missing = false;
  bool definitions_are_missing = false;

  /// Throws Refusal for an unknown name.
  [[nodiscard]] Value const& value_of(std::string_view name) const;

  /// Null if the fault lies elsewhere. Throws Refusal unless `name` is an antiquark for `bar`, and
  /// a quark otherwise.
  [[nodiscard]] physics::Field const* field_of(std::string_view name, bool bar) const;
};
}  // namespace quarkloom::deck
