// When a run relies on the symmetries of elementals with derivatives, and what it then checks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "study/study.hpp"
#include "support/brute_force.hpp"
#include "support/emulated_gpu.hpp"
#include "support/failures.hpp"
#include "support/program.hpp"
#include "support/project.hpp"

namespace quarkloom::study::derivatives_tests {
namespace {
using namespace support;
using testing::HasSubstr;

std::string meson(char const* name, char const* momentum) {
  return fmt::format("meson(dbar, g1 + g5, u, elemental={})({})", name, momentum);
}

std::string baryon(char const* name) {
  return fmt::format("baryon(u, C*g5 + g2, d, u, spin=1, elemental={})(0,0,1)", name);
}

std::string const mesons =
    matrix_deck({meson("Dx", "0,0,0"), meson("Dxy", "0,0,0"), meson("Dyx", "0,0,0"),
                 meson("Dzxx", "0,0,1"), meson("Dxxz", "0,0,-1")});
std::string const baryons = matrix_deck({baryon("D0_0_x"), baryon("D0_y_y"), baryon("D0_x_y")});

TEST(DeclaredDerivatives, SaveWorkAndAgreeWithTheDefinitionOnCpuAndGpu) {
  auto const gpu = make_emulated_gpu();
  for (auto const& deck : {mesons, baryons}) {
    Project const declared(deck, {.vectors = 6, .declares_derivatives = true});
    auto const expected = brute_force(declared.deck(), declared.data());
    auto const [found, report] = declared.run();
    EXPECT_LT(relative_error(found, expected), rounding);
    EXPECT_LT(relative_error(declared.run({}, gpu.get()).correlators, expected), rounding);
    EXPECT_LT(report.statistics.multiply_adds,
              0.9 * Project(deck, {.vectors = 6}).plan().statistics.multiply_adds);
  }
}

TEST(DeclaredDerivatives, AloneGiveANameItsSymmetry) {
  for (auto const& deck : {mesons, baryons}) {
    Project const plain(deck);
    EXPECT_LT(relative_error(plain.run().correlators, brute_force(plain.deck(), plain.data())),
              rounding);
  }
}

TEST(DeclaredDerivatives, AreChecked) {
  auto const gpu = make_emulated_gpu();
  for (auto const& [deck, words] : std::vector<std::pair<std::string, std::string>>{
           {matrix_deck({meson("Dx", "0,0,0")}), "misses Dx(-p) = -Dx(p)^dagger"},
           {matrix_deck({meson("Dxy", "0,0,1"), meson("Dyx", "0,0,-1")}),
            "misses Dxy(-p) = Dyx(p)^dagger"},
           {matrix_deck({baryon("D0_0_xy")}), "misses antisymmetry in i and j"},
           {matrix_deck({baryon("D0_z_z")}), "misses antisymmetry in j and k"}}) {
    Project const project(deck);
    auto data = project.data();
    data.shape.declares_derivatives = true;
    project.replace_inputs(data, 1);
    for (auto* const device : {static_cast<kernels::Device*>(nullptr), gpu.get()})
      EXPECT_THAT(refusal([&] { return project.run({}, device); }), HasSubstr(words));
  }
}

TEST(DeclaredDerivatives, MustBeDeclaredByEveryConfigurationThoughAllTermsCancel) {
  auto const deck = matrix_deck({"baryon(u, C*g5, u, d, spin=0, elemental=D0_0_x)(0,0,0)"});
  Project const project(replaced(deck, "configs: [1]", "configs: [1, 2]"),
                        {.declares_derivatives = true});
  auto data = project.data();
  data.shape.declares_derivatives = false;
  project.replace_inputs(data, 2);
  EXPECT_THAT(refusal([&] { return project.run(); }), HasSubstr("lacks the attribute derivatives"));
}

TEST(DeclaredDerivatives, MayVanishAtHalfTheLatticesMomentum) {
  TemporaryFolder const folder;
  ASSERT_EQ(run_program({"sample", folder.path(), "--configs", "1", "--extent", "4", "--nt", "4",
                         "--vectors", "6", "--max-p2", "4", "--derivatives", "1", "--threads", "1"})
                .status,
            0);
  write_text(folder / "deck.yaml",
             replaced(read_text(folder / "deck.yaml"), "rhop(0,0,1)", meson("Dz", "0,0,2")));
  auto const outcome = run_program({"run", folder / "deck.yaml"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(largest_magnitude(read_correlators(folder / "out/correlators_1.h5").at("rho_moving")),
            0);
}
}  // namespace
}  // namespace quarkloom::study::derivatives_tests
