#include <algorithm>
#include <barrier>
#include <chrono>
#include <thread>

#include "campaign/compile.hpp"
#include "campaign/report.hpp"
#include "core/machine.hpp"
#include "kernel_tables.hpp"

namespace quarkloom::benchmarks {
double zgemm_rate(int repeats, bool on_host) {
  using Clock = std::chrono::steady_clock;
  auto const device =
      on_host ? kernels::make_host_device({available_cores(), false})
              : campaign::open_device({.three_products = false}, *comm::make_single_job());
  std::size_t const n = device->is_host() ? 1024 : 4096;
  int const workers = device->is_host() ? device->batch_limits().workers : 1;
  std::vector<Complex> const ones(2 * n * n, {0.5, 0.25});
  std::vector<Clock::time_point> times;
  times.reserve(3 * repeats + 1);
  std::barrier turn(workers, [&]() noexcept { times.push_back(Clock::now()); });
  auto const multiply = [&] {
    auto const queue = device->make_queue();
    auto const storage = device->allocate(3 * n * n * sizeof(Complex));
    auto* const data = reinterpret_cast<Complex*>(storage.get());
    kernels::Copy const fill{storage.get(), std::as_bytes(std::span(ones)).data(),
                             ones.size() * sizeof(Complex)};
    kernels::Steps const step{tensor::cube(2, n),
                              {n, n, n},
                              {{data + 2 * n * n, 0, 0, 0, 1}},
                              {},
                              {{1, data, data + n * n}}};
    queue->copy({&fill, 1});
    for (int k = 0; k <= 3 * repeats; ++k) {
      queue->run(step, {});
      queue->wait();
      turn.arrive_and_wait();
    }
  };
  {
    std::vector<std::jthread> threads(workers);
    for (auto& thread : threads) thread = std::jthread(multiply);
  }
  auto least = Clock::duration::max();
  for (std::size_t k = 1; k < times.size(); ++k) least = std::min(least, times[k] - times[k - 1]);
  return campaign::flops_per_multiply_add * workers * n * n * n /
         std::chrono::duration<double>(least).count();
}
}  // namespace quarkloom::benchmarks
