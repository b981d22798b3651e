// Elementals with derivatives. Entries are at most some tens, and rounding stays below 1e-12.
#include <fmt/format.h>

#include "commands/elementals/fixture.hpp"
#include "commands/sample/sample.hpp"
#include "kernels/elementals/mesons.hpp"
#include "physics/derivatives.hpp"
#include "support/binary_files.hpp"
#include "support/emulated_gpu.hpp"
#include "support/program.hpp"
#include "support/project.hpp"

namespace quarkloom::elementals::elementals_derivatives_tests {
namespace {
constexpr double rounding = 1e-12;

class Derivatives : public Elementals {
 protected:
  Derivatives() {
    options.gauge = folder / "links";
    options.max_residual = 12;
    use({2, 4, {4, 2, 6}});
  }

  void use(formats::EigenvectorShape const& shape) {
    data = support::random_eigenvectors(shape, 2);
    field = support::random_links(shape.lattice, shape.nt, 3);
    store();
    support::write_text(options.gauge, support::ildg_file(field));
  }

  void expect_definition(Contents const& found) const {
    auto const smooth = gauge::smeared(field, options.stout, 1);
    for (auto const& [elemental, values] : found) {
      EXPECT_LT(largest_difference(values, support::sum_over_sites(data, smooth, elemental)),
                rounding)
          << name_of(elemental) << ", p " << testing::PrintToString(elemental.momentum);
    }
  }

  void write_deck(std::string const& hadron, std::string const& momentum) {
    options.deck = folder / "deck.yaml";
    support::write_text(options.deck, fmt::format(R"(configs: [1]
quarks: {{light: {{flavors: [u, d], perambulators: light.h5}}}}
elementals: out.h5
vectors: 3
hadrons:
  h: {}
  unused: meson(dbar, g5, u, elemental=Dzzz)
operators:
  o: h({})
correlators: {{c: {{operators: [o]}}}}
time: {{sources: [0], separations: [1]}}
output: result.h5
)",
                                                  hadron, momentum));
  }

