#include "results/output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <limits>
#include <system_error>

#include "files/atomic_file.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/metadata.hpp"
#include "results/target.hpp"
#include "support/input_files.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::results::test {
using namespace support;

namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Outputs : public testing::Test {
 protected:
  static std::string report(fs::path const& target, bool overwrite) {
    Problems problems;
    check_target(target, FileKind::output, overwrite, "deck:9", problems);
    return refusal([&] { problems.throw_if_any(); });
  }

  support::TemporaryFolder folder;
  fs::path path = folder / "c.h5";
  Output output{"1.2.3",
                "# π π\nconfigs: [7]\n",
                7,
                {"a/light_7.h5", "phi_7.h5"},
                {8, 12, physics::Boundary::open},
                {4, 0},
                {2, -1, 0},
                {{"N", "p(0,0,0)", {"p(0,0,0)"}, true},
                 {"pipi", "a - b", {"pi(0,0,1) pi(0,0,-1)", "pi(0,0,0) pi(0,0,0)"}, false}},
                {{"z", {"pipi", "N"}, {"N"}, random_values(12, 1)},
                 {"a", {"N"}, {"N"}, random_values(6, 2)}}};
};

TEST_F(Outputs, ComeBackAsWrittenInFoldersMadeOnTheWay) {
  write_output(folder / "new/deeper/c.h5", output, false);
  EXPECT_EQ(read_output(folder / "new/deeper/c.h5"), output);
}

TEST_F(Outputs, HoldTheMeanAndNameTheirFormatAndAxes) {
  write_output(path, output, false);
  auto const file = hdf5::open_file(path);
  EXPECT_EQ(hdf5::string_attribute(file, "format"), "quarkloom-correlators");
  EXPECT_EQ(hdf5::integer_attribute(file, "format_version"), 3);
  auto const mean = hdf5::ComplexDataset::open(file, path, "/correlators/z/mean");
  EXPECT_THAT(mean.shape(), ElementsAre(2, 1, 3));
  auto const& values = output.correlators[0].per_source;
  for (int k = 0; k < 6; ++k) EXPECT_EQ(mean.read_all()[k], (values[k] + values[k + 6]) / 2.0);
  EXPECT_TRUE(hdf5::has_attribute(hdf5::open_dataset(file, "/correlators/z/per_source"),
                                  "DIMENSION_LABELS"));
}

TEST_F(Outputs, KeepTheLabelsOfThousandsOfOperators) {
  output.deck_text.assign(300'000, '#');
  auto& correlator = output.correlators[0];
  correlator.sinks.clear();
  for (int k = 0; k < 6000; ++k) {
    correlator.sinks.push_back("a_rather_long_operator_name_" + std::to_string(k));
    output.operators.push_back({correlator.sinks.back(), "p(0,0,0)", {"p(0,0,0)"}, true});
  }
  correlator.per_source = random_values(6 * correlator.sinks.size(), 3);
  write_output(path, output, false);
  EXPECT_TRUE(read_output(path) == output);
}

TEST_F(Outputs, ReplaceAResultOnlyOnRequest) {
  write_output(path, output, false);
  std::string const before = support::read_text(path);
  output.config = 8;
  EXPECT_THAT(refusal([&] { write_output(path, output, false); }), says("exists", "--overwrite"));
  EXPECT_EQ(support::read_text(path), before);
  write_output(path, output, true);
  EXPECT_EQ(read_output(path).config, 8);
  EXPECT_THAT(names_in(folder.path()), ElementsAre("c.h5"));
}

TEST_F(Outputs, AreWrittenUnderAHiddenNameBesideTheResult) {
  EXPECT_EQ(files::temporary_name(path).parent_path(), folder.path());
  EXPECT_THAT(files::temporary_name(path).filename().string(),
              testing::MatchesRegex(R"(\..*\.tmp)"));
  EXPECT_NE(files::temporary_name(path), files::temporary_name(path));
}

TEST_F(Outputs, AFullDiskLeavesTheEarlierResultAndNothingElse) {
  write_output(path, output, false);
  std::string const before = support::read_text(path);
  output.config = 8;
  std::string message;
  try {
    FileSizeLimit const limit(2000);
    write_output(path, output, true);
  } catch (std::system_error const& error) {
    message = error.what();
  }
  EXPECT_THAT(message, says("cannot write", "c.h5"));
  EXPECT_EQ(support::read_text(path), before);
  EXPECT_THAT(names_in(folder.path()), ElementsAre("c.h5"));
  // An object that is still open would be flushed, and fail, at exit.
  EXPECT_EQ(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE | H5F_OBJ_DATASET), 0);
}

TEST_F(Outputs, ThatAreNotFiniteOrOfTheWrongSizeAreRefused) {
  output.correlators[1].per_source[3] = {0, std::numeric_limits<double>::infinity()};
  EXPECT_THAT(refusal([&] { write_output(path, output, false); }), says("correlator a", "NaN"));
  output.correlators[1].per_source.resize(3);
  EXPECT_THROW(write_output(path, output, false), std::invalid_argument);
  EXPECT_THAT(names_in(folder.path()), IsEmpty());
}

TEST_F(Outputs, AreCheckedWithoutCreatingAnything) {
  EXPECT_EQ(report(folder / "new/deeper/c.h5", false), "");
  EXPECT_THAT(names_in(folder.path()), IsEmpty());
  write_output(path, output, false);
  EXPECT_THAT(report(path, false), says("deck:9", "c.h5 exists", "--overwrite"));
  EXPECT_EQ(report(path, true), "");
  EXPECT_THAT(report(folder.path(), true), HasSubstr("it is a folder"));
  EXPECT_THAT(report(path / "new/c.h5", true), HasSubstr("c.h5 is not a folder"));
  EXPECT_THAT(report(folder.path() / std::string(300, 'c'), true), HasSubstr("too long"));
  fs::create_symlink("nowhere", folder / "link.h5");
  EXPECT_THAT(report(folder / "link.h5", false), HasSubstr("exists"));
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(report(folder / "pipe", true), HasSubstr("not a regular file"));
}

TEST_F(Outputs, AReadOnlyFolderIsReported) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write anywhere";
  fs::permissions(folder.path(), fs::perms::owner_write, fs::perm_options::remove);
  EXPECT_THAT(report(folder / "new/c.h5", false), HasSubstr("Permission denied"));
}

TEST_F(Outputs, ThatWereAlteredCannotBeRead) {
  auto const after = [&](auto const& alter) {
    write_output(path, output, true);
    alter(Editor(path));
    return refusal([&] { return read_output(path); });
  };
  EXPECT_THAT(after([](Editor const& e) { e.set_attribute("format_version", 4); }),
              HasSubstr("format version 4"));
  EXPECT_THAT(after([](Editor const& e) { e.remove_attribute("format"); }),
              HasSubstr("format is not"));
  EXPECT_THAT(after([](Editor const& e) { e.remove_attribute("config"); }), HasSubstr("missing"));
  EXPECT_THAT(after([](Editor const& e) { e.remove("/separations"); }),
              HasSubstr("cannot be read"));
  EXPECT_THAT(after([](Editor const& e) { e.store("/correlators/a/per_source", Values(2), {2}); }),
              HasSubstr("[2, 1, 1, 3]"));
  EXPECT_THAT(after([](Editor const& e) {
                e.remove("/operators/fermionic");
                hdf5::write_list(e.file(), "/operators/fermionic", std::vector{1});
              }),
              HasSubstr("differ in length"));
}
}  // namespace
}  // namespace quarkloom::results::test
