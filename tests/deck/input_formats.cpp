#include <gmock/gmock.h>

#include "deck/small_deck.hpp"

namespace quarkloom::deck::input_formats_tests {
namespace {
using testing::ElementsAre;

std::string with_quark(std::string const& keys) {
  return edited("perambulators: \"light_{cfg}.h5\"", keys);
}
std::string with_elementals(std::string const& map) { return edited("phi_{cfg}.h5", map); }

constexpr char const* hadrons_quark =
    "format: Hadrons, time_boundary: periodic, perambulators: 'l.{cfg}/iDT_{t0:02d}.{cfg}.h5'";
constexpr char const* easy_elementals =
    "{format: easydistillation, path: '{cfg}.npy', momenta: [[0,0,0], [0,-1,2]], derivatives: 1, "
    "blending: false}";

TEST(InputFormats, DescribeTheFiles) {
  auto const quark = parse_sound(with_quark(hadrons_quark)).quarks[0];
  EXPECT_EQ(quark.layout.format->name, "hadrons");
  EXPECT_EQ(quark.layout.boundary, physics::Boundary::periodic);
  EXPECT_EQ(quark.perambulators.per_source(20).value_or(NumberedPath{}).at(7),
            "run/l.20/iDT_07.20.h5");

  auto const layout = parse_sound(with_elementals(easy_elementals)).elementals_layout;
  EXPECT_THAT(layout.momenta, ElementsAre(physics::Momentum{}, physics::Momentum{0, -1, 2}));
  EXPECT_EQ(layout.derivatives, 1);

  auto const deck = parse_sound(with_elementals("{path: 'm{cfg}', baryons: 'b{cfg}'}"));
  EXPECT_EQ(deck.elementals_layout.format->name, "quarkloom");
  EXPECT_EQ(deck.baryon_elementals.value_or(PathPattern{}).at(10), "run/b10");
}

TEST(InputFormats, AQuarkSaysWhatItsFilesDoNotAndNoMore) {
  auto const expect = [](char const* from, char const* to, char const* words) {
    expect_fault(with_quark(edited(from, to, hadrons_quark)), 3, words);
  };
  expect("Hadrons", "hadron", "did you mean \"hadrons\"");
  expect("format", "fromat", "did you mean \"format\"");
  expect("time_boundary: periodic, ", "", "\"time_boundary\" is missing");
  expect("periodic", "twisted", "antiperiodic, periodic or open");
  expect("{t0:02d}", "0", "has no {t0}");
  expect("{t0:02d}", "{t0}{t0}", "unknown field");
  expect("periodic", "periodic, shape: [1]", "hadrons takes no \"shape\"");
  expect("Hadrons", "easydistillation, shape: [4, 0]", "shape");
  expect("format: Hadrons, time_boundary: periodic, ", "", "holds {t0}");
  expect_fault(with_quark("perambulators: 'l{cfg}', time_boundary: open"), 3, "quarkloom takes no");
}

TEST(InputFormats, SoDoTheElementals) {
  auto const expect = [](char const* from, char const* to, char const* words) {
    expect_fault(with_elementals(edited(from, to, easy_elementals)), 5, words);
  };
  expect("momenta: [[0,0,0], [0,-1,2]], ", "", "\"momenta\" is missing");
  expect("derivatives: 1, ", "", "\"derivatives\" is missing");
  expect(", blending: false", "", "\"blending\" is missing");
  expect("false", "true", "stochastic");
  expect("derivatives: 1", "derivatives: 13", "limit of 6");
  expect("[0,-1,2]", "[0,0,0]", "repeated");
  expect("[0,-1,2]", "[0,1]", "3 components");
  expect("[[0,0,0], [0,-1,2]]", "[0,0,1]", "should be a list");
  expect_fault(with_elementals("{format: hadrons, path: 'r.{cfg}/', blending: false}"), 5,
               "takes no");
  expect_fault(with_elementals("{cfg}"), 5, "with the quotes");
}

TEST(InputFormats, TheOutputMayReplaceNoneOfTheirFiles) {
  auto const expect = [](std::string const& deck, char const* output) {
    expect_fault(edited("out/c_{cfg}.h5", output, deck), 16, "would replace the input");
  };
  expect(with_quark(hadrons_quark), "l.{cfg}/iDT_33.{cfg}.h5");
  expect(with_elementals("{format: hadrons, path: 'r.{cfg}'}"), "r.{cfg}/Identity_p0_0_1.h5");
  expect(with_elementals("{path: 'm{cfg}', baryons: 'b{cfg}'}"), "b{cfg}");
}
}  // namespace
}  // namespace quarkloom::deck::input_formats_tests
