// Channels and averages against plain decks that are put together by hand.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "operators/generated.hpp"
#include "physics/cubic_group.hpp"
#include "results/output.hpp"
#include "study/study.hpp"
#include "support/failures.hpp"
#include "support/input_files.hpp"
#include "support/program.hpp"
#include "support/project.hpp"

namespace quarkloom::study::channels_tests {
namespace {
using namespace support;
using physics::Momentum;
using testing::HasSubstr;

class Channels : public testing::Test {
 protected:
  TemporaryFolder folder;
  std::filesystem::path path = folder / "channels.yaml";

  void write(std::string const& keys,
             std::string const& time = "{sources: [0, 3], separations: [1, 2]}") const {
    write_text(path, fmt::format(R"(configs: [1]
quarks:
  light: {{flavors: [u, d], perambulators: light_1.h5}}
elementals: elementals_1.h5
{}
time: {}
output: result.h5
)",
                                 keys, time));
  }

  void make_random_inputs() const {
    Study const study(path, {});
    write_inputs(study.deck(), random_inputs(study.deck(), {}, 1), 1);
  }

  void make_free_field() const {
    ASSERT_EQ(run_program({"sample", folder.path(), "--free", "--nt", "4", "--max-p2", "4",
                           "--threads", "1"})
                  .status,
              0);
  }

  [[nodiscard]] Correlators run() const {
    (void)run_deck(path, {}, nullptr);
    return read_correlators(folder / "result.h5");
  }

  /// One row in one direction, as `operators` prints it.
  [[nodiscard]] Values by_hand(operators::Request const& request) const {
    write_text(folder / "operators.yaml", operators::printed(request));
    write("include: operators.yaml\ncorrelators: {all: {operators: ['*']}}");
    return run().at("all");
  }

  [[nodiscard]] Values mean_by_hand(operators::Request request, int rows) const {
    std::set<Momentum> directions;
    for (auto const& g : physics::little_group({})) directions.insert(g(request.momentum));
    Values mean;
    for (auto const& direction : directions) {
      request.momentum = direction;
      for (request.row = 1; request.row <= rows; ++request.row) {
        auto const values = by_hand(request);
        mean.resize(values.size());
        for (std::size_t k = 0; k < mean.size(); ++k)
          mean[k] += values[k] / double(rows * directions.size());
      }
    }
    return mean;
  }

  [[nodiscard]] std::vector<std::string> names() const {
    Study const study(path, {});
    std::vector<std::string> all;
    for (auto const& correlator : study.deck().correlators) all.push_back(correlator.name);
    return all;
  }

  [[nodiscard]] std::string fault(std::string const& keys) const {
    write(keys);
    return refusal([&] { Study const study(path, {.stated = {4}}); });
  }
};

TEST_F(Channels, AreTheMeanOverRowsAndDirectionsWithTheirSingleHadrons) {
  write(R"(channels:
  I1: {hadrons: [rho, "pi,pi"], isospin: 1, momenta: [[0,0,0], [0,0,1]], max_p2: 2, irreps: [T1u, E]}
  Npi: {hadrons: ["N,pi"], isospin: 3/2, momenta: [[0,0,1]], irreps: G1})");
  EXPECT_THAT(names(),
              testing::ElementsAre("I1_P000_T1u", "I1_P001_E", "Npi_P001_G1", "N_P000_G1g",
                                   "N_P001_G1", "pi_P000_A1u", "pi_P001_A2", "pi_P011_A2"));
  make_random_inputs();
  auto const found = run();
  operators::Request const rho{.products = {"rho", "pi,pi"},
                               .twice_isospin = 2,
                               .momentum = {0, 0, 1},
                               .irrep = "E",
                               .max_p2 = 2};
  EXPECT_LT(relative_error(found.at("I1_P001_E"), mean_by_hand(rho, 2)), rounding);
  EXPECT_GT(relative_error(found.at("I1_P001_E"), by_hand(rho)), clearly_different);
  EXPECT_LT(
      relative_error(
          found.at("Npi_P001_G1"),
          mean_by_hand(
              {.products = {"N,pi"}, .twice_isospin = 3, .momentum = {0, 0, 1}, .irrep = "G1"}, 2)),
      rounding);
  EXPECT_LT(
      relative_error(found.at("pi_P011_A2"),
                     mean_by_hand({.products = {"pi"}, .momentum = {0, 1, 1}, .irrep = "A2"}, 1)),
      rounding);

  write(
      R"(channels: {I1: {hadrons: [rho, "pi,pi"], isospin: 1, momenta: [[0,-1,0]], max_p2: 2, average: false}})");
  auto const one = run().at("I1_P0m10_E");
  auto turned = rho;
  turned.momentum = {0, -1, 0};
  EXPECT_LT(relative_error(one, by_hand(turned)), rounding);
}

TEST_F(Channels, OnTheFreeFieldEqualAnyOneRowAndDirectionAndBackwardEqualsForward) {
  make_free_field();
  auto const deck = [](std::string const& frames, std::string const& average) {
    return fmt::format(R"(channels:
  I2: {{hadrons: ["pi,pi"], isospin: 2, momenta: {0}, max_p2: 2, average: {1}}}
  Npi: {{hadrons: [Delta, "N,pi"], isospin: 3/2, momenta: [[0,0,1]], average: {1}}})",
                       frames, average);
  };
  std::string const frames = "[[0,0,0], [0,0,-1], [1,0,1], [1,-1,1], [2,0,0], [0,2,1], [1,1,2]]";
  write(deck(frames, "true"), "{sources: [0], separations: [1, 2]}");
  auto const averaged = run();
  EXPECT_GT(averaged.size(), 15);
  write(deck(frames, "false"), "{backward: [1], separations: [1, 2]}");
  auto const single = run();
  for (auto const& [name, values] : averaged) {
    ASSERT_GT(largest_magnitude(values), 1e-14) << name;
    EXPECT_LT(largest_difference(single.at(name), values), 1e-8 * largest_magnitude(values))
        << name;
  }
}

