#include "kernels/elementals/gpu_factors.hpp"

#include "kernels/back_end/kokkos_session.hpp"
#include "kernels/contraction/gpu/teams.hpp"

namespace quarkloom::kernels {
namespace {
/// [vector][site and colour]
template <class Entry>
using Vectors = Kokkos::View<Entry**, Kokkos::LayoutRight, ExecutionSpace::memory_space, Unmanaged>;

/// Neighbouring threads have neighbouring values of the first index.
using Grid = Kokkos::MDRangePolicy<ExecutionSpace,
                                   Kokkos::Rank<2, Kokkos::Iterate::Left, Kokkos::Iterate::Left>,
                                   Kokkos::IndexType<int>>;

struct ApplyPhases {
  Vectors<Number const> vectors;
  Vectors<Number> result;
  ListView<GpuFactors::Momentum> momenta;
  ListView<Number> roots;
  int lx, ly, lz;

  KOKKOS_FUNCTION void operator()(int at, int vector) const {
    int const site = at / 3;
    int const x = site % lx;
    int const y = site / lx % ly;
    int const z = site / lx / ly;
    Number const value = vectors(vector, at);
    for (int k = 0; k < int(momenta.size()); ++k) {
      auto const p = momenta(k);
      result(vector * momenta.size() + k, at) =
          roots(p.x * x % lx) * roots(lx + p.y * y % ly) * roots(lx + ly + p.z * z % lz) * value;
    }
  }
};

struct Cross {
  Vectors<Number const> vectors;
  Vectors<Number> result;
  ListView<GpuFactors::Pair> pairs;

  KOKKOS_FUNCTION void operator()(int site, int pair) const {
    Number const* const u = &vectors(pairs(pair).first, 3 * site);
    Number const* const v = &vectors(pairs(pair).second, 3 * site);
    Number const red = u[1] * v[2] - u[2] * v[1];
    Number const green = u[2] * v[0] - u[0] * v[2];
    result(pair, 3 * site + 2) = u[0] * v[1] - u[1] * v[0];
    result(pair, 3 * site + 1) = green;
    result(pair, 3 * site) = red;
  }
};

Number const* numbers(Complex const* data) { return reinterpret_cast<Number const*>(data); }
Number* numbers(Complex* data) { return reinterpret_cast<Number*>(data); }
}  // namespace

struct GpuFactors::State {
  ExecutionSpace space;
  Triple lattice;
  ListView<Number> roots;
  std::size_t vectors;

  [[nodiscard]] int sites() const { return lattice[0] * lattice[1] * lattice[2]; }

  template <class Entry>
  [[nodiscard]] Vectors<Entry> view(Entry* data, std::size_t count) const {
    return Vectors<Entry>(data, count, 3 * std::size_t(sites()));
  }

  [[nodiscard]] Grid grid(int fast, std::size_t slow) const {
    return {space, {0, 0}, {fast, int(slow)}, {128, 1}};
  }
};

GpuFactors::GpuFactors(int gpu, void* native_stream, Triple const& lattice, std::size_t vectors,
                       Complex const* roots) {
  auto const turn = use_kokkos(gpu);
  state_ = std::make_unique<State>(
      State{space_on<ExecutionSpace>(native_stream), lattice,
            ListView<Number>(numbers(roots), lattice[0] + lattice[1] + lattice[2]), vectors});
}

GpuFactors::~GpuFactors() {
  auto const turn = use_kokkos();
  state_.reset();
}

void GpuFactors::apply_phases(Complex const* vectors, Momentum const* momenta, std::size_t count,
                              Complex* result) {
  auto const turn = use_kokkos();
  State const& state = *state_;
  Kokkos::parallel_for("kernels::apply_phases", state.grid(3 * state.sites(), state.vectors),
                       ApplyPhases{state.view(numbers(vectors), state.vectors),
                                   state.view(numbers(result), state.vectors * count),
                                   ListView<Momentum>(momenta, count), state.roots,
                                   state.lattice[0], state.lattice[1], state.lattice[2]});
}

void GpuFactors::cross(Complex const* vectors, Pair const* pairs, std::size_t count,
                       Complex* result) {
  auto const turn = use_kokkos();
  State const& state = *state_;
  Kokkos::parallel_for("kernels::cross", state.grid(state.sites(), count),
                       Cross{state.view(numbers(vectors), state.vectors),
                             state.view(numbers(result), count), ListView<Pair>(pairs, count)});
}
}  // namespace quarkloom::kernels
