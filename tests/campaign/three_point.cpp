// Campaigns with three-point functions: ranks, extension, restart and collecting.
#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "campaign/result_store.hpp"
#include "hdf5/metadata.hpp"
#include "results/ensemble.hpp"
#include "study/currents.hpp"
#include "support/brute_force.hpp"
#include "support/failures.hpp"
#include "support/program.hpp"

namespace quarkloom::campaign::test::three_point_tests {
namespace {
using namespace support;
using testing::HasSubstr;

class CampaignWithCurrents : public testing::Test {
 protected:
  Report resume(std::string const& deck) const {
    write_text(project.deck().path, deck);
    std::ostringstream ignored;
    return commands::run(project.deck().path, {}, *comm::make_single_job(),
                         *kernels::make_host_device({2}), {ignored, ignored});
  }

  [[nodiscard]] std::filesystem::path output(int config = 1) const {
    return project.deck().output.at(config);
  }

  std::string text =
      replaced(study::test::deck_with_currents(
                   {"proton(0,0,0)", "proton(0,0,1)"},
                   R"x(currents: ["V(0,0,0)", "A(0,0,1)/2"], separations: [1, 3, 2])x"),
               "time:", "  other: {sink: [O0], source: [O1], currents: [\"V(0,0,1)\"]}\ntime:");
  Project project{text};
};

TEST_F(CampaignWithCurrents, GrowsAlongEveryAxisAndKeepsItsBits) {
  auto const expected = brute_force(project.deck(), project.data());
  std::size_t const all_pairs = project.run().report.time_pairs;
  for (auto const& [from, to, pairs] :
       std::vector<std::tuple<std::string, std::string, std::size_t>>{
           {"sources: [0, 3]", "sources: [3]", all_pairs / 2},
           {"[1, 3, 2]", "[1, 2]", 2},
           {"[1, 3, 2]", "[3]", 4},
           {"[0, 2]", "[2]", 4},
           {"\"V(0,0,0)\", ", "", 6},
           {"three: {operators: [O*]", "three: {operators: [O1]", 6},
           {"  other:", "# other:", 4},
           {"  matrix:", "# matrix:", 4}}) {
    std::filesystem::remove(output());
    resume(replaced(text, from, to));
    auto const before = read_correlators(output());
    EXPECT_EQ(resume(text).time_pairs, pairs) << to;
    auto const after = read_correlators(output());
    EXPECT_LT(relative_error(after, expected), rounding) << to;
    for (Complex const value : before.at("three"))
      EXPECT_THAT(after.at("three"), testing::Contains(value)) << to;
  }
}

TEST_F(CampaignWithCurrents, RefusesAnotherCurrentOrOtherInsertedLines) {
  resume(text);
  EXPECT_EQ(resume(text).finished_before, 1);
  for (auto const& [from, to] :
       std::vector<std::array<std::string, 2>>{{"V: current", "V: 2 * current"},
                                               {"three: {", "three: {connected: true, "},
                                               {"[1, 3, 2]", "[1, 2]"},
                                               {"between", "[0, 1, 2, 3]"}}) {
    auto deck = replaced(text, from, to);
    if (from == "V: current") deck = replaced(deck, "- current(dbar, g4", "- 2 * current(dbar, g4");
    EXPECT_THAT(refusal([&, &changed = deck] { resume(changed); }), HasSubstr("three")) << to;
  }
  project.replace_inputs(project.data(), 1);
  EXPECT_EQ(resume(text).finished_before, 1);
  auto data = project.data();
  for (auto& [line, values] : data.inserted) values[0] *= 2;
  project.replace_inputs(data, 1);
  EXPECT_THAT(refusal([&] { resume(text); }),
              HasSubstr("the inserted line /inserted/local/gamma_"));
}

TEST_F(CampaignWithCurrents, ResumesAfterBadInputInItsLastStage) {
  auto data = project.data();
  data.inserted.at({{0, 0}, {"local", 8, {}}, 2, 3, 0})[0] = NAN;
  project.replace_inputs(data, 1);
  EXPECT_EQ(resume(text).bad.size(), 1);
  project.replace_inputs(project.data(), 1);
  EXPECT_EQ(resume(text).time_pairs, 6);
  EXPECT_LT(relative_error(read_correlators(output()), brute_force(project.deck(), project.data())),
            rounding);
}

TEST_F(CampaignWithCurrents, IsCollectedExportedAndInspected) {
  project.replace_inputs(random_inputs(project.deck(), {}, 2), 2);
  resume(replaced(text, "configs: [1]", "configs: [1, 2]"));
  auto const ensemble = project.path("ensemble.h5");
  ASSERT_EQ(run_program({"collect", output(1), output(2), "--output", ensemble}).err, "");
  auto const mean = results::ensemble_of(results::read_output(output(2))).members[0].correlators;
  EXPECT_EQ(results::read_ensemble(ensemble).members[1].correlators, mean);
  // [sink 0, source 1, current 1, insertion, separation 2], of the second configuration.
  auto const row = hdf5::read_reals(hdf5::open_file(ensemble), "/three.O0.O1.A(0,0,1):2.T2");
  ASSERT_EQ(row.size(), 2 * 3);
  for (std::size_t s = 0; s < 3; ++s) EXPECT_EQ(row[3 + s], mean[1][(3 * 4 + s) * 3 + 2].real());

  ASSERT_EQ(run_program(
                {"collect", ensemble, "--format", "pyerrors", "--output", project.path("export/e")})
                .err,
            "");
  EXPECT_THAT(run_program({"inspect", project.path("export/e.2.h5")}).out,
              testing::ContainsRegex("entries +30"));
  EXPECT_THAT(run_program({"inspect", "--values", ensemble}).out,
              testing::AllOf(HasSubstr("insertions: between"),
                             HasSubstr("three: sink O1, source O0, current V(0,0,0) at 3")));
  EXPECT_THAT(run_program({"inspect", project.path("ll_1.h5")}).out,
              HasSubstr("local/gamma_8/p_0_0_1"));
}
}  // namespace
}  // namespace quarkloom::campaign::test::three_point_tests
