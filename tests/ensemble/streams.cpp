// Streams, gaps and weights, from outputs to both exports and to energies.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/ensemble.hpp"
#include "analysis/resampling.hpp"
#include "analysis/results.hpp"
#include "core/reweighting.hpp"
#include "ensemble/fixture.hpp"
#include "hdf5/complex_dataset.hpp"
#include "support/program.hpp"

namespace quarkloom::ensemble::test::streams_tests {
namespace {
constexpr double true_energy = 0.5;

/// The chain samples the energy from a Gaussian round 0.52, and the weights move that to 0.5.
class TwoStreams : public testing::Test {
 protected:
  TemporaryFolder folder;
  results::Ensemble ensemble{.geometry = {16, 1, physics::Boundary::open},
                             .separations = {0, 1, 2, 3, 4, 5, 6, 7},
                             .operators = {{"O"}},
                             .correlators = {{"c", {"O"}, {"O"}}}};
  std::vector<double> weights;

  TwoStreams() {
    analysis::Gaussian gaussian(4);
    std::string table;
    for (int k = 0; k < 1000; ++k) {
      if (k == 17) continue;
      constexpr double width = 0.03;
      double const x = gaussian();
      auto& member = ensemble.members.emplace_back(results::Member{
          {k % 600, k < 600 ? "r0" : "r1"}, "test", {0}, {{}}, Values(8), Values(1)});
      for (int const t : ensemble.separations)
        member.correlators[0].emplace_back(
            std::exp(-(0.52 + width * x) * t - width * width * t * t / 2) *
            (1 + 0.01 * gaussian()));
      weights.push_back(1e-7 * std::exp(-x * 0.02 / width));
      table +=
          fmt::format("{} {} {}\n", member.config.stream, member.config.number, weights.back());
    }
    results::write_ensemble(folder / "plain.h5", ensemble, false);
    write_text(folder / "weights.txt", table);
  }

  [[nodiscard]] Outcome run(std::string const& arguments) const {
    return run_in_shell("cd \"$1\" && \"$0\" " + arguments, {folder.path()});
  }

  [[nodiscard]] nlohmann::json energy(std::string const& arguments) const {
    auto const outcome = run("analyze --resamples 100 --report r.json " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(read_text(folder / "r.json"))["energies"];
  }

  [[nodiscard]] double weighted_mean(std::size_t time) const {
    auto const relative = relative_weights(weights);
    double sum = 0;
    for (std::size_t k = 0; k < relative.size(); ++k)
      sum += relative[k] * ensemble.members[k].correlators[0][time].real();
    return sum / double(relative.size());
  }
};

double pull(nlohmann::json const& level) {
  return (level["value"].get<double>() - true_energy) / level["error"].get<double>();
}

TEST_F(TwoStreams, GiveTheKnownEnergyOnceTheyAreReweighted) {
  EXPECT_GT(pull(energy("plain.h5 --no-lanczos")["fit"][0]), 5);
  auto const found = energy("plain.h5 --weights weights.txt");
  EXPECT_LT(std::abs(pull(found["fit"][0])), 3);
  EXPECT_LT(std::abs(pull(found["lanczos"][0])), 3);
  ASSERT_EQ(run("collect plain.h5 --weights weights.txt --output weighted.h5").status, 0);
  EXPECT_EQ(energy("weighted.h5"), found);
  // Weights are replaced, and never applied twice.
  EXPECT_EQ(energy("weighted.h5 --weights weights.txt"), found);
  EXPECT_LT(
      std::abs(pull(energy("weighted.h5 --no-lanczos --exclude r0/,r1/5 --plots plots")["fit"][0])),
      3);
}

TEST_F(TwoStreams, AreExportedWithTheWeightedMean) {
  ASSERT_EQ(run("collect plain.h5 --weights weights.txt --output weighted.h5").status, 0);
  auto const samples = hdf5::read_reals(hdf5::open_file(folder / "weighted.h5"), "/c.O.O");
  ensemble = results::read_ensemble(folder / "weighted.h5");
  double sum = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) sum += samples.at(8 * k + 5);
  EXPECT_NEAR(sum / double(weights.size()), weighted_mean(5), 1e-14);

