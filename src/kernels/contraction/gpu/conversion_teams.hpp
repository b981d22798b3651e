// kernels/contraction/gpu/conversion_teams.hpp: turns raw input values into tensors, and surveys
// them on the way. See tensor/conversion.hpp.
//
// Teams take the tiles in turn. Each adds up its own survey, and the host adds up those.
#pragma once
#include "kernels/contraction/gpu/teams.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array cannot be indexed on a device
namespace quarkloom::kernels {
KOKKOS_FORCEINLINE_FUNCTION double squared(Number z) { return z.re * z.re + z.im * z.im; }

KOKKOS_FORCEINLINE_FUNCTION void report(Team const& team, tensor::Survey own,
                                        tensor::Survey* surveys) {
  auto const total = [&](double part) {
    team.team_reduce(Kokkos::Sum<double>(part));
    return part;
  };
  own = {total(own.norm), total(own.mirror_norm), total(own.miss), total(own.oddities)};
  Kokkos::single(Kokkos::PerTeam(team), [&] { surveys[team.league_rank()] = own; });
}

/// Quark lines, mesons, and baryons without a symmetry.
class ConvertMatrices {
  static constexpr int capacity = 1024;  // a tile of all blocks

 public:
  static constexpr int team_size = 256;
  static constexpr std::size_t scratch_bytes() { return 2 * bytes_of_scratch<Number>(capacity); }

  explicit ConvertMatrices(ConversionLaunch const& launch)
      : launch_(launch), blocks_(launch.spins * launch.spins), bits_(blocks_ == 1 ? 5 : 3) {}

  [[nodiscard]] std::size_t teams() const { return launch_.teams; }

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    auto const own = take_scratch<Number>(team, capacity);
    auto const mirror = take_scratch<Number>(team, capacity);
    bool const has_mirror = launch_.symmetry == tensor::Conversion::Symmetry::adjoint;
    int const across = count_parts(launch_.columns, side());
    int const tiles = across * count_parts(launch_.rows, side());
    tensor::Survey survey;
    for (int tile = team.league_rank(); tile < tiles; tile += team.league_size()) {
      int const row = tile / across * side();
      int const column = tile % across * side();
      load(team, launch_.own, row, column, own, survey.norm);
      if (has_mirror) load(team, launch_.mirror, column, row, mirror, survey.mirror_norm);
      team.team_barrier();
      count_oddities(team, launch_.own, row, column, own, survey);
      // A matrix that is its own mirror meets each tile anyway.
      if (has_mirror && launch_.mirror.data != launch_.own.data)
        count_oddities(team, launch_.mirror, column, row, mirror, survey);
      for_each_entry(team, row, column, [&](int block, int i, int j) {
        Number value = combine(block, i, j, own);
        if (has_mirror) {
          int const transposed = block % launch_.spins * launch_.spins + block / launch_.spins;
          Number const other =
              launch_.mirror_sign * conjugate_if(true, combine(transposed, j, i, mirror));
          survey.miss += squared(value - other);
          value = 0.5 * (value + other);
        }
        if (Number* const result = launch_.blocks[block].result)
          result[in_array(0, row + i, column + j)] = value;
      });
      team.team_barrier();
    }
    report(team, survey, launch_.surveys);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int side() const { return 1 << bits_; }

