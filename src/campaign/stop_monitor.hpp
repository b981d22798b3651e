// campaign/stop_monitor.hpp: keeps a working rank in touch with the clock, the user and the other
// ranks.
#pragma once
#include <chrono>
#include <optional>
#include <ostream>
#include <string>

#include "comm/job.hpp"
#include "core/duration.hpp"
#include "core/progress.hpp"

namespace quarkloom::campaign {
struct Console {
  std::ostream& out;       // results
  std::ostream& progress;  // and warnings
  bool is_terminal = false;
};

class StopMonitor {
 public:
  using Clock = std::chrono::steady_clock;

  /// It uses the job's first counters.
  static constexpr std::size_t counters = 2;

  StopMonitor(comm::Job& job, Console const& console, std::size_t total_pairs,
              Clock::time_point start, std::optional<Seconds> walltime);

  void set_label(std::string label) { label_ = std::move(label); }
  void advance(std::size_t pairs) { unreported_ += pairs; }

  /// Returns whether to stop. Cheap, since it speaks to the other ranks only a few times a second.
  bool look();

  /// Speaks to them now.
  void flush();

  void stop_all();

  /// Prints a paragraph from this rank, clear of the progress bar.
  void say(std::string const& text) const;

 private:
  comm::Job* job_;
  Console const* console_;
  Progress progress_;
  std::string label_;
  Clock::time_point start_, last_spoken_;
  std::optional<Seconds> time_to_work_;
  std::size_t unreported_ = 0, shown_ = 0;
  bool must_stop_ = false;
};
}  // namespace quarkloom::campaign
