// Finished work is that of the present inputs, and an ensemble is one ensemble.
#include <sys/inotify.h>
#include <unistd.h>

#include <random>
#include <ranges>

#include "campaign/campaign.hpp"
#include "hdf5/metadata.hpp"
#include "provenance/file_stamp.hpp"
#include "results/checkpoint.hpp"

namespace quarkloom::campaign::test::inputs_tests {
namespace {
using namespace support;

constexpr auto collect = "./quarkloom collect out --output all.h5 --overwrite";

/// Whether `action` opens the file.
template <class Action>
bool opens(fs::path const& file, Action const& action) {
  int const events = inotify_init1(IN_NONBLOCK);
  EXPECT_GE(inotify_add_watch(events, file.c_str(), IN_OPEN), 0);
  action();
  std::array<char, 4096> buffer{};
  bool const was_opened = read(events, buffer.data(), buffer.size()) > 0;
  close(events);
  return was_opened;
}

/// Changes one stored value in place, and gives the file its old time back.
void change_in_place(fs::path const& file, Complex value) {
  auto const time = fs::last_write_time(file);
  std::string bytes = read_text(file);
  bytes.at(bytes.find(std::string_view(reinterpret_cast<char const*>(&value), sizeof value))) ^= 1;
  write_text(file, bytes);
  fs::last_write_time(file, time);
}

TEST_F(LongCampaign, AnyValueInUseIsNoticedThoughSizeAndTimeAreKept) {
  Data data = data_of(1);
  data.shape.basis = physics::GammaBasis::dirac_pauli;
  write_inputs(1, data);
  ASSERT_EQ(shell("$RUN --configs 1 && mkdir kept && cp *_1.h5 kept").status, 0);
  std::mt19937 random(5);
  auto const any_of = [&](Values const& values) {
    Complex value = 0;
    while (value == 0.0) value = values[random() % values.size()];
    return value;
  };
  for (int const t0 : {0, 4}) {
    change_in_place(project.path("light_1.h5"), any_of(data.quarks.at("light")[(t0 + 3) % 6][t0]));
    EXPECT_THAT(shell("$RUN --configs 1").err, HasSubstr("t0 = " + std::to_string(t0) + ": row 3"));
    ASSERT_EQ(shell("cp kept/* . && $RUN --configs 1").status, 0);
  }
  for (auto const& slices : data.elementals | std::views::values) {
    change_in_place(project.path("elementals_1.h5"), any_of(slices[2]));
    EXPECT_THAT(shell("$RUN --configs 1").err, HasSubstr("time slice 2 of elementals_1.h5"));
    ASSERT_EQ(shell("cp kept/* . && $RUN --configs 1").status, 0);
  }
}

TEST_F(Campaign, ResumingOpensAnInputOnlyOnceAfterItWasTouched) {
  auto const resume = [&] { EXPECT_EQ(shell("$RUN").status, 0); };
  resume();
  auto const written = read_text(output(1));
  EXPECT_FALSE(opens(project.path("light_1.h5"), resume));
  ASSERT_EQ(shell("touch light_1.h5").status, 0);
  EXPECT_TRUE(opens(project.path("light_1.h5"), resume));
  EXPECT_FALSE(opens(project.path("light_1.h5"), resume));
  EXPECT_EQ(read_text(output(1)), written);
}

TEST_F(Campaign, AChangeBehindAnExternalLinkIsNoticed) {
  fs::rename(project.path("elementals_1.h5"), project.path("real_1.h5"));
  {
    hdf5::Handle const file(
        H5Fcreate(project.path("elementals_1.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
    for (auto const* group : {"/meson", "/baryon"})
      H5Lcreate_external("real_1.h5", group, file.id(), group, H5P_DEFAULT, H5P_DEFAULT);
  }
  EXPECT_EQ(provenance::stamp_before_reading(project.path("elementals_1.h5")), "");
  ASSERT_EQ(shell("$RUN --configs 1 && $RUN --configs 1").status, 0);
  EXPECT_THAT(shell("cp elementals_2.h5 real_1.h5; $RUN").err,
              HasSubstr("differs in the elementals"));
}

TEST_F(Campaign, InputsThatRemainAreComparedAndAMissingOneMustKeepItsName) {
  ASSERT_EQ(shell("$RUN --configs 1 && rm elementals_1.h5 && cp light_1.h5 moved_1.h5").status, 0);
  std::string const original = text;
  edit("\"light_", "\"charm_");
  EXPECT_THAT(shell("$RUN --configs 1").err,
              HasSubstr("the deck names charm_1.h5, which does not"));
  EXPECT_THAT(shell("cp light_2.h5 charm_1.h5; $RUN --configs 1").err,
              HasSubstr("differs in the perambulators"));
  text = original;
  edit("\"light_", "\"moved_");
  EXPECT_EQ(shell("$RUN --configs 1 && rm moved_1.h5 && $RUN --configs 1").status, 0);
}

TEST_F(LongCampaign, CheckpointsOfAnInputThatWasThenRepairedAreRefused) {
  ASSERT_EQ(shell("$RUN --checkpoint 0 & await_checkpoint; kill -9 $!; wait; true").status, 0);
  ASSERT_FALSE(results::list_checkpoints(output(1)).empty());
  EXPECT_THAT(shell("mv light_1.h5 kept.h5; cp light_2.h5 light_1.h5; $RUN").err,
              HasSubstr("differs in the perambulators"));
  ASSERT_EQ(shell("cp kept.h5 light_1.h5; $RUN").status, 0);
  expect_complete();
}

TEST_F(LongCampaign, AnInputThatIsReplacedDuringTheRunGivesNoOutput) {
  auto const outcome = shell(
      "cp light_2.h5 new.h5; $RUN --checkpoint 0 & await_checkpoint; kill -STOP $!;"
      "mv new.h5 light_1.h5; kill -CONT $!; wait $!");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_FALSE(fs::exists(output(1)));
}

TEST_F(Campaign, AnOverwriteThatEndsEarlyLeavesNoOldResultToCollectOrAnalyze) {
  ASSERT_EQ(shell("$RUN").status, 0);
  for (auto const* failing : {"$RUN --overwrite --walltime 0", "$RUN --overwrite --memory 1",
                              "mv light_2.h5 away.h5; $RUN --overwrite; mv away.h5 light_2.h5"}) {
    (void)shell(failing);
    for (auto const* command : {collect, "./quarkloom analyze out"})
      EXPECT_THAT(shell(command).err,
                  HasSubstr("correlators_2.h5: error: `run --overwrite` was to"));
    ASSERT_EQ(shell("$RUN").status, 0);
    EXPECT_THAT(report()["configs"]["written"], testing::Contains(2));
    EXPECT_EQ(shell(collect).status, 0);
  }
}

TEST_F(Campaign, AStaleResultIsNotJoinedWithPresentOnes) {
  ASSERT_EQ(shell("$RUN").status, 0);
  for (int const config : configs) write_inputs(config, data_of(config + 10));
  EXPECT_EQ(shell(collect).status, 0);
  ASSERT_EQ(shell("$RUN --overwrite --configs 1:2").status, 0);
  EXPECT_THAT(shell(collect).err, HasSubstr("correlators_3.h5: error: unlike those of"));
  EXPECT_EQ(shell(collect + std::string(" --same-ensemble")).status, 0);
  for (std::string const then :
       {"mkdir kept; cp out/*.h5 kept", "rm elementals_*", "chmod g+w light_*"}) {
    EXPECT_THAT(shell(then + "; ./quarkloom collect kept --output other.h5").err,
                HasSubstr("correlators_3.h5: error: unlike"))
        << then;
  }
}

TEST_F(Campaign, AnEnsembleIsNotExtendedOnceItsConfigurationsWereComputedAnew) {
  std::string const extend = "./quarkloom collect all.h5 out/*_3.h5 --output more.h5 --overwrite";
  ASSERT_EQ(shell(std::string("$RUN --configs 1:2 && ") + collect + " && $RUN && " + extend).status,
            0);
  for (int const config : configs) write_inputs(config, data_of(config + 10));
  EXPECT_THAT(shell("$RUN --overwrite && " + extend).err,
              HasSubstr("configuration 1 has been superseded"));
}

TEST_F(Campaign, EqualDataUnderTwoNumbersAreNotTwoSamples) {
  ASSERT_EQ(shell("cp light_1.h5 light_3.h5; $RUN").status, 0);
  EXPECT_THAT(shell(collect).err, HasSubstr("1 and 3 have equal values in the perambulators"));
  // Ensembles know only their correlators, which another plan rounds differently.
  auto const outcome = shell(
      "cp elementals_1.h5 elementals_3.h5; $RUN --overwrite --configs 3 --memory 8KiB &&"
      "./quarkloom collect out/*_[12].h5 --output a.h5 && ./quarkloom analyze a.h5 out/*_3.h5");
  EXPECT_THAT(outcome.err, HasSubstr("1 and 3 have equal values in the correlator matrix"));
}

TEST_F(Campaign, OneDeckInTwoFoldersIsOneEnsembleOnlyIfItsInputsAre) {
  std::string const run_there = "(cd other && ../quarkloom run deck.yaml --configs 2) &&";
  std::string const join = "./quarkloom collect out other/out --output all.h5 --overwrite";
  ASSERT_EQ(shell("$RUN --configs 1 && mkdir other && cp deck.yaml *_2.h5 other").status, 0);
  EXPECT_THAT(shell(run_there + join).err, HasSubstr("in another folder"));
  EXPECT_EQ(shell("ln -sf ../light_2.h5 ../elementals_2.h5 other && " + join).status, 0);
}

TEST(Ensembles, WhichQuarkHasWhichFileMatters) {
  std::string const deck = R"yaml(configs: [1, 2]
quarks:
  light: {flavors: [u], perambulators: "a_{cfg}.h5"}
  strange: {flavors: [s], perambulators: "b_{cfg}.h5"}
elementals: e_{cfg}.h5
hadrons: {kstar: "meson(sbar, g1, u)"}
operators: {K: "kstar(0,0,1)"}
correlators: {kaon: {operators: [K]}}
time: {sources: [0], separations: [1, 2]}
output: out/c_{cfg}.h5
)yaml";
  Project const project(deck);
  project.replace_inputs(random_inputs(project.deck(), {}, 2), 2);
  (void)project.run();
  write_text(project.deck().path, replaced(replaced(deck, "\"b_", "\"a_"), "\"a_", "\"b_"));
  EXPECT_THAT(run_program({"run", project.deck().path}).err, HasSubstr("differs in the peramb"));
  ASSERT_EQ(run_program({"run", project.deck().path, "--overwrite", "--configs", "2"}).status, 0);
  EXPECT_THAT(run_program({"collect", project.path("out"), "--output", project.path("e.h5")}).err,
              HasSubstr("reads a_{cfg}.h5 for flavor s"));
}
}  // namespace
}  // namespace quarkloom::campaign::test::inputs_tests
