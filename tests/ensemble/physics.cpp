// One-point functions, and what outputs say of the time dependence.
#include "ensemble/fixture.hpp"
#include "support/brute_force.hpp"
#include "support/program.hpp"

namespace quarkloom::ensemble::test::physics_tests {
namespace {
using physics::Thermal;

results::Output output_of(Project const& project) {
  (void)project.run();
  return results::read_output(project.deck().output.at(1));
}

constexpr char const* times = "{sources: [0, 3], separations: [2, -1]}";

TEST(OnePoints, MatchTheBruteForceEvaluator) {
  std::string const text = matrix_deck(
      {scalar, two_pions, "(2 + i) * meson(ubar, g4 + g5, u, elemental=D3)(0,0,0) + pip(0,0,1)"},
      times);
  for (auto const* quark : {"[u, d]", "[u, d], g5_hermitian: false"}) {
    Project const project(replaced(text, "[u, d]", quark));
    auto const output = output_of(project);
    for (int k = 0; k < 3; ++k) {
      auto deck = project.deck();
      deck.operators.push_back({.value = wick::unit_operator()});
      deck.correlators = {{"sink", {k}, {3}}, {"source", {3}, {k}}};
      auto const expected = brute_force(deck, project.data());
      auto const& source = expected.at("source");
      EXPECT_GT(largest_magnitude(source), clearly_different);
      EXPECT_LT(relative_error(output.operators[k].at_sink, expected.at("sink")), rounding);
      EXPECT_LT(relative_error(output.operators[k].at_source, {source[0], source[2]}), rounding);
    }
  }
}

TEST(OnePoints, MultiplyToACorrelatorThatIsAllDisconnected) {
  Project const project(matrix_deck({"(1 + 2*i) * meson(ubar, 1 + g5, u)(0,0,0)",
                                     "(3 - i) * meson(dbar, g3, d, elemental=D3)(0,0,0)"},
                                    times));
  auto const output = output_of(project);
  Values correlator;
  Values product;
  for (std::size_t k = 0; k < 4; ++k) {
    correlator.push_back(output.correlators[0].per_source[k / 2 * 8 + 2 + k % 2]);
    product.push_back(output.operators[0].at_sink[k] * output.operators[1].at_source[k / 2]);
  }
  EXPECT_GT(largest_magnitude(product), clearly_different);
  EXPECT_LT(relative_error(correlator, product), rounding);
}

TEST(OnePoints, AreWrittenOnlyForAVacuumTerm) {
  auto const text = matrix_deck(
      {scalar, "pi0(0,0,0)", "pip(0,0,0)", "meson(ubar, 1, u)(0,0,1)", "proton(0,0,0)"}, times);
  for (auto const& op : output_of(Project(text)).operators) {
    EXPECT_EQ(op.traits.vacuum, op.name == "O0");
    EXPECT_EQ(op.at_sink.size(), op.name == "O0" ? 4 : 0);
  }
  // This correlator needs no line from the sink to itself, and so none may be asked for.
  auto const rectangle =
      replaced(text, "operators: [O0, O1, O2, O3, O4]", "sink: [O0], source: [O2]");
  EXPECT_FALSE(output_of(Project(rectangle)).operators[0].traits.vacuum);
}

TEST(OnePoints, LeaveTheProductOfFluctuationsOnceSubtracted) {
  Campaign const campaign;
  auto const data = load_correlator({campaign.files});
  auto const raw = load_correlator({.files = campaign.files, .subtract_vacuum = false});
  EXPECT_TRUE(raw.sink_one_points.empty());
  for (std::size_t t = 0; t < 2; ++t) {
    // The means of C(O1, O0), <O1> and <O0^dagger>, as loaded and straight from the files.
    std::array<Complex, 3> loaded{};
    std::array<Complex, 3> direct{};
    for (std::size_t k = 0; k < 3; ++k) {
      auto const operators = results::read_output(campaign.files[k]).operators;
      loaded[0] += data.values[data.index(k, 1, 0, t)] / 3.0;
      loaded[1] += data.sink_one_points[3 * k + 1] / 3.0;
      loaded[2] += std::conj(data.source_one_points[3 * k]) / 3.0;
      direct[0] += raw.values[raw.index(k, 1, 0, t)] / 3.0;
      direct[1] += (operators[1].at_sink[t] + operators[1].at_sink[2 + t]) / 6.0;
      direct[2] += (operators[0].at_source[0] + operators[0].at_source[1]) / 6.0;
      EXPECT_EQ(data.sink_one_points[3 * k + 2], 0.0);
    }
    EXPECT_GT(std::abs(direct[1] * direct[2]), 1e6 * rounding);
    EXPECT_LT(std::abs(loaded[0] - loaded[1] * loaded[2] - (direct[0] - direct[1] * direct[2])),
              rounding);
  }
}

TEST(TimeDependence, SignsHoldOnTheFreeField) {
  TemporaryFolder const folder;
  ASSERT_EQ(run_program({"sample", "--free", folder / "s"}).status, 0);
  std::vector<std::string> operators;
  for (std::string const spin : {"g5", "g4*g5", "g3", "g4*g3", "1"})
    operators.push_back("meson(dbar, " + spin + ", u)(0,0,0)");
  operators.insert(operators.end(), {"pip(0,0,0) * pip(0,0,0)", "pip(0,0,0) * " + operators[1]});
  write_text(folder / "s/d.yaml", matrix_deck(operators, "{sources: [0], separations: [3, 13]}"));
  auto const ran = run_program({"run", folder / "s/d.yaml"});
  ASSERT_EQ(ran.status, 0) << ran.err;
  auto const data = load_correlator({{folder / "s/out/correlators_1.h5"}});
  EXPECT_EQ(data.time.period, 16);
  EXPECT_EQ(data.time.backward, analysis::Backward::meson);
  ASSERT_THAT(data.time.sink_signs, ElementsAre(-1, 1, 1, -1, 1, 1, -1));
  int odd = 0;
  for (std::size_t a = 0; a < operators.size(); ++a) {
    for (std::size_t b = 0; b < operators.size(); ++b) {
      double const sign = data.time.sink_signs[a] * data.time.source_signs[b];
      Complex const early = data.values[data.index(0, a, b, 0)];
      EXPECT_LT(relative_error({data.values[data.index(0, a, b, 1)]}, {sign * early}), 1e-9);
      odd += sign < 0 && std::abs(early) > clearly_different;
    }
  }
  EXPECT_EQ(odd, 6);
}

TEST(TimeDependence, ThermalTermsFollowTheHadrons) {
  for (auto const& [op, thermal] : std::map<std::string, Thermal>{
           {"pip(0,0,1)", Thermal::none},
           {"proton(0,0,0) * neutron(0,0,0)", Thermal::none},
           {two_pions, Thermal::constant},
           {"pip(0,0,1) * pi0(0,0,-1) - pi0(0,0,1) * pip(0,0,-1)", Thermal::constant},
           {"pi0(0,0,0) * pi0(0,0,0)", Thermal::constant},
           {"pip(0,0,1) * pip(0,0,0)", Thermal::time_dependent},
           {"pip(0,0,0) * rho(0,0,0)", Thermal::time_dependent},
           {"pip(0,0,0) * (meson(ubar, g5, u) + meson(dbar, g5, d))(0,0,0)",
            Thermal::time_dependent},
           {"pip(0,0,0) * pip(0,0,0) * pip(0,0,0)", Thermal::time_dependent},
           {"proton(0,0,0) * pip(0,0,0)", Thermal::time_dependent}}) {
    auto const deck = parse_deck(matrix_deck({op}));
    EXPECT_EQ(physics::traits_of(deck.operators[0].value, {0, 0}).thermal, thermal) << op;
  }
}

TEST(TimeDependence, TheNumberOfHadronsReachesTheAnalysis) {
  std::string product = "meson(dbar, g4 * g5, u)(0, 0, 0)";
  for (int hadrons = 1; hadrons <= 3; ++hadrons, product += " * pip(0,0,0)") {
    Project const project(matrix_deck({"pip(0,0,0)", product}));
    (void)project.run();
    EXPECT_EQ(load_correlator({{project.deck().output.at(1)}}).time.hadrons, hadrons);
  }
}

TEST(TimeDependence, IsInTheFileAndReachesTheAnalysis) {
  using analysis::Backward;
  auto const expect = [](Project const& project, std::string const& word, Backward backward) {
    (void)project.run();
    auto const path = project.deck().output.at(1);
    auto const file = hdf5::open_file(path);
    hdf5::Handle const group(H5Oopen(file.id(), "/correlators/matrix", H5P_DEFAULT));
    EXPECT_EQ(hdf5::string_attribute(group, "backward"), word);
    auto const time = load_correlator({{path}}).time;
    EXPECT_EQ(time.backward, backward);
    EXPECT_EQ(time.period.has_value(), backward != Backward::none);
    EXPECT_EQ(refusal_of({.files = {path}, .period = 4}).empty(), backward != Backward::none);
  };
  auto const pion = matrix_deck({"pip(0,0,0)"});
  expect(Project(pion), "meson", Backward::meson);
  expect(Project(pion, {.boundary = physics::Boundary::open}), "none", Backward::none);
  expect(Project(replaced(pion, "g5, u", "g5*Pp, u")), "mixed", Backward::baryon);
  expect(Project(replaced(pion, "[u, d]", "[u, d], g5_hermitian: false")), "mixed",
         Backward::baryon);
  expect(Project(matrix_deck({"proton(0,0,0)"})), "baryon", Backward::baryon);
}
}  // namespace
}  // namespace quarkloom::ensemble::test::physics_tests
