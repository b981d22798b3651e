#include "kernels/elementals/loops.hpp"

#include <algorithm>
#include <memory>

#include "kernels/back_end/back_end.hpp"
#include "kernels/elementals/bodies.hpp"

namespace quarkloom::kernels {
namespace {
constexpr std::size_t sum_size = 2 * lanes;

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void make_left_factors_here(double* left, Factors const& line, std::size_t length,
                            Strip const& strip) {
  if (line.second == nullptr) {
    conjugate_line(left, line.first + strip.first, line.stride, length);
    return;
  }
  std::size_t i = strip.first;
  for (std::size_t lane = 0, j = strip.second; lane < lanes && j < strip.end; ++j) {
    cross_line(left, line.first + i - lane, line.second + j, line.stride, length, lane);
    lane += line.layout.firsts(j) - i;
    i = 0;
  }
}

/// Sets `sums` to those with each wave along x. The registers hold two harmonics at a time.
template <class Pack>
[[gnu::always_inline]] inline void sum_along_x(double* sums, double const* left, SiteMajor right,
                                               StandingWaves const& waves) {
  std::size_t const length = waves.lattice[0];
  for (std::size_t lane = 0; lane < lanes; lane += 2 * sizeof(Pack) / sizeof(double)) {
    if (waves.harmonics == 0) sum_line<Pack, 0>(left + lane, right, length, {}, sums + lane, {});
    for (std::size_t done = 0; done < waves.harmonics; done += 2) {
      LineWaves const along_x{waves.at(0, 0) + 1 + 2 * done, waves.width};
      double* const weighted = sums + (1 + 2 * done) * sum_size + lane;
      if (done + 1 == waves.harmonics) {
        sum_line<Pack, 2>(left + lane, right, length, along_x, sums + lane, weighted);
      } else {
        sum_line<Pack, 4>(left + lane, right, length, along_x, sums + lane, weighted);
      }
    }
  }
}

/// Fetches the next line from memory bit by bit, while this one is summed.
struct NextLine {
  double const* next;
  std::size_t doubles_in_turn;

  [[gnu::always_inline]] void take_turn() {
    for (auto const* const end = next + doubles_in_turn; next < end; next += cache_line) {
      __builtin_prefetch(next, 0, 2);
    }
  }
};

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void add_line(double* plane, double* sums, double const* left, SiteMajor line, std::size_t y,
              StandingWaves const& waves, Strip const& strip, NextLine& next) {
  double const* const along_y = waves.at(1, y);
  bool const wide = has_wide_registers();
  for (std::size_t k = strip.begin; k < strip.end; ++k) {
    next.take_turn();
    if (wide) {
      sum_along_x<WidePack>(sums, left, {line.data + k, line.stride}, waves);
    } else {
      sum_along_x<NarrowPack>(sums, left, {line.data + k, line.stride}, waves);
    }
    for (auto const& [earlier, wave] : waves.in_plane) {
      add_weighted(plane, along_y[wave], sums + earlier * sum_size);
      plane += sum_size;
    }
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void add_plane(double* space, double* plane, std::size_t rows, std::size_t z,
               StandingWaves const& waves) {
  double const* const along_z = waves.at(2, z);
  for (std::size_t row = 0; row < rows; ++row) {
    for (auto const& [earlier, wave] : waves.in_space) {
      add_weighted(space, along_z[wave], plane + earlier * sum_size);
      space += sum_size;
    }
    plane = std::fill_n(plane, waves.in_plane.size() * sum_size, 0.0);
  }
}
}  // namespace

// Clang can choose among a function's vector units only within one file.
void make_left_factors(double* left, Factors const& factors, std::size_t sites,
                       Strip const& strip) {
  make_left_factors_here(left, factors, sites, strip);
}

std::vector<double> sum_strips(Factors factors, StandingWaves const& waves,
                               std::span<Strip const> strips) {
  std::size_t rows = 0;
  for (auto const& strip : strips) rows += strip.end - strip.begin;
  std::size_t const length = waves.lattice[0];
  std::size_t const plane_size = waves.in_plane.size() * sum_size;
  AlignedDoubles left(length * colour_rows * lanes);
  AlignedDoubles line_sums(waves.width * sum_size);
  AlignedDoubles plane_sums(rows * plane_size);
  std::vector<double> sums(rows * waves.in_space.size() * sum_size);

  std::size_t const line_size = length * colour_rows * factors.stride;
  // A meson's strip uses too little of a line to gain from fetching it.
  std::size_t const fetched_per_row =
      factors.second == nullptr ? 0 : line_size / rows / cache_line * cache_line;
  for (int z = 0; z < waves.lattice[2]; ++z) {
    for (int y = 0; y < waves.lattice[1]; ++y) {
      bool const is_last = z + 1 == waves.lattice[2] && y + 1 == waves.lattice[1];
      NextLine next{factors.right + line_size, is_last ? 0 : fetched_per_row};
      double* plane = plane_sums.data();
      for (auto const& strip : strips) {
        make_left_factors(left.data(), factors, length, strip);
        add_line(plane, line_sums.data(), left.data(), {factors.right, factors.stride}, y, waves,
                 strip, next);
        plane += (strip.end - strip.begin) * plane_size;
      }
      factors.advance(length);
    }
    add_plane(sums.data(), plane_sums.data(), rows, z, waves);
  }
  return sums;
}
}  // namespace quarkloom::kernels
