// kernels/elementals/gpu_factors.hpp: the kernels that make the factors of the elementals' matrix
// products. All addresses are on the device.
#pragma once
#include <cstddef>
#include <memory>

#include "core/complex.hpp"
#include "kernels/elementals/standing_waves.hpp"

namespace quarkloom::kernels {
/// Launches on one stream, and never waits for it. A vector is [z, y, x, colour].
class GpuFactors {
 public:
  struct Pair {
    int first, second;
  };
  /// With components from 0 to below the lattice's extents.
  struct Momentum {
    int x, y, z;
  };

  /// `roots` has exp(-2 pi i k / L) for each k below L, along x, then y and then z.
  GpuFactors(int gpu, void* native_stream, Triple const& lattice, std::size_t vectors,
             Complex const* roots);
  GpuFactors(GpuFactors const&) = delete;
  GpuFactors& operator=(GpuFactors const&) = delete;
  ~GpuFactors();

  /// result[k][p] = exp(-ip.x) vectors[k]
  void apply_phases(Complex const* vectors, Momentum const* momenta, std::size_t count,
                    Complex* result);

  /// result[k] = the cross product in colour of the vectors of pairs[k]
  void cross(Complex const* vectors, Pair const* pairs, std::size_t count, Complex* result);

 private:
  struct State;
  std::unique_ptr<State> state_;
};
}  // namespace quarkloom::kernels
