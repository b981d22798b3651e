#include "deck/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "deck/names.hpp"
#include "physics/spin.hpp"

namespace quarkloom::deck {
namespace {
constexpr std::array<std::string_view, 3> functions{"sqrt", "meson", "baryon"};
}  // namespace

ByName<Value> const& constants() {
  using physics::gamma;
  static ByName<Value> const table{
      {"i", Complex{0, 1}},
      {"g1", gamma(1)},
      {"g2", gamma(2)},
      {"g3", gamma(3)},
      {"g4", gamma(4)},
      {"g5", gamma(5)},
      {"C", gamma(2) * gamma(4)},
      {"Pp", Complex{0.5} * (physics::unit_matrix() + gamma(4))},
      {"Pm", Complex{0.5} * (physics::unit_matrix() + Complex{-1} * gamma(4))}};
  return table;
}

bool is_built_in(std::string_view name) {
  return constants().contains(name) || std::ranges::find(functions, name) != functions.end();
}

Value const& Scope::value_of(std::string_view name) const {
  static Value const broken;
  if (refused_names.contains(name)) return broken;
  if (auto const found = values.find(name); found != values.end()) return found->second;
  if (fields.contains(name)) {
    throw Refusal(fmt::format("the flavor {} cannot stand here", quote(name)),
                  "write quark fields as in meson(dbar, g5, u) or baryon(u, C*g5, d, u, spin=0)");
  }
  if (auto const later = definition_lines.find(name); later != definition_lines.end()) {
    throw Refusal(
        fmt::format("{} is used before its definition on line {}", quote(name), later->second),
        "use only earlier definitions; all hadrons come before all operators");
  }
  if (definitions_are_missing) return broken;
  auto candidates = names_in(values);
  candidates.insert(candidates.end(), functions.begin(), functions.end());
  throw Refusal(
      fmt::format("unknown name {}", quote(name)),
      suggest(name, candidates, "define it earlier; the spin matrices are g1 to g5, C, Pp and Pm"));
}

physics::Field const* Scope::field_of(std::string_view name, bool bar) const {
  auto const found = fields.find(name);
  if (found == fields.end()) {
    if (flavors_are_missing) return nullptr;
    throw Refusal(fmt::format("unknown flavor {}", quote(name)),
                  suggest(name, names_in(fields), "add the flavor to one of the quarks"));
  }
  if (found->second.bar == bar) return &found->second;
  throw Refusal(fmt::format("{} is {}, but {} belongs here", quote(name),
                            bar ? "a quark" : "an antiquark", bar ? "an antiquark" : "a quark"),
                "only the first field of a meson is an antiquark, as in meson(dbar, g5, u)");
}
}  // namespace quarkloom::deck
