#include "graph/noises/states.hpp"

#include <algorithm>
#include <utility>

#include "graph/limits.hpp"

namespace quarkloom::graph {
NoisyLines NoisyLines::keeping(PoolSet pools) const {
  NoisyLines kept = *this;
  std::erase_if(kept.closed, [&](int pool) { return (pools >> pool & 1U) == 0; });
  return kept;
}

PoolSet pools_among(std::span<int const> lines) {
  PoolSet pools = 0;
  for (int const pool : lines) pools |= pool == NoisyLines::plain ? 0 : PoolSet{1} << pool;
  return pools;
}

NoiseStates::NoiseStates(NoisyLines lines, std::span<int const> noises) : lines_(std::move(lines)) {
  double count = 1;
  std::vector left(noises.begin(), noises.end());
  for (int const pool : lines_.open) count *= pool == NoisyLines::plain ? 1 : left[pool]--;
  for (auto line = lines_.closed.begin(); line != lines_.closed.end(); ++line)
    count *= 1.0 * left[*line]-- / (1 + std::count(lines_.closed.begin(), line, *line));
  check_size(10 * count, "choices of noises");
  std::vector<Noise> state;
  add(state, noises);
}

void NoiseStates::add(std::vector<Noise>& state, std::span<int const> noises) {
  std::size_t const open = lines_.open.size();
  if (state.size() == open + lines_.closed.size()) {
    all_.intern(state);
    return;
  }
  int const pool =
      state.size() < open ? lines_.open[state.size()] : lines_.closed[state.size() - open];
  for (int position = 0; position < (pool == NoisyLines::plain ? 1 : noises[pool]); ++position) {
    Noise const next = pool == NoisyLines::plain ? 0 : noise(pool, position);
    if (!are_distinct(state, {&next, 1}) || (state.size() > open && next < state.back())) continue;
    state.push_back(next);
    add(state, noises);
    state.pop_back();
  }
}

std::uint32_t NoiseStates::find(std::vector<Noise> open, State closed) const {
  PoolSet const remembered = pools_among(lines_.closed);
  auto const first = std::ssize(open);
  for (Noise const each : closed) {
    if (each != 0 && (remembered >> ((each - 1) >> 16U) & 1U) != 0) open.push_back(each);
  }
  std::sort(open.begin() + first, open.end());
  return all_.find(open).value();
}

bool are_distinct(NoiseStates::State a, NoiseStates::State b) {
  return std::ranges::none_of(
      a, [&](auto each) { return each != 0 && std::ranges::count(b, each) > 0; });
}
}  // namespace quarkloom::graph
