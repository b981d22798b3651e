// `analyze` as users call it: what it prints, reports and draws.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <set>
#include <sstream>

#include "support/program.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::support::analyze_command_tests {
namespace {
namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr int planted = 17;

/// A gvar data set of one exponential, with an exceptional sample.
std::string samples(std::string const& key, double energy, double amplitude = 1, double wild = 3) {
  std::mt19937 engine(3);
  std::normal_distribution<double> noise(0, 0.02);
  std::string text;
  for (int sample = 1; sample <= 60; ++sample) {
    text += key;
    for (int t = 0; t < 10; ++t) {
      text += fmt::format(" {}", ((sample == planted ? wild : 1) * amplitude + noise(engine)) *
                                     std::exp(-energy * t));
    }
    text += '\n';
  }
  return text;
}

class Analyze : public testing::Test {
 protected:
  TemporaryFolder folder;
  fs::path data = folder / "samples.txt", plots = folder / "plots", report = folder / "report.json";

  Outcome run(std::string const& text, std::vector<std::string> arguments = {}) {
    write_text(data, text);
    arguments.insert(arguments.begin(),
                     {"analyze", data, "--report", report, "--plots", plots, "--resamples", "100"});
    return run_program(arguments);
  }
  [[nodiscard]] nlohmann::json reported() const { return nlohmann::json::parse(read_text(report)); }
  static bool has_gnuplot() { return run_in_shell("command -v gnuplot", {}).status == 0; }
};

TEST_F(Analyze, ReportsEnergiesAndFlags) {
  auto const outcome = run(samples("pion", 0.4));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  auto const json = reported();
  auto const ground = json.at("energies").at("fit").at(0);
  EXPECT_NEAR(ground.at("value"), 0.4, 4 * ground.at("error").get<double>());
  EXPECT_LT(ground.at("error"), 0.01);
  EXPECT_TRUE(json.at("energies").at("gevp").is_array() &&
              json.at("energies").at("lanczos").is_array());
  EXPECT_EQ(json.at("flagged_configs"), std::vector{planted});
  EXPECT_THAT(outcome.out, HasSubstr("which were kept: 17"));

  ASSERT_EQ(run(samples("pion", 0.4), {"--exclude", "017", "--resampling", "jackknife"}).status, 0);
  EXPECT_TRUE(reported().at("flagged_configs").empty());
  EXPECT_EQ(reported().at("statistics").at("resampling"), "jackknife");
}

TEST_F(Analyze, AnUpperBoundIsMarkedWhereverItsNumberIsPrinted) {
  std::string const text = samples("pion", 0.4, 1, 1) + samples("rho", 0.7, 1, 1);
  auto const is_bound = [&] {
    return reported().at("/correlators/rho/energies/fit/0/upper_bound"_json_pointer);
  };
  EXPECT_THAT(run(text).out, testing::Not(HasSubstr("*")));
  EXPECT_EQ(is_bound(), false);
  auto const scripts = {"spectrum.gp", "rho/spectrum.gp", "rho/effective-masses.gp"};
  for (auto const* script : scripts)
    EXPECT_THAT(read_text(plots / script), testing::Not(HasSubstr("≤"))) << script;

  auto const brief = run(text, {"--t-max", "4"}).out;
  EXPECT_EQ(is_bound(), true);
  EXPECT_EQ(std::ranges::count(brief, '*'), 5) << "each level twice, and the legend";
  for (auto const* script : scripts)
    EXPECT_THAT(read_text(plots / script), HasSubstr("≤")) << script;
}

TEST_F(Analyze, AConfigurationThatDrownsTheSignalIsReportedAndDrawn) {
  for (double const wild : {50, 1000, -50}) {
    auto const outcome = run(samples("pion", 0.4, 1, wild));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--exclude 17;"));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("could not draw")));
    EXPECT_EQ(reported().at("flagged_configs"), std::vector{planted});
    EXPECT_TRUE(reported().at("energies").at("fit").empty());
    EXPECT_THAT(read_text(plots / "history.gp"), HasSubstr("set label '17'"));
  }
  EXPECT_EQ(run(samples("pion", 0.4, 1, 1000), {"--exclude", "17"}).status, 0);

  EXPECT_EQ(run(samples("pion", 0.4, 1, 1000) + samples("rho", 0.7)).status, 2);
  EXPECT_EQ(reported().at("correlators").at("pion").at("flagged_configs"), std::vector{planted});
  EXPECT_FALSE(reported().at("correlators").at("rho").at("energies").at("fit").empty());
}

TEST_F(Analyze, OneCorrelatorWithoutSignalDoesNotStopTheOthers) {
  auto const outcome = run(samples("pion", 0.4) + samples("noise", 0, 0) + samples("../rho", 0.7));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("noise"));
  EXPECT_THAT(outcome.out, HasSubstr("Energies in lattice units"));
  EXPECT_EQ(reported().at("correlators").size(), 3);
  EXPECT_TRUE(reported().at("/correlators/noise/energies/fit"_json_pointer).empty());
  for (auto const* script : {"spectrum.gp", "pion/history.gp", "___rho/history.gp",
                             "noise/correlators.gp", "noise/history.gp"}) {
    EXPECT_TRUE(fs::exists(plots / script)) << script;
  }
}

