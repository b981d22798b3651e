#include "core/duration.hpp"

#include <array>
#include <ctime>
#include <regex>
#include <string>

namespace quarkloom {
double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

std::optional<Seconds> parse_duration(std::string_view text) {
  static std::regex const with_unit(R"((\d{1,9}(?:\.\d{1,9})?)([smh]?))");
  // Each has days, hours, minutes and seconds as its groups.
  static std::array const clocks{
      std::regex(R"(()()(\d{1,6}):([0-5]?\d))"), std::regex(R"(()(\d{1,5}):([0-5]?\d):([0-5]?\d))"),
      std::regex(R"((\d{1,4})-(\d{1,5})(?::([0-5]?\d)(?::([0-5]?\d))?)?)")};
  std::match_results<std::string_view::const_iterator> parts;
  auto const number = [&](int k) { return parts[k].length() > 0 ? std::stod(parts[k]) : 0; };
  if (std::regex_match(text.begin(), text.end(), parts, with_unit)) {
    return Seconds(number(1) * (parts[2] == "h" ? 3600 : parts[2] == "m" ? 60 : 1));
  }
  for (auto const& clock : clocks) {
    if (!std::regex_match(text.begin(), text.end(), parts, clock)) continue;
    return Seconds(((number(1) * 24 + number(2)) * 60 + number(3)) * 60 + number(4));
  }
  return {};
}
}  // namespace quarkloom
