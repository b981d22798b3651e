#include "kernels/elementals/loops.hpp"

#include <algorithm>
#include <memory>

#include "kernels/back_end/back_end.hpp"
#include "kernels/elementals/bodies.hpp"

namespace quarkloom::kernels {
namespace {
constexpr std::size_t sum_size = 2 * lanes;

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void make_left_factors(double* left, SiteMajor line, std::size_t length, Strip const& strip) {
  if (strip.second == 0) {
    conjugate_line(left, line.data + strip.first, line.stride, length);
    return;
  }
  std::size_t i = strip.first;
  for (std::size_t lane = 0, j = strip.second; lane < lanes && j < strip.end; ++j) {
    cross_line(left, line.data + i - lane, line.data + j, line.stride, length, lane);
    lane += j - i;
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
struct Lookahead {
  double const* next;
  std::size_t doubles_per_row;

  [[gnu::always_inline]] void fetch(std::size_t rows) {
    for (auto const* const end = next + rows * doubles_per_row; next < end; next += cache_line) {
      __builtin_prefetch(next, 0, 2);
    }
  }
};

template <class Pack, int Rights>
[[gnu::always_inline]] inline void add_rows_at_rest(double*& plane, double const* left,
                                                    SiteMajor line, std::size_t length, Strip& rest,
                                                    Lookahead& lookahead) {
  for (; rest.begin + Rights <= rest.end; rest.begin += Rights, plane += Rights * sum_size) {
    lookahead.fetch(Rights);
    for (std::size_t lane = 0; lane < lanes; lane += 2 * sizeof(Pack) / sizeof(double)) {
      add_plain_sums<Pack, Rights>(left + lane, {line.data + rest.begin, line.stride}, length,
                                   plane + lane);
    }
  }
  if constexpr (Rights > 1) {
    add_rows_at_rest<Pack, Rights / 2>(plane, left, line, length, rest, lookahead);
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void add_line_at_rest(double* plane, double const* left, SiteMajor line, std::size_t length,
                      Strip strip, Lookahead& lookahead) {
  if (has_wide_registers()) {
    add_rows_at_rest<WidePack, 4>(plane, left, line, length, strip, lookahead);
  } else {
    add_rows_at_rest<NarrowPack, 2>(plane, left, line, length, strip, lookahead);
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void add_line(double* plane, double* sums, double const* left, SiteMajor line, std::size_t y,
              StandingWaves const& waves, Strip const& strip, Lookahead& lookahead) {
  double const* const along_y = waves.at(1, y);
  bool const wide = has_wide_registers();
  for (std::size_t k = strip.begin; k < strip.end; ++k) {
    lookahead.fetch(1);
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

std::vector<double> sum_strips(SiteMajor vectors, StandingWaves const& waves,
                               std::span<Strip const> strips) {
  std::size_t rows = 0;
  for (auto const& strip : strips) rows += strip.end - strip.begin;
  std::size_t const length = waves.lattice[0];
  std::size_t const plane_size = waves.in_plane.size() * sum_size;
  AlignedDoubles left(length * colour_rows * lanes);
  AlignedDoubles line_sums(waves.width * sum_size);
  AlignedDoubles plane_sums(rows * plane_size);
  std::vector<double> sums(rows * waves.in_space.size() * sum_size);

  std::size_t const line_size = length * colour_rows * vectors.stride;
  // A meson's strip uses too little of a line to fetch it all.
  std::size_t const fetched_per_row =
      strips.front().second == 0 ? 0 : line_size / rows / cache_line * cache_line;
  SiteMajor line = vectors;
  for (int z = 0; z < waves.lattice[2]; ++z) {
    for (int y = 0; y < waves.lattice[1]; ++y) {
      double* plane = plane_sums.data();
      bool const is_last = z + 1 == waves.lattice[2] && y + 1 == waves.lattice[1];
      Lookahead lookahead{line.data + line_size, is_last ? 0 : fetched_per_row};
      for (auto const& strip : strips) {
        make_left_factors(left.data(), line, length, strip);
        if (waves.momenta.size() == 1) {
          add_line_at_rest(plane, left.data(), line, length, strip, lookahead);
        } else {
          add_line(plane, line_sums.data(), left.data(), line, y, waves, strip, lookahead);
        }
        plane += (strip.end - strip.begin) * plane_size;
      }
      line.data += line_size;
    }
    add_plane(sums.data(), plane_sums.data(), rows, z, waves);
  }
  return sums;
}
}  // namespace quarkloom::kernels
