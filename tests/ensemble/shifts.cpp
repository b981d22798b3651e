// From the hadrons that an ensemble records to the shifts of its report, samples and plots.
#include <nlohmann/json.hpp>

#include "analysis/ensemble.hpp"
#include "ensemble/fixture.hpp"
#include "ensemble/products.hpp"
#include "hdf5/metadata.hpp"
#include "support/program.hpp"

namespace quarkloom::ensemble::test::shifts_tests {
namespace {
TEST(Products, NameSpeciesAndMomentaUpToSymmetries) {
  Species const species(std::vector<std::filesystem::path>{});
  auto const product_of = [&](std::vector<std::string> content) {
    return species.product_of({.hadron_content = std::move(content)});
  };
  auto const product = product_of({"pi0(0,-2,1) neutron_dn(0,0,0)", "proton_up(0,0,0) pim(1,0,2)"});
  ASSERT_EQ(product.size(), 2);
  EXPECT_EQ(product[0].species, "N");
  EXPECT_TRUE(product[1].is_like({"pi", {0, 1, 2}}));
  EXPECT_EQ(product_of({"D_star(0,0,0)"}).at(0).species, "D_star");
  EXPECT_TRUE(product_of({"pip(0,0,0) pim(0,0,0)", "Kp(0,0,0) Km(0,0,0)"}).empty());
  for (auto const* damaged : {"", "pip", "pip(0,0)", "pip(0,0,2000000000)"})
    EXPECT_TRUE(product_of({damaged}).empty()) << damaged;
  EXPECT_EQ(momentum_of({.hadron_content = {"pip(1,0,1) pi0(-1,0,0)"}}),
            (physics::Momentum{0, 0, 1}));
}

/// A moving rho below two pions, whose level is 0.01 above the free one.
class RhoAndPions : public testing::Test {
 protected:
  TemporaryFolder folder;

  RhoAndPions() {
    results::Ensemble ensemble{.geometry = {32, 1, physics::Boundary::open},
                               .separations = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
                               .operators = {{"rho", "", {"rhop_z(0,0,1)"}},
                                             {"pair", "", {"pip(0,0,1) mine(0,0,0)"}},
                                             {"still", "", {"pip(0,0,0)"}},
                                             {"moving", "", {"pip(1,0,0)"}}},
                               .correlators = {{"I1", {"rho", "pair"}, {"rho", "pair"}},
                                               {"p0", {"still"}, {"still"}},
                                               {"p1", {"moving"}, {"moving"}}}};
    analysis::Gaussian gaussian(4);
    for (int k = 0; k < 100; ++k) {
      auto& member = ensemble.members.emplace_back(
          results::Member{k, "test", {0}, {Values(40), {}, {}}, Values(40), Values(4)});
      for (int const t : ensemble.separations) {
        auto const state = [&](double energy, double noise) {
          return std::exp(-energy * t) * (1 + noise * gaussian());
        };
        auto const still = member.correlators[1].emplace_back(state(0.3, 0.03));
        auto const moving = member.correlators[2].emplace_back(state(0.5, 0.03));
        member.correlators[0][t - 1] = state(0.6, 0.03);
        member.correlators[0][30 + t - 1] = still * moving * state(0.01, 0.003);
      }
    }
    results::write_ensemble(folder / "all.h5", ensemble, false);
    write_text(folder / "table.yaml",
               "pi: {spins: g5, members: {pip: \"meson(dbar, G, u)\", mine: \"(meson(dbar, G, d) - "
               "meson(ubar, G, u)) / sqrt(2)\", pim: \"-meson(ubar, G, d)\"}}\n");
  }

  [[nodiscard]] nlohmann::json report(std::string const& arguments) const {
    auto const outcome =
        run_in_shell(R"(cd "$1" && "$0" analyze all.h5 --no-lanczos --report r.json )" + arguments,
                     {folder.path()});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("could not draw")));
    return nlohmann::json::parse(read_text(folder / "r.json"));
  }
};

TEST_F(RhoAndPions, SinglesServeWhetherOrNotTheyAreNamed) {
  EXPECT_THAT(report("--correlator I1")["notes"].dump(), HasSubstr("mine at p^2 = 0"));
  auto const alone = report("--correlator I1 --table table.yaml");
  auto const& levels = alone["energies"]["fit"];
  EXPECT_FALSE(levels[0].contains("free"));
  EXPECT_EQ(levels[1]["free"]["operator"], "pair");
  EXPECT_NEAR(levels[1]["free"]["value"], 0.8, 0.002);
  EXPECT_NEAR(levels[1]["shift"]["value"], 0.01, 0.0002);
  EXPECT_NEAR(levels[0]["centre_of_mass"]["value"], std::sqrt(0.36 - 0.16), 0.003);
  EXPECT_EQ(report("--table table.yaml")["correlators"]["I1"]["energies"], alone["energies"]);
  EXPECT_NEAR(report("--correlator I1 --operators pair --table table.yaml")["energies"]["fit"][0]
                                                                           ["shift"]["value"],
              0.01, 0.0006);
}

TEST_F(RhoAndPions, SamplesAndPlotsHoldTheShifts) {
  auto const level = report(
      "--correlator I1 --table table.yaml --samples s.h5 --plots . --spacing 0.1 --extent 16")
      ["energies"]["fit"][1];
  EXPECT_NEAR(level["mev"]["value"], 0.81 * 1973.27, 4);
  auto const file = hdf5::open_file(folder / "s.h5");
  auto const energies = hdf5::read_reals(file, "/I1/energies");
  auto const shifts = hdf5::read_reals(file, "/I1/shifts");
  ASSERT_EQ(energies.size(), 2 * 501);
  EXPECT_NEAR(shifts[1], level["shift"]["value"], 1e-15);
  EXPECT_TRUE(std::isnan(shifts[0]));
  EXPECT_NEAR(energies[2 * 7 + 1] - shifts[2 * 7 + 1],
              hdf5::read_reals(file, "/p0/energies")[7] + hdf5::read_reals(file, "/p1/energies")[7],
              1e-14);
  for (auto const* words :
       {"non-interacting", "pi pi threshold", "MeV in the centre-of-mass frame"})
    EXPECT_THAT(read_text(folder / "spectrum.gp"), HasSubstr(words));
  EXPECT_THAT(read_text(folder / "effective-masses.gp"), HasSubstr("by ratio"));
  EXPECT_THAT(read_text(folder / "overlaps.gp"), HasSubstr("'pair'"));
  EXPECT_THAT(read_text(folder / "dispersion.gp"), HasSubstr("pi, c = 1.0"));
}
}  // namespace
}  // namespace quarkloom::ensemble::test::shifts_tests