TEST_F(Channels, TakeNoMoreRoomInTheOutputThanOneRow) {
  std::string const keys =
      R"(channels: {I2: {hadrons: ["pi,pi"], isospin: 2, momenta: [[0,1,1]], max_p2: 3, average: true }})";
  write(keys);
  make_random_inputs();
  (void)run();
  auto const averaged = results::read_output(folder / "result.h5");
  write(replaced(keys, "true ", "false"));
  (void)run();
  auto const single = results::read_output(folder / "result.h5");
  EXPECT_EQ(averaged.operators, single.operators);
  EXPECT_EQ(averaged.identity.size(), single.identity.size());
  EXPECT_EQ(averaged.correlators[0].matrices, 12);
  EXPECT_EQ(averaged.correlators[0].per_source.size(), single.correlators[0].per_source.size());
}

TEST_F(Channels, GrowWithTheirLimitAndTheirFrames) {
  std::string const keys =
      R"(channels: {I2: {hadrons: ["pi,pi"], isospin: 2, momenta: [[0,0,0], [0,0,1]], max_p2: 3}})";
  write(keys);
  make_random_inputs();
  auto const expected = run();
  write(replaced(replaced(keys, "max_p2: 3", "max_p2: 1"), "[0,0,0], ", ""));
  (void)run();
  write(keys);
  auto const outcome = run_program({"run", path});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_LT(relative_error(read_correlators(folder / "result.h5"), expected), rounding);
}

TEST_F(Channels, KeepTheLevelsBelowABound) {
  // Two pions with p^2 = 0, 1 and 2 have 0.6, 0.988 and 1.262.
  for (auto const& [bound, levels] : {std::pair{0.98, 1}, {0.99, 2}, {1.27, 3}}) {
    write(fmt::format(
        R"(channels: {{I2: {{hadrons: "pi,pi", isospin: 2, irreps: A1g, max_p2: 4, max_energy: {}, masses: {{pi: 0.3}}, extent: 16}}}})",
        bound));
    EXPECT_EQ(Study(path, {}).deck().correlators[0].sinks.size(), levels);
    EXPECT_EQ(names().size(), 1 + levels);
  }
}

