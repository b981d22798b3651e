#include "tensor/canonical.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace quarkloom::tensor::canonical_tests {
namespace {
struct Canonical : testing::Test {
  Catalog catalog;
  int plain = catalog.add({true, 2, Scope::pair});
  int hermitian = catalog.add({true, 2, Scope::sink, Symmetry::hermitian});

  static std::uint32_t skeleton(Canonicaliser& canonicaliser, Network const& network) {
    return canonicaliser.form(network, {all_slots(network)}).skeleton;
  }
};

TEST_F(Canonical, RenumberingVerticesPortsAndLinesChangesNothing) {
  Canonicaliser canonicaliser(catalog, false);
  Network network{{3, 2, 3},
                  {{plain, false, {0, 6}}, {hermitian, false, {2, 3}}, {plain, true, {4, 7}}},
                  {{1, 8}}};
  network.kinds[1] = network.kinds[8] = 1;
  std::mt19937 engine(5);
  for (int trial = 0; trial < 50; ++trial) {
    Placement shuffle{.count = 3, .vertices = {0, 1, 2}};
    std::shuffle(shuffle.vertices.begin(), shuffle.vertices.begin() + 3, engine);
    for (int vertex = 0; vertex < 3; ++vertex)
      shuffle.orders.at(vertex) = engine() % count_orders(network.ports[vertex]);
    Network shuffled = place(network, shuffle);
    std::ranges::shuffle(shuffled.lines, engine);
    EXPECT_EQ(skeleton(canonicaliser, shuffled), skeleton(canonicaliser, network));
  }
  Network other = network;
  other.lines[0].conjugate = true;
  EXPECT_NE(skeleton(canonicaliser, other), skeleton(canonicaliser, network));
  other = network;
  other.kinds[1] = other.kinds[8] = 2;
  EXPECT_NE(skeleton(canonicaliser, other), skeleton(canonicaliser, network));
}

TEST_F(Canonical, ConjugatesAreAlikeOnlyOnRequest) {
  Network const network{{2}, {{plain, false, {0, 1}}}};
  Network const conjugate{{2}, {{plain, true, {0, 1}}}};
  Canonicaliser with(catalog, true);
  Canonicaliser without(catalog, false);
  EXPECT_EQ(skeleton(with, network), skeleton(with, conjugate));
  EXPECT_NE(skeleton(without, network), skeleton(without, conjugate));
}

TEST_F(Canonical, ARingHasAPlacementForEachTurn) {
  Canonicaliser canonicaliser(catalog, false);
  Network const ring{{2, 2, 2},
                     {{plain, false, {1, 3}}, {plain, false, {4, 6}}, {plain, false, {7, 0}}}};
  EXPECT_EQ(canonicaliser.form(ring, {all_slots(ring)}).placements.size(), 3);
}

TEST_F(Canonical, AnOuterVertexTiesItsLinesOnlyIfItsSpinsAreSummed) {
  Canonicaliser canonicaliser(catalog, false);
  Network const loop{{2, 2}, {{plain, false, {1, 3}}, {plain, false, {4, 0}}}};
  Network const ring{{2, 2, 2},
                     {{plain, false, {1, 3}}, {plain, false, {7, 0}}, {plain, false, {4, 6}}}};
  auto const in_ring = canonicaliser.form(ring, {0b011001}).skeleton;
  EXPECT_EQ(canonicaliser.form(loop, {0b1101}).skeleton, in_ring);
  EXPECT_NE(canonicaliser.form(loop, {0b1101, 0b10}).skeleton, in_ring);
}

TEST_F(Canonical, LabelsFollowTheirInputsSymmetry) {
  int const antisymmetric = catalog.add({false, 3, Scope::sink, Symmetry::none, 0b111});
  Label const label = catalog.label_of({antisymmetric}).label;
  for (int order = 0; order < 6; ++order) {
    auto const [a, b, c] = port_orders.at(order);
    int const inversions = (a > b) + (a > c) + (b > c);
    EXPECT_EQ(catalog.moved(label, order, false).label, label);
    EXPECT_EQ(catalog.moved(label, order, false).sign, inversions % 2 == 0 ? 1 : -1);
  }
  Label const at_rest =
      catalog.label_of({catalog.add({false, 2, Scope::sink, Symmetry::hermitian})}).label;
  Label const general = catalog.label_of({catalog.add({false, 2, Scope::sink})}).label;
  EXPECT_EQ(catalog.moved(at_rest, 1, true).label, at_rest);
  EXPECT_NE(catalog.moved(general, 1, true).label, general);
}
}  // namespace
}  // namespace quarkloom::tensor::canonical_tests