  gauge::GaugeField field{1, 1};
};

TEST_F(Derivatives, EqualTheirDefinitionOnCpuAndGpu) {
  auto const gpu = support::make_emulated_vendor();
  options.derivatives = 3;
  options.baryon_derivatives = 2;
  options.max_p2 = 3;
  options.baryon_max_p2 = 1;
  options.stout = {2, 0.12};
  use({1, 4, {3, 2, 4}});
  for (auto* const device : {static_cast<kernels::Vendor*>(nullptr), gpu.get()}) {
    options.gpu = device;
    auto const found = run();
    EXPECT_EQ(found.size(), 40 * 27 + 19 * 7);
    expect_definition(found);
  }
}

TEST_F(Derivatives, FillRaggedStripsAndDoNotDependOnTheThreads) {
  use({1, 19, {1, 3, 3}});
  options.max_p2 = 0;
  options.derivatives = 2;
  options.baryon_derivatives = 2;
  auto const found = run();
  expect_definition(found);
  options.threads = 5;
  EXPECT_TRUE(run() == found);
}

TEST_F(Derivatives, ShareTheirSumsAmongMomentaAndWithTheirAdjoints) {
  auto const halves = [](std::vector<physics::Momentum> const& momenta) {
    std::vector<physics::Elemental> wanted;
    for (auto const& name : physics::stored_names(2, 2)) {
      for (auto const& p : momenta) wanted.push_back({2, name, p});
    }
    kernels::Mesons const mesons(wanted, {8, 8, 8}, 1, true);
    int count = 0;
    for (auto const& product : mesons.products()) count += product.upper_only ? 1 : 2;
    return count;
  };
  EXPECT_EQ(halves({{0, 0, 0}}), 13);
  std::vector<physics::Momentum> cube(125);
  for (int k = 0; k < 125; ++k) cube[k] = {k / 25 - 2, k / 5 % 5 - 2, k % 5 - 2};
  EXPECT_EQ(halves(cube), 1 + 6 + 36);
}

TEST_F(Derivatives, OfADeckAreThoseThatItUsesOrThatTellItsConventions) {
  write_deck("meson(dbar, g1, u, elemental=Dyx) + meson(dbar, g1, u, elemental=Dxzx)", "1,0,-2");
  auto const found = run();
  ASSERT_EQ(found.size(), 2 + 3);
  EXPECT_TRUE(found.contains({2, "local", {0, 1, 0}}));
  data.shape.vectors = 3;
  data.values.erase(data.values.begin() + std::ssize(data.values) * 3 / 8,
                    data.values.begin() + std::ssize(data.values) / 2);
  data.values.resize(2 * data.shape.slice_size());
  expect_definition(found);
  write_deck("baryon(u, C*g5, d, u, spin=0, elemental=D0_y_y)", "-1,0,1");
  ASSERT_EQ(run().size(), 1 + 4);
  EXPECT_TRUE(contents().contains({3, "local", {}}));
  expect_definition(contents());
}

TEST_F(Derivatives, ThatADeckCannotHaveAreRefused) {
  write_deck("meson(dbar, g1, u, elemental=Dxxxx)", "0,0,0");
  EXPECT_THAT(refusal(), HasSubstr("deck.yaml:9: error: the meson Dxxxx cannot be computed"));
  write_deck("meson(dbar, g1, u, elemental=Dx)", "0,2,0");
  EXPECT_THAT(refusal(), HasSubstr("beyond half the lattice"));
  options.gauge.clear();
  EXPECT_THAT(refusal(), HasSubstr("--gauge"));
  support::write_text(options.deck, support::replaced(support::read_text(options.deck), "out.h5",
                                                      "{format: hadrons, path: fields}"));
  EXPECT_THAT(refusal(), HasSubstr("needs no elementals in our format"));
}

TEST_F(Derivatives, NeedVectorsThatBelongToTheSmearedLinks) {
  auto const gpu = support::make_emulated_vendor();
  field = support::random_links({4, 4, 4}, 2, 3);
  data = commands::eigenvectors(field, 4, 1);
  store();
  support::write_text(options.gauge, support::openqcd_file(field));
  options.max_residual = 1e-11;
  for (auto* const device : {static_cast<kernels::Vendor*>(nullptr), gpu.get()}) {
    options.gpu = device;
    options.stout = commands::sample_smearing;
    EXPECT_EQ(refusal(), "");
    options.stout.steps = 3;
    EXPECT_THAT(refusal(),
                testing::ContainsRegex("vector . of time slice 0 .* 3 stout steps of rho = 0.14"));
  }
  for (auto& value : data.values) value *= 2;
  store();
  EXPECT_THAT(refusal(), HasSubstr("not orthonormal"));
}

TEST_F(Derivatives, FaultyLinksAreRefused) {
  auto const report = [&](std::string const& bytes) {
    support::write_text(options.gauge, bytes);
    return refusal();
  };
  EXPECT_THAT(report(support::ildg_file({{4, 6, 2}, 2})),
              HasSubstr("the lattice is 4 x 6 x 2 x 2"));
  auto damaged = support::ildg_file(field);
  damaged.replace(damaged.size() / 2, 8, 8, '\0');
  EXPECT_THAT(report(damaged), HasSubstr("checksum"));
  auto const header = support::openqcd_file(field).substr(0, 24);
  field.links[50][3] = gauge::unit_link;
  EXPECT_THAT(report(header + support::openqcd_file(field).substr(24)),
              HasSubstr("the plaquette is"));
  for (double const factor : {1.0001, double{NAN}}) {
    field.links[53][1] = factor * gauge::unit_link;
    EXPECT_THAT(report(support::ildg_file(field)),
                HasSubstr("along y at x, y, z, t = 1, 1, 0, 1 misses unitarity"));
  }
}

TEST_F(Derivatives, OptionsAreChecked) {
  for (auto const& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"--derivatives 1", "requires --gauge"},
           {"--max-residual 1", "requires --gauge"},
           {"--gauge ''", "--gauge"},
           {"--gauge links --stout-steps 1", "requires --stout-rho"},
           {"--gauge links --derivatives 4", "from 0 to 3"},
           {"--gauge links --baryon-derivatives 3", "from 0 to 2"},
           {"--gauge links --stout-steps 1001 --stout-rho 0.1", "from 0 to 1000"},
           {"--gauge links --stout-rho nan", "rho is nan"},
           {"--gauge links --max-residual 0", "positive"},
           {"--lattice 4,2,5", "the lattice is 4 x 2 x 5"},
           {"--deck deck.yaml", "excludes"}}) {
    auto const outcome = support::run_in_shell(
        R"(cd "$1" && "$0" elementals in out.h5 --max-p2 0 )" + line, {folder.path()});
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
}

TEST_F(Derivatives, OnSeveralRanksHaveTheSameBitsAndChecksums) {
  if (!comm::has_mpi()) GTEST_SKIP() << "built without MPI";
  use({4, 4, {4, 2, 6}});
  options.derivatives = 1;
  auto const alone = run();
  auto pack = support::hadrons_pack(data, 0, 4);
  support::write_text(options.gauge, support::nersc_file(field, "IEEE64BIG", {}, 3));
  auto const on_three = [&] {
    support::write_text(options.eigenvectors, pack);
    fs::remove(options.output);
    return support::run_in_shell(R"(
      export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      cd "$1" && mpiexec -n 3 "$0" elementals in out.h5 --format hadrons --max-p2 1 --baryons \
        --gauge links --derivatives 1 --max-residual 12)",
                                 {folder.path()});
  };
  EXPECT_THAT(on_three().out, HasSubstr("The largest residual"));
  EXPECT_TRUE(contents() == alone);
  pack.at(pack.find("ildg-binary-data") + 128 + 7) ^= 1;
  EXPECT_THAT(on_three().err, HasSubstr("the checksum of vector 0"));
  EXPECT_FALSE(fs::exists(options.output));
}
}  // namespace
}  // namespace quarkloom::elementals::elementals_derivatives_tests
