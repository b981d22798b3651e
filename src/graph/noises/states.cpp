#include "graph/noises/states.hpp"

#include <algorithm>
#include <utility>

#include "graph/limits.hpp"

namespace quarkloom::graph {
PoolSet pools_among(std::span<int const> lines) {
  PoolSet pools = 0;
  for (int const pool : lines) pools |= pool == NoisyLines::plain ? 0 : PoolSet{1} << pool;
  return pools;
}

bool are_distinct(Noises a, Noises b) {
  for (Noise const one : a) {
    if (one != 0 && std::ranges::any_of(b, [&](Noise other) { return (one ^ other) >> 2U == 0; }))
      return false;
  }
  return true;
}

void add_closed(Noises noises, PoolSet pools, std::vector<Noise>& to) {
  for (Noise const each : noises) {
    if (each != 0 && (pools >> ((each >> 16U) - 1) & 1U) != 0) to.push_back(each - spin_of(each));
  }
}

NoiseStates::NoiseStates(NoisyLines lines, std::span<NoisePool const> pools)
    : lines_(std::move(lines)) {
  double count = 1;
  std::vector left(pools.begin(), pools.end());
  for (int const pool : lines_.open)
    count *= pool == NoisyLines::plain ? 1 : left[pool].spins * left[pool].noises--;
  for (auto line = lines_.closed.begin(); line != lines_.closed.end(); ++line)
    count *= 1.0 * left[*line].noises-- / (1 + std::count(lines_.closed.begin(), line, *line));
  check_size(10 * count, "choices of noises");
  std::vector<Noise> state;
  add(state, pools);
}

void NoiseStates::add(std::vector<Noise>& state, std::span<NoisePool const> pools) {
  std::size_t const open = lines_.open.size();
  if (state.size() == open + lines_.closed.size()) {
    all_.intern(state);
    return;
  }
  bool const is_open = state.size() < open;
  int const pool = is_open ? lines_.open[state.size()] : lines_.closed[state.size() - open];
  auto const [noises, spins] = pool == NoisyLines::plain ? NoisePool{1} : pools[pool];
  for (int k = 0; k < noises * (is_open ? spins : 1); ++k) {
    Noise const next = noise_of(pool, k % noises, k / noises);
    if (!are_distinct(state, {&next, 1}) || (state.size() > open && next < state.back())) continue;
    state.push_back(next);
    add(state, pools);
    state.pop_back();
  }
}
}  // namespace quarkloom::graph
