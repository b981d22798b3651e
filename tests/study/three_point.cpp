// Three-point functions agree with their definition.
#include <gmock/gmock.h>

#include <cmath>

#include "formats/input_writer.hpp"
#include "hdf5/metadata.hpp"
#include "study/currents.hpp"
#include "support/brute_force.hpp"
#include "support/emulated_gpu.hpp"
#include "support/input_files.hpp"
#include "support/point_project.hpp"
#include "support/program.hpp"

namespace quarkloom::study::test::three_point_tests {
namespace {
using namespace support;
using testing::HasSubstr;

void expect_definition(std::string const& text, Shape const& shape = {}) {
  Project const project(text, shape);
  auto const expected = brute_force(project.deck(), project.data());
  EXPECT_GT(largest_magnitude(expected.at("three")), 0.01);
  auto const [found, report] = project.run();
  EXPECT_LT(relative_error(found, expected), rounding);
  EXPECT_EQ(project.plan().statistics.multiply_adds, report.statistics.multiply_adds);
  EXPECT_LT(relative_error(project.run({}, make_emulated_gpu().get()).correlators, expected),
            rounding);
  EXPECT_LT(
      relative_error(project.run({.memory = report.statistics.traffic.peak_bytes / 2}).correlators,
                     expected),
      rounding);
}

TEST(ThreePoint, OfMesonsWithLinesWithinASide) {
  expect_definition(
      deck_with_currents({"rho(0,0,1)", "pip(0,0,1) * pi0(0,0,0)", "rho_D(0,0,0) + pi0(0,0,0)"},
                         R"x(currents: ["V(0,0,1)", "A(0,0,0) + 2*V(1,0,0)", "W(0,0,-1)"])x"));
}

TEST(ThreePoint, OfBaryonsAcrossTheBoundary) {
  expect_definition(
      deck_with_currents({"proton(0,0,0)", "neutron(0,0,1)"},
                         R"x(currents: ["A(0,0,0)", "W(0,0,1)"], separations: [2, -1])x",
                         "{sources: [0, 3], separations: [1], insertions: [3, -1]}"));
}

TEST(ThreePoint, OfABaryonAndAMeson) {
  expect_definition(deck_with_currents({"delta(0,0,0)", "proton(0,0,0) * pip(0,0,0)"},
                                       R"x(currents: ["V(0,0,0)"])x",
                                       "{sources: [3], separations: [2], insertions: [1]}"));
}

TEST(ThreePoint, ThatChangeTheQuarkOrHaveAKernel) {
  auto const text = deck_with_currents({"kp(0,0,0)", "pi0(0,0,1)", "meson(ubar, g1, s)(0,0,0)"},
                                       R"x(currents: ["K(0,0,1)", "U(0,0,0)"], connected: true)x");
  expect_definition(text);
  expect_definition(replaced(text, "[s],", "[s], g5_hermitian: false,"),
                    {.basis = physics::GammaBasis::dirac_pauli});
}

TEST(ThreePoint, CostOneTraceForEachFurtherInsertion) {
  auto const work = [](char const* insertions) {
    return Project(
               deck_with_currents(
                   {"proton(0,0,0)"}, R"x(currents: ["A(0,0,0)"])x",
                   fmt::format("{{sources: [0], separations: [3], insertions: {}}}", insertions)),
               {.vectors = 12})
        .plan()
        .statistics.multiply_adds;
  };
  // The current has two gamma matrices.
  EXPECT_LE(work("[0, 1, 2, 3]") - work("[0]"), 3 * 2 * 16 * 12 * 12);
}

/// What a forward source sees if time runs the other way.
Data reflected(Data const& data) {
  auto const r = physics::gamma(4) * physics::gamma(5);
  auto const back = [&](int time) { return (data.shape.nt - time) % data.shape.nt; };
  Data result = data;
  for (int to = 0; to < data.shape.nt; ++to) {
    for (auto& [name, slices] : result.elementals) slices[to] = data.elementals.at(name)[back(to)];
    for (int from = 0; from < data.shape.nt; ++from) {
      for (auto& [name, tau] : result.quarks)
        tau[to][from] = sandwich(r, data.quarks.at(name)[back(to)][back(from)], adjoint(r));
    }
  }
  for (auto& [line, values] : result.inserted) {
    // Only g4 changes its sign.
    Complex const sign = line.bilinear.gamma >= 8 ? -1 : 1;
    values = sandwich(sign * r,
                      data.inserted.at({line.quarks, line.bilinear, back(line.to), back(line.from),
                                        back(line.time)}),
                      adjoint(r));
  }
  return result;
}

TEST(ThreePoint, FromABackwardSourceAreThoseOfTheReflectedField) {
  auto const text =
      deck_with_currents({"proton(0,0,0)", "pip(0,0,1)"}, R"x(currents: ["V(0,0,1)", "A(0,0,0)"])x",
                         "{sources: [1], separations: [2], insertions: between}");
  Project const backward(replaced(text, "sources: [1]", "backward: [3]"));
  EXPECT_LT(relative_error(backward.run().correlators,
                           brute_force(parse_deck(text), reflected(backward.data()))),
            rounding);
}

// The kaon and the sigma have one strange line, which the inserted one replaces.
TEST(ThreePoint, FromPropagatorsAreTwoPointFunctionsOfTheInsertedOne) {
  PointData data({2, 2, 2, 4}, {1, 0, 1, 3});
  data.single_precision = true;
  auto const plain = point_deck({"kp(0,0,1)", "sigma(0,0,0)"}, "[1, 2]");
  auto text = replaced(plain, "hadrons:", R"(inserted:
  - {quarks: [strange, strange], gamma: 2*i*g4, momentum: [0, 0, 0], insertion: 1, propagator: "prop_{cfg}.h5", dataset: props/light}
  - {quarks: [strange, strange], gamma: g4, momentum: [0, 0, 0], insertion: 0, propagator: "prop_{cfg}.h5", dataset: props/strange}
currents:
  V: current(sbar, g4, s)
hadrons:)");
  text = replaced(text, "time: {",
                  "  three: {operators: [O*], currents: [\"V(0,0,0)\"], connected: true}\ntime: "
                  "{insertions: [0, 1], ");
  auto const found = PointProject(text, data).run().correlators;
  auto const replaced_line = PointProject(replaced(plain, "props/strange", "props/light"), data)
                                 .run()
                                 .correlators.at("matrix");
  Values expected;
  for (std::size_t element = 0; element < 4; ++element) {
    // An antiquark has the opposite charge, and the conjugate line.
    double const charge = element == 0 ? -1 : 1;
    for (std::size_t k = 0; k < 2; ++k)
      expected.push_back(charge * found.at("matrix")[2 * element + k]);
    for (std::size_t k = 0; k < 2; ++k)
      expected.push_back(replaced_line[2 * element + k] / Complex(0, 2));
  }
  EXPECT_LT(relative_error(found.at("three"), expected), rounding);

  auto const complaint = [&](std::string const& from, std::string const& to) {
    return refusal([&] { return PointProject(replaced(text, from, to), data).plan(); });
  };
  EXPECT_THAT(complaint("[0, 1], ", "summed, "), HasSubstr("gamma: g4, momentum: [0, 0, 0]\n"));
  EXPECT_THAT(complaint("2*i*g4", "g4 + g3"), HasSubstr("a multiple of one product"));
  EXPECT_THAT(complaint("insertion: 0", "insertion: 1"), HasSubstr("list them once"));
  EXPECT_THAT(complaint("[0, 0, 0], insertion: 1", "[0, 0], insertion: 1"),
              HasSubstr("needs 3 components"));
  EXPECT_THAT(complaint("g4, s)", "g4, s, kernel=link)"),
              HasSubstr("a backward line through the kernel link"));
  EXPECT_THAT(complaint("kp(0,0,1)", "meson(sbar, 1, s)(0,0,0)"),
              HasSubstr("an inserted line from the sink to itself"));
  EXPECT_THAT(complaint("kp(0,0,1)", "meson(sbar, 1, s)(0,0,0) * meson(ubar, 1, u)(0,0,0)"),
              HasSubstr("does not give"));
}

// The current through the links that leave the sink's slice lies outside the hadron.
TEST(ThreePoint, ConserveTheChargeOnTheSample) {
  TemporaryFolder const folder;
  ASSERT_EQ(run_program({"sample", folder.path(), "--currents", "--configs", "1", "--extent", "4",
                         "--nt", "8", "--vectors", "6", "--threads", "1"})
                .status,
            0);
  auto const deck = folder / "deck.yaml";
  write_text(deck, replaced(read_text(deck), "charge: {operators: [pion]",
                            "charge: {operators: [pion, N]"));
  (void)run_deck(deck, {}, nullptr);
  auto const found = read_correlators(folder / "out/correlators_1.h5");
  // Sources 0, 2, 4 and 6; separations 1 to 3; the two-point functions have 0 to 4.
  for (std::size_t source = 0; source < 4; ++source) {
    for (auto const& [name, element, quarks] : {std::tuple{"pion", 0, 1.0}, {"nucleon", 3, 2.0}}) {
      for (std::size_t dt = 1; dt <= 3; ++dt) {
        auto const at = [&, first = (source * 4 + element) * 4](std::size_t s) {
          return found.at("charge")[(first + s) * 3 + dt - 1];
        };
        for (std::size_t s = 0; s < dt; ++s)
          EXPECT_LT(std::abs((at(s) - at(dt)) / found.at(name)[source * 5 + dt] - quarks), 1e-3)
              << name << source << dt << s;
      }
    }
  }
}

TEST(ThreePoint, FaultsOfTheDeckAreNamed) {
  auto const text = deck_with_currents({"pip(0,0,0)"}, R"x(currents: ["V(0,0,0)"])x");
  Project const project(text);
  for (auto const& [from, to, words] : std::vector<std::array<std::string, 3>>{
           {"\"V(0,0,0)\"", "\"U(0,0,0)\"", "closes on itself"},
           {"\"V(0,0,0)\"", "V", "no sum of currents with momenta"},
           {"\"V(0,0,0)\"", "V(0,0,0)", "with the quotes"},
           {"\"V(0,0,0)\"", "\"pip(0,0,0)\"", "no sum of currents"},
           {"\"V(0,0,0)\"", "\"V(0,0,0) - V(0,0,0)\"", "zero"},
           {"\"V(0,0,0)\"", "\"V(0,0,0)\", \"V(0, 0, 0)\"", "V(0, 0, 0)"},
           {"\"V(0,0,0)\"", "\"V(0,0,2)\"", "missing: /inserted/local/gamma_8/p_0_0_"},
           {"  W:", "  pip:", "is taken"},
           {"  kp:", "  current:", "reserved"},
           {"kernel=link", "elemental=link", "kernel="},
           {", insertions: between", "", "no times for them"},
           {"between", "summed", "point-to-all"},
           {"between", "[1, 4]", "too far from the source: 4"},
           {"[0, 2]", "[-1, 2]", "no insertions lie between"},
           {"three: {", "three: {diagrams: true, ", "with currents has no \"diagrams\""},
           {"matrix: {", "matrix: {connected: true, ", "without currents has no \"connected\""},
           {"[light, light]", "[strange, strange]",
            "need inserted lines with quarks: [light, light]"},
           {"[light, light]", "[u, u]", "unknown quark"},
           {"[light, light]", "[light]", "needs 2 names"},
           {"[light, strange]", "[light, light]", "list them once"},
           {"out/correlators_", "ll_", "ll_1.h5"}}) {
    write_text(project.deck().path, replaced(text, from, to));
    EXPECT_THAT(refusal([&] { return project.plan(); }), HasSubstr(words)) << to;
  }
  write_text(project.deck().path, replaced(replaced(text, "sources:", "backward:"), "\"V(0,0,0)\"]",
                                           "\"U(0,0,0)\"], connected: true"));
  EXPECT_THAT(refusal([&] { return project.plan(); }),
              HasSubstr("a reflection of time turns the kernel link"));
}

TEST(ThreePoint, PlanListsTheInsertedLinesAndWarnsOfMomenta) {
  Project const project(deck_with_currents({"pip(0,0,0)"}, R"x(currents: ["V(0,0,1)"])x"));
  auto const [status, out, err] =
      run_program({"plan", project.deck().path, "--graph", project.path("graph.dot")});
  EXPECT_EQ(status, 0);
  EXPECT_THAT(out, says("[light, light] from the source to the sink",
                        "gamma_8 (g4): (0,0,-1), (0,0,1)", "for each insertion"));
  EXPECT_THAT(err, HasSubstr("conserves momentum in no element"));
  EXPECT_THAT(read_text(project.path("graph.dot")), HasSubstr("inserted line"));
}

TEST(ThreePoint, FaultsOfTheFilesAreNamed) {
  Project const project(deck_with_currents({"pip(0,0,0)"}, R"x(currents: ["V(0,0,0)"])x",
                                           "{sources: [0], separations: [2], insertions: [1, 2]}"));
  std::string const name = "/inserted/local/gamma_8/p_0_0_0/t_2_0";
  auto const complaint = [&](auto const& change) {
    formats::InsertedData data{{4, 3, physics::Boundary::antiperiodic}};
    data.lines[name] = {{2, 1}, random_values(2 * 16 * 9, 1)};
    change(data, data.lines[name]);
    formats::write_inserted(project.path("ll_1.h5"), data, true);
    auto on_host = refusal([&] { return project.run(); });
    EXPECT_EQ(refusal([&] { return project.run({}, make_emulated_gpu().get()); }).empty(),
              on_host.empty());
    return on_host;
  };
  EXPECT_EQ(complaint([](auto&, auto&) {}), "");
  EXPECT_THAT(complaint([](auto& data, auto&) { data.geometry.nt = 6; }),
              HasSubstr("the perambulators have 4"));
  EXPECT_THAT(complaint([](auto&, auto& rows) { rows.times = {1, 1}; }),
              HasSubstr("the attribute times is"));
  EXPECT_THAT(complaint([](auto&, auto& rows) { rows.times = {1, 3}; }),
              HasSubstr("time slices 2 are missing"));
  EXPECT_THAT(complaint([](auto&, auto& rows) { rows.values[5] = NAN; }), HasSubstr("NaN"));
  EXPECT_THAT(complaint([](auto&, auto& rows) { std::fill_n(rows.values.begin(), 16 * 9, 0); }),
              HasSubstr("all zeros"));
  EXPECT_THAT(complaint([](auto& data, auto& rows) {
                data.geometry.vectors = 2;
                rows.values.resize(2 * 16 * 4);
              }),
              HasSubstr("2 vectors, but the deck uses 3"));

  complaint([](auto&, auto&) {});
  auto const expected = project.run().correlators;
  auto const store_in_single_precision = [&](Values const& values) {
    Editor const editor(project.path("ll_1.h5"));
    editor.store(name, values, {2, 4, 4, 3, 3}, {.part = H5T_NATIVE_FLOAT});
    hdf5::write_attribute(hdf5::Handle(H5Oopen(editor.file().id(), name.c_str(), H5P_DEFAULT)),
                          "times", std::vector{2, 1});
  };
  auto values = random_values(2 * 16 * 9, 1);
  store_in_single_precision(values);
  EXPECT_LT(relative_error(project.run().correlators, expected), 1e-6);
  values[200] = INFINITY;
  store_in_single_precision(values);
  EXPECT_THAT(refusal([&] { return project.run(); }), HasSubstr("row 1"));

  Project const open(replaced(read_text(project.deck().path), "[1, 2]", "[-1]"),
                     {.boundary = physics::Boundary::open});
  EXPECT_THAT(refusal([&] { return open.plan(); }), HasSubstr("cross the open time boundary"));
}
}  // namespace
}  // namespace quarkloom::study::test::three_point_tests
