// kernels/contraction/gpu/queue.hpp: a worker's stream on a GPU.
#pragma once
#include <cstddef>
#include <memory>
#include <mutex>

#include "kernels/contraction/gpu/vendor.hpp"

namespace quarkloom::kernels {
/// Device memory for the lists of recordings, which all queues share. Thread-safe.
class ListStore {
 public:
  /// Holds at most `capacity` bytes at once.
  ListStore(Vendor& vendor, std::size_t capacity) : vendor_(&vendor), capacity_(capacity) {}

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Null if there is no room.
  [[nodiscard]] std::shared_ptr<std::byte> take(std::size_t bytes);

 private:
  struct Slab {
    std::weak_ptr<std::byte> start;
    std::size_t bytes = 0, used = 0;
  };

  Vendor* vendor_;
  std::size_t capacity_;
  std::mutex mutex_;
  std::vector<Slab> slabs_;
};

[[nodiscard]] std::unique_ptr<Queue> make_gpu_queue(Vendor& vendor, ListStore& store);
}  // namespace quarkloom::kernels
