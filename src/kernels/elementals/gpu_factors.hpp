// kernels/elementals/gpu_factors.hpp: the kernels that make the factors of the elementals' matrix
// products. All addresses are on the device.
#pragma once
#include <cstddef>
#include <memory>

#include "kernels/elementals/elementals.hpp"

namespace quarkloom::kernels {
/// Launches on one stream, and never waits for it. A field is [vector, z, y, x, colour].
class GpuFactors {
 public:
  struct Pair {
    int first, second;
  };

  /// `roots` has exp(-2 pi i k / L) for each k below L, along x, then y and then z.
  GpuFactors(int gpu, void* native_stream, Triple const& lattice, std::size_t vectors,
             Complex const* roots);
  GpuFactors(GpuFactors const&) = delete;
  GpuFactors& operator=(GpuFactors const&) = delete;
  ~GpuFactors();

  /// result[k * stride] = exp(-ip.x) field[k]
  void apply_phase(Complex const* field, Triple const& p, Complex* result, std::size_t stride);

  /// result[k] = the cross product in colour of the vectors of pairs[k], one from each field
  void cross(Complex const* first, Complex const* second, Pair const* pairs, std::size_t count,
             Complex* result);

  /// As the members of ElementalKernels. `links` is [axis, entry, site].
  void step(LinkStep const& step, Complex const* links, Complex const* from, Complex* to,
            bool adds);
  void residuals(Complex const* vectors, Complex const* field, double* squares);

 private:
  struct State;
  std::unique_ptr<State> state_;
};
}  // namespace quarkloom::kernels
