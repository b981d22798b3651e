#include "operators/definitions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "core/error.hpp"

namespace quarkloom::operators {
std::string const& Definitions::name_of(Multiplet const& multiplet, SpinStates const& states,
                                        int member, int state) {
  auto const [at, is_new] = hadrons_.try_emplace({multiplet.name, state, member});
  auto& [name, expression] = at->second;
  if (!is_new) return name;
  if (state < multiplet.spins()) {
    name = multiplet.components[member][state].name;
    expression = multiplet.components[member][state].expression;
  } else {
    name = fmt::format("{}_turned{}", multiplet.members[member], state + 1 - multiplet.spins());
    for (int spin = 0; spin < multiplet.spins(); ++spin) {
      Complex const value = states[state][spin];
      if (value == 0.0) continue;
      expression += expression.empty() ? coefficients_.before_first(value)
                                       : fmt::format(" {}", coefficients_.before_term(value));
      expression += name_of(multiplet, states, member, spin);
    }
  }
  if (auto const [other, is_free] = owners_.emplace(name, &multiplet); !is_free) {
    throw InputError(Problem{"--hadrons",
                             fmt::format("{} and {} both have a component {}", other->second->name,
                                         multiplet.name, name),
                             "rename one in the table"});
  }
  return name;
}

void Definitions::add(std::string const& name, ProductSpace const& space,
                      Projector const& projector, Orbit const& orbit, Seed const& seed) {
  auto const terms = projector.terms(orbit, seed);
  std::size_t const count = space.hadrons.size();
  auto const out = std::back_inserter(operators_);
  // Taking out the first of the smallest leaves mostly signs.
  Complex common = terms.front().coefficient;
  for (auto const& term : terms) {
    if (std::norm(term.coefficient) < 0.999 * std::norm(common)) common = term.coefficient;
  }
  std::vector<int> squares(count);
  std::ranges::transform(std::span(orbit.momenta).first(count), squares.begin(), squared);
  fmt::format_to(out, "  # p^2 = {}\n  {}: ", fmt::join(squares, ", "), name);
  bool const is_sum = terms.size() > 1;
  fmt::format_to(out, fmt::runtime(is_sum ? ">-\n    {}(" : "{}"),
                 coefficients_.before_first(common));
  for (auto const& [factors, coefficient] : terms) {
    if (is_sum) operators_ += "\n    ";
    if (&factors == &terms.front().factors) {
      operators_ += coefficients_.before_first(coefficient / common);
    } else {
      operators_ += coefficients_.before_term(coefficient / common);
    }
    for (std::size_t k = 0; k < count; ++k) {
      auto const& [is_image, member, opposite, state] = factors.at(k);
      auto const& hadron = is_image ? *space.parity.value().images[k] : *space.hadrons[k];
      fmt::format_to(out, "{}{}({},{},{})", k == 0 ? "" : " * ",
                     name_of(hadron, projector.states(hadron), member, state), -opposite[0],
                     -opposite[1], -opposite[2]);
    }
  }
  operators_ += is_sum ? ")\n" : "\n";
}

void Definitions::print(std::ostream& out) const {
  if (operators_.empty()) {
    out << "hadrons: {}\noperators: {}\n";
    return;
  }
  out << "hadrons:\n";
  for (auto const& [key, hadron] : hadrons_) {
    // YAML would take a minus sign and a space for a list.
    bool const needs_quotes = hadron.expression.starts_with("- ");
    out << fmt::format("  {0}: {2}{1}{2}\n", hadron.name, hadron.expression,
                       needs_quotes ? "\"" : "");
  }
  out << "operators:\n" << operators_;
}
}  // namespace quarkloom::operators
