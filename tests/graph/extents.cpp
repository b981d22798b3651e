// Networks whose indices have different extents and whose vertices join directly, against plain
// loops.
#include <gtest/gtest.h>

#include <random>

#include "exec/budget.hpp"
#include "graph/plan.hpp"

namespace quarkloom::graph::extents_tests {
namespace {
using tensor::edge_at;

/// A(i, j, k) B(k, l) C(j, l, m) line(i, n) D(n, m), with the line's block 0.
struct UnequalExtents : testing::Test, exec::Loader {
  static constexpr std::array<std::size_t, 6> extents{5, 3, 7, 2, 6, 4};  // of i to n
  std::vector<std::vector<int>> const indices{{0, 1, 2}, {2, 3}, {1, 3, 4}, {5, 4}, {0, 5}};

  tensor::Expressions expressions;
  std::vector<std::vector<Complex>> values;

  UnequalExtents() {
    tensor::Network network{{3, 2, 3, 2},
                            {{4, false, {edge_at(0, 0), edge_at(3, 0)}}},
                            {{edge_at(0, 2), edge_at(1, 0)},
                             {edge_at(0, 1), edge_at(2, 0)},
                             {edge_at(1, 1), edge_at(2, 1)},
                             {edge_at(2, 2), edge_at(3, 1)}}};
    tensor::Piece piece;
    tensor::Monomial sink{1};
    expressions.variants.assign(1, std::vector<tensor::SignedLabel>(5));
    std::mt19937 engine(4);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (int k = 0; k < 5; ++k) {
      int const rank = static_cast<int>(indices[k].size());
      expressions.catalog.add({k == 4, rank, tensor::Scope::pair});
      std::size_t size = 1;
      for (int const index : indices[k]) size *= extents.at(index);
      for (auto& value : values.emplace_back(size)) value = {uniform(engine), uniform(engine)};
      if (k == 4) break;
      for (int port = 0; port < rank; ++port) network.kinds.at(edge_at(k, port)) = indices[k][port];
      sink.labels.at(k) = 1 + k;
      expressions.variants[0][1 + k] = expressions.catalog.label_of({k});
      piece.arguments.at(k).position = k;
      piece.spins.at(k) = expressions.spins.intern({{{std::uint16_t(k % 3 == 0)}, 1}}).id;
    }
    expressions.shapes = {network};
    expressions.pieces = {piece};
    expressions.diagrams[{0, 0}] = {{1, expressions.products.intern(std::array{0U}).id}};
    expressions.operators = {{sink}, {{1}}};
    expressions.matrices = {{{0}, {1}}};
  }

  [[nodiscard]] std::size_t staging_size(int /*input*/) const override { return 1; }
  void read(int /*input*/, schedule::TimePair /*times*/,
            std::span<Complex> /*staging*/) const override {}
  void convert(int input, schedule::TimePair /*times*/, std::span<Complex> /*staging*/,
               std::span<Complex* const> blocks, tensor::Converter* /*device*/) const override {
    std::ranges::copy(values[input], blocks[0]);
  }

  [[nodiscard]] Complex in_plain_loops() const {
    Complex sum;
    for (std::size_t number = 0; number < 5040; ++number) {
      std::array<std::size_t, 6> at{};
      for (std::size_t k = 0, rest = number; k < 6; rest /= extents.at(k++))
        at.at(k) = rest % extents.at(k);
      Complex product = 1;
      for (std::size_t k = 0; k < values.size(); ++k) {
        std::size_t offset = 0;
        for (int const index : indices[k]) offset = offset * extents.at(index) + at.at(index);
        product *= values[k][offset];
      }
      sum += product;
    }
    return sum;
  }
};

TEST_F(UnequalExtents, AgreeWithPlainLoopsWholeAndInTiles) {
  auto const device = kernels::make_host_device({});
  std::array<schedule::TimePair, 1> const pairs{};
  for (bool const layouts : {true, false}) {
    for (std::size_t const budget : {schedule::unlimited, std::size_t{768}}) {
      auto const program = exec::fit(plan(expressions, extents, {.layouts = layouts}), pairs, *this,
                                     {device->batch_limits(), budget});
      EXPECT_EQ(program.schedule.dag.tiles > 1, budget == 768);
      Complex found;
      exec::Executor(program, *device).run(*this, pairs, [&](auto, auto all) { found = all[0]; });
      EXPECT_LT(std::abs(found / in_plain_loops() - 1.0), 1e-12);
    }
  }
}
}  // namespace
}  // namespace quarkloom::graph::extents_tests
