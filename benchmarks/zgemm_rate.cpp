#include <algorithm>
#include <barrier>
#include <chrono>
#include <thread>

#include "campaign/report.hpp"
#include "core/machine.hpp"
#include "kernel_tables.hpp"
#include "kernels/contraction/gpu/vendor.hpp"
#include "timing.hpp"

namespace quarkloom::benchmarks {
namespace {
double rate_on_gpu(kernels::Vendor& gpu, int repeats) {
  constexpr int n = 4096;
  constexpr std::size_t size = std::size_t{n} * n;
  std::vector<Complex> values(2 * size);
  // A GPU draws more power on numbers that vary, and may then run slower.
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = {1.0 / (1 + k % 1021), 0.3 - 1.0 / (1 + k % 1019)};
  auto const stream = gpu.make_stream();
  auto const storage = gpu.allocate(3 * size * sizeof(Complex));
  auto* const data = reinterpret_cast<Complex*>(storage.get());
  stream->copy(
      {storage.get(), std::as_bytes(std::span(values)).data(), 2 * size * sizeof(Complex)});
  return campaign::flops_per_multiply_add * size * n / fastest(3 * repeats + 1, [&] {
           stream->multiply({{}, {}, n, n, n, n, n, n, 1.0, 0.0}, data, data + size,
                            data + 2 * size);
           stream->synchronise();
         });
}
}  // namespace

double zgemm_rate(int repeats) {
  if (auto const gpu = kernels::find_gpu(0)) return rate_on_gpu(*gpu, repeats);
  using Clock = std::chrono::steady_clock;
  auto const device = kernels::make_host_device({available_cores(), false});
  constexpr std::size_t n = 1024;
  int const workers = device->batch_limits().workers;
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
