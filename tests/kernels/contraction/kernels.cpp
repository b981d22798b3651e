// Each kernel of each back end against plain loops.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "kernels/contraction/device.hpp"
#include "support/emulated_gpu.hpp"

namespace quarkloom::kernels::contraction_kernels_tests {
namespace {
using tensor::Access;
using Values = std::vector<Complex>;

struct Kernels : testing::TestWithParam<std::string> {
  std::unique_ptr<Device> device = GetParam() == "gpu"
                                       ? support::make_emulated_gpu()
                                       : make_host_device({1, GetParam() == "three_products"});
  std::unique_ptr<Queue> queue = device->make_queue();
  std::vector<Storage> storage;
  std::mt19937 engine{7};

  Values random(std::size_t count) {
    std::uniform_real_distribution<double> uniform(-1, 1);
    Values values(count);
    for (auto& value : values) value = {uniform(engine), uniform(engine)};
    return values;
  }

  void copy(void* to, void const* from, std::size_t count) const {
    Copy const one{static_cast<std::byte*>(to), static_cast<std::byte const*>(from),
                   count * sizeof(Complex)};
    queue->copy({&one, 1});
    queue->wait();
  }

  Complex* upload(Values const& values) {
    auto* const data =
        storage.emplace_back(device->allocate(values.size() * sizeof(Complex))).get();
    copy(data, values.data(), values.size());
    return reinterpret_cast<Complex*>(data);
  }

  void run_in_parts(Steps const& work) {
    int const parts = device->batch_limits().splits_steps ? 1 + static_cast<int>(engine() % 3) : 1;
    for (int part = 0; part < parts; ++part) {
      queue->run(work, {part, parts});
      queue->wait();
    }
  }

