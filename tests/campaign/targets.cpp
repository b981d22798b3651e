// No option replaces a file that is not an earlier one of its own kind.
#include "campaign/campaign.hpp"
#include "results/target.hpp"

namespace quarkloom::campaign::test::targets_tests {
namespace {
using namespace support;

TEST_F(Campaign, EachOptionReplacesItsOwnKindOfFileAndNoOther) {
  ASSERT_EQ(shell("./quarkloom sample s --free --extent 4 --nt 4 --vectors 3 && $RUN").status, 0);
  // The command that writes a file, and that file's kind.
  std::vector<std::array<std::string, 2>> const writers{
      {"./quarkloom run deck.yaml --report", "report"},
      {"./quarkloom plan deck.yaml --report", "report"},
      {"./quarkloom plan deck.yaml --graph", "drawing"},
      {"./quarkloom plan deck.yaml --diagrams", "drawing"},
      {"./quarkloom collect out --overwrite --output", "ensemble"},
      {"./quarkloom elementals --max-p2 0 --overwrite s/eigenvectors_1.h5", "elementals"}};
  std::map<std::string, std::string> contents{
      {"output", read_text(output(1))},
      {"perambulators", read_text(project.path("light_1.h5"))},
      {"deck", text},
      {"energies", R"({"format": "quarkloom-analysis"})"},
      {"other JSON", R"({"configs": [1]})"},
      {"other drawing", "digraph plan { a -> b }"}};
  for (auto const& [command, kind] : writers) {
    ASSERT_EQ(shell(": > file; " + command + " file").status, 0) << command;
    contents[kind] = read_text(project.path("file"));
  }
  for (auto const& [command, own_kind] : writers) {
    for (auto const& [kind, content] : contents) {
      write_text(project.path("file"), content);
      EXPECT_EQ(shell(command + " file").status, kind == own_kind ? 0 : 2) << command << kind;
      if (kind == own_kind) continue;
      EXPECT_EQ(read_text(project.path("file")), content) << command << kind;
    }
  }
}

TEST_F(Campaign, OverwriteReplacesADamagedOutputButNothingElseInItsPlace) {
  ASSERT_EQ(shell("$RUN && cp light_1.h5 out/correlators_1.h5").status, 0);
  fs::resize_file(output(2), fs::file_size(output(2)) / 2);
  auto const outcome = shell("$RUN --overwrite");
  EXPECT_THAT(outcome.err, HasSubstr("correlators_1.h5 exists, and is not an output"));
  EXPECT_EQ(report()["configs"]["written"], (std::vector{2, 3}));
  EXPECT_EQ(read_text(output(1)), read_text(project.path("light_1.h5")));
}

TEST_F(Campaign, AReportSparesProtectedFilesAndNamesOfResultsToCome) {
  EXPECT_THAT(shell("$RUN && chmod a-w report.json && $RUN").err, HasSubstr("write-protected"));
  EXPECT_THAT(shell("./quarkloom plan deck.yaml --report out/correlators_9.h5").err,
              HasSubstr("named like a file of data"));
}

TEST_F(Campaign, PlotsSpareAnImageThatIsNotOurs) {
  auto const outcome = shell(
      "$RUN && mkdir p && echo '<svg/>' > p/spectrum.svg && ./quarkloom analyze out --plots p");
  EXPECT_THAT(outcome.err, HasSubstr("spectrum.svg exists, and is not a plot"));
  EXPECT_EQ(read_text(project.path("p/spectrum.svg")), "<svg/>\n");
}

TEST(SideFiles, AreCheckedAgainWhenTheyAreWrittenAndFollowLinks) {
  TemporaryFolder const folder;
  write_text(folder / "notes", "mine");
  EXPECT_THROW(results::write_side_file(folder / "notes", results::FileKind::report, "{}"),
               InputError);
  write_text(folder / "notes", "");
  fs::create_symlink("notes", folder / "link");
  results::write_side_file(folder / "link", results::FileKind::report, "{}");
  EXPECT_EQ(read_text(folder / "notes"), "{}");
}
}  // namespace
}  // namespace quarkloom::campaign::test::targets_tests
