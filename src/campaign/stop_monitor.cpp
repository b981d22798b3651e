#include "campaign/stop_monitor.hpp"

#include <algorithm>
#include <utility>

#include "core/signals.hpp"

namespace quarkloom::campaign {
namespace {
constexpr std::size_t stop_counter = 0;
constexpr std::size_t pairs_counter = 1;
constexpr Seconds between_words{0.25};
}  // namespace

StopMonitor::StopMonitor(comm::Job& job, Console const& console, std::size_t total_pairs,
                         Clock::time_point start, std::optional<Seconds> walltime)
    : job_(&job),
      console_(&console),
      progress_(console.progress, console.is_terminal, total_pairs),
      start_(start) {
  // The rest is for saving.
  if (walltime) time_to_work_ = *walltime - std::min(*walltime / 20, Seconds(60));
}

bool StopMonitor::look() {
  job_->serve();
  auto const now = Clock::now();
  if (stop_was_signalled() || (time_to_work_ && now - start_ >= *time_to_work_)) stop_all();
  if (now - last_spoken_ >= between_words) flush();
  return must_stop_;
}

void StopMonitor::flush() {
  last_spoken_ = Clock::now();
  must_stop_ = must_stop_ || job_->add(stop_counter, 0) > 0;
  std::size_t const own = std::exchange(unreported_, 0);
  if (own == 0 && job_->rank() != 0) return;
  std::size_t const all = job_->add(pairs_counter, static_cast<std::int64_t>(own)) + own;
  if (job_->rank() == 0 && all > shown_)
    progress_.advance(label_, all - std::exchange(shown_, all));
}

void StopMonitor::stop_all() {
  if (!std::exchange(must_stop_, true)) job_->add(stop_counter, 1);
}

void StopMonitor::say(std::string const& text) const {
  console_->progress << (console_->is_terminal ? "\r\033[K" : "") + text + '\n' << std::flush;
}
}  // namespace quarkloom::campaign
