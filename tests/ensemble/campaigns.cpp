// From the outputs of a campaign to the analysis, directly and through `collect`.
#include <cmath>
#include <sstream>

#include "commands/collect/collect.hpp"
#include "ensemble/fixture.hpp"
#include "hdf5/complex_dataset.hpp"
#include "results/ensemble.hpp"
#include "support/point_project.hpp"
#include "support/program.hpp"

namespace quarkloom::ensemble::test::campaigns_tests {
namespace {

std::string refusal_to_collect(commands::CollectOptions const& options) {
  std::ostringstream ignored;
  return refusal([&] { commands::collect(options, ignored); });
}

void expect_same(analysis::Data const& a, analysis::Data const& b) {
  auto const parts = [](analysis::Data const& data) {
    return std::tie(data.configs, data.separations, data.sinks, data.sources, data.values,
                    data.sink_one_points, data.source_one_points, data.time.period,
                    data.time.backward, data.time.sink_signs, data.time.thermal);
  };
  EXPECT_TRUE(parts(a) == parts(b));
}

struct Outputs : testing::Test, Campaign {
  fs::path ensemble = project.path("all.h5");

  /// Runs configuration 12 again with a changed deck.
  void redo_last(std::string const& from, std::string const& to) const {
    write_text(project.deck().path, replaced(project.deck().text, from, to));
    ASSERT_EQ(run_program({"run", project.deck().path, "--overwrite", "--configs", "12"}).status,
              0);
  }
};

TEST_F(Outputs, AFolderStandsForThemButNotForInputsBesideThem) {
  auto const folder = files[0].parent_path();
  H5Fclose(H5Fcreate((folder / "input.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
  ASSERT_EQ(run_program({"collect", folder, "--output", project.path("all.hdf5")}).status, 0);
  expect_same(load_correlator({.files = {project.path("all.hdf5")}}),
              load_correlator({.files = files}));

  write_text(files[1], "cut short");
  auto const outcome = run_program({"analyze", folder});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr(files[1].string()));
}

TEST_F(Outputs, AreSortedByNumberAndCutToASubMatrix) {
  auto const data = load_correlator({.files = {files[1], files[2], files[0]},
                                     .operators = {"O2", "O0"},
                                     .exclude = {{10, 10}},
                                     .subtract_vacuum = false});
  EXPECT_THAT(data.configs, ElementsAre(8, 12));
  EXPECT_THAT(data.separations, ElementsAre(2, -1));
  auto const mean = results::mean_over_sources(read_correlators(files[2]).at("matrix"), 2);
  EXPECT_EQ(data.values[data.index(1, 0, 1, 1)], mean[(2 * 3 + 0) * 2 + 1]);
  EXPECT_EQ(data.time.thermal, analysis::Thermal::none);
  EXPECT_EQ(load_correlator({files}).time.thermal, analysis::Thermal::constant);
  EXPECT_THAT(list_correlators(files), ElementsAre("matrix"));
}

TEST_F(Outputs, RefuseOptionsThatContradictThem) {
  EXPECT_THAT(refusal_of({files, "pion"}), HasSubstr("one of matrix"));
  EXPECT_THAT(refusal_of({files, "", {"O7"}}), HasSubstr("among O0, O1, O2"));
  EXPECT_THAT(refusal_of({.files = files, .period = 8}), HasSubstr("extent 4, not 8"));
  EXPECT_THAT(refusal_of({.files = files, .first_time = 1}), HasSubstr("record their"));
  redo_last("operators: [O0, O1, O2]", "sink: [O0], source: [O1]");
  EXPECT_THAT(refusal_of({{files[2]}, "", {"O0"}}), HasSubstr("no sink or no source"));
}

TEST_F(Outputs, OfOtherDecksDuplicatesAndDamagedOnesAreRefused) {
  EXPECT_THAT(refusal_of({{files[0], files[0]}}), HasSubstr("configuration 8 is also in"));
  write_text(project.path("a.data"), "c 1\n");
  EXPECT_THAT(refusal_of({{files[0], project.path("a.data")}}), HasSubstr("neither an output"));
  EXPECT_THAT(refusal_of({{project.path("a.data"), files[0]}}), HasSubstr("one ensemble only"));
  redo_last("O2: ", "O2: 2 * ");
  fs::resize_file(files[1], 0);
  EXPECT_THAT(refusal_of({files}),
              AllOf(HasSubstr("truncated"), HasSubstr("differs in the operator O2")));
}

TEST_F(Outputs, WithOtherInputsAreJoinedOnlyOnRequest) {
  fs::copy(project.path("light_12.h5"), project.path("heavy_12.h5"));
  redo_last("light_", "heavy_");
  EXPECT_THAT(refusal_of({files}), HasSubstr("heavy_{cfg}.h5 for flavor d, but"));
  EXPECT_EQ(refusal_to_collect({.files = files, .output = ensemble, .same_ensemble = true}), "");
}

TEST_F(Outputs, MayComeFromDecksThatDefineOperatorsInAnotherOrder) {
  auto const before = load_correlator({files});
  std::string const first = std::string("  O0: ") + scalar + '\n';
  std::string const second = std::string("  O1: ") + two_pions + '\n';
  redo_last(first + second, second + first);
  EXPECT_LT(relative_error(load_correlator({files}).sink_one_points, before.sink_one_points),
            rounding);
}

TEST_F(Outputs, LoseNothingInAnEnsembleWhichCanGrow) {
  auto const collected = run_program({"collect", files[2], files[0], "--output", ensemble});
  ASSERT_EQ(collected.status, 0) << collected.err;
  expect_same(load_correlator({{ensemble, files[1]}}), load_correlator({files}));
  EXPECT_THAT(run_program({"inspect", "--values", ensemble}).out,
              AllOf(HasSubstr("2: 8, 12"), HasSubstr("backward: meson, thermal: constant"),
                    HasSubstr("<O1> at the sink")));
  EXPECT_THAT(run_program({"inspect", "--values", files[0]}).out, HasSubstr("<O0^dagger>"));

  // What gvar reads: the root's datasets are real, with the sample first.
  auto const raw = load_correlator({.files = {ensemble}, .subtract_vacuum = false});
  auto const file = hdf5::open_file(ensemble);
  EXPECT_THAT(hdf5::shape_of(hdf5::open_dataset(file, "/matrix.O1.O0")), ElementsAre(2, 2));
  EXPECT_EQ(Complex(hdf5::read_reals(file, "/matrix.O1.O0").at(2),
                    hdf5::read_reals(file, "/imag/matrix.O1.O0.imag").at(2)),
            raw.values[raw.index(1, 1, 0, 0)]);
}

TEST_F(Outputs, AreNeverReplacedByAnEnsemble) {
  EXPECT_EQ(refusal_to_collect({files, ensemble}), "");
  EXPECT_THAT(refusal_to_collect({files, ensemble}), HasSubstr("exists"));
  EXPECT_EQ(refusal_to_collect({.files = files, .output = ensemble, .overwrite = true}), "");
  for (auto const& target : {ensemble, files[0]}) {
    EXPECT_THAT(refusal_to_collect({.files = {ensemble}, .output = target, .overwrite = true}),
                HasSubstr(target == ensemble ? "is an input" : "is not an ensemble"));
  }
}

TEST_F(Outputs, InAnEnsembleThatWasAlteredAreRefused) {
  auto const after = [&](char const* name, std::vector<int> const& values) {
    EXPECT_EQ(refusal_to_collect({.files = files, .output = ensemble, .overwrite = true}), "");
    {
      auto const file = open_for_changes(ensemble);
      H5Ldelete(file.id(), name, H5P_DEFAULT);
      hdf5::write_list(file, name, values);
    }
    return refusal_of({{ensemble}});
  };
  EXPECT_THAT(after("/labels/configs", {8, 12, 10}), HasSubstr("checksum"));
  EXPECT_THAT(after("/labels/configs", {8}), HasSubstr("malformed"));
  EXPECT_THAT(after("/matrix.O0.O0", {1}), HasSubstr("shape of its labels"));
  EXPECT_THAT(refusal([&] { return results::read_ensemble(files[0]); }),
              HasSubstr("format is not"));
}

TEST(ForPyerrors, EachTimeSliceIsAsSeenFromASourceAtZero) {
  Campaign const campaign({"proton(0,0,0)"});
  commands::CollectOptions options{campaign.files, campaign.project.path("py/run"), true};
  ASSERT_EQ(refusal_to_collect(options), "");
  EXPECT_THAT(support::names_in(campaign.project.path("py")),
              ElementsAre("run.10.h5", "run.12.h5", "run.8.h5"));
  auto const path = campaign.project.path("py/run.8.h5");
  auto const file = hdf5::open_file(path);
  auto const slices = hdf5::ComplexDataset::open(file, path, "/meson/meson_0/corr").read_all();
  auto const data = load_correlator({campaign.files});
  ASSERT_EQ(slices.size(), 4);
  EXPECT_TRUE(std::isnan(slices[0].real()));
  EXPECT_EQ(slices[2], data.values[0]);
  EXPECT_EQ(slices[3], -data.values[1]);
  hdf5::Handle const entry(H5Oopen(file.id(), "/meson/meson_0", H5P_DEFAULT));
  EXPECT_EQ(hdf5::string_attribute(entry, "gamma_snk"), "O0");
  EXPECT_THAT(run_program({"inspect", path}).out, HasSubstr("pyerrors"));

  EXPECT_THAT(refusal_to_collect(options), HasSubstr("exists"));
  options.overwrite = true;
  options.files.pop_back();
  EXPECT_THAT(refusal_to_collect(options), HasSubstr("run.12.h5"));
  options.output += ".h5";
  EXPECT_THAT(refusal_to_collect(options), HasSubstr("the start of each file's name"));
}

TEST(PointToAll, SourcesMayMoveBetweenConfigurations) {
  PointProject const project(
      replaced(point_deck({"pip(0,0,0)"}), "configs: [1]", "configs: [1, 2]"),
      PointData({2, 1, 1, 4}, {0, 0, 0, 1}));
  project.write(PointData({2, 1, 1, 4}, {1, 0, 0, 3}, 2), 2);
  (void)project.run();
  auto const path = project.path("all.h5");
  ASSERT_EQ(
      refusal_to_collect(
          {{project.path("out/correlators_2.h5"), project.path("out/correlators_1.h5")}, path}),
      "");
  EXPECT_THAT(results::read_ensemble(path).members[1].source_times, ElementsAre(3));
  EXPECT_TRUE(load_correlator({{path}}).sink_one_points.empty());
}
}  // namespace
}  // namespace quarkloom::ensemble::test::campaigns_tests
