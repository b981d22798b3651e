// campaign/result_buffer.hpp: takes time pairs from the workers, and saves them now and then.
#pragma once
#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "core/duration.hpp"
#include "results/checkpoint.hpp"
#include "schedule/passes.hpp"

namespace quarkloom::campaign {
class ResultBuffer {
 public:
  /// Without an `interval`, it saves as often as costs 1% of the time, but at least every five
  /// minutes and at most every second.
  explicit ResultBuffer(std::optional<Seconds> interval) : fixed_interval_(interval) {}

  /// Begins a unit, and forgets what is left of the last.
  void start();

  /// The one member that any thread may call.
  void add(schedule::TimePair times, std::vector<Complex> values);

  [[nodiscard]] std::size_t count() const { return count_; }  // since start()
  void save_if_due(std::function<void(results::PairValues)> const& save);

  /// What has not been saved.
  [[nodiscard]] results::PairValues take();

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Seconds> fixed_interval_;
  Seconds time_to_save_{};
  Clock::time_point last_saved_;
  std::mutex mutex_;
  results::PairValues values_;
  std::atomic<std::size_t> count_ = 0;
};
}  // namespace quarkloom::campaign