TEST_F(Analyze, DrawsEveryPlotAndNamesStayText) {
  if (!has_gnuplot()) GTEST_SKIP() << "gnuplot is not installed";
  auto const outcome = run(samples("a'\"`date`<&%n_1\\", 0.4));
  ASSERT_EQ(outcome.err, "");
  for (std::string const name :
       {"correlators", "effective-masses", "fit-starts", "spectrum", "lanczos", "history"}) {
    EXPECT_THAT(read_text(plots / (name + ".svg")), HasSubstr("a'\"`date`&lt;&amp;%n_1\\")) << name;
  }
  EXPECT_THAT(read_text(plots / "history.svg"), HasSubstr("flagged"));

  write_text(plots / "style.gp", "not a command\n");
  auto const broken = run(samples("pion", 0.4));
  EXPECT_EQ(broken.status, 0);
  EXPECT_THAT(broken.err, HasSubstr("gnuplot could not draw"));
  EXPECT_FALSE(fs::exists(plots / "history.svg"));
}

TEST_F(Analyze, DrawsNothingForAMethodThatWasNotRun) {
  ASSERT_EQ(run(samples("pion", 0.4)).status, 0);
  EXPECT_TRUE(fs::exists(plots / "lanczos.gp"));
  EXPECT_THAT(read_text(plots / "spectrum.gp"), testing::Not(HasSubstr("Lanczos")));
  ASSERT_EQ(run(samples("pion", 0.4), {"--no-lanczos"}).status, 0);
  for (auto const* name : {"lanczos.gp", "lanczos.svg", "overlaps.gp", "dispersion.gp"})
    EXPECT_FALSE(fs::exists(plots / name)) << name;
}

TEST_F(Analyze, SamplesNeedTheSameConfigurations) {
  auto const text = samples("pion", 0.4) + samples("rho", 0.7);
  EXPECT_EQ(run(text, {"--samples", folder / "samples.h5"}).status, 0);
  EXPECT_THAT(run(text.substr(text.find('\n') + 1), {"--samples", folder / "samples.h5"}).err,
              HasSubstr("no common resamples"));
  for (auto const* key : {".", "pion/energies"})
    EXPECT_THAT(run(text + samples(key, 0.5), {"--samples", folder / "samples.h5"}).err,
                HasSubstr("a group of its own"));
}

TEST_F(Analyze, PrimesInNamesStayText) {
  if (!has_gnuplot()) GTEST_SKIP() << "gnuplot is not installed";
  for (std::string const name : {"psi''", "'`date`'"}) {
    EXPECT_EQ(run(samples(name, 0.4)).err, "");
    EXPECT_THAT(read_text(plots / "correlators.svg"), HasSubstr(name + ": correlators"));
  }
}

