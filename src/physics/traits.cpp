#include "physics/traits.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "physics/spin.hpp"

namespace quarkloom::physics {
namespace {
constexpr double tolerance = 1e-12;

bool is_meson(Vertex const& vertex) { return vertex.fields.size() == 2; }

Complex largest_entry(Vertex const& vertex) {
  return std::ranges::max(vertex.spin, {}, [](Complex z) { return std::abs(z); });
}

/// The reflection takes q to g4 g5 q, and qbar to qbar g5 g4.
int reflection_sign(Vertex const& vertex) {
  if (!is_meson(vertex)) return 0;
  SpinMatrix spin;
  std::ranges::copy(vertex.spin, spin.entries.begin());
  auto const reflected = gamma(5) * gamma(4) * spin * gamma(4) * gamma(5);
  double const noise = tolerance * std::abs(largest_entry(vertex));
  for (int const sign : {1, -1}) {
    auto const matches = [&](Complex a, Complex b) {
      return std::abs(a - 1.0 * sign * b) <= noise;
    };
    if (std::ranges::equal(reflected.entries, spin.entries, matches)) return sign;
  }
  return 0;
}

bool is_at_rest(OperatorTerm const& term) { return total_momentum(term) == Momentum{}; }

bool are_alike(Vertex const& a, Vertex const& b, std::vector<int> const& quark_of_flavor) {
  if (!is_meson(a) || !is_meson(b) || a.elemental.name != b.elemental.name) return false;
  auto const quarks = [&](Vertex const& vertex) {
    return std::set{quark_of_flavor[vertex.fields[0].flavor],
                    quark_of_flavor[vertex.fields[1].flavor]};
  };
  Complex const scale_a = largest_entry(a);
  Complex const scale_b = largest_entry(b);
  return quarks(a) == quarks(b) && std::ranges::equal(a.spin, b.spin, [&](Complex x, Complex y) {
           return std::abs(x / scale_a - y / scale_b) <= tolerance;
         });
}

/// Whether a meson of a pair has a flavor-singlet part. An eta has the quarks and spin of a pion,
/// but not its mass.
bool pairs_a_singlet(Operator const& op, std::vector<int> const& quark_of_flavor) {
  std::map<std::tuple<int, Elemental, std::vector<Field>>, Complex> traces;
  double largest = 0;
  for (auto const& [coefficient, vertices] : op.terms) {
    if (vertices.size() != 2) continue;
    Complex const weight = coefficient * largest_entry(vertices[0]) * largest_entry(vertices[1]);
    largest = std::max(largest, std::abs(weight));
    for (int const k : {0, 1}) {
      auto const& [fields, spin, elemental] = vertices[k];
      if (fields[0].flavor != fields[1].flavor) continue;
      traces[{quark_of_flavor[fields[0].flavor], elemental, vertices[1 - k].fields}] += weight;
    }
  }
  return std::ranges::any_of(
      traces, [&](auto const& trace) { return std::abs(trace.second) > tolerance * largest; });
}

Thermal thermal_of(OperatorTerm const& term, std::vector<int> const& quark_of_flavor) {
  auto const& vertices = term.vertices;
  if (vertices.size() < 2 || std::ranges::none_of(vertices, is_meson)) return Thermal::none;
  bool const is_constant = vertices.size() == 2 && is_at_rest(term) &&
                           are_alike(vertices[0], vertices[1], quark_of_flavor);
  return is_constant ? Thermal::constant : Thermal::time_dependent;
}
}  // namespace

Traits traits_of(Operator const& op, std::vector<int> const& quark_of_flavor) {
  Traits traits;
  std::set<int> signs;
  for (auto const& term : op.terms) {
    int sign = 1;
    for (auto const& vertex : term.vertices) sign *= reflection_sign(vertex);
    signs.insert(sign);
    traits.baryonic = traits.baryonic || !std::ranges::all_of(term.vertices, is_meson);
    traits.thermal = std::max(traits.thermal, thermal_of(term, quark_of_flavor));
  }
  if (signs.size() == 1) traits.time_reversal = *signs.begin();
  if (traits.thermal == Thermal::constant && pairs_a_singlet(op, quark_of_flavor))
    traits.thermal = Thermal::time_dependent;
  return traits;
}

bool has_neutral_term(Operator const& op) {
  return std::ranges::any_of(op.terms, [](OperatorTerm const& term) {
    std::map<int, int> charges;
    for (auto const& vertex : term.vertices) {
      for (auto const [flavor, bar] : vertex.fields) charges[flavor] += bar ? -1 : 1;
    }
    return is_at_rest(term) &&
           std::ranges::all_of(charges, [](auto const& charge) { return charge.second == 0; });
  });
}
}  // namespace quarkloom::physics
