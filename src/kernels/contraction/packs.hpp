// kernels/contraction/packs.hpp: complex numbers in a CPU's vector registers.
//
// Packs pass by reference, since the convention for passing them by value depends on the vector
// unit.
#pragma once
#include <cstddef>
#include <cstring>
#include <utility>

#include "kernels/back_end/back_end.hpp"
#include "kernels/back_end/transpose.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop a pack's attributes
namespace quarkloom::kernels {
template <class Pack>
inline constexpr std::size_t lanes_of = sizeof(Pack) / sizeof(double);

template <class Pack>
[[gnu::always_inline]] inline void load(Pack& pack, double const* from) {
  using Unaligned [[gnu::aligned(8), gnu::may_alias]] = Pack;
  pack = *reinterpret_cast<Unaligned const*>(from);
}

template <class Pack>
[[gnu::always_inline]] inline void store(double* to, Pack const& pack) {
  using Unaligned [[gnu::aligned(8), gnu::may_alias]] = Pack;
  *reinterpret_cast<Unaligned*>(to) = pack;
}

template <class Pack, std::size_t... Lane>
[[gnu::always_inline]] inline void separate(Pack& re, Pack& im, Pack const& a, Pack const& b,
                                            std::index_sequence<Lane...> /*lanes*/) {
  re = __builtin_shufflevector(a, b, (2 * Lane)...);
  im = __builtin_shufflevector(a, b, (2 * Lane + 1)...);
}

/// As many complex numbers as a pack has lanes.
template <class Pack>
[[gnu::always_inline]] inline void load_complex(Pack& re, Pack& im, double const* from) {
  Pack halves[2];
  load(halves[0], from);
  load(halves[1], from + lanes_of<Pack>);
  separate(re, im, halves[0], halves[1], std::make_index_sequence<lanes_of<Pack>>());
}

/// Adds the numbers at `base`, unless that is null.
template <class Pack>
[[gnu::always_inline]] inline void store_complex(double* to, Pack const& re, Pack const& im,
                                                 double const* base) {
  constexpr std::size_t lanes = lanes_of<Pack>;
  Pack halves[2];
  interleave<0>(halves[0], re, im, std::make_index_sequence<lanes>());
  interleave<1>(halves[1], re, im, std::make_index_sequence<lanes>());
#pragma GCC unroll 2
  for (std::size_t half = 0; half < 2; ++half) {
    if (base != nullptr) {
      Pack old;
      load(old, base + half * lanes);
      halves[half] += old;
    }
    store(to + half * lanes, halves[half]);
  }
}

/// Exchanges the real and the imaginary part of each number.
template <class Pack, std::size_t... Lane>
[[gnu::always_inline]] inline void swap_parts(Pack& to, Pack const& from,
                                              std::index_sequence<Lane...> /*lanes*/) {
  to = __builtin_shufflevector(from, from, (Lane ^ 1U)...);
}

/// AVX2 cannot interleave two whole registers in one step, as transpose() would have it.
template <class Pack>
[[gnu::always_inline]] inline void transpose_packs(Pack (&rows)[lanes_of<Pack>]) {
  if constexpr (lanes_of<Pack> == 4) {
    Pack const even01 = __builtin_shufflevector(rows[0], rows[1], 0, 4, 2, 6);
    Pack const odd01 = __builtin_shufflevector(rows[0], rows[1], 1, 5, 3, 7);
    Pack const even23 = __builtin_shufflevector(rows[2], rows[3], 0, 4, 2, 6);
    Pack const odd23 = __builtin_shufflevector(rows[2], rows[3], 1, 5, 3, 7);
    rows[0] = __builtin_shufflevector(even01, even23, 0, 1, 4, 5);
    rows[1] = __builtin_shufflevector(odd01, odd23, 0, 1, 4, 5);
    rows[2] = __builtin_shufflevector(even01, even23, 2, 3, 6, 7);
    rows[3] = __builtin_shufflevector(odd01, odd23, 2, 3, 6, 7);
  } else {
    transpose(rows);
  }
}
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
