#include "inputs.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "deck/deck.hpp"
#include "formats/input_writer.hpp"
#include "formats/own_layout.hpp"
#include "sample/dilution.hpp"
#include "wick/expand.hpp"

namespace quarkloom::benchmarks {
namespace {
using Values = std::vector<Complex>;

/// Scaled so that long products stay of order one.
Values random_values(std::size_t count, std::size_t n, std::minstd_rand& engine) {
  double const scale = 1 / std::sqrt(n) / std::minstd_rand::max();
  auto const draw = [&] { return scale * (2.0 * engine() - std::minstd_rand::max()); };
  Values values(count);
  for (auto& value : values) value = {draw(), draw()};
  return values;
}

/// Only the rows that a run reads. In the DeGrand-Rossi basis g5 is diagonal.
formats::PerambulatorData perambulators(Workload const& workload, std::minstd_rand& engine) {
  std::size_t const n = workload.vectors;
  formats::PerambulatorData data{{workload.nt, workload.vectors},
                                 physics::GammaBasis::degrand_rossi};
  for (int t = 0; t < workload.nt; ++t) {
    std::size_t const rows =
        std::ranges::count(workload.sources, t) > 0 ? workload.separations + 1 : 1;
    auto& values = data.sources[t] = random_values(rows * 16 * n * n, n, engine);
    for (std::size_t k = 0; k < 16 * n * n; ++k) {
      std::size_t const a = k / (4 * n * n);
      std::size_t const b = k / (n * n) % 4;
      std::size_t const mirror = ((4 * b + a) * n + k % n) * n + k / n % n;
      if (mirror < k) values[k] = (a / 2 == b / 2 ? 1.0 : -1.0) * std::conj(values[mirror]);
      if (mirror == k) values[k].imag(0);
    }
  }
  return data;
}

formats::SolutionData solutions(Workload const& workload, bool are_relative,
                                std::minstd_rand& engine) {
  constexpr auto interlace = physics::Scheme::Kind::interlace;
  formats::SolutionData data{{workload.nt, workload.vectors},
                             physics::GammaBasis::degrand_rossi,
                             {{interlace, are_relative ? workload.nt / 2 : workload.nt},
                              {},
                              {interlace, workload.vector_projectors}}};
  std::size_t const n = workload.vectors;
  for (int noise = 0; noise < (are_relative ? 2 : 5); ++noise) {
    data.noises[noise] = sample::z4_noise(data.geometry, engine());
    for (int t = 0; t < workload.nt; ++t) {
      for (int const source : are_relative ? std::vector{t} : workload.sources)
        data.solutions[{noise, data.dilution.time.projector_of(source, workload.nt), t}] =
            random_values(16 * n * workload.vector_projectors, n, engine);
    }
  }
  return data;
}

formats::InsertedData inserted_lines(Workload const& workload, std::minstd_rand& engine) {
  std::size_t const n = workload.vectors;
  formats::InsertedData data{{workload.nt, workload.vectors}, physics::GammaBasis::degrand_rossi};
  for (int const source : workload.sources) {
    for (int k = 0; k < physics::gammas * workload.separations; ++k) {
      int const separation = 1 + k / physics::gammas;
      auto& [times, values] = data.lines[formats::inserted_path(
          {"local", k % physics::gammas}, (source + separation) % workload.nt, source)];
      for (int s = 0; s <= separation; ++s) times.push_back((source + s) % workload.nt);
      values = random_values(times.size() * 16 * n * n, n, engine);
    }
  }
  return data;
}

void make_adjoint(Values& values, Values const& of, double sign, std::size_t n) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    std::size_t const mirror = k / (n * n) * n * n + k % n * n + k / n % n;
    values[k] = sign * std::conj(of[mirror]) + (&values == &of && mirror == k ? of[k] : 0.0);
  }
}

Values antisymmetrised(Values const& values, std::size_t n) {
  Values result(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    auto const at = [&](std::size_t a, std::size_t b, std::size_t c) {
      return values[((k / (n * n * n) * n + a) * n + b) * n + c];
    };
    std::size_t const a = k / (n * n) % n;
    std::size_t const b = k / n % n;
    std::size_t const c = k % n;
    result[k] = at(a, b, c) + at(b, c, a) + at(c, a, b) - at(b, a, c) - at(a, c, b) - at(c, b, a);
  }
  return result;
}

formats::ElementalData elementals(Workload const& workload, std::minstd_rand& engine) {
  Problems problems;
  auto const deck = deck::parse(workload.deck(), "deck.yaml", problems);
  problems.throw_if_any();
  wick::Matrix all;
  for (auto const& op : deck.operators) all.sinks.push_back(&op.value);

  std::size_t const n = workload.vectors;
  formats::ElementalData data{
      .nt = workload.nt, .vectors = workload.vectors, .declares_derivatives = true};
  for (auto const& elemental : wick::elementals_of({all})) {
    auto& values = data.elementals[elemental] =
        random_values(workload.nt * n * n * (elemental.rank == 3 ? n : 1), n, engine);
    if (auto const adjoint = physics::adjoint_of(elemental, {.of_mesons = true});
        adjoint && data.elementals.contains(adjoint->elemental))
      make_adjoint(values, data.elementals[adjoint->elemental], adjoint->sign, n);
    if (physics::antisymmetric_axes(elemental, {}) != 0) values = antisymmetrised(values, n);
  }
  return data;
}
}  // namespace

void write_inputs(Workload const& workload, std::filesystem::path const& folder) {
  std::minstd_rand engine(1);
  if (workload.vector_projectors == 0) {
    formats::write_perambulators(folder / "light.h5", perambulators(workload, engine));
  } else {
    formats::write_solutions(folder / "light.h5", solutions(workload, false, engine));
    formats::write_solutions(folder / "relative.h5", solutions(workload, true, engine));
  }
  if (workload.has_charm)
    formats::write_perambulators(folder / "charm.h5", perambulators(workload, engine));
  if (workload.has_currents)
    formats::write_inserted(folder / "inserted.h5", inserted_lines(workload, engine));
  formats::write_elementals(folder / "elementals.h5", elementals(workload, engine));
}
}  // namespace quarkloom::benchmarks
