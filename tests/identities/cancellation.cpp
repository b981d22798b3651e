// An operator whose terms cancel to 1e-7 equals the one in which the difference is written out.
#include <gtest/gtest.h>

#include "support/point_project.hpp"

namespace quarkloom::identities::cancellation_tests {
namespace {
using namespace support;

constexpr std::string_view hadrons = R"(
  pip_near: meson(dbar, g5 + 1e-7*g4*g5, u)
  pip_less: 1e7 * (pip_near - pip)
  pip_rest: meson(dbar, g4*g5, u)
  rho_near: meson(dbar, (g3 + 1e-7*i*(g1 + g3)) / 0.3, u)
  rho_less: 1e7 * (0.3 * rho_near - rho)
  rho_rest: meson(dbar, i*(g1 + g3), u)
  proton_near: baryon(u, C*g5*Pp + 1e-7*C, d, u, spin=0)
  proton_rest: baryon(u, C, d, u, spin=0)
  proton_exchanged: baryon(d, C*g5*Pp, u, u, spin=0)
  delta_near: baryon(u, C*g5 + 1e-7*C*g3*Pp, u, u, spin=0)
)";

using Pair = std::pair<std::string, std::string>;

/// Rounding leaves 1e-9 of each difference; contracting the terms one by one would leave 1e-2.
constexpr double tolerance = 1e-6;

std::string with_hadrons(std::string const& deck) {
  return replaced(deck, "operators:\n", std::string(hadrons.substr(1)) + "operators:\n");
}

std::vector<Pair> const equal_operators{
    {"pip_less(1,0,0)", "pip_rest(1,0,0)"},
    {"1e7 * (pip_near(1,0,0) - pip(1,0,0))", "pip_rest(1,0,0)"},
    {"pip_less(1,0,0) + rho(0,0,0)", "pip_rest(1,0,0) + rho(0,0,0)"},
    {"1e7 * (proton_near(0,0,0) - proton(0,0,0))", "proton_rest(0,0,0)"},
    // Quarks in another order, and a baryon of which Pauli's principle leaves little.
    {"1e7 * (proton_near(0,0,0) + proton_exchanged(0,0,0))", "proton_rest(0,0,0)"},
    {"1e7 * delta_near(0,0,0)", "delta(0,0,0)"},
    // Products of differences.
    {"pip_less(1,0,0) * rho_less(0,0,0)", "pip_rest(1,0,0) * rho_rest(0,0,0)"},
    {"rho_less(0,0,0) * rho_less(0,0,0)", "rho_rest(0,0,0) * rho_rest(0,0,0)"},
    {"pip_less(0,0,0) * rho_less(0,0,0) * rho_less(1,0,0)",
     "pip_rest(0,0,0) * rho_rest(0,0,0) * rho_rest(1,0,0)"},
    // Differences of products, in any order.
    {"1e7 * (0.3 * pip_near(1,0,0) * rho_near(0,0,0) - rho(0,0,0) * pip(1,0,0))",
     "pip_rest(1,0,0) * rho(0,0,0) + pip_near(1,0,0) * rho_rest(0,0,0)"},
    {"1e7 * (pip_near(0,0,0) * rho(0,0,0) - rho(0,0,0) * pip(0,0,0))",
     "pip_rest(0,0,0) * rho(0,0,0)"},
    {"1e7 * (proton_near(1,0,0) * neutron(0,0,0) + neutron(0,0,0) * proton(1,0,0))",
     "proton_rest(1,0,0) * neutron(0,0,0)"},
    {"1e7 * proton_near(0,0,0) * proton(0,0,0)", "proton_rest(0,0,0) * proton(0,0,0)"}};

struct Cancellation : testing::TestWithParam<Pair> {};

// Beside the plain operator in one matrix, the phase of the other shows too.
TEST_P(Cancellation, KeepsItsDigitsInDistillation) {
  auto const& [cancelling, plain] = GetParam();
  auto const correlate = [](std::vector<std::string> const& operators) {
    auto const deck = with_hadrons(matrix_deck(operators, "{sources: [0], separations: [1]}"));
    return Project(deck, {.vectors = 4}).run().correlators;
  };
  auto const expected = correlate({plain, plain});
  EXPECT_GT(largest_magnitude(expected.at("matrix")), 0.01);
  EXPECT_LT(relative_error(correlate({cancelling, plain}), expected), tolerance);
}

INSTANTIATE_TEST_SUITE_P(Operators, Cancellation, testing::ValuesIn(equal_operators));

// At a point source, terms of any momenta are the same.
TEST(CancellationAtAPoint, KeepsItsDigits) {
  PointData const data({3, 1, 2, 4}, {2, 0, 1, 2});
  auto const correlate = [&](std::vector<std::string> const& operators) {
    auto const deck = replaced(with_hadrons(point_deck(operators)), "operators: [O0, O1]",
                               "sink: [O0], source: [O1]");
    return PointProject(deck, data).run().correlators;
  };
  auto const expected = correlate({"pip_rest(1,0,0)", "pip_rest(0,0,0)"});
  EXPECT_GT(largest_magnitude(expected.at("matrix")), 0.01);
  EXPECT_LT(relative_error(correlate({"pip_less(1,0,0)", "1e7 * (pip_near(1,0,0) - pip(0,0,1))"}),
                           expected),
            tolerance);
}
}  // namespace
}  // namespace quarkloom::identities::cancellation_tests
