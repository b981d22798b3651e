// Each kernel of each back end against plain loops.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "kernels/contraction/device.hpp"
#include "support/emulated_gpu.hpp"

namespace quarkloom::kernels {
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

  template <class Work>
  void run_in_parts(Work const& work) {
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

TEST_P(Kernels, SumsOfProducts) {
  for (auto const [m, n, k] :
       {tensor::ProductShape{1, 5, 3}, {17, 16, 19}, {200, 18, 21}, {20, 131, 97}, {33, 40, 250}}) {
    // The layout matters only for carrying a partial sum forward, and must hold m * n elements.
    Steps batch{m * n, {1}, {m, n, k}};
    std::vector<Values> expected;
    for (std::uint32_t step = 0; step < (m == 17 ? 20 : 1); ++step) {
      std::uint32_t const has_base = engine() % 2;
      std::uint32_t const terms = 1 + engine() % 3;
      batch.steps.push_back({upload(random(m * n)), std::uint32_t(batch.addends.size()), has_base,
                             std::uint32_t(batch.products.size()), terms});
      Values& sum = expected.emplace_back(has_base == 1 ? random(m * n) : Values(m * n));
      if (has_base == 1) batch.addends.push_back({1, upload(sum), tensor::as_it_is({1})});
      for (std::uint32_t term = 0; term < terms; ++term) {
        auto const a = random(m * k);
        auto const b = random(k * n);
        auto const& product = batch.products.emplace_back(
            MatrixProduct{m == 17 ? 1 : random(1)[0], upload(a), upload(b), Access(engine() % 3),
                          Access(engine() % 3)});
        for (std::size_t at = 0; at < m * n * k; ++at) {
          sum[at / k] += product.coefficient *
                         element(a, product.left_access, m, k, at / k / n, at % k) *
                         element(b, product.right_access, k, n, at % k, at / k % n);
        }
      }
    }
    run_in_parts(batch);
    for (std::size_t step = 0; step < expected.size(); ++step)
      expect_values(batch.steps[step].result, expected[step]);
  }
}

/// The coordinates of each stored element, in order.
std::vector<std::vector<std::size_t>> stored_points(tensor::Layout layout, std::size_t extent) {
  std::vector<std::vector<std::size_t>> points;
  for (std::size_t k = 0; k < tensor::count_elements({layout.rank}, extent); ++k) {
    std::vector<std::size_t> point(layout.rank);
    for (std::size_t axis = point.size(), rest = k; axis-- > 0; rest /= extent)
      point[axis] = rest % extent;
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
  for (int trial = 0; trial < 150; ++trial) {
    auto const rank = static_cast<std::int8_t>(1 + trial % 4);
    auto const any_layout = [&] {
      return tensor::Layout{rank, static_cast<std::int8_t>(int(engine() % rank) - 1)};
    };
    std::size_t const extent = 2 + engine() % (rank < 3 ? 40 : rank == 3 ? 18 : 5);
    Steps batch{extent, any_layout()};
    auto const points = stored_points(batch.layout, extent);
    Values expected(points.size());
    for (auto terms = 1 + engine() % 3; terms > 0; --terms) {
      auto const layout = any_layout();
      auto const its_points = stored_points(layout, extent);
      auto const values = random(its_points.size());
      Addend addend{random(1)[0], upload(values), tensor::as_it_is(layout)};
      auto& [axes, packed, conjugate] = addend.reordering;
      std::shuffle(axes.begin(), axes.begin() + rank, engine);
      conjugate = engine() % 2 == 0;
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

TEST_P(Kernels, Traces) {
  for (std::size_t const elements : {1, 7, 512, 1301}) {
    auto const host = device->allocate_host(16 * sizeof(Complex));
    auto* const results = reinterpret_cast<Complex*>(host.get());
    Traces traces{elements};
    Values expected;
    for (int count = 1; count <= trace_group_size; ++count) {
      auto const shared = random(elements);
      TraceGroup& group = traces.groups.emplace_back(TraceGroup{upload(shared), count});
      for (auto& term : std::span(group.terms).first(count)) {
        auto const other = random(elements);
        term = {upload(other), results + expected.size(), Conjugate(expected.size() % 3)};
        Complex& sum = expected.emplace_back();
        for (std::size_t k = 0; k < elements; ++k) {
          sum += (term.conjugate == Conjugate::shared ? std::conj(shared[k]) : shared[k]) *
                 (term.conjugate == Conjugate::other ? std::conj(other[k]) : other[k]);
        }
      }
    }
    run_in_parts(traces);
    expect_values(results, expected);
  }
}

TEST_P(Kernels, MoreTracesThanOneLaunchTakes) {
  constexpr std::size_t count = 20'000;
  auto const values = random(count);
  auto const* const data = upload(values);
  auto const host = device->allocate_host(count * sizeof(Complex));
  auto* const results = reinterpret_cast<Complex*>(host.get());
  Traces traces{1};
  Values expected;
  for (std::size_t k = 0; k < count; ++k) {
    traces.groups.push_back({data + k, 1, {{data, results + k, Conjugate::neither}}});
    expected.push_back(values[k] * values[0]);
  }
  run_in_parts(traces);
  expect_values(results, expected);
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Kernels,
                         testing::Values("three_products", "four_products", "gpu"),
                         [](auto const& each) { return each.param; });

/// Swaps the operands of every product.
class WrongDevice final : public Device {
 public:
  [[nodiscard]] std::string name() const override { return "wrong"; }
  [[nodiscard]] BatchLimits batch_limits() const override { return {}; }
  [[nodiscard]] bool is_host() const override { return true; }
  [[nodiscard]] std::size_t free_bytes() const override { return real_->free_bytes(); }
  Storage allocate(std::size_t bytes) override { return real_->allocate(bytes); }
  Storage allocate_host(std::size_t bytes) override { return real_->allocate(bytes); }

  std::unique_ptr<Queue> make_queue() override {
    struct WrongQueue final : Queue {
      std::unique_ptr<Queue> real;

      void run(Steps const& steps, Share share) override {
        Steps wrong = steps;
        for (auto& product : wrong.products) std::swap(product.left, product.right);
        real->run(wrong, share);
      }
      void run(Traces const& traces, Share share) override { real->run(traces, share); }
      void run(SiteSums const& work) override { real->run(work); }
      void copy(std::span<Copy const> copies) override { real->copy(copies); }
      void wait() override {}
    };
    auto queue = std::make_unique<WrongQueue>();
    queue->real = real_->make_queue();
    return queue;
  }

 private:
  std::unique_ptr<Device> real_ = make_host_device({});
};

TEST(SelfCheck, NoticesWrongProducts) {
  WrongDevice device;
  EXPECT_THAT([&] { check_products(device); }, testing::ThrowsMessage<std::runtime_error>(
                                                   testing::HasSubstr("wrong matrix products")));
}
}  // namespace
}  // namespace quarkloom::kernels
