// campaign/campaign.hpp: several configurations, and the results of an uninterrupted run.
#pragma once
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/program.hpp"
#include "support/project.hpp"

namespace quarkloom::campaign::test {
namespace fs = std::filesystem;
using support::Outcome;
using testing::HasSubstr;
using testing::Not;

struct Campaign : testing::Test {
  static constexpr std::array configs{1, 2, 3};

  /// With `is_long`, a run lasts for about a second, so that it can be interrupted.
  explicit Campaign(bool is_long = false);

  std::string text;
  support::Project project;
  std::map<int, support::Correlators> expected;
  std::size_t all_pairs = 0;

  [[nodiscard]] fs::path output(int config) const { return project.deck().output.at(config); }
  [[nodiscard]] fs::path output_folder() const { return output(1).parent_path(); }
  void edit(std::string const& from, std::string const& to);
  void write_inputs(int config, support::Data const& data) const;
  [[nodiscard]] support::Data data_of(int config) const;

  /// Runs a shell script in the deck's folder. In it, `$RUN` is `quarkloom run` on one thread with
  /// a report,
  /// `$MPIRUN N` starts ranks, and `await_checkpoint` returns once there is one.
  [[nodiscard]] Outcome shell(std::string const& script) const;
  [[nodiscard]] nlohmann::json report() const;

  /// Any output that exists must be whole and right. Returns their number.
  [[nodiscard]] int check_outputs() const;
  void expect_complete() const;
};

struct LongCampaign : Campaign {
  LongCampaign() : Campaign(true) {}

  void SetUp() override {
    if (kernels::back_end() != "CPU") GTEST_SKIP() << "a GPU is done before it can be interrupted";
  }
};

[[nodiscard]] std::size_t occurrences(std::string const& text, std::string const& part);
}  // namespace quarkloom::campaign::test