TEST_F(Analyze, AnyKeyGivesValidXml) {
  if (!has_gnuplot()) GTEST_SKIP() << "gnuplot is not installed";
  // Latin-1, a cut-off character, a surrogate, no character and an overlong one; then markup.
  for (auto const& [key, shown] :
       {std::pair("\xE9.\xCF.π", R"(\xe9.\xcf.π)"),
        {"\xED\xA0\x80\xEF\xBF\xBF\xC0\x80", R"(\xed\xa0\x80\xef\xbf\xbf\xc0\x80)"},
        {"]]>&#x1;\\U+0001", "]\u200B]>&amp;\u200B#x1;\\\u200BU+0001"}}) {
    ASSERT_EQ(run(samples(key, 0.4), {"--no-lanczos"}).status, 0);
    EXPECT_THAT(read_text(plots / "spectrum.svg"), HasSubstr(shown));
  }
}

TEST_F(Analyze, AHistorysTicsDiffer) {
  if (!has_gnuplot()) GTEST_SKIP() << "gnuplot is not installed";
  std::string text;
  std::mt19937 engine(3);
  std::normal_distribution<double> noise(1, 0.02);
  for (int sample = 0; sample < 60; ++sample) {
    text += "pion";
    for (int t = 0; t < 10; ++t)
      text += fmt::format(" {}", 2e-4 * noise(engine) * std::exp(-0.4 * t));
    text += '\n';
  }
  ASSERT_EQ(run(text).status, 0);
  std::istringstream image(read_text(plots / "history.svg"));
  std::set<std::string> tics;
  for (std::string line; std::getline(image, line);) {
    if (line.find("<text>") == std::string::npos) continue;
    EXPECT_TRUE(tics.insert(line).second) << line;
  }
  EXPECT_GT(tics.size(), 10);
}

TEST_F(Analyze, KeepsScriptsThatWereEdited) {
  ASSERT_EQ(run(samples("pion", 0.4)).status, 0);
  std::string const edited = read_text(plots / "history.gp") + "# mine\n";
  write_text(plots / "history.gp", edited);
  ASSERT_EQ(run(samples("pion", 0.5)).status, 0);
  EXPECT_EQ(read_text(plots / "history.edited-1.gp"), edited);
  EXPECT_FALSE(fs::exists(plots / "spectrum.edited-1.gp"));
}

TEST_F(Analyze, WithoutGnuplotTheNumbersStillCome) {
  write_text(data, samples("pion", 0.4));
  auto const outcome =
      run_in_shell(R"(PATH=$2 exec "$0" analyze "$1" --plots "$2")", {data, plots});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("energy"));
  EXPECT_THAT(outcome.err, HasSubstr("gnuplot is not installed"));
  EXPECT_TRUE(fs::exists(plots / "spectrum.gp"));
}

TEST_F(Analyze, RefusesTargetsThatWouldLoseData) {
  write_text(data, samples("pion", 0.4));
  auto const expect_refusal = [](std::vector<std::string> const& arguments, char const* words) {
    auto const outcome = run_program(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(words));
  };
  expect_refusal({"analyze", data, "--report", data}, "is not a report");
  expect_refusal({"analyze", data, "--report", folder / "correlators_1.h5"},
                 "named like a file of data");
  // As in `analyze --report *.txt`.
  write_text(folder / "more.txt", samples("pion", 0.4));
  expect_refusal({"analyze", "--report", folder / "more.txt", data}, "is not a report");
  expect_refusal({"analyze", data, "--samples", data}, "is not a file of samples");
  expect_refusal({"analyze", data, "--samples", report, "--report", report}, "of the report too");
  expect_refusal({"analyze", data, "--plots", data}, "--plots");
  expect_refusal({"analyze", folder.path()}, "no *.h5 file");
  expect_refusal({"analyze", data, "--period", "0x10"}, "decimal integer");
  EXPECT_EQ(read_text(data), samples("pion", 0.4));
}
}  // namespace
}  // namespace quarkloom::support::analyze_command_tests
