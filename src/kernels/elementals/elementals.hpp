// kernels/elementals/elementals.hpp: what a CPU or a GPU does to the eigenvectors of one time
// slice.
//
// It holds a few fields, each with as many colour vectors as there are eigenvectors. Field 0 is the
// eigenvectors V, and the others are made from it by steps along the links. mesons.hpp and
// baryons.hpp say which steps and sums give an elemental.
#pragma once
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/complex.hpp"
#include "gauge/gauge_field.hpp"
#include "kernels/elementals/baryon_layout.hpp"
#include "kernels/elementals/loops.hpp"

namespace quarkloom::kernels {
/// Strips that go through the lattice together fetch its vectors from memory once.
inline constexpr std::size_t most_strips_together = 8;

struct ElementalSizes {
  Triple lattice{};
  std::size_t vectors = 0;
  std::size_t fields = 1;
  std::size_t sums = 1;  // of one rank, with each momentum counted
  bool has_baryons = false;
  std::size_t piece_bytes = std::size_t{2} << 30U;  // of each factor that a GPU makes at once
};

/// v(x) -> forward U(x) v(x + d) + backward U(x - d)^dagger v(x - d), with d along `axis`.
struct LinkStep {
  int axis = 0;
  Complex forward, backward;

  bool operator==(LinkStep const&) const = default;
};

/// matrix[i, j] += coefficient times the sum over x of exp(-ip.x) V_i^dagger field_j.
struct MesonSum {
  Triple momentum{};
  Complex coefficient;
  Complex* matrix = nullptr;
};

class ElementalKernels {
 public:
  ElementalKernels() = default;
  ElementalKernels(ElementalKernels const&) = delete;
  ElementalKernels& operator=(ElementalKernels const&) = delete;
  virtual ~ElementalKernels() = default;

  /// Copies the first vectors of a slice [vector, z, y, x, colour] into field 0.
  virtual void load(std::span<Complex const> slice) = 0;
  virtual void load(std::span<gauge::SiteLinks const> links) = 0;

  /// Sets one field to a step from another, or adds that to it.
  virtual void step(LinkStep const& step, std::size_t from, std::size_t to, bool adds) = 0;

  /// For each vector v, and that h of `field`: the norm of l - (v^dagger l) v, with l = 6 v - h.
  [[nodiscard]] virtual std::vector<double> residuals(std::size_t field) = 0;

  /// With `upper_only`, the entries i > j may be left out or be wrong. The matrices are ready after
  /// finish_mesons(), but the field may change at once.
  virtual void mesons(std::size_t field, std::span<MesonSum const> sums, bool upper_only) = 0;
  virtual void finish_mesons() {}

  /// Sets [momentum, entry] to the sum over x of exp(-ip.x) det(a_i, b_j, c_k), for three fields.
  virtual void baryons(std::array<std::size_t, 3> const& fields, BaryonLayout const& layout,
                       std::span<Triple const> momenta, std::span<Complex> result) = 0;
};

/// Each entry is summed by one thread in one order, so no bit depends on the number of threads.
[[nodiscard]] std::unique_ptr<ElementalKernels> make_host_elementals(ElementalSizes const& sizes,
                                                                     int threads);

class Vendor;

[[nodiscard]] std::size_t bytes_on_gpu(ElementalSizes const& sizes);
[[nodiscard]] std::unique_ptr<ElementalKernels> make_gpu_elementals(Vendor& vendor,
                                                                    ElementalSizes const& sizes);

/// Those of the loaded vectors, against the Laplacian of the loaded links. Overwrites field 1.
[[nodiscard]] inline std::vector<double> laplacian_residuals(ElementalKernels& kernels) {
  for (int axis = 0; axis < 3; ++axis) kernels.step({axis, 1, 1}, 0, 1, axis > 0);
  return kernels.residuals(1);
}
}  // namespace quarkloom::kernels
