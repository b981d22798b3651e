// graph/noises/states.hpp: what a tensor must remember of the noises that went into it.
//
// No noise may serve two lines of a diagram. So a tensor has a member for each noise of its open
// lines, and for each set of the noises of its closed ones. Assignments that use the same set are
// summed as soon as their lines close. A set is forgotten once no further line needs its pool.
#pragma once
#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "tensor/interner.hpp"

namespace quarkloom::graph {
using PoolSet = std::uint32_t;  // a bit each

/// The stochastic lines of a part of a diagram.
struct NoisyLines {
  static constexpr int plain = -1;

  std::vector<int> open;    // the pool of each axis, or `plain`
  std::vector<int> closed;  // the pool of each line within; sorted

  /// Without the closed ones of other pools.
  [[nodiscard]] NoisyLines keeping(PoolSet pools) const;
  auto operator<=>(NoisyLines const&) const = default;
};

[[nodiscard]] PoolSet pools_among(std::span<int const> lines);

/// A state lists a noise for each open line, and then the closed ones' in order. No two are equal.
class NoiseStates {
 public:
  using Noise = std::uint32_t;  // 0 on a plain axis
  using State = std::span<Noise const>;

  /// `noises` has the number of each pool. Throws SizeError.
  NoiseStates(NoisyLines lines, std::span<int const> noises);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(all_.size()); }
  [[nodiscard]] State open(std::uint32_t state) const {
    return all_[state].first(lines_.open.size());
  }
  [[nodiscard]] State closed(std::uint32_t state) const {
    return all_[state].subspan(lines_.open.size());
  }

  /// Of these open noises, and those of the closed ones that it remembers.
  [[nodiscard]] std::uint32_t find(std::vector<Noise> open, State closed) const;

  [[nodiscard]] static Noise noise(int pool, int position) { return 1 + (pool << 16U) + position; }
  [[nodiscard]] static int position_of(Noise noise) {
    return static_cast<int>((noise - 1) & 0xffffU);
  }

 private:
  void add(std::vector<Noise>& state, std::span<int const> noises);

  NoisyLines lines_;
  tensor::Interner all_;
};

/// Whether no noise appears twice.
[[nodiscard]] bool are_distinct(NoiseStates::State a, NoiseStates::State b);
}  // namespace quarkloom::graph
