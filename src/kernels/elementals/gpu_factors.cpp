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

struct ApplyPhase {
  Vectors<Number const> vectors;
  Vectors<Number> result;
  ListView<Number> roots;
  int stride, lx, ly, lz;
  int px, py, pz;  // from 0 to below the extents

  KOKKOS_FUNCTION void operator()(int at, int vector) const {
    int const site = at / 3;
    int const x = site % lx;
    int const y = site / lx % ly;
    int const z = site / lx / ly;
    result(vector * stride, at) = roots(px * x % lx) * roots(lx + py * y % ly) *
                                  roots(lx + ly + pz * z % lz) * vectors(vector, at);
  }
};

struct Cross {
  Vectors<Number const> first, second;
  Vectors<Number> result;
  ListView<GpuFactors::Pair> pairs;

  KOKKOS_FUNCTION void operator()(int site, int pair) const {
    Number const* const u = &first(pairs(pair).first, 3 * site);
    Number const* const v = &second(pairs(pair).second, 3 * site);
    Number const red = u[1] * v[2] - u[2] * v[1];
    Number const green = u[2] * v[0] - u[0] * v[2];
    result(pair, 3 * site + 2) = u[0] * v[1] - u[1] * v[0];
    result(pair, 3 * site + 1) = green;
    result(pair, 3 * site) = red;
  }
};

/// A thread keeps one row of both links in its registers, for several vectors.
struct TakeStep {
  static constexpr int vectors_per_thread = 8;

  Vectors<Number const> from, links;  // those along the axis, as [entry][site]
  Vectors<Number> to;
  Number forward, backward;
  int stride, extent;  // of the axis
  bool adds;

  KOKKOS_FUNCTION void operator()(int at, int group) const {
    int const site = at / 3;
    int const colour = at % 3;
    int const position = site / stride % extent;
    int const up = site + stride * (position + 1 < extent ? 1 : 1 - extent);
    int const down = site - stride * (position > 0 ? 1 : 1 - extent);
    auto const ahead = [&](int k) { return forward * links(3 * colour + k, site); };
    auto const behind = [&](int k) {
      return backward * conjugate_if(true, links(3 * k + colour, down));
    };
    Number const f0 = ahead(0);
    Number const f1 = ahead(1);
    Number const f2 = ahead(2);
    Number const b0 = behind(0);
    Number const b1 = behind(1);
    Number const b2 = behind(2);
    int const end = lesser(from.extent_int(0), (group + 1) * vectors_per_thread);
    for (int vector = group * vectors_per_thread; vector < end; ++vector) {
      Number const* const u = &from(vector, 3 * up);
      Number const* const v = &from(vector, 3 * down);
      Number const sum = f0 * u[0] + f1 * u[1] + f2 * u[2] + b0 * v[0] + b1 * v[1] + b2 * v[2];
      to(vector, at) = adds ? sum + to(vector, at) : sum;
    }
  }
};

/// A team for each vector.
struct SumResiduals {
  Vectors<Number const> vectors, field;
  Kokkos::View<double*, ExecutionSpace::memory_space, Unmanaged> squares;

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    int const k = team.league_rank();
    auto const image = [&](int at) { return 6.0 * vectors(k, at) - field(k, at); };
    auto const total = [&](double part) {
      team.team_reduce(Kokkos::Sum<double>(part));
      return part;
    };
    Number part{0, 0};
    for_team(team, vectors.extent_int(1),
             [&](int at) { part = part + conjugate_if(true, vectors(k, at)) * image(at); });
    Number const value{total(part.re), total(part.im)};
    double square = 0;
    for_team(team, vectors.extent_int(1), [&](int at) {
      Number const rest = image(at) - value * vectors(k, at);
      square += rest.re * rest.re + rest.im * rest.im;
    });
    square = total(square);
    Kokkos::single(Kokkos::PerTeam(team), [&] { squares(k) = square; });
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
  [[nodiscard]] Vectors<Number const> field(Complex const* data) const {
    return view(numbers(data), vectors);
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

void GpuFactors::apply_phase(Complex const* field, Triple const& p, Complex* result,
                             std::size_t stride) {
  auto const turn = use_kokkos();
  State const& state = *state_;
  auto const [lx, ly, lz] = state.lattice;
  Kokkos::parallel_for(
      "kernels::apply_phase", state.grid(3 * state.sites(), state.vectors),
      ApplyPhase{state.field(field), state.view(numbers(result), (state.vectors - 1) * stride + 1),
                 state.roots, int(stride), lx, ly, lz, (p[0] + lx) % lx, (p[1] + ly) % ly,
                 (p[2] + lz) % lz});
}

void GpuFactors::cross(Complex const* first, Complex const* second, Pair const* pairs,
                       std::size_t count, Complex* result) {
  auto const turn = use_kokkos();
  State const& state = *state_;
  Kokkos::parallel_for("kernels::cross", state.grid(state.sites(), count),
                       Cross{state.field(first), state.field(second),
                             state.view(numbers(result), count), ListView<Pair>(pairs, count)});
}

void GpuFactors::step(LinkStep const& step, Complex const* links, Complex const* from, Complex* to,
                      bool adds) {
  auto const turn = use_kokkos();
  State const& state = *state_;
  int stride = 1;
  for (int axis = 0; axis < step.axis; ++axis) stride *= state.lattice.at(axis);
  std::size_t const sites = state.sites();
  Kokkos::parallel_for(
      "kernels::step",
      state.grid(3 * state.sites(), count_parts(int(state.vectors), TakeStep::vectors_per_thread)),
      TakeStep{state.field(from),
               Vectors<Number const>(numbers(links + 9 * sites * step.axis), 9, sites),
               state.view(numbers(to), state.vectors),
               {step.forward.real(), step.forward.imag()},
               {step.backward.real(), step.backward.imag()},
               stride,
               state.lattice.at(step.axis),
               adds});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the view writes to it
void GpuFactors::residuals(Complex const* vectors, Complex const* field, double* squares) {
  auto const turn = use_kokkos();
  State const& state = *state_;
  Kokkos::parallel_for(
      "kernels::residuals",
      Kokkos::TeamPolicy<ExecutionSpace>(state.space, int(state.vectors), Kokkos::AUTO),
      SumResiduals{state.field(vectors), state.field(field),
                   decltype(SumResiduals::squares)(squares, state.vectors)});
}
}  // namespace quarkloom::kernels