  ASSERT_EQ(run("collect weighted.h5 --format pyerrors --output mesons/run").status, 0);
  auto const path = folder / "mesons/run_r1.2.h5";
  EXPECT_EQ(hdf5::ComplexDataset::open(hdf5::open_file(path), path, "/meson/meson_0/corr")
                .read_all()
                .at(5)
                .real(),
            samples.at(8 * 601 + 5));
}

TEST_F(TwoStreams, RefuseWeightsThatDoNotFit) {
  auto const with = [&](std::string const& table) {
    write_text(folder / "other.txt", table);
    return run("collect plain.h5 --output e.h5 --weights other.txt").err;
  };
  auto const sound = read_text(folder / "weights.txt");
  EXPECT_THAT(with("0 1\n1 1\n"), HasSubstr("the lines name none"));
  EXPECT_THAT(with(replaced(sound, "r1 7 ", "r2 7 ")), HasSubstr("no weight: r1/7"));
  EXPECT_THAT(with(sound + "r2 1 nan\n"), HasSubstr("other.txt:1000: error: the weight \"nan\""));
  EXPECT_THAT(with(replaced(sound, "r1 7 ", "r1 7 1 #")), HasSubstr("a few outweigh the rest"));
  std::string logarithms;
  for (auto const& member : ensemble.members)
    logarithms += member.config.stream + ' ' + std::to_string(member.config.number) + " -3.1\n";
  EXPECT_THAT(with(logarithms), HasSubstr("the mean of the weights is negative"));

  ASSERT_EQ(run("collect plain.h5 --weights weights.txt --output weighted.h5").status, 0);
  ensemble.members.resize(1);
  for (auto const& [stream, words] :
       {std::pair{"r2", "only one has weights"}, {"", "only one names its stream"}}) {
    ensemble.members[0].config.stream = stream;
    results::write_ensemble(folder / "more.h5", ensemble, true);
    EXPECT_THAT(run("collect weighted.h5 more.h5 --output e.h5").err, HasSubstr(words));
  }
}

TEST(Reweighting, HappensInsideEachResample) {
  auto const weights = relative_weights({1, 5, 2, -0.5, 3, 9});
  Values const raw{2, -1, 4, 8, 3, 0.5};
  Values values = raw;
  reweight(weights, [&](std::size_t k) { return std::span(values).subspan(k, 1); });
  analysis::Rows rows;
  for (auto const value : values) rows.push_back({value.real()});
  analysis::Resampler const resampler(6, 1, {.resampling = analysis::Resampling::jackknife}, 1,
                                      weights);
  auto const means = resampler.means(rows);
  for (std::size_t left_out = 0; left_out < 6; ++left_out) {
    std::vector<std::size_t> kept;
    double sum = 0;
    for (std::size_t k = 0; k < 6; ++k) {
      if (k != left_out) sum += weights[kept.emplace_back(k)] * raw[k].real();
    }
    EXPECT_NEAR(means[1 + left_out][0], sum / (6 - weights[left_out]), 1e-13);
    EXPECT_NEAR(resampler.mean_of_bins(rows, kept)[0], means[1 + left_out][0], 1e-13);
  }
}

TEST(Autocorrelation, IsMeasuredWithinStreamsAndAcrossGapsByDistance) {
  auto data = analysis::Synthetic{.configs = 600, .times = 12, .autocorrelation = 0.8}.draw(1);
  auto const time_with = [&](auto name) {
    for (int k = 0; k < 600; ++k) data.configs[k] = name(k);
    return analysis::analyze(data, {.resamples = 50, .lanczos = false})
        .statistics.autocorrelation_time.value;
  };
  double const plain = time_with([](int k) { return Config(k); });
  EXPECT_GT(plain, 3);
  EXPECT_EQ(time_with([](int k) { return Config(20 * k); }), plain);
  // Pairs that lie far apart, or in streams of their own, have only their first lag.
  double const in_pairs =
      time_with([](int k) { return Config(k % 2, fmt::format("s{:03}", k / 2)); });
  EXPECT_NEAR(in_pairs, 0.9, 0.1);
  EXPECT_EQ(time_with([](int k) { return Config(k / 2 * 1000 + k % 2); }), in_pairs);
}

TEST(Collect, JoinsDifferentSourceTimesAndKeepsDiagrams) {
  Campaign const campaign({two_pions});
  auto const& project = campaign.project;
  auto const text = replaced(project.deck().text, "[O0]}", "[O0], diagrams: true}");
  write_text(project.deck().path, text);
  ASSERT_EQ(run_program({"run", project.deck().path}).status, 0);
  write_text(project.deck().path,
             replaced(text, "sources: [0, 3]", "sources: [0, 1, 3], backward: [2]"));
  ASSERT_EQ(run_program({"run", project.deck().path, "--configs", "10"}).status, 0);
  auto const outcome =
      run_program({"collect", project.path("out"), "--output", project.path("e.h5")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  auto const members = results::read_ensemble(project.path("e.h5")).members;
  EXPECT_THAT(members[0].source_times, ElementsAre(0, 3));
  EXPECT_THAT(members[1].source_times, ElementsAre(0, 1, 3, 2));
  EXPECT_EQ(members[1].backward_sources, 1);
  auto const box = results::mean_over_sources(
      results::read_output(campaign.files[1]).correlators[0].diagrams.at("box"), 4);
  EXPECT_EQ(
      hdf5::read_reals(hdf5::open_file(project.path("e.h5")), "/diagrams/matrix.O0.O0@box").at(2),
      box[0].real());
}

TEST(Average, WithAVacuumTermIsNotAnalysedUnlessTheUserSaysSo) {
  Campaign const campaign({scalar, two_pions});
  auto const& project = campaign.project;
  write_text(
      project.deck().path,
      replaced(
          project.deck().text, "matrix: {operators: [O0, O1]}",
          "plain: {operators: [O0]}\n  mean: {average: [{operators: [O0]}, {operators: [O1]}]}"));
  (void)project.run();
  EXPECT_THAT(refusal_of({campaign.files, "mean"}),
              HasSubstr("cannot be subtracted from their mean"));
  EXPECT_THAT(
      load_correlator({.files = campaign.files, .correlator = "mean", .subtract_vacuum = false})
          .sink_one_points,
      testing::IsEmpty());
  EXPECT_EQ(load_correlator({campaign.files, "plain"}).sink_one_points.size(), 3);
}
}  // namespace
}  // namespace quarkloom::ensemble::test::streams_tests
