// Runs in less memory than they would like, on a device that shows any missing wait.
#include <gmock/gmock.h>

#include "campaign/compile.hpp"
#include "support/brute_force.hpp"
#include "support/late_device.hpp"
#include "support/project.hpp"
#include "support/random_deck.hpp"

namespace quarkloom::exec::budgets_tests {
namespace {
using namespace support;
using memory::Policy;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array policies{Policy::mirrored, Policy::lru, Policy::protected_lru,
                              Policy::lookahead};

std::size_t moved(campaign::Report const& report) {
  return report.statistics.traffic.bytes_to_device + report.statistics.traffic.bytes_to_host;
}

/// The amount that a refusal names.
std::size_t bytes_needed(Project const& project, study::Options const& options) {
  try {
    (void)project.plan(options);
  } catch (InputError const& error) {
    std::string const message = error.what();
    return std::stoull(message.substr(message.find('(') + 1));
  }
  ADD_FAILURE() << "not refused";
  return 0;
}

struct RandomBudget : testing::TestWithParam<unsigned> {};

TEST_P(RandomBudget, HoldsAndChangesNoResult) {
  unsigned const seed = GetParam();
  auto const text = random_deck(seed);
  SCOPED_TRACE(text);
  Project const project(text, {.vectors = 3 + static_cast<int>(seed % 3)}, seed);
  auto const [expected, ample] = project.run();
  if (ample.diagrams == 0) return;
  std::size_t const peak = ample.statistics.traffic.peak_bytes;
  std::size_t const budget =
      std::max(peak * (1 + seed % 5) / 6, bytes_needed(project, {.memory = 1}));
  for (auto const policy : policies) {
    bool const poisons = (seed + static_cast<unsigned>(policy)) % 3 == 0;
    auto const device = make_late_device({.lanes = 2, .poisons_evicted = poisons});
    auto const [found, report] =
        project.run({.memory = budget, .policy = policy, .concurrency = {{poisons ? 1 : 100, 4}}},
                    device.get());
    EXPECT_LT(relative_error(found, expected), rounding) << name_of(policy);
    EXPECT_LE(report.statistics.traffic.peak_bytes, budget);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomBudget, testing::Range(200U, 220U));

struct Squeezed : testing::Test {
  Project project{matrix_deck({back_to_back("pip", "pip", "pip(0,0,0)"),
                               "pip(0,0,0) * pip(0,0,0) * pip(0,0,0)"}),
                  {.vectors = 8}};
  Computed ample = project.run();
  std::size_t peak = ample.report.statistics.traffic.peak_bytes;

  [[nodiscard]] campaign::Report run(study::Options const& options) const {
    auto const [found, report] = project.run(options);
    EXPECT_LT(relative_error(found, ample.correlators), rounding);
    return report;
  }
};

TEST_F(Squeezed, AmpleMemoryMovesOnlyTheInputs) {
  EXPECT_EQ(ample.report.statistics.traffic.evictions, 0);
  EXPECT_EQ(ample.report.statistics.traffic.bytes_to_host, 0);
  EXPECT_EQ(ample.report.statistics.recomputations, 0);
}

TEST_F(Squeezed, EachPolicyEvictsAndThePlanPredictsIt) {
  std::vector<std::size_t> traffic;
  for (auto const policy : policies) {
    study::Options const options{.memory = peak / 3, .policy = policy};
    auto const report = run(options);
    auto const planned = project.plan(options).statistics;
    auto const& measured = report.statistics;
    EXPECT_GT(measured.traffic.evictions, 0);
    EXPECT_LE(measured.traffic.peak_bytes, peak / 3);
    EXPECT_EQ(planned.traffic, measured.traffic);
    EXPECT_EQ(planned.multiply_adds, measured.multiply_adds);
    traffic.push_back(moved(report));
  }
  EXPECT_LT(traffic[1], traffic[0]);
  EXPECT_LT(traffic[3], std::min(traffic[1], traffic[2]));
}

TEST_F(Squeezed, LookaheadRecomputesWithinItsAllowance) {
  auto const statistics = run({.memory = peak / 4}).statistics;
  EXPECT_GT(statistics.recomputations, 0);
  EXPECT_GT(statistics.multiply_adds, ample.report.statistics.multiply_adds);
  EXPECT_LT(statistics.multiply_adds, 1.3 * ample.report.statistics.multiply_adds);
}

TEST_F(Squeezed, ABudgetOfExactlyThePeakWorks) {
  for (auto const policy : policies) {
    EXPECT_LE(run({.memory = peak, .policy = policy}).statistics.traffic.peak_bytes, peak);
  }
}

TEST(Budget, InputsAreReadAgainIfTheHostCannotKeepThem) {
  Project const project(matrix_deck({"rho(0,0,1)", "rho_D(0,0,1)", "rho_D(0,1,0)"}),
                        {.vectors = 8});
  auto const expected = brute_force(project.deck(), project.data());
  study::Options options{.memory = 6 * 1024, .policy = Policy::lru};
  auto const keeping = project.run(options).report.statistics;
  options.host_memory = 1;
  options.host_memory = bytes_needed(project, options);
  auto const [found, report] = project.run(options);
  EXPECT_LT(relative_error(found, expected), rounding);
  EXPECT_GT(report.statistics.reads, keeping.reads);
  EXPECT_LT(report.statistics.host_bytes, keeping.host_bytes);
  --*options.host_memory;
  EXPECT_THAT([&] { (void)project.run(options); },
              ThrowsMessage<InputError>(HasSubstr("host memory")));
}

TEST(Budget, OnACpuThePoolCountsAsHostMemory) {
  Project const project(matrix_deck({back_to_back("pip", "pip", "pip(0,0,0)")}), {.vectors = 8});
  study::Options options{.host_memory = 1, .policy = Policy::mirrored};
  options.host_memory = bytes_needed(project, options);
  auto const job = comm::make_single_job();
  study::Study const study(project.deck().path, options);
  auto const status = campaign::find_status(study, campaign::Purpose::plan, *job);
  auto const program =
      campaign::compile({study,
                         status.lattice,
                         status.unfinished[0].times.pairs(4),
                         {},
                         campaign::share_out(options, *job, *kernels::make_host_device({2}))})
          .program;
  EXPECT_LE(program.memory.capacity + project.run(options).report.statistics.host_bytes,
            options.host_memory);
}

TEST(Budget, AStepThatIsTooLargeIsSliced) {
  for (int const vectors : {5, 6}) {
    Project const project(matrix_deck({"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)"},
                                      "{sources: [3], separations: [1]}"),
                          {.vectors = vectors});
    auto const expected = project.run().correlators;
    std::size_t const one_tensor = sizeof(Complex) * vectors * vectors * vectors;
    std::size_t const least = bytes_needed(project, {.memory = 1});
    ASSERT_LT(least, one_tensor);
    for (std::size_t const budget : {one_tensor, least}) {
      auto const [found, report] = project.run({.memory = budget});
      EXPECT_LT(relative_error(found, expected), rounding);
      EXPECT_GT(report.tiles, 1);
      EXPECT_LE(report.statistics.traffic.peak_bytes, budget);
    }
    EXPECT_THAT([&] { (void)project.run({.memory = least - 1}); },
                ThrowsMessage<InputError>(HasSubstr("--memory")));
  }
}
}  // namespace
}  // namespace quarkloom::exec::budgets_tests
