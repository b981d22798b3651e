// `analyze` on three-point functions, as users call it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "hdf5/metadata.hpp"
#include "support/program.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::support::analyze_matrix_elements_tests {
namespace {
using testing::HasSubstr;

/// The decay of a state of energy 0.9 into one of 0.4, whose matrix element is 0.75.
std::string decay_samples() {
  std::mt19937 engine(3);
  std::normal_distribution<double> noise(1, 0.01);
  std::string text;
  auto const add = [&](std::string const& key, int count, auto const& value) {
    text += key;
    for (int t = 0; t < count; ++t) text += fmt::format(" {}", noise(engine) * value(t));
    text += '\n';
  };
  for (int sample = 0; sample < 200; ++sample) {
    add("light", 12, [](int t) { return 4 * std::exp(-0.4 * t); });
    add("heavy", 12, [](int t) { return 9 * std::exp(-0.9 * t); });
    for (int const last : {6, 8})
      add(fmt::format("T{}.decay", last), last + 1,
          [&](int t) { return 6 * 0.75 * std::exp(-0.9 * t - 0.4 * (last - t)); });
  }
  return text;
}

TEST(AnalyzeCurrents, TakesADataSet) {
  TemporaryFolder const folder;
  auto const run = [&](std::vector<std::string> arguments, std::string const& more = "") {
    write_text(folder / "data.txt", decay_samples() + more);
    arguments.insert(arguments.begin(),
                     {"analyze", folder / "data.txt", "--resamples", "50", "--no-lanczos"});
    return run_program(arguments);
  };
  auto const outcome = run({"--three-point", "T{T}.decay", "--sink", "light", "--source", "heavy",
                            "--report", folder / "report.json", "--plots", folder / "plots",
                            "--samples", folder / "samples.h5"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Re <light| J |heavy>"));
  EXPECT_THAT(outcome.out, HasSubstr("smeared alike"));
  auto const element = nlohmann::json::parse(
      read_text(folder / "report.json"))["matrix_elements"]["T{T}.decay"]["elements"][0];
  for (auto const& each : {element, element["ratio"], element["summed"]})
    EXPECT_NEAR(each["value"].get<double>(), 0.75, 4 * each["error"].get<double>());
  EXPECT_THAT(read_text(folder / "plots/ratios-0.gp"), HasSubstr("separation 8"));
  EXPECT_THAT(read_text(folder / "plots/summed-0.gp"), HasSubstr("joint fit"));
  auto const samples =
      hdf5::read_reals(hdf5::open_file(folder / "samples.h5"), "/T{T}.decay/matrix_elements");
  EXPECT_EQ(samples.size(), 51);
  EXPECT_EQ(samples.at(0), element["value"].get<double>());

  EXPECT_THAT(run({"--three-point", "T{T}.decay"}).err, HasSubstr("--sink and --source"));
  EXPECT_THAT(run({"--sink", "light"}).err, HasSubstr("no three-point function"));
  EXPECT_THAT(run({"--three-point", "X{T}", "--sink", "light"}).err, HasSubstr("no key fits"));
  EXPECT_THAT(run({"--three-point", "T{T}.decay", "--sink", "light"}, "T4.decay 1 2 3\n").err,
              HasSubstr("has 1 samples"));
  EXPECT_THAT(run({"--three-point", "T{T}.decay", "--sink", "light", "--divide-by", "V"}).err,
              HasSubstr("no real matrix element"));
}

TEST(AnalyzeCurrents, FindsTheTwoPointFunctionsOfASample) {
  TemporaryFolder const folder;
  ASSERT_EQ(run_program({"sample", folder.path(), "--currents", "--configs", "16", "--extent", "4",
                         "--nt", "10", "--vectors", "8", "--sources", "1", "--max-p2", "0",
                         "--threads", "1"})
                .status,
            0);
  ASSERT_EQ(run_program({"run", folder / "deck.yaml", "--threads", "1"}).status, 0);
  auto const outcome = run_program({"analyze", folder / "out", "--correlator", "charge",
                                    "--bin-size", "1", "--report", folder / "report.json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  auto const report = nlohmann::json::parse(read_text(folder / "report.json"));
  EXPECT_TRUE(report["singles"].contains("pion"));
  EXPECT_NEAR(report["matrix_elements"]["charge"]["elements"][0]["value"].get<double>(), 1, 0.05);
  EXPECT_THAT(run_program({"analyze", folder / "out", "--sink", "pion"}).err,
              HasSubstr("describes a data set"));
  EXPECT_THAT(
      run_program({"analyze", folder / "out", "--correlator", "charge", "--operators", "Q"}).err,
      HasSubstr("has no operator Q"));

  auto deck = read_text(folder / "deck.yaml");
  write_text(folder / "deck.yaml", deck.replace(deck.find("  pion: {"), 1, "#"));
  ASSERT_EQ(run_program({"run", folder / "deck.yaml", "--threads", "1", "--overwrite"}).status, 0);
  EXPECT_THAT(run_program({"analyze", folder / "out", "--correlator", "charge"}).err,
              HasSubstr("no two-point function has these of its sinks"));
}
}  // namespace
}  // namespace quarkloom::support::analyze_matrix_elements_tests
