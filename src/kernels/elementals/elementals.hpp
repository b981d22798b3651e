// kernels/elementals/elementals.hpp: local meson and baryon elementals of one time slice, on CPU
// threads.
#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "core/complex.hpp"
#include "kernels/elementals/loops.hpp"

namespace quarkloom::kernels {
/// Strips that go through the lattice together fetch its vectors from memory once.
inline constexpr std::size_t most_strips_together = 8;

/// The entries i < j < k of a baryon.
[[nodiscard]] constexpr std::size_t count_triples(std::size_t vectors) {
  return vectors * (vectors - 1) * (vectors - 2) / 6;
}

/// Each entry is summed by one thread in one order, so no bit depends on the number of threads.
class LocalElementals {
 public:
  LocalElementals(Triple const& lattice, std::size_t vectors, int threads);

  /// Copies the first vectors of a slice [vector, z, y, x, colour].
  void load(std::span<Complex const> slice);

  /// Sets [momentum, i, j] to the sum over x of exp(-ip.x) V_i^dagger V_j.
  void mesons(StandingWaves const& waves, std::span<Complex> result) const;

  /// Sets [momentum, triple] to the sum over x of exp(-ip.x) det(V_i, V_j, V_k), for i < j < k.
  void baryons(StandingWaves const& waves, std::span<Complex> result) const;

 private:
  std::size_t sites_, vectors_, stride_;
  int threads_;
  AlignedDoubles storage_;
};

/// Writes the entries [j, k] with first index i of the antisymmetric tensor that has these triples.
void unpack_baryon(std::span<Complex const> triples, std::size_t vectors, std::size_t i,
                   Complex* matrix);
}  // namespace quarkloom::kernels
