#include "core/progress.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

namespace quarkloom::progress_tests {
namespace {
using namespace std::chrono_literals;
using testing::EndsWith;

/// Holds only what has been flushed, like the log of a job that is still running.
struct Screen : std::stringbuf {
  std::string text;

  int sync() override {
    text += str();
    str("");
    return 0;
  }
};

struct ProgressTest : testing::Test {
  Screen screen;
  std::ostream out{&screen};
  Progress::Time now;

  Progress start(bool terminal, std::size_t total) {
    return {out, terminal, total, [this] { return now; }};
  }

  void work(Progress& progress, int steps, std::chrono::milliseconds each,
            std::string_view label = "config 7") {
    for (int step = 0; step < steps; ++step) {
      now += each;
      progress.advance(label);
    }
  }
};

TEST_F(ProgressTest, ShortRunIsSilent) {
  for (bool const terminal : {false, true}) {
    auto progress = start(terminal, 100);
    work(progress, 100, 15ms);
  }
  out.flush();
  EXPECT_EQ(screen.text, "");
}

TEST_F(ProgressTest, LogGetsFlushedLinesWithTheTimeLeft) {
  auto progress = start(false, 3);
  work(progress, 1, 40min);
  EXPECT_EQ(screen.text, " 33% 1/3, 1h20m left, config 7\n");
  work(progress, 2, 40min);
  EXPECT_THAT(screen.text,
              EndsWith("\n 66% 2/3, 40m00s left, config 7\n100% 3/3, done in 2h00m\n"));
}

TEST_F(ProgressTest, LogOfADayHasAFewHundredLines) {
  auto progress = start(false, 86400);
  work(progress, 86400, 1s);
  EXPECT_THAT(std::ranges::count(screen.text, '\n'),
              testing::AllOf(testing::Gt(250), testing::Lt(400)));
}

TEST_F(ProgressTest, TerminalGetsOneLineThatEndsWithTheRun) {
  {
    auto progress = start(true, 4);
    work(progress, 1, 3s);
    EXPECT_EQ(screen.text, "\r\033[K[#####               ]  25% 1/4, 9s left, config 7");
    work(progress, 3, 3s);
  }
  EXPECT_THAT(screen.text, EndsWith("\r\033[K[####################] 100% 4/4, done in 12s\n"));
  EXPECT_EQ(std::ranges::count(screen.text, '\n'), 1);
}

TEST_F(ProgressTest, BarIsRedrawnTenTimesASecond) {
  auto progress = start(true, 10000);
  work(progress, 3000, 1ms);
  EXPECT_EQ(std::ranges::count(screen.text, '\r'), 11);  // at 2.0, 2.1, ... 3.0 s
}

TEST_F(ProgressTest, InterruptedBarIsCleared) {
  {
    auto progress = start(true, 4);
    work(progress, 1, 3s);
  }
  EXPECT_THAT(screen.text, EndsWith("config 7\r\033[K"));
}

TEST_F(ProgressTest, LongLabelDoesNotWrapTheBar) {
  auto progress = start(true, 4);
  work(progress, 1, 3s, std::string(200, 'x'));
  EXPECT_EQ(screen.text.size(), std::string_view("\r\033[K").size() + 79);
}

TEST_F(ProgressTest, StepsBeyondTheTotalAreIgnored) {
  auto progress = start(false, 1);
  work(progress, 3, 1min);
  EXPECT_EQ(screen.text, "100% 1/1, done in 1m00s\n");
}
}  // namespace
}  // namespace quarkloom::progress_tests
