// graph/noises/states.hpp: what a tensor must remember of the noises that went into it.
//
// No noise may serve two lines of a diagram. So a tensor has a member for each noise of its open
// lines, and for each set of the noises of its closed ones. Assignments that use the same set are
// summed as soon as their lines close. A set is forgotten once no further line needs its pool.
#pragma once
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "tensor/interner.hpp"

namespace quarkloom::graph {
using PoolSet = std::uint32_t;  // a bit each

/// The planner's index of such a line runs over the pool's noises too.
struct NoisePool {
  int noises = 0;
  int spins = 1;  // more if an open line has a member for each spin of its noise
};

/// The stochastic lines of a part of a diagram.
struct NoisyLines {
  static constexpr int plain = -1;

  std::vector<int> open;    // the pool of each axis, or `plain`
  std::vector<int> closed;  // the pool of each line within; sorted

  auto operator<=>(NoisyLines const&) const = default;
};

[[nodiscard]] PoolSet pools_among(std::span<int const> lines);

/// One line's noise, and its spin while the line is open. It is 0 on a plain axis.
using Noise = std::uint32_t;
using Noises = std::span<Noise const>;

[[nodiscard]] constexpr Noise noise_of(int pool, int position, int spin = 0) {
  return (1 + pool) << 16U | position << 2U | spin;
}
[[nodiscard]] constexpr std::uint32_t position_of(Noise noise) { return (noise & 0xffffU) >> 2U; }
[[nodiscard]] constexpr std::uint32_t spin_of(Noise noise) { return noise & 3U; }

/// Whether none of the one is among the other.
[[nodiscard]] bool are_distinct(Noises a, Noises b);

/// Appends those of these pools, without their spins.
void add_closed(Noises noises, PoolSet pools, std::vector<Noise>& to);

/// A state lists a noise for each open line, and then the closed ones' in order. No two are equal.
class NoiseStates {
 public:
  /// All that there are. Throws SizeError.
  NoiseStates(NoisyLines lines, std::span<NoisePool const> pools);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(all_.size()); }
  [[nodiscard]] Noises operator[](std::uint32_t state) const { return all_[state]; }
  [[nodiscard]] std::uint32_t find(Noises state) const { return all_.find(state).value(); }

 private:
  void add(std::vector<Noise>& state, std::span<NoisePool const> pools);

  NoisyLines lines_;
  tensor::Interner all_;
};
}  // namespace quarkloom::graph
