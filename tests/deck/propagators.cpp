#include <gtest/gtest.h>

#include "deck/small_deck.hpp"

namespace quarkloom::deck::propagators_tests {
namespace {
std::string point_deck(std::string const& keys = "dataset: a/b") {
  auto text = edited("perambulators: \"light", keys + ", propagator: \"light");
  text = edited("perambulators:", "propagator:", edited("sources: [4, 0], ", "", text));
  return edited("elementals: phi_{cfg}.h5", "# no elementals", text);
}

TEST(Propagators, TakeTheirKeys) {
  auto const deck =
      parse_sound(point_deck("dataset: 'c{cfg}/u', source: [1, 1, 0, 07], time_boundary: open"));
  auto const& light = deck.quarks.at(0).propagator;
  EXPECT_TRUE(deck.point_to_all);
  EXPECT_EQ(light.file.at(10).filename(), "light_10.h5");
  EXPECT_EQ(light.dataset.at(10), "/c10/u");
  EXPECT_EQ(light.source, (std::array{1, 1, 0, 7}));
  EXPECT_EQ(light.boundary, physics::Boundary::open);
  auto const& strange = deck.quarks.at(1).propagator;
  EXPECT_TRUE(strange.dataset.at(10).empty() && !strange.source && !strange.boundary);
}

TEST(Propagators, FaultyKeysAreRefused) {
  expect_fault(point_deck("source: [0, 0, 0]"), 3, "4 coordinates");
  expect_fault(point_deck("source: [0, -1, 0, 0]"), 3, "0 or more");
  expect_fault(point_deck("time_boundary: -1"), 3, "antiperiodic, periodic or open");
  expect_fault(point_deck("dataset: 'a{b}'"), 3, "unknown field");
  expect_fault(edited("out/c_", "light_", point_deck()), 16, "would replace the input");
}

TEST(Propagators, ExcludeTheKeysOfDistillation) {
  expect_fault(edited("# no elementals", "elementals: a.h5", point_deck()), 5, "has no");
  expect_fault(edited("# no elementals", "vectors: 3", point_deck()), 5, "has no");
  expect_fault(edited("time: {", "time: {sources: [0], ", point_deck()), 15, "has no");
  expect_fault(edited("[s], propagator", "[s], perambulators", point_deck()), 4, "but another has");
}
}  // namespace
}  // namespace quarkloom::deck::propagators_tests
