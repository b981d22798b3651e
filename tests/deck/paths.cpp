#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>

#include "deck/limits.hpp"
#include "deck/small_deck.hpp"

namespace quarkloom::deck::paths_tests {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

std::string with_output(std::string const& path) {
  return edited("out/c_{cfg}.h5", '"' + path + '"');
}

TEST(Paths, ExpandTheConfigurationRelativeToTheDeck) {
  auto const at_20 = [](auto path) { return parse_sound(with_output(path)).output.at(20); };
  EXPECT_EQ(at_20("{cfg}/c_{cfg:04d}.h5"), "run/20/c_0020.h5");
  EXPECT_EQ(at_20("{cfg:03}_{cfg:d}_{cfg:01d}"), "run/020_20_20");
  EXPECT_EQ(at_20("/scratch/{{{cfg}}}"), "/scratch/{20}");
}

TEST(Paths, TheDecksFolderIsTakenLiterally) {
  Problems problems;
  EXPECT_EQ(parse(std::string(small_deck), "{cfg}/d.yaml", problems).elementals.at(1),
            "{cfg}/phi_1.h5");
}

TEST(Paths, NeedTheConfigurationOnlyIfThereAreSeveral) {
  expect_fault(with_output("c.h5"), 16, "has no {cfg}, but there are 2");
  expect_fault(edited("light_{cfg}", "light_{{cfg}}"), 3, "has no {cfg}");
  EXPECT_EQ(parse_sound(edited("[10, 20]", "[10]", with_output("c.h5"))).output.at(10), "run/c.h5");
}

TEST(Paths, MalformedOnesAreRefused) {
  for (auto const* path : {"{conf}", "{}", "{cfg", "{cfg}}", "{cfg:4d}", "{cfg:04x}", "{cfg:0d}",
                           "{cfg:0-4d}", "{cfg:021d}"}) {
    expect_fault(with_output(path), 16, "unknown field");
  }
  expect_fault(with_output(""), 16, "is empty");
  expect_fault(with_output("{cfg}/"), 16, "names a folder");
  expect_fault(with_output("{cfg}\\n"), 16, "control character");
  expect_fault(with_output(repeated("a", limits::path_length) + "{cfg}"), 16, "limit of 4096");
  expect_fault(edited("out/c_{cfg}.h5", "{cfg}"), 16, "with the quotes");
}

TEST(Paths, TheOutputMayNotReplaceAnotherFileOfTheRun) {
  expect_fault(with_output("phi_{cfg}.h5"), 16, "would replace the input run/phi_10.h5");
  expect_fault(with_output("./new/../strange_{cfg:02d}.h5"), 16, "named at run/deck.yaml:4");
  expect_fault(edited("[10, 20]", "[1, 10]", with_output("phi_{cfg}0.h5")), 16, "phi_10.h5");
  expect_fault(edited("[10, 20]", "[1]", with_output("deck.yaml")), 16, "the deck itself");
  expect_fault(with_output("{cfg}/../c.h5"), 16, "the output of configuration 10");
}

class DeckFiles : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "quarkloom-deck-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
  }
  void TearDown() override { fs::remove_all(folder_); }

  [[nodiscard]] fs::path const& folder() const { return folder_; }

  static std::vector<Problem> faults_in(fs::path const& path) {
    Problems problems;
    static_cast<void>(load(path, problems));
    return problems.all();
  }

 private:
  fs::path folder_;
};

TEST_F(DeckFiles, TheOutputMayNotReachAnInputThroughALink) {
  std::ofstream(folder() / "deck.yaml") << with_output("link/phi_{cfg}.h5");
  EXPECT_TRUE(faults_in(folder() / "deck.yaml").empty());
  fs::create_directory_symlink(folder(), folder() / "link");
  EXPECT_THAT(faults_in(folder() / "deck.yaml"),
              ElementsAre(Field(&Problem::cause, HasSubstr("would replace the input"))));
}

TEST_F(DeckFiles, AnUnreadableDeckThrows) {
  EXPECT_THAT([&] { faults_in(folder() / "absent.yaml"); },
              testing::ThrowsMessage<InputError>(HasSubstr("No such file")));
  EXPECT_THAT([&] { faults_in(folder()); },
              testing::ThrowsMessage<InputError>(HasSubstr("Is a directory")));
}

TEST_F(DeckFiles, AHugeFileIsNotReadWhole) {
  std::ofstream(folder() / "data.h5").put('x');
  fs::resize_file(folder() / "data.h5", 4 * limits::deck_bytes);
  Problems problems;
  EXPECT_LT(load(folder() / "data.h5", problems).text.size(), 2 * limits::deck_bytes);
  EXPECT_THAT(problems.all(), ElementsAre(Field(&Problem::cause, HasSubstr("limit of 16 MiB"))));
}
}  // namespace
}  // namespace quarkloom::deck::paths_tests