  /// The exclusive or puts a column's numbers into different banks.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int in_tile(int block, int i, int j) const {
    return (((block << bits_) + i) << bits_) + (j ^ (i & 7));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Offset in_array(int block, int row, int column) const {
    return (Offset{block} * launch_.rows + row) * launch_.columns + column;
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_entry(Team const& team, int row, int column,
                                                  Visit const& visit) const {
    for_team(team, blocks_ << (2 * bits_), [&](int at) {
      int const i = (at >> bits_) & (side() - 1);
      int const j = at & (side() - 1);
      if (row + i < launch_.rows && column + j < launch_.columns) visit(at >> (2 * bits_), i, j);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void load(Team const& team, ConversionLaunch::Raw const& raw, int row,
                                        int column, ScratchView<Number> const& tile,
                                        double& norm) const {
    for_each_entry(team, row, column, [&](int block, int i, int j) {
      Number const value =
          load_raw(raw.data, raw.single_precision, in_array(block, row + i, column + j));
      tile(in_tile(block, i, j)) = value;
      norm += squared(value);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void count_oddities(Team const& team,
                                                  ConversionLaunch::Raw const& raw, int row,
                                                  int column, ScratchView<Number> const& tile,
                                                  tensor::Survey& survey) const {
    for_each_entry(team, row, column, [&](int block, int i, int j) {
      Number const value = tile(in_tile(block, i, j));
      Offset const at = in_array(block, row + i, column + j);
      auto const repeats = [&](Offset back) {
        return value == load_raw(raw.data, raw.single_precision, at - back);
      };
      bool const is_odd =
          value == Number{0, 0} || value == raw.fill ||
          (j > 0 ? value == tile(in_tile(block, i, j - 1)) : at > 0 && repeats(1)) ||
          (row + i > 0 && row + i == launch_.rows - 1 && repeats(launch_.columns));
      if (is_odd) survey.oddities += 1;
    });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Number combine(int block, int i, int j,
                                                           ScratchView<Number> const& tile) const {
    auto const& sum = launch_.blocks[block];
    Number value{0, 0};
    for (int k = 0; k < sum.terms; ++k)
      value = value + sum.weights[k] * tile(in_tile(sum.blocks[k], i, j));
    return value;
  }

  ConversionLaunch launch_;
  int blocks_, bits_;
};

/// A thread has the permutations of one i <= j <= k. The threads of a warp form a small cube, so
/// whichever index runs fastest, they use whole sectors of memory.
class ConvertAntisymmetric {
  static constexpr int side = 8;

 public:
  static constexpr int team_size = 256;
  static constexpr std::size_t scratch_bytes() { return 0; }

  explicit ConvertAntisymmetric(ConversionLaunch const& launch) : launch_(launch) {}

  [[nodiscard]] std::size_t teams() const { return launch_.teams; }

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    int const tiles = count_parts(launch_.columns, +side);
    tensor::Survey survey;
    for (int tile = team.league_rank(); tile < tiles * tiles * tiles; tile += team.league_size()) {
      int const corner[] = {tile / tiles / tiles * side, tile / tiles % tiles * side,
                            tile % tiles * side};
      if (corner[0] > corner[1] || corner[1] > corner[2]) continue;
      for_team(team, side * side * side, [&](int at) {
        int const i = corner[0] + (at >> 4 & 3) + (at >> 6 & 4);
        int const j = corner[1] + (at >> 2 & 3) + (at >> 5 & 4);
        int const k = corner[2] + (at & 3) + (at >> 4 & 4);
        if (i > j || j > k || k >= launch_.columns) return;
        if (i == j || j == k) {
          clear(i, j, k, survey);
        } else {
          project(i, j, k, survey);
        }
      });
    }
    report(team, survey, launch_.surveys);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Offset in_array(Offset i, Offset j, Offset k) const {
    return (i * launch_.columns + j) * launch_.columns + k;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Number load(Offset at, tensor::Survey& survey) const {
    Number const value = load_raw(launch_.own.data, launch_.own.single_precision, at);
    survey.norm += squared(value);
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Offset at, Number value) const {
    if (Number* const result = launch_.blocks[0].result) result[at] = value;
  }

  KOKKOS_FORCEINLINE_FUNCTION void clear(int i, int j, int k, tensor::Survey& survey) const {
    auto const one = [&](Offset at) {
      double const removed = squared(load(at, survey));
      survey.miss += removed;
      if (2 * removed > launch_.noise * launch_.noise) survey.oddities += 1;
      store(at, {0, 0});
    };
    one(in_array(i, j, k));
    if (i == k) return;
    one(in_array(j, k, i));
    one(in_array(k, i, j));
  }

  KOKKOS_FORCEINLINE_FUNCTION void project(int i, int j, int k, tensor::Survey& survey) const {
    // The even permutations, and then the odd ones.
    Offset const places[] = {in_array(i, j, k), in_array(j, k, i), in_array(k, i, j),
                             in_array(j, i, k), in_array(i, k, j), in_array(k, j, i)};
    Number values[6];
    Number sum{0, 0};
    QUARKLOOM_UNROLL
    for (int m = 0; m < 6; ++m) values[m] = (m < 3 ? 1.0 : -1.0) * load(places[m], survey);
    QUARKLOOM_UNROLL
    for (int m = 0; m < 3; ++m) sum = sum + (values[m] + values[m + 3]);
    Number const mean = (1.0 / 6) * sum;
    QUARKLOOM_UNROLL
    for (int m = 0; m < 6; ++m) {
      survey.miss += squared(values[m] - mean);
      if (values[m] == Number{0, 0}) survey.oddities += 1;
      store(places[m], (m < 3 ? 1.0 : -1.0) * mean);
    }
  }

  ConversionLaunch launch_;
};
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
