#include "sample/perambulators.hpp"

#include <algorithm>
#include <optional>

#include "core/in_parallel.hpp"
#include "core/signals.hpp"
#include "sample/solver.hpp"

namespace quarkloom::sample {
namespace {
using physics::spins;
using Number = Pack<double, quark_lanes>;

struct Modes {
  gauge::Lattice const& lattice;
  std::span<Complex const> values;
  int vectors = static_cast<int>(values.size() / gauge::colours / lattice.sites());

  /// [site in the slice, colour]
  [[nodiscard]] Complex const* at(int t, int vector) const {
    return &values[static_cast<std::size_t>(t * vectors + vector) * gauge::colours *
                   lattice.slice_sites()];
  }
};

void set_source(Modes const& modes, int t0, int first_vector, QuarkField<double>& source) {
  int const volume = modes.lattice.slice_sites();
  for (auto& half : source) std::ranges::fill(half, Number{});
  for (int x = 0; x < volume; ++x) {
    int const site = t0 * volume + x;
    Number* spinor = &source[modes.lattice.parity(site)][site / 2 * components];
    for (int v = 0; v < std::min(group_size, modes.vectors - first_vector); ++v) {
      for (int c = 0; c < components; ++c) {
        spinor[c].set(spins * v + c / gauge::colours,
                      modes.at(t0, first_vector + v)[gauge::colours * x + c % gauge::colours]);
      }
    }
  }
}

QUARKLOOM_PACKED_LOOP void project(Modes const& modes, int t, int vector, int spin,
                                   QuarkField<double> const& field, Number& result) {
  int const volume = modes.lattice.slice_sites();
  Complex const* mode = modes.at(t, vector);
  Number sum{};
  for (int x = 0; x < volume; ++x) {
    int const site = t * volume + x;
    Number const* value =
        &field[modes.lattice.parity(site)][site / 2 * components + spin * gauge::colours];
    for (int c = 0; c < gauge::colours; ++c)
      sum.add(std::conj(mode[gauge::colours * x + c]), value[c]);
  }
  result = sum;
}

void store_columns(Modes const& modes, int t0, int first_vector, double factor,
                   QuarkField<double> const& solution, std::vector<Complex>& perambulator) {
  int const nt = modes.lattice.nt();
  int const n = modes.vectors;
  for (int row = 0; row < nt * spins; ++row) {  // separation and sink spin
    for (int i = 0; i < n; ++i) {
      Number overlaps{};
      project(modes, (t0 + row / spins) % nt, i, row % spins, solution, overlaps);
      for (int lane = 0; lane < spins * std::min(group_size, n - first_vector); ++lane) {
        perambulator[((row * spins + lane % spins) * n + i) * n + first_vector + lane / spins] =
            factor * overlaps.get(lane);
      }
    }
  }
}

struct Worker {
  explicit Worker(gauge::Lattice const& lattice)
      : solver(lattice), source(zero_field<double>(lattice)) {}

  Solver solver;
  QuarkField<double> source;
};
}  // namespace

formats::PerambulatorData perambulators(gauge::GaugeField const& field,
                                        std::span<Complex const> modes, Solves const& solves,
                                        int threads, SolutionUser const& use) {
  Modes const basis{field.lattice, modes};
  int const nt = field.lattice.nt();
  int const n = basis.vectors;
  formats::PerambulatorData data{{nt, n, physics::Boundary::antiperiodic},
                                 physics::GammaBasis::degrand_rossi};
  for (int const t0 : solves.sources) data.sources[t0].resize(nt * spins * spins * n * n);

  WilsonOperator const wilson(field, solves.kappa);
  std::vector<std::optional<Worker>> workers(threads);
  int const groups = (n + group_size - 1) / group_size;
  in_parallel(threads, groups * static_cast<int>(solves.sources.size()), [&](int task, int id) {
    throw_if_stopped();
    int const t0 = solves.sources[task / groups];
    int const first_vector = task % groups * group_size;
    auto& [solver, source] = workers[id] ? *workers[id] : workers[id].emplace(field.lattice);
    set_source(basis, t0, first_vector, source);
    auto const& solution = solver.solve(wilson, source, solves.tolerance);
    store_columns(basis, t0, first_vector, 2 * solves.kappa, solution, data.sources.at(t0));
    if (use) use(t0, task % groups, solution);
  });
  return data;
}

void translate_in_time(formats::PerambulatorData& data, std::vector<int> const& sources) {
  auto const from_zero = data.sources.at(0);
  std::size_t const row_size = from_zero.size() / data.geometry.nt;
  for (int const t0 : sources) {
    auto& values = data.sources[t0] = from_zero;
    // The last t0 rows now cross the boundary.
    for (auto& value : std::span(values).last(t0 * row_size)) value = -value;
  }
}

std::size_t solver_bytes(std::size_t sites) {
  return sites * (Solver::bytes_per_site + components * sizeof(Number));
}
}  // namespace quarkloom::sample
