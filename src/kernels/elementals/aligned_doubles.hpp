// kernels/elementals/aligned_doubles.hpp: zeros that start at a cache line.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

namespace quarkloom::kernels {
inline constexpr std::size_t cache_line = 8;  // doubles

class AlignedDoubles {
 public:
  explicit AlignedDoubles(std::size_t size) : storage_(size + cache_line) {}

  [[nodiscard]] double* data() { return storage_.data() + start(); }
  [[nodiscard]] double const* data() const { return storage_.data() + start(); }

 private:
  [[nodiscard]] std::size_t start() const {
    auto const address = reinterpret_cast<std::uintptr_t>(storage_.data());
    return cache_line - address / sizeof(double) % cache_line;
  }

  std::vector<double> storage_;
};
}  // namespace quarkloom::kernels
