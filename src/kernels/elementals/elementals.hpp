// kernels/elementals/elementals.hpp: local meson and baryon elementals of one time slice.
#pragma once
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/complex.hpp"
#include "kernels/elementals/loops.hpp"

namespace quarkloom::kernels {
/// Strips that go through the lattice together fetch its vectors from memory once.
inline constexpr std::size_t most_strips_together = 8;

[[nodiscard]] constexpr std::size_t count_pairs(std::size_t vectors) {
  return vectors * (vectors - 1) / 2;
}

/// The entries i < j < k of a baryon.
[[nodiscard]] constexpr std::size_t count_triples(std::size_t vectors) {
  return vectors * (vectors - 1) * (vectors - 2) / 6;
}

struct ElementalSizes {
  Triple lattice{};
  std::size_t vectors = 0;
  std::size_t momenta = 1;  // the most that one call has
  bool has_baryons = false;
  std::size_t piece_bytes = std::size_t{2} << 30U;  // of each factor that a GPU makes at once
};

class LocalElementals {
 public:
  LocalElementals() = default;
  LocalElementals(LocalElementals const&) = delete;
  LocalElementals& operator=(LocalElementals const&) = delete;
  virtual ~LocalElementals() = default;

  /// Copies the first vectors of a slice [vector, z, y, x, colour].
  virtual void load(std::span<Complex const> slice) = 0;

  /// Sets [momentum, i, j] to the sum over x of exp(-ip.x) V_i^dagger V_j.
  virtual void mesons(StandingWaves const& waves, std::span<Complex> result) = 0;

  /// Sets [momentum, triple] to the sum over x of exp(-ip.x) det(V_i, V_j, V_k). The triple
  /// i < j < k is at count_triples(k) + count_pairs(j) + i.
  virtual void baryons(StandingWaves const& waves, std::span<Complex> result) = 0;
};

/// Each entry is summed by one thread in one order, so no bit depends on the number of threads.
[[nodiscard]] std::unique_ptr<LocalElementals> make_host_elementals(ElementalSizes const& sizes,
                                                                    int threads);

class Vendor;

[[nodiscard]] std::size_t bytes_on_gpu(ElementalSizes const& sizes);
[[nodiscard]] std::unique_ptr<LocalElementals> make_gpu_elementals(Vendor& vendor,
                                                                   ElementalSizes const& sizes);

/// Writes the entries [j, k] with first index i of the antisymmetric tensor that has these triples.
void unpack_baryon(std::span<Complex const> triples, std::size_t vectors, std::size_t i,
                   Complex* matrix);
}  // namespace quarkloom::kernels
