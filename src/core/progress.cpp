#include "core/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <string>
#include <utility>

#include "core/duration.hpp"

namespace quarkloom {
namespace {
using namespace std::chrono_literals;

constexpr Seconds quiet_start = 2s;
constexpr Seconds redraw_interval = 100ms;
constexpr Seconds shortest_log_interval = 10s;
constexpr Seconds longest_log_interval = 5min;

constexpr std::size_t bar_width = 20;
// A line that wraps cannot be redrawn, and terminals have 80 columns or more.
constexpr std::size_t line_width = 79;
constexpr std::string_view erase_line = "\r\033[K";

std::string describe(Seconds duration) {
  long long const seconds = std::llround(duration.count());
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
  return fmt::format("{}h{:02}m", seconds / 3600, seconds / 60 % 60);
}
}  // namespace

Progress::Progress(std::ostream& out, bool terminal, std::size_t total, Clock clock)
    : out_(out), terminal_(terminal), total_(total), clock_(std::move(clock)), start_(clock_()) {}

Progress::~Progress() {
  if (terminal_ && shown_ && done_ < total_) out_ << erase_line << std::flush;
}

bool Progress::due(Time now) const {
  if (!shown_) return now - start_ >= quiet_start;
  if (done_ == total_) return true;
  if (terminal_) return now - last_shown_ >= redraw_interval;
  // Lines thin out as the run ages: a day's job leaves a few hundred.
  Seconds const interval = (now - start_) / 10;
  return now - last_shown_ >= std::clamp(interval, shortest_log_interval, longest_log_interval);
}

void Progress::advance(std::string_view label, std::size_t steps) {
  if (done_ == total_) return;
  done_ = std::min(total_, done_ + steps);
  Time const now = clock_();
  if (!due(now)) return;
  shown_ = true;
  last_shown_ = now;

  bool const finished = done_ == total_;
  Seconds const elapsed = now - start_;
  std::string const timing =
      finished ? "done in " + describe(elapsed)
               : fmt::format("{} left, {}", describe(elapsed / done_ * (total_ - done_)), label);
  std::string const status =
      fmt::format("{:3}% {}/{}, {}", 100 * done_ / total_, done_, total_, timing);
  if (terminal_) {
    std::string const filled(bar_width * done_ / total_, '#');
    out_ << erase_line
         << fmt::format("[{:<{}}] {}", filled, bar_width, status).substr(0, line_width);
  } else {
    out_ << status;
  }
  if (finished || !terminal_) out_ << '\n';
  out_.flush();
}
}  // namespace quarkloom
