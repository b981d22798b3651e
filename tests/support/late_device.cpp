#include "support/late_device.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <random>
#include <thread>

namespace quarkloom::support {
namespace {
using namespace kernels;

// Poisoning an ample pool in full would take its pages.
constexpr std::size_t poisoned_at_first = std::size_t{1} << 20U;

void poison(void* start, std::size_t bytes) { std::memset(start, 0xff, bytes); }

class LateQueue final : public Queue {
 public:
  LateQueue(std::unique_ptr<Queue> real, std::span<std::byte const> poisoned_when_read,
            unsigned seed)
      : real_(std::move(real)), poisoned_when_read_(poisoned_when_read), engine_(seed) {}

  void run(Steps const& batch, Share share) override {
    for (auto const& step : batch.steps) {
      if (share.count > 1) break;
      poison(step.result, tensor::count_elements(batch.layout) * sizeof(Complex));
    }
    pending_.emplace_back([this, &batch, share] { real_->run(batch, share); });
  }

  void run(Traces const& traces) override {
    for (auto const& table : traces.tables)
      poison(table.results, std::size_t{table.lefts} * table.rights * sizeof(Complex));
    pending_.emplace_back([this, &traces] { real_->run(traces); });
  }

  void run(SiteSums const& work) override {
    pending_.emplace_back([this, &work] { real_->run(work); });
  }

  void copy(std::span<Copy const> copies) override {
    for (auto const& copy : copies) poison(copy.to, copy.bytes);
    pending_.emplace_back([this, copies] {
      real_->copy(copies);
      for (auto const& copy : copies) {
        auto const* const pool = poisoned_when_read_.data();
        if (std::less{}(copy.from, pool) ||
            !std::less{}(copy.from, pool + poisoned_when_read_.size()))
          continue;
        poison(const_cast<std::byte*>(copy.from), copy.bytes);
      }
    });
  }

  void wait() override {
    if (engine_() % 8 == 0) std::this_thread::sleep_for(std::chrono::microseconds(engine_() % 100));
    for (auto const& work : pending_) work();
    pending_.clear();
  }

 private:
  std::unique_ptr<Queue> real_;
  std::span<std::byte const> poisoned_when_read_;
  std::minstd_rand engine_;
  std::vector<std::function<void()>> pending_;
};

class LateDevice final : public Device {
 public:
  explicit LateDevice(Lateness lateness) : lateness_(lateness) {}

  [[nodiscard]] std::string name() const override { return "a late device"; }
  [[nodiscard]] BatchLimits batch_limits() const override {
    return {.workers = lateness_.workers,
            .grain = 200,
            .window_bytes = 1U << 14U,
            .lanes = lateness_.lanes};
  }
  [[nodiscard]] bool is_host() const override { return false; }
  [[nodiscard]] std::size_t free_bytes() const override { return std::size_t{1} << 30U; }

  kernels::Storage allocate(std::size_t bytes) override {
    auto storage = allocate_host(bytes);
    if (lateness_.poisons_evicted) pool_ = {storage.get(), bytes};
    return storage;
  }

  kernels::Storage allocate_host(std::size_t bytes) override {
    auto storage = real_->allocate(bytes);
    poison(storage.get(), std::min(bytes, poisoned_at_first));
    return storage;
  }

  std::unique_ptr<Queue> make_queue() override {
    return std::make_unique<LateQueue>(real_->make_queue(), pool_, ++queues_);
  }

 private:
  Lateness lateness_;
  std::unique_ptr<Device> real_ = make_host_device({});
  std::span<std::byte const> pool_;
  std::atomic<unsigned> queues_ = 0;
};
}  // namespace

std::unique_ptr<Device> make_late_device(Lateness lateness) {
  return std::make_unique<LateDevice>(lateness);
}
}  // namespace quarkloom::support
