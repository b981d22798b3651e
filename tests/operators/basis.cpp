// Bases of single hadrons, and G-parity.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "operators/channel.hpp"
#include "operators/generated.hpp"
#include "operators/spelling.hpp"
#include "support/failures.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::operators::basis_tests {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

/// For one row of each irrep whose name ends with `ending`, or of all.
std::vector<std::size_t> counts(Request const& request, std::string const& ending = "") {
  static Table const table;
  Channel const channel(request, table);
  std::vector<std::size_t> found;
  for (auto const& irrep : channel.irreps()) {
    if (irrep.name.ends_with(ending) &&
        irrep.half_integer == (request.singles.flavors == std::vector<std::string>{"N"}))
      found.push_back(channel.count(irrep, channel.isospin()));
  }
  return found;
}

// These numbers follow from character theory. For an isovector, G = -C.
TEST(Basis, HasAllMesonsAtRest) {
  EXPECT_THAT(counts({.singles = {{"pi"}, 3}, .g_parity = -1}, "g"),
              ElementsAre(13, 5, 17, 22, 22));
  EXPECT_THAT(counts({.singles = {{"pi"}, 3}, .g_parity = 1}, "g"), ElementsAre(5, 5, 9, 22, 14));
  EXPECT_THAT(counts({.singles = {{"pi"}, 3}, .g_parity = -1}, "u"),
              ElementsAre(12, 4, 14, 18, 18));
  EXPECT_THAT(counts({.singles = {{"rho"}, 3}, .g_parity = 1}, "u"), ElementsAre(6, 6, 12, 26, 18));
  EXPECT_THAT(counts({.singles = {{"etac"}, 3}, .g_parity = -1}, "u"),
              ElementsAre(6, 6, 12, 26, 18));
  EXPECT_THAT(counts({.singles = {{"K"}, 3}}, "u"), ElementsAre(18, 10, 26, 44, 36));
}

TEST(Basis, HasAllMesonsInFlight) {
  EXPECT_THAT(counts({.momentum = {0, 0, 1}, .singles = {{"pi"}, 2}, .g_parity = -1}),
              ElementsAre(14, 20, 11, 11, 23));
  EXPECT_THAT(counts({.momentum = {0, -2, 0}, .singles = {{"pi"}, 2}, .g_parity = 1}),
              ElementsAre(18, 12, 9, 9, 29));
}

TEST(Basis, StaysInAFrameBeyondTheLimitOfProducts) {
  EXPECT_EQ(counts({.momentum = {0, 1, 1}, .max_p2 = 1, .singles = {{"pi"}, 1}}),
            counts({.momentum = {0, 1, 1}, .singles = {{"pi"}, 1}}));
}

TEST(Basis, HasAllNucleons) {
  for (auto const* parity : {"g", "u"}) {
    EXPECT_THAT(counts({.singles = {{"N"}, 0}}, parity), ElementsAre(3, 0, 1));  // G1, G2 and H
    EXPECT_THAT(counts({.singles = {{"N"}, 1}}, parity), ElementsAre(11, 3, 12));
    EXPECT_THAT(counts({.singles = {{"N"}, 2, false}}, parity), ElementsAre(31, 20, 49));
    EXPECT_THAT(counts({.singles = {{"N"}, 2}}, parity), ElementsAre(39, 23, 60));
  }
}

// Three different quarks have all 64 spins times 6 derivatives. Those of uds have isospin 0 or 1.
TEST(Basis, OfStrangeBaryonsIsComplete) {
  Table const table;
  int components = 0;
  for (auto const* name : {"Lambda", "Sigma"}) {
    for (auto const& hadron : table.basis(table.find(name), 1)) components += hadron.spins();
  }
  EXPECT_EQ(components, 64 * 6);
}

TEST(Basis, HadronsTransformAsTheirQuarksDo) {
  Table const table;
  for (auto const& [name, derivatives, step] :
       {std::tuple{"Kbar", 3, 9U}, {"eta", 2, 5U}, {"N", 2, 37U}, {"Lambda", 1, 11U}}) {
    auto const& basis = table.basis(table.find(name), derivatives);
    for (std::size_t k = 0; k < basis.size(); k += step) {
      SCOPED_TRACE(basis[k].name);
      EXPECT_NO_THROW(basis[k].check());
    }
  }
  auto wrong = table.find("pi_rhoxD1_J2");
  wrong.continuum.value().parity = -1;
  EXPECT_THROW(wrong.check(), InputError);
}

TEST(Basis, ExpressionsHaveTheirQuarkContent) {
  support::TemporaryFolder const folder;
  Table const table;
  for (auto const* name : {"pi_b1xD3j1L2_J3", "Xi_D2ML2_S3o2_1a_J5o2"}) {
    auto const& component = table.find(name).components.back().at(1);
    support::write_text(
        folder / "table.yaml",
        fmt::format("h: {{spins: 1, members: {{h: \"{}\"}}}}", component.expression));
    auto rest = Table({folder / "table.yaml"}).all().at("h").components[0][0].content;
    rest.add(-1, component.content);
    EXPECT_LT(rest.norm(), 1e-24);
  }
}

