// core/in_parallel.hpp: shares independent tasks among threads that last as long as the call.
#pragma once
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <type_traits>
#include <vector>

namespace quarkloom {
/// Calls task(0) to task(count - 1), starting them in that order. If one throws, so does this.
/// A task with a second parameter also gets the number of its thread, which is below `threads`.
template <class Task>
void in_parallel(int threads, std::size_t count, Task const& task) {
  std::atomic<std::size_t> next = 0;
  auto const work = [&](std::size_t thread) {
    for (std::size_t index = next++; index < count; index = next++) {
      if constexpr (std::is_invocable_v<Task, std::size_t, std::size_t>) {
        task(index, thread);
      } else {
        task(index);
      }
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t k = 1; k < std::min<std::size_t>(threads, count); ++k) {
    helpers.push_back(std::async(std::launch::async, work, k));
  }
  work(0);
  for (auto& helper : helpers) helper.get();
}
}  // namespace quarkloom