TEST_F(Channels, TakeHadronsFromATable) {
  write_text(folder / "a0.yaml", R"(a0:
  spins: 1
  members:
    a0p: meson(dbar, G, u)
    a00: (meson(dbar, G, d) - meson(ubar, G, u)) / sqrt(2)
    a0m: -meson(ubar, G, d)
)");
  write(R"(channels:
  a0: {hadrons: a0, table: a0.yaml}
  X: {hadrons: "a0,pi", isospin: 2, max_p2: 0, table: [a0.yaml]})");
  EXPECT_THAT(names(), testing::ElementsAre("a0_P000_A1g", "X_P000_A1u", "pi_P000_A1u"));
  write_text(folder / "pi.yaml", replaced(read_text(folder / "a0.yaml"), "a0:", "pi:"));
  EXPECT_THAT(fault(R"(channels:
  A: {hadrons: "pi,pi", isospin: 2}
  B: {hadrons: "pi,pi", isospin: 2, table: pi.yaml})"),
              HasSubstr("the hadron pi is another"));
}

TEST_F(Channels, AreNotAveragedInABoxThatIsNoCube) {
  write("channels: {X: {hadrons: rho}}");
  make_random_inputs();
  auto const complaint = [&](int lz) {
    for (auto const& [name, extent] : {std::pair{"lx", 4}, {"ly", 4}, {"lz", lz}})
      Editor(folder / "elementals_1.h5").set_attribute(name, extent);
    return refusal([&] { return plan_deck(path, {}); });
  };
  EXPECT_EQ(complaint(4), "");
  EXPECT_THAT(complaint(8), says("channels.yaml:5", "4 x 4 x 8"));
  write("channels: {X: {hadrons: rho, average: false}}");
  EXPECT_EQ(complaint(8), "");
}

TEST_F(Channels, ThatAreFaultyAreRefusedAtTheirLine) {
  for (auto const& [keys, words] : std::vector<std::array<std::string, 2>>{
           {"isospin: 2", "\"hadrons\" is missing"},
           {"hadrons: [pi, pi]", "needs quotes"},
           {"hadrons: [pion]", "no hadron \"pion\""},
           {"hadrons: ['pi,pi']", "several isospins"},
           {"hadrons: ['pi,pi'], isospin: 3", "no operators"},
           {"hadrons: ['pi,pi'], isospin: two", "half number"},
           {"hadrons: [pi], i3: 2", "no component 2"},
           {"hadrons: [K]", "needs the flavor s"},
           {"hadrons: [pi], momenta: [[0,0,1], [1,0,0]]", "a direction of an earlier"},
           {"hadrons: [pi], momenta: [[1,2,3]]", "no irreps"},
           {"hadrons: [pi], momenta: [0,0,1]", "should be a list"},
           {"hadrons: [pi], irreps: [A2]", "the irrep \"A2\""},
           {"hadrons: [pi], max_energy: 1", "\"masses\" is missing"},
           {"hadrons: [pi], max_energy: -1, masses: {pi: 1}, extent: 8", "positive number"},
           {"hadrons: ['N,pi'], isospin: 1/2, max_energy: 9, masses: {pi: 1}, extent: 8",
            "the mass of N"},
           {"hadrons: ['pi,pi'], isospin: 2, max_p2: 1000", "give 0 to 100"},
           {"hadrons: [pi], isopsin: 1", "did you mean \"isospin\""}}) {
    EXPECT_THAT(fault("channels:\n  X: {" + keys + "}"),
                testing::AllOf(HasSubstr("channels.yaml:6: error"), HasSubstr(words)));
  }
  EXPECT_THAT(fault("hadrons: {p: 'meson(dbar, g5, u)'}\noperators: {O: 'p(0,0,0)'}\ncorrelators: "
                    "{X_P000_A1u: {operators: [O]}}\nchannels: {X: {hadrons: pi}}"),
              HasSubstr("\"X_P000_A1u\", which is taken"));
}

TEST(Hadrons, HeavyOnesGoByTheirUsualNames) {
  for (auto const& [name, content] : {std::pair{"Ds", "(sbar, g5, c)"},
                                      {"Ds*", "(sbar, g1, c)"},
                                      {"eta_c", "(cbar, g5, c)"},
                                      {"J/psi", "(cbar, g1, c)"},
                                      {"B", "(bbar, g5, u)"},
                                      {"Bs*", "(bbar, g1, s)"},
                                      {"Bc", "(bbar, g5, c)"}}) {
    std::string const irrep =
        std::string_view(content).find("g5") != std::string_view::npos ? "A1u" : "T1u";
    EXPECT_THAT(operators::printed({.products = {name}, .irrep = irrep}), HasSubstr(content));
  }
}
}  // namespace
}  // namespace quarkloom::study::channels_tests