TEST(Basis, HelicitiesAreAlongTheMomentum) {
  Table const table;
  for (physics::Momentum const p :
       {physics::Momentum{0, 0, 2}, {0, 1, 1}, {1, 1, 1}, {0, 1, 2}, {2, 2, 1}}) {
    ProductSpace const space({&table.find("pi_rhoxD2L2_J3")}, p, 9);
    for (auto const& matrices : space.spin) {
      for (int k = 0; k < 49; ++k) {
        if (k / 7 == k % 7 || k / 7 + k % 7 == 6) continue;
        EXPECT_LT(std::abs(matrices[0].entries[k]), 1e-12);
      }
    }
  }
  EXPECT_THAT(operator_names(
                  printed({.products = {"pi_rhoxD2L2_J3"}, .momentum = {1, 1, 1}, .irrep = "E"})),
              ElementsAre("E_I1_P111_pi_rhoxD2L2_J3_h2", "E_I1_P111_pi_rhoxD2L2_J3_h1"));
}

TEST(GParity, OfProductsFollowsFromTheirPartialWaves) {
  auto const count = [](char const* product, int twice_isospin, char const* irrep, int sign) {
    return operator_names(printed({.products = {product},
                                   .twice_isospin = twice_isospin,
                                   .irrep = irrep,
                                   .g_parity = sign}))
        .size();
  };
  // For a meson and its antiparticle, G = (-1)^(L + I).
  EXPECT_EQ(count("K,Kbar", 0, "A1g", 1), 2);
  EXPECT_EQ(count("K,Kbar", 0, "A1g", -1), 0);
  EXPECT_EQ(count("K,Kbar", 2, "A1g", -1), 2);
  EXPECT_EQ(count("K,Kbar", 2, "T1u", 1), 1);
  EXPECT_EQ(count("K,Kbar", 0, "T1u", 1), 0);
  EXPECT_EQ(count("pi,pi,pi", 6, "A1u", 1), 0);
  EXPECT_EQ(count("pi,omega", 2, "T1g", 1), 3);
  EXPECT_EQ(count("D,Dbarstar", 0, "T1g", 1), 3);
  EXPECT_EQ(count("D,Dbarstar", 0, "T1g", -1), 3);
}

TEST(GParity, BringsTheAntiparticlesOnce) {
  Request request{.products = {"D,Dbarstar"}, .twice_isospin = 0, .irrep = "T1g", .g_parity = 1};
  auto const text = printed(request);
  EXPECT_THAT(text, HasSubstr("Dstarp_x"));
  request.products.emplace_back("Dstar,Dbar");
  EXPECT_EQ(printed(request), text);
}

TEST(Basis, RefusesWhatMakesNoSense) {
  support::TemporaryFolder const folder;
  support::write_text(folder / "table.yaml", R"(mixed:
  spins: {x: g5*g1 + g2*g3, y: g5*g2 + g3*g1, z: g5*g3 + g1*g2}
  members:
    mixed: meson(cbar, G, c)
)");
  for (auto const& [request, words] : std::vector<std::pair<Request, std::string>>{
           {{.singles = {{"K"}}, .g_parity = 1}, "has no G-parity"},
           {{.products = {"N,pi"}, .g_parity = 1}, "has no G-parity"},
           {{.products = {"mixed"}, .tables = {folder / "table.yaml"}, .g_parity = 1},
            "into no hadron"},
           {{.singles = {{"pi"}, 4}}, "give 0 to 3"},
           {{.singles = {{"N"}, 3}}, "give 0 to 2"},
           {{.singles = {{"pion"}}}, "--single"},
           {{.products = {"pi"}, .singles = {{}, 1}}, "no basis"},
           {{}, "none are given"},
           {{.singles = {{"pi", "rho"}}}, "linear combination"},
           {{.products = {"rho"}, .singles = {{"pi"}, 1}}, "linear combination"},
           {{.products = {"K,pi"}, .singles = {{"pi"}}}, "share no channel"}})
    EXPECT_THAT(support::refusal([&, &own = request] { return printed(own); }), HasSubstr(words));
}

TEST(Basis, TablesMayHaveDerivatives) {
  support::TemporaryFolder const folder;
  support::write_text(folder / "table.yaml", R"(hc:
  spins: {x: [g5, Dx], y: [g5, Dy], z: [g5, Dz]}
  members:
    hc: meson(cbar, G, c, elemental=S)
chic1:
  spins:
    x: {G1: g2, D1: Dz, G2: g3, D2: Dy}
    y: {G1: g3, D1: Dx, G2: g1, D2: Dz}
    z: {G1: g1, D1: Dy, G2: g2, D2: Dx}
  members:
    chic1: meson(cbar, G1, c, elemental=D1) - meson(cbar, G2, c, elemental=D2)
)");
  for (int const sign : {1, -1}) {
    EXPECT_THAT(operator_names(printed({.products = {"hc", "chic1"},
                                        .tables = {folder / "table.yaml"},
                                        .irrep = "T1g",
                                        .g_parity = sign})),
                ElementsAre(HasSubstr(sign > 0 ? "Gp_chic1" : "Gm_hc")));
  }
}
}  // namespace
}  // namespace quarkloom::operators::basis_tests
