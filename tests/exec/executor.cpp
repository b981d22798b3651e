// However the work is spread over threads and lanes, the numbers are the same.
#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>

#include "exec/budget.hpp"
#include "support/brute_force.hpp"
#include "support/late_device.hpp"
#include "support/project.hpp"

namespace {
std::atomic<std::size_t> allocations = 0;
}  // namespace

void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* const start = std::malloc(bytes)) return start;
  throw std::bad_alloc();
}
// A sanitizer's own would not match the delete below.
void* operator new(std::size_t bytes, std::nothrow_t const& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* start) noexcept { std::free(start); }
[[gnu::noinline]] void operator delete(void* start, std::size_t /*bytes*/) noexcept {
  std::free(start);
}

namespace quarkloom::exec::executor_tests {
namespace {
using namespace support;

std::vector<std::string> const rho{"rho(0,0,0)", "rho_D(0,0,0)", back_to_back("pip", "pi0")};
constexpr auto many_times = "{sources: [0, 1, 3], separations: [-3, 0, 1, 2]}";

TEST(Executor, ResultsDoNotDependOnConcurrency) {
  Project const project(matrix_deck(rho, many_times));
  auto const expected = brute_force(project.deck(), project.data());
  for (int const threads : {1, 2, 7}) {
    for (auto const concurrency : {std::optional<Concurrency>{}, {{1, 1}}, {{200, 16}}}) {
      for (auto const ordering : {Ordering::best, Ordering::levels}) {
        auto const found =
            project.run({.threads = threads, .ordering = ordering, .concurrency = concurrency});
        EXPECT_LT(relative_error(found.correlators, expected), rounding);
      }
    }
  }
}

TEST(Executor, WaitsForLateWorkInAnyNumberOfLanes) {
  for (auto const& operators : {rho, {"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)"}}) {
    Project const project(matrix_deck(operators, many_times), {.vectors = 4});
    auto const expected = brute_force(project.deck(), project.data());
    for (int const lanes : {1, 2, 3}) {
      auto const found =
          project.run({.concurrency = {{100, 8}}}, make_late_device({.lanes = lanes}).get());
      EXPECT_LT(relative_error(found.correlators, expected), rounding) << lanes;
    }
  }
}

TEST(Executor, MoreSeparationsTakeNoMoreMemoryAndNoMoreWorkEach) {
  auto const report = [](char const* last) {
    auto const time = std::string("{sources: [0, 5], separations: {first: 1, last: ") + last + "}}";
    return Project(matrix_deck(rho, time), {.nt = 12}).run().report.statistics;
  };
  auto const one = report("1");
  auto const ten = report("10");
  EXPECT_EQ(ten.traffic.peak_bytes, one.traffic.peak_bytes);
  EXPECT_LE(ten.multiply_adds, 10 * one.multiply_adds);
}

/// Inputs that are all ones, and can be made to fail.
struct Ones final : Loader {
  std::size_t elements = 0;
  int failing_read = -1, failing_conversion = -1;

  [[nodiscard]] std::size_t staging_size(int /*input*/) const override { return 1; }
  void read(int /*input*/, schedule::TimePair times,
            std::span<Complex> /*staging*/) const override {
    if (times.sink == failing_read) throw std::runtime_error("read");
  }
  void convert(int /*input*/, schedule::TimePair times, std::span<Complex> /*staging*/,
               std::span<Complex* const> blocks, tensor::Converter* /*device*/) const override {
    if (times.sink == failing_conversion) throw std::runtime_error("conversion");
    for (auto* const block : blocks) {
      if (block != nullptr) std::fill_n(block, elements, 1);
    }
  }
};

struct LongRun : testing::Test {
  static constexpr std::size_t extent = 20;

  Ones loader;
  std::vector<schedule::TimePair> pairs;
  std::unique_ptr<kernels::Device> device = kernels::make_host_device({3});
  Program program;

  LongRun() {
    loader.elements = extent * extent;
    for (int sink = 0; sink < 200; ++sink) pairs.push_back({0, sink});
    auto const dag = dag_of(rho, extent);
    program = fit(dag, pairs, loader, {device->batch_limits()});
  }
};

TEST_F(LongRun, AllocatesNothingOnceItIsUnderWay) {
  std::size_t at_start = 0;
  std::size_t at_end = 0;
  Executor(program, *device).run(loader, pairs, [&](std::size_t pair, auto) {
    if (pair == 60) at_start = allocations;
    if (pair == 160) at_end = allocations;
  });
  EXPECT_GT(at_start, 0);
  EXPECT_EQ(at_end, at_start);
}

TEST_F(LongRun, AFailureOnAnyThreadEndsTheRun) {
  Executor executor(program, *device);
  int failing_pair = -1;
  std::size_t delivered = 0;
  auto const run = [&] {
    delivered = 0;
    executor.run(loader, pairs, [&](std::size_t pair, auto) {
      if (std::cmp_equal(pair, failing_pair)) throw std::runtime_error("receiver");
      ++delivered;
    });
  };
  for (auto const& [when, what] : {std::pair{&loader.failing_read, "read"},
                                   {&loader.failing_conversion, "conversion"},
                                   {&failing_pair, "receiver"}}) {
    *when = 50;
    EXPECT_THAT(run, testing::ThrowsMessage<std::runtime_error>(testing::StrEq(what)));
    EXPECT_LE(delivered, 50);
    *when = -1;
  }
  run();
  EXPECT_EQ(delivered, pairs.size());
}
}  // namespace
}  // namespace quarkloom::exec::executor_tests
