// kernels/back_end/transpose.hpp: transposes a square block of numbers that stays in vector
// registers.
#pragma once
#include <cstddef>
#include <utility>

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop a pack's attributes
namespace quarkloom::kernels {
template <std::size_t Half, class Pack, std::size_t... Lane>
[[gnu::always_inline]] inline void interleave(Pack& to, Pack const& a, Pack const& b,
                                              std::index_sequence<Lane...> /*lanes*/) {
  constexpr std::size_t width = sizeof...(Lane);
  to = __builtin_shufflevector(a, b, (Half * width / 2 + Lane / 2 + Lane % 2 * width)...);
}

template <class Pack, std::size_t Width>
[[gnu::always_inline]] inline void transpose(Pack (&rows)[Width]) {
#pragma GCC unroll 3
  for (std::size_t done = 1; done < Width; done *= 2) {
    Pack mixed[Width];
#pragma GCC unroll 4
    for (std::size_t k = 0; k < Width / 2; ++k) {
      interleave<0>(mixed[2 * k], rows[k], rows[k + Width / 2], std::make_index_sequence<Width>());
      interleave<1>(mixed[2 * k + 1], rows[k], rows[k + Width / 2],
                    std::make_index_sequence<Width>());
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < Width; ++k) rows[k] = mixed[k];
  }
}
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
