#include "commands/sample/sample.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "formats/eigenvector_file.hpp"
#include "formats/format.hpp"
#include "support/failures.hpp"
#include "support/program.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::sample::sample_tests {
namespace {
namespace fs = std::filesystem;
using namespace support;
using support::names_in;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Outcome make_tiny(fs::path const& folder, std::string const& options) {
  return run_in_shell(R"("$0" sample "$1" --extent 4 --nt 4 --vectors 5 --configs 2 )" + options,
                      {folder});
}

Correlators second_configuration(std::string const& options) {
  support::TemporaryFolder const folder;
  auto const made = make_tiny(folder.path(), options);
  EXPECT_EQ(made.status, 0) << made.err;
  auto const ran = run_program({"run", folder / "deck.yaml", "--threads", "1"});
  EXPECT_EQ(ran.status, 0) << ran.err;
  return read_correlators(folder / "out/correlators_2.h5");
}

TEST(Sample, DependsOnTheSeedAndNotOnTheThreads) {
  auto const expected = second_configuration("--seed 5 --threads 1");
  EXPECT_EQ(second_configuration("--seed 5 --threads 3"), expected);
  EXPECT_GT(relative_error(second_configuration("--seed 6 --threads 1"), expected),
            clearly_different);
}

TEST(Sample, HeavierQuarksGiveFasterDecay) {
  auto const correlators = second_configuration("--strange --charm --every-source --threads 1");
  auto const decay = [&](char const* name) {
    return correlators.at(name)[1].real() / correlators.at(name)[2].real();
  };
  EXPECT_LT(decay("pion"), decay("kaon"));
  EXPECT_LT(decay("kaon"), decay("D"));
}

TEST(Sample, FilesNameTheirEigenvectors) {
  support::TemporaryFolder const folder;
  ASSERT_EQ(make_tiny(folder.path(), "--threads 1").status, 0);
  auto const file = formats::own_format().open_eigenvectors(folder / "eigenvectors_1.h5", {});
  formats::EigenvectorData modes{file.shape, std::vector<Complex>(4 * file.shape.slice_size())};
  for (int t = 0; t < 4; ++t) {
    file.read(t,
              std::span(modes.values).subspan(t * file.shape.slice_size(), file.shape.slice_size()),
              1);
  }
  for (auto const* name : {"light_1.h5", "elementals_1.h5"}) {
    EXPECT_NE(read_text(folder / name).find(formats::eigenvectors_id(modes)), std::string::npos)
        << name;
  }
}

TEST(Sample, RefusesWhatIsPastItsLimits) {
  support::TemporaryFolder const scratch;
  auto const refusal = [&](commands::Settings const& settings) {
    std::ostringstream log;
    return support::refusal(
        [&] { commands::write_sample(scratch / "new", settings, {}, log, false); });
  };
  for (auto const& [option, settings] : std::vector<std::pair<std::string, commands::Settings>>{
           {"--seed", {.seed = -1}},
           {"--configs", {.configs = 0}},
           {"--configs", {.configs = 1001}},
           {"--extent", {.extent = 2}},
           {"--extent", {.extent = 5}},
           {"--extent", {.extent = 18}},
           {"--nt", {.nt = 7}},
           {"--nt", {.nt = 66}},
           {"--vectors", {.vectors = 2}},
           {"--vectors", {.vectors = 97}},
           {"--sources", {.sources = 0}},
           {"--sources", {.nt = 8, .sources = 9}},
           {"--max-p2", {.max_p2 = -1}},
           {"--max-p2", {.max_p2 = 13}},
           {"--configs", {.free = true, .configs = 2, .vectors = 3}}}) {
    EXPECT_THAT(refusal(settings), testing::StartsWith(option));
  }
  EXPECT_THAT(refusal({.free = true, .configs = 1, .extent = 4, .vectors = 12}),
              HasSubstr("one of 3, 21, 66"));
  EXPECT_THAT(names_in(scratch.path()), IsEmpty());

  Problems problems;
  commands::check({}, 1'000'000, problems);
  EXPECT_THAT(support::refusal([&] { problems.throw_if_any(); }), HasSubstr("memory"));
}

TEST(Sample, OptionsOverrideTheFreeFieldInAnyOrder) {
  support::TemporaryFolder const folder;
  ASSERT_EQ(run_program({"sample", "--nt", "6", "--free", "--vectors", "3", folder.path()}).status,
            0);
  EXPECT_THAT(read_text(folder / "deck.yaml"), HasSubstr("free field on a 4^3 x 6"));
}

TEST(Sample, WritesNothingIfOneOfItsFilesExists) {
  for (auto const* name : {"deck.yaml", "light_2.h5", "eigenvectors_1.h5", "elementals_2.h5"}) {
    support::TemporaryFolder const folder;
    write_text(folder / name, "mine");
    auto const outcome = make_tiny(folder.path(), "");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(std::string(name) + ": error"));
    EXPECT_THAT(make_tiny(folder / name, "").err, HasSubstr("not a folder"));
    EXPECT_THAT(names_in(folder.path()), ElementsAre(name));
    EXPECT_EQ(read_text(folder / name), "mine");
  }
}

TEST(Sample, LeavesNothingOnAFullDisk) {
  support::TemporaryFolder const scratch;
  std::ostringstream log;
  {
    // The eigenvectors fit, and the perambulators do not.
    support::FileSizeLimit const limit(100'000);
    auto const stand_in = [](fs::path const&, fs::path const&, fs::path const& output) {
      write_text(output, "x");
    };
    EXPECT_THAT(
        [&] {
          commands::write_sample(scratch / "a/b", {.extent = 4, .nt = 4, .vectors = 6}, stand_in,
                                 log, false);
        },
        testing::ThrowsMessage<std::system_error>(HasSubstr("light_1.h5")));
  }
  EXPECT_THAT(names_in(scratch.path()), IsEmpty());
}

TEST(Sample, LeavesNothingAfterASignal) {
  support::TemporaryFolder const folder;
  auto const stopped = run_in_shell(R"(
    "$0" sample "$1" --extent 4 --nt 4 --configs 1000 --threads 1 &
    while kill -0 $! && [ ! -e "$1/light_1.h5" ]; do sleep 0.02; done
    kill -TERM $!; wait $!)",
                                    {folder / "new"});
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, HasSubstr("signal"));
  EXPECT_THAT(names_in(folder.path()), IsEmpty());
}
}  // namespace
}  // namespace quarkloom::sample::sample_tests
