#include "campaign/result_buffer.hpp"

#include <algorithm>
#include <utility>

namespace quarkloom::campaign {
void ResultBuffer::start() {
  values_.clear();
  count_ = 0;
  last_saved_ = Clock::now();
}

void ResultBuffer::add(schedule::TimePair times, std::vector<Complex> values) {
  std::scoped_lock const lock(mutex_);
  values_[{times.source, times.sink}] = std::move(values);
  ++count_;
}

results::PairValues ResultBuffer::take() {
  std::scoped_lock const lock(mutex_);
  return std::exchange(values_, {});
}

void ResultBuffer::save_if_due(std::function<void(results::PairValues)> const& save) {
  auto const now = Clock::now();
  if (now - last_saved_ <
      fixed_interval_.value_or(std::clamp(100 * time_to_save_, Seconds(1), Seconds(300))))
    return;
  auto values = take();
  if (values.empty()) return;
  save(std::move(values));
  last_saved_ = Clock::now();
  time_to_save_ = last_saved_ - now;
}
}  // namespace quarkloom::campaign
