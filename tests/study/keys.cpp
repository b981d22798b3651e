// Averages, diagrams, source times and streams, each against plain decks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "results/output.hpp"
#include "support/brute_force.hpp"
#include "support/emulated_gpu.hpp"
#include "support/failures.hpp"
#include "support/input_files.hpp"
#include "support/point_project.hpp"
#include "support/program.hpp"

namespace quarkloom::study::keys_tests {
namespace {
using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto all_of_them = "matrix: {operators: [O0, O1]}";

results::Output output_of(Project const& project, Config const& config = 1) {
  return results::read_output(project.deck().output.at(config));
}

Values sum_of(std::vector<Values> const& parts, double factor = 1) {
  Values sum(parts.at(0).size());
  for (auto const& part : parts) {
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += factor * part.at(k);
  }
  return sum;
}

std::string refusal_of(std::string const& deck) {
  return refusal([&] { (void)Project(deck).run(); });
}

TEST(Average, IsTheMeanOfItsMatrices) {
  auto const deck =
      matrix_deck({"proton(0,0,1)", "delta(0,0,1)"}, "{sources: [0, 3], separations: [1, -2]}");
  Project const project(replaced(deck, all_of_them, R"(a: {sink: [O0, O1], source: [O0]}
  b: {sink: [O1, O0], source: [O1]}
  mean: {average: [{sink: [O0, O1], source: [O0]}, {sink: [O1, O0], source: [O1]}, {sink: [O1, O0], source: [O1]}]})"));
  auto const found = project.run().correlators;
  EXPECT_LT(relative_error(found.at("mean"),
                           sum_of({found.at("a"), found.at("b"), found.at("b")}, 1.0 / 3)),
            rounding);
  EXPECT_THAT(output_of(project).correlators.back().sinks, ElementsAre("O0", "O1"));
}

TEST(Average, OfUnlikeMatricesIsRefused) {
  auto const with = [](std::string const& correlator) {
    return refusal_of(
        replaced(matrix_deck({"pip(0,0,0)", "proton(0,0,0)"}), all_of_them, "m: " + correlator));
  };
  EXPECT_THAT(with("{average: [{operators: [O0]}, {operators: [O0, O1]}]}"),
              HasSubstr("is 2 x 2, but the first"));
  EXPECT_THAT(with("{average: [{operators: [O0]}, {operators: [O1]}]}"),
              HasSubstr("a fermion where"));
  EXPECT_THAT(with("{average: [{operators: [O0]}], operators: [O0]}"),
              HasSubstr("both average and operators"));
  EXPECT_THAT(with("{average: [O0, O1]}"), HasSubstr("should be a map"));
  EXPECT_THAT(with("{average: []}"), HasSubstr("is empty"));
}

TEST(Average, HasASignUnderTimeReversalOnlyIfAllItsOperatorsAgree) {
  Project const project(replaced(matrix_deck({"pip(0,0,0)", "meson(dbar, g4*g5, u)(0,0,0)"}),
                                 all_of_them,
                                 "m: {average: [{operators: [O0]}, {operators: [O1]}]}"));
  (void)project.run();
  EXPECT_EQ(output_of(project).operators.at(0).traits.time_reversal, 0);
}

std::vector<std::string> labels_of(results::CorrelatorRecord const& correlator) {
  std::vector<std::string> labels;
  for (auto const& [label, values] : correlator.diagrams) labels.push_back(label);
  return labels;
}

TEST(Diagrams, AddUpToTheCorrelator) {
  using Words = std::vector<std::string>;
  for (auto const& [operators, labels] : std::vector<std::pair<Words, Words>>{
           {{"pip(0,0,1) * pip(0,0,-1)", "pip(0,0,0) * pip(0,0,0)"}, {"crossed", "direct"}},
           {{"rho(0,0,0)", "pip(0,0,1) * pi0(0,0,-1) - pi0(0,0,1) * pip(0,0,-1)"},
            {"box", "connected", "direct", "triangle"}},
           {{"pip(0,0,1) * pim(0,0,-1)", "pi0(0,0,0) * pi0(0,0,0)"},
            {"box", "crossed", "direct", "vacuum"}},
           {{"proton(0,0,1) * neutron(0,0,-1)", "proton(0,0,0) * neutron(0,0,0)"},
            {"1a_1a_1b_2a_2b_2b", "direct"}}}) {
    Project const project(replaced(matrix_deck(operators, "{sources: [0, 3], separations: [1]}"),
                                   "[O0, O1]}", "[O0, O1], diagrams: true}"));
    auto const found = project.run().correlators.at("matrix");
    auto const correlator = output_of(project).correlators.at(0);
    EXPECT_EQ(labels_of(correlator), labels);
    std::vector<Values> parts;
    for (auto const& [label, values] : correlator.diagrams) parts.push_back(values);
    EXPECT_LT(relative_error(sum_of(parts), found), rounding);
    EXPECT_LT(relative_error(found, brute_force(project.deck(), project.data()).at("matrix")),
              rounding);
  }
}

TEST(Diagrams, TheDirectOneIsAProductOfSingleHadrons) {
  auto const keys = "singles: {operators: [O0, O1]}\n  pair: {operators: [O2], diagrams: true}";
  auto const deck = replaced(matrix_deck({"pip(0,0,1)", "pip(0,0,-1)", "pip(0,0,1) * pip(0,0,-1)"},
                                         "{sources: [1], separations: [2]}"),
                             "matrix: {operators: [O0, O1, O2]}", keys);
  auto const expect_product = [](results::Output const& output) {
    auto const& c = output.correlators.at(0).per_source;
    EXPECT_LT(
        relative_error(output.correlators.at(1).diagrams.at("direct"), {c[0] * c[3] + c[1] * c[2]}),
        rounding);
  };
  Project const project(deck);
  (void)project.run();
  expect_product(output_of(project));
  PointProject const point(
      replaced(point_deck({"pip(0,0,1)", "pip(0,0,-1)", "pip(0,0,1) * pip(0,0,-1)"}, "[2]"),
               "matrix: {operators: [O0, O1, O2]}", keys),
      {{2, 2, 3, 4}, {}});
  (void)point.run();
  expect_product(results::read_output(point.path("out/correlators_1.h5")));
}

TEST(Diagrams, OfTooManyHadronsAreRefused) {
  auto const deck = matrix_deck({"pip(0,0,0) * pip(0,0,0) * pip(0,0,0) * pip(0,0,0) * pip(0,0,0)"});
  EXPECT_THAT(refusal_of(replaced(deck, "[O0]}", "[O0], diagrams: true}")),
              HasSubstr("more than 4 hadrons"));
}

TEST(Annihilation, SwitchedOffIsAsIfTheAntiquarkHadAnotherFlavor) {
  auto const deck = matrix_deck(
      {"meson(ubar, g5, u)(0,0,0)", "meson(ubar, g3, u)(0,0,1) * meson(ubar, g5, u)(0,0,-1)"});
  Project const project(replaced(deck, "flavors: [u, d]", "flavors: [u, d], annihilation: false"));
  auto const other = parse_deck(matrix_deck(
      {"meson(dbar, g5, u)(0,0,0)", "meson(dbar, g3, u)(0,0,1) * meson(dbar, g5, u)(0,0,-1)"}));
  auto const found = project.run().correlators;
  EXPECT_LT(relative_error(found, brute_force(other, project.data())), rounding);
  EXPECT_GT(relative_error(found, brute_force(project.deck(), project.data())), clearly_different);
  EXPECT_FALSE(output_of(project).operators[0].traits.vacuum);
  write_text(project.deck().path, deck);
  EXPECT_THAT(run_program({"run", project.deck().path}).err, HasSubstr("annihilation of flavor u"));
}

/// The configuration that a backward source at t0 sees.
Data reflected(Data const& data, int t0) {
  int const nt = data.shape.nt;
  auto const image = [&](int t) { return physics::wrap(2 * t0 - t, nt); };
  auto const sign = [&](int t) {
    return data.shape.boundary == physics::Boundary::antiperiodic && image(t) != 2 * t0 - t ? -1.0
                                                                                            : 1.0;
  };
  auto const r = physics::gamma(4) * physics::gamma(5);
  Data result = data;
  for (auto& [name, lines] : result.quarks) {
    for (int k = 0; k < nt * nt; ++k) {
      lines[k / nt][k % nt] =
          sandwich(r, data.quarks.at(name)[image(k / nt)][image(k % nt)], adjoint(r));
      for (auto& value : lines[k / nt][k % nt]) value *= sign(k / nt) * sign(k % nt);
    }
  }
  for (auto& [elemental, slices] : result.elementals) {
    for (int t = 0; t < nt; ++t) slices[t] = data.elementals.at(elemental)[image(t)];
  }
  return result;
}

TEST(BackwardSources, GiveTheUsualCorrelatorOnTheReflectedConfiguration) {
  using Words = std::vector<std::string>;
  for (auto const& operators : {Words{"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)"},
                                Words{"rho_D(0,0,0)", "meson(dbar, g4*g5 + g1, u)(0,0,0)"}}) {
    for (auto const* hermitian : {"true", "false"}) {
      auto const deck = [&](std::string const& sources) {
        return replaced(matrix_deck(operators, "{" + sources + ", separations: [0, 2, -2]}"),
                        "[u, d]", std::string("[u, d], g5_hermitian: ") + hermitian);
      };
      Project const project(deck("sources: [1], backward: [1, 4]"), {.nt = 5});
      Values expected = brute_force(parse_deck(deck("sources: [1]")), project.data()).at("matrix");
      for (int const t0 : {1, 4}) {
        auto const rows = brute_force(parse_deck(deck(fmt::format("sources: [{}]", t0))),
                                      reflected(project.data(), t0))
                              .at("matrix");
        expected.insert(expected.end(), rows.begin(), rows.end());
      }
      EXPECT_LT(relative_error(project.run().correlators.at("matrix"), expected), rounding);
      EXPECT_LT(relative_error(project.run({}, make_emulated_gpu().get()).correlators.at("matrix"),
                               expected),
                rounding);
      EXPECT_THAT(output_of(project).source_times, ElementsAre(1, 1, 4));
      EXPECT_EQ(output_of(project).backward_sources, 2);
    }
  }
}

TEST(BackwardSources, MayNotCrossAnOpenBoundary) {
  auto const run = [](char const* time) {
    return refusal([&] {
      (void)Project(matrix_deck({"proton(0,0,0)"}, time),
                    {.nt = 6, .boundary = physics::Boundary::open})
          .run();
    });
  };
  EXPECT_EQ(run("{sources: [1], backward: [4], separations: [4, -1]}"), "");
  EXPECT_THAT(run("{backward: [3], separations: [4]}"), HasSubstr("with the backward sources 3"));
  EXPECT_THAT(run("{backward: [6], separations: [1]}"), HasSubstr("not source times: 6"));
}

class Streams : public testing::Test {
 protected:
  static std::string deck(std::string const& time) {
    auto text = replaced(matrix_deck({"proton(0,0,0)"}, time), "configs: [1]",
                         "streams: {a: {first: 1, last: 3, except: [2]}, b: [1]}");
    for (std::string const stem : {"light_", "elementals_", "correlators_"})
      text = replaced(text, stem, stem + "{stream}");
    return text;
  }

  void expect_sources(Project const& project, Config const& config,
                      std::string const& sources) const {
    auto const plain = parse_deck(
        matrix_deck({"proton(0,0,0)"}, "{sources: " + sources + ", separations: [1, 2]}"));
    EXPECT_LT(relative_error(read_correlators(project.deck().output.at(config)),
                             brute_force(plain, project.data())),
              rounding);
    EXPECT_EQ(output_of(project, config).config, config);
  }
};

TEST_F(Streams, HaveOffsetsFromAMapOrAFile) {
  Project const by_map(
      deck("{sources: [0, 2], offsets: {a: {1: 3, 3: -2}, b: {1: 9}}, separations: [1, 2]}"));
  Project const by_file(deck("{sources: [0, 2], offsets: offsets.txt, separations: [1, 2]}"));
  write_text(by_file.path("offsets.txt"),
             "\xEF\xBB\xBFstream,cfg,offset\r\na, 1, 3\r\n\r\na\t3\t-2.0e0 # late\r\nb 01 9");
  for (auto const* project : {&by_map, &by_file}) {
    EXPECT_THAT(project->run().report.written,
                ElementsAre(Config(1, "a"), Config(3, "a"), Config(1, "b")));
    expect_sources(*project, {1, "a"}, "[3, 1]");
    expect_sources(*project, {3, "a"}, "[2, 0]");
    expect_sources(*project, {1, "b"}, "[1, 3]");
  }
  auto const run_with = [&](std::string const& table) {
    write_text(by_file.path("offsets.txt"), table);
    return run_program({"run", by_file.deck().path}).err;
  };
  EXPECT_THAT(run_with("1 3\n3 2\n"), HasSubstr("correlators_b1.h5: error: this holds results of "
                                                "another run, which differs in the source times"));
  EXPECT_THAT(run_with("a 1 3\nb 1 1\n"), HasSubstr("configuration a/3 has no offset"));
  EXPECT_THAT(run_with("1 3\n3 2.5\n"),
              HasSubstr("offsets.txt:2: error: the offset \"2.5\" is not an integer"));
  EXPECT_THAT(run_with("1 3\na 3 2\n"), HasSubstr("offsets.txt:2: error: this line has 3 columns"));
  EXPECT_THAT(run_with("1 3\n1 3\n"), HasSubstr("configuration 1 is repeated"));
  EXPECT_THAT(run_with("1 3\nx 3\n"), HasSubstr("\"x\" is not a configuration"));
}

TEST_F(Streams, TakeTheSourceTimesThatAreStored) {
  Project const project(deck("{sources: stored, separations: [1, 2]}"));
  auto const keep_only = [&](Config const& config, std::vector<int> const& gone) {
    project.replace_inputs(project.data(), config);
    Editor const editor(project.deck().quarks[0].perambulators.at(config));
    for (int const t0 : gone) editor.remove(fmt::format("/perambulator/t0_{}", t0));
  };
  keep_only({1, "a"}, {0, 2});
  keep_only({3, "a"}, {0, 1, 3});
  (void)project.run();
  expect_sources(project, {1, "a"}, "[1, 3]");
  expect_sources(project, {3, "a"}, "[2]");
  expect_sources(project, {1, "b"}, "[0, 1, 2, 3]");

  keep_only({3, "a"}, {1});
  std::filesystem::remove(project.path("light_a1.h5"));
  auto const outcome = run_program({"run", project.deck().path});
  EXPECT_THAT(outcome.out, HasSubstr("finished already: 2")) << outcome.err;
  expect_sources(project, {3, "a"}, "[0, 2, 3]");
}

TEST_F(Streams, AreSelectedByName) {
  Project const project(deck("{sources: [0], separations: [1]}"));
  auto const written = [&](char const* text) {
    return project.run({.configs = parse_selection(text)}).report.written;
  };
  EXPECT_THAT(written("1"), ElementsAre(Config(1, "a"), Config(1, "b")));
  EXPECT_THAT(written("b/,a/2:3"), ElementsAre(Config(3, "a"), Config(1, "b")));
  EXPECT_THAT(refusal([&] { written("c/"); }), HasSubstr("no stream c"));
  EXPECT_THAT(refusal([&] { written("b/3"); }), HasSubstr("no configuration b/3"));
}

TEST_F(Streams, ThatAreFaultyAreRefused) {
  auto const sound = deck("{sources: [0], separations: [1]}");
  for (auto const& [from, to, words] : std::vector<std::array<std::string, 3>>{
           {"light_{stream}", "light_", "has no {stream}"},
           {"streams:", "configs: [1]\nstreams:", "both configs and streams"},
           {"streams: {a: {first: 1, last: 3, except: [2]}, b: [1]}", "configs: [1]",
            "the deck has no streams"},
           {"b: [1]", "b/c: [1]", "not a valid stream name"},
           {"b: [1]", "b: {first: 1, last: 100000}", "more configurations than the limit"},
           {"except: [2]", "except: [4]", "lists 4, which the range does not hold"},
           {"except: [2]", "except: {first: 0, last: 9}", "leaves nothing"},
           {"sources: [0]", "sources: stored, offsets: {1: 2}", "take no offsets"},
           {"sources: [0]", "sources: [0], offsets: {x: 2}", "is not a configuration"},
           {"sources: [0]", "sources: [0], offsets: {1: 2, 01: 3}", "is repeated"},
           {"light_{stream}", "${HOME}/light_{stream}", "a shell variable"}}) {
    EXPECT_THAT(refusal([&, text = replaced(sound, from, to)] { (void)parse_deck(text); }),
                HasSubstr(words));
  }
}
}  // namespace
}  // namespace quarkloom::study::keys_tests