  void expect_values(Complex const* data, Values const& expected) const {
    Values found(expected.size());
    copy(found.data(), data, found.size());
    for (std::size_t k = 0; k < found.size(); ++k)
      ASSERT_LT(std::abs(found[k] - expected[k]), 1e-11) << k;
  }
};

Complex element(Values const& matrix, Access access, std::size_t rows, std::size_t columns,
                std::size_t i, std::size_t j) {
  if (access == Access::plain) return matrix[i * columns + j];
  return access == Access::adjoint ? std::conj(matrix[j * rows + i]) : matrix[j * rows + i];
}

void add_product(MatrixProduct const& product, Values const& a, Values const& b,
                 tensor::ProductShape shape, Values& sum) {
  auto const [m, n, k] = shape;
  for (std::size_t at = 0; at < m * n * k; ++at) {
    sum[at / k] += product.coefficient * element(a, product.left_access, m, k, at / k / n, at % k) *
                   element(b, product.right_access, k, n, at % k, at / k % n);
  }
}

TEST_P(Kernels, SumsOfProducts) {
  for (auto const [m, n, k] : {tensor::ProductShape{1, 5, 3},
                               {17, 16, 19},
                               {530, 9, 11},
                               {8, 275, 13},
                               {33, 40, 270},
                               {70, 130, 9},
                               {2, 3, 9}}) {
    // The layout matters only for carrying a partial sum forward, and must hold m * n elements.
    Steps batch{tensor::cube(1, m * n), {m, n, k}};
    std::vector<Values> expected;
    std::uint32_t const steps = m == 17 ? 20 : 1;
    std::uint32_t const fewest_terms = m == 17 ? 0 : m == 2 ? 70 : 1;
    for (std::uint32_t step = 0; step < steps; ++step) {
      std::uint32_t const has_base = engine() % 2;
      std::uint32_t const terms = fewest_terms + engine() % 3;
      batch.steps.push_back({upload(random(m * n)), std::uint32_t(batch.addends.size()), has_base,
                             std::uint32_t(batch.products.size()), terms});
      Values& sum = expected.emplace_back(has_base == 1 ? random(m * n) : Values(m * n));
      if (has_base == 1) batch.addends.push_back({1, upload(sum), tensor::as_it_is(batch.layout)});
      for (std::uint32_t term = 0; term < terms; ++term) {
        auto const a = random(m * k);
        auto const b = random(k * n);
        auto const& product = batch.products.emplace_back(
            MatrixProduct{m == 17         ? 1
                          : term % 3 == 1 ? -1
                                          : random(1)[0],
                          upload(a), upload(b), Access(engine() % 3), Access(engine() % 3)});
        add_product(product, a, b, {m, n, k}, sum);
      }
    }
    run_in_parts(batch);
    for (std::size_t step = 0; step < expected.size(); ++step)
      expect_values(batch.steps[step].result, expected[step]);
  }
}

/// A few factors serve many products, under several coefficients. With 128 vectors there are more
/// of them than a CPU keeps.
TEST_P(Kernels, ProductsWithCommonFactors) {
  for (std::size_t const n : {9, 128}) {
    if (n > 9 && GetParam() != "three_products") continue;
    std::size_t const factors = n > 9 ? 24 : 5;
    std::vector<Values> values;
    std::vector<Complex const*> on_device;
    while (values.size() < factors) on_device.push_back(upload(values.emplace_back(random(n * n))));
    Steps batch{tensor::cube(2, n), {n, n, n}};
    std::vector<Values> expected;  // first rows
    for (std::uint32_t step = 0; step < 30; ++step) {
      batch.steps.push_back(
          {upload(values[0]), 0, 0, std::uint32_t(batch.products.size()), 1 + step % 5});
      Values& row = expected.emplace_back(n);
      for (std::uint32_t term = 0; term < batch.steps.back().products; ++term) {
        std::size_t const a = engine() % factors;
        std::size_t const b = engine() % factors;
        auto const& product = batch.products.emplace_back(
            MatrixProduct{Complex(1, engine() % 2), on_device[a], on_device[b], Access::plain,
                          Access(engine() % 3)});
        for (std::size_t at = 0; at < n * n; ++at) {
          row[at / n] += product.coefficient * values[a][at % n] *
                         element(values[b], product.right_access, n, n, at % n, at / n);
        }
      }
    }
    run_in_parts(batch);
    for (std::size_t step = 0; step < expected.size(); ++step)
      expect_values(batch.steps[step].result, expected[step]);
  }
}

/// The coordinates of each stored element, in order.
std::vector<std::vector<std::size_t>> stored_points(tensor::Layout const& layout) {
  std::vector<std::vector<std::size_t>> points;
  for (std::size_t k = 0; k < tensor::count_elements({layout.rank, -1, layout.extents}); ++k) {
    std::vector<std::size_t> point(layout.rank);
    for (std::size_t axis = point.size(), rest = k; axis-- > 0; rest /= layout.extents.at(axis))
      point[axis] = rest % layout.extents.at(axis);
    if (layout.packed < 0 || point[layout.packed] < point[layout.packed + 1])
      points.push_back(point);
  }
  return points;
}

Complex read_at(std::vector<std::size_t> const& of_result, tensor::Reordering const& reordering,
                std::vector<std::vector<std::size_t>> const& points, Values const& values) {
  auto const& [axes, packed, conjugate] = reordering;
  auto point = of_result;
  for (std::size_t axis = 0; axis < point.size(); ++axis) point[axes.at(axis)] = of_result[axis];
  if (packed >= 0 && point[packed] == point[packed + 1]) return 0;
  bool const mirrored = packed >= 0 && point[packed] > point[packed + 1];
  if (mirrored) std::swap(point[packed], point[packed + 1]);
  Complex const value = values[std::ranges::lower_bound(points, point) - points.begin()];
  return (mirrored ? -1.0 : 1.0) * (conjugate ? std::conj(value) : value);
}

TEST_P(Kernels, CombinationsInEveryLayout) {
  auto const pack_any = [&](tensor::Layout& layout) {
    int const first = int(engine() % layout.rank) - 1;
    layout.packed =
        first >= 0 && layout.extents.at(first) == layout.extents.at(first + 1) ? first : -1;
  };
  for (int trial = 0; trial < 150; ++trial) {
    int const rank = 1 + trial % 4;
    auto const any_extent = [&] { return 2 + engine() % (rank < 3 ? 40 : rank == 3 ? 18 : 5); };
    Steps batch{tensor::cube(rank, any_extent())};
    if (trial % 3 == 0) batch.layout.extents.at(engine() % rank) = any_extent();
    pack_any(batch.layout);
    auto const points = stored_points(batch.layout);
    Values expected(points.size());
    for (auto terms = trial % 25 == 0 ? 10 : engine() % 4; terms > 0; --terms) {
      Addend addend{random(1)[0], nullptr, tensor::as_it_is(batch.layout)};
      auto& [axes, packed, conjugate] = addend.reordering;
      std::shuffle(axes.begin(), axes.begin() + rank, engine);
      conjugate = engine() % 2 == 0;
      tensor::Layout layout = batch.layout;
      for (int axis = 0; axis < rank; ++axis)
        layout.extents.at(axes.at(axis)) = batch.layout.extents.at(axis);
      pack_any(layout);
      packed = layout.packed;
      auto const its_points = stored_points(layout);
      auto const values = random(its_points.size());
      addend.operand = upload(values);
      for (std::size_t k = 0; k < points.size(); ++k) {
        expected[k] +=
            addend.coefficient * read_at(points[k], addend.reordering, its_points, values);
      }
      batch.addends.push_back(addend);
    }
    batch.steps.push_back({upload(random(points.size())), 0, std::uint32_t(batch.addends.size())});
    run_in_parts(batch);
    expect_values(batch.steps[0].result, expected);
  }
}

/// A GPU cuts it into many slices, which cannot be equal.
TEST_P(Kernels, OneLongTrace) {
  constexpr std::size_t elements = 1024 * 512 + 1;
  Complex const* const ones = upload(Values(elements + 1024, 1));
  auto const host = device->allocate_host(sizeof(Complex));
  auto* const result = reinterpret_cast<Complex*>(host.get());
  Traces const traces{elements, {ones}, {{0, 1, 0, 1, false, result}}};
  queue->run(traces);
  queue->wait();
  EXPECT_EQ(*result, Complex(elements));
}

TEST_P(Kernels, TablesOfTraces) {
  using Sides = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
  for (auto const& [elements, sides] : {std::pair{1U, Sides{{3, 2}, {260, 27}, {27, 260}}},
                                        {7, {{1, 1}, {5, 4}, {37, 33}}},
                                        {512, {{7, 1}, {2, 8}}},
                                        {1301, {{1, 1}, {6, 7}, {25, 26}}},
                                        {4099, {{3, 5}}},
                                        {1030, {{11, 2}, {2, 9}}}}) {
    auto const host = device->allocate_host(20'000 * sizeof(Complex));
    auto* const results = reinterpret_cast<Complex*>(host.get());
    Traces traces{elements};
    std::vector<Values> values;
    Values expected;
    for (auto const& [lefts, rights] : sides) {
      std::uint32_t const first = values.size();
      while (values.size() < first + lefts + rights) values.push_back(random(elements));
      bool const conjugate = traces.tables.size() % 2 == elements % 2;
      traces.tables.push_back(
          {first, lefts, first + lefts, rights, conjugate, results + expected.size()});
      for (std::size_t pair = 0; pair < std::size_t{lefts} * rights; ++pair) {
        auto const& left = values[first + pair / rights];
        auto const& right = values[first + lefts + pair % rights];
        Complex& sum = expected.emplace_back();
        for (std::size_t k = 0; k < elements; ++k)
          sum += left[k] * (conjugate ? std::conj(right[k]) : right[k]);
      }
    }
    Values all;
    for (auto const& operand : values) all.insert(all.end(), operand.begin(), operand.end());
    Complex const* const start = upload(all);
    for (std::size_t k = 0; k < values.size(); ++k) traces.operands.push_back(start + k * elements);
    queue->run(traces);
    queue->wait();
    expect_values(results, expected);
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Kernels,
                         testing::Values("three_products", "four_products", "gpu"),
                         [](auto const& each) { return each.param; });
}  // namespace
}  // namespace quarkloom::kernels::contraction_kernels_tests
