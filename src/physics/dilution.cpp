#include "physics/dilution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/text.hpp"
#include "physics/spin.hpp"

namespace quarkloom::physics {
namespace {
// In the order of the enumerators.
constexpr std::array<std::string_view, 4> scheme_names{"full", "none", "interlace", "block"};
}  // namespace

bool Scheme::fits(int n) const {
  return projectors(n) <= n && (kind != Kind::block || n % count == 0);
}

std::optional<Scheme> parse_scheme(std::string const& text) {
  std::istringstream words(lower_case(text));
  std::string name;
  words >> name;
  auto const* const found = std::ranges::find(scheme_names, name);
  if (found == scheme_names.end()) return {};
  Scheme scheme{static_cast<Scheme::Kind>(found - scheme_names.begin())};
  if (scheme.kind >= Scheme::Kind::interlace && (!(words >> scheme.count) || scheme.count < 1))
    return {};
  return words >> name ? std::nullopt : std::optional(scheme);
}

std::string name_of(Scheme scheme) {
  std::string const name(scheme_names.at(static_cast<std::size_t>(scheme.kind)));
  return scheme.count == 0 ? name : fmt::format("{} {}", name, scheme.count);
}

SolutionShape Dilution::shape(int vectors, GammaBasis basis) const {
  return {static_cast<std::uint32_t>(spin.projectors(spins)),
          static_cast<std::uint32_t>(vector.projectors(vectors)), basis};
}

std::string name_of(Dilution const& dilution) {
  return fmt::format("time: {}, spin: {}, vector: {}", name_of(dilution.time),
                     name_of(dilution.spin), name_of(dilution.vector));
}
}  // namespace quarkloom::physics
