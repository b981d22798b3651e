#include "core/duration.hpp"

#include <gtest/gtest.h>

namespace quarkloom::duration_tests {
namespace {
TEST(Duration, ReadsUnitsAndClockTimes) {
  for (auto const& [text, seconds] : {std::pair{"90", 90.0},
                                      {"0.5s", 0.5},
                                      {"30m", 1800},
                                      {"1.5h", 5400},
                                      {"12:00:05", 43205},
                                      {"12:30", 750},
                                      {"2-1", 176400},
                                      {"2-01:30", 178200},
                                      {"2-01:00:00", 176400}}) {
    EXPECT_EQ(parse_duration(text), Seconds(seconds)) << text;
  }
}

TEST(Duration, RefusesWhatIsAmbiguousOrMalformed) {
  for (auto const* text : {"", "12:61", "1-", "-5", "5 m", "1d", "1:61:00", "1e3", "h"})
    EXPECT_FALSE(parse_duration(text)) << text;
}
}  // namespace
}  // namespace quarkloom::duration_tests
