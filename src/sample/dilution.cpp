#include "sample/dilution.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <span>
#include <utility>

namespace quarkloom::sample {
namespace {
/// Adds tau P rho for each projector P of spin and vector.
void add_solution(std::span<Complex const> tau, Complex const* noise, int n,
                  physics::Dilution const& dilution, std::vector<Complex>& solution) {
  int const spins = dilution.spin.projectors(physics::spins);
  int const width = dilution.vector.projectors(n);
  solution.resize(std::size_t{1} * physics::spins * spins * n * width);
  for (int row = 0; row < physics::spins * physics::spins * n; ++row) {
    int const from = row / n % physics::spins;
    int const first =
        ((row / n / physics::spins * spins + dilution.spin.projector_of(from, physics::spins)) * n +
         row % n) *
        width;
    for (int j = 0; j < n; ++j)
      solution[first + dilution.vector.projector_of(j, n)] +=
          tau[row * n + j] * noise[from * n + j];
  }
}
}  // namespace

std::vector<Complex> z4_noise(physics::Geometry const& geometry, std::uint64_t seed) {
  constexpr std::array<Complex, 4> roots{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  std::mt19937_64 engine(seed);
  std::vector<Complex> noise(std::size_t{1} * geometry.nt * physics::spins * geometry.vectors);
  std::ranges::generate(noise, [&] { return roots.at(engine() >> 62U); });
  return noise;
}

formats::SolutionData diluted(formats::PerambulatorData const& exact,
                              physics::Dilution const& dilution,
                              std::map<int, std::vector<Complex>> noises, bool at_own_times) {
  int const nt = exact.geometry.nt;
  int const n = exact.geometry.vectors;
  std::size_t const line = std::size_t{1} * physics::spins * physics::spins * n * n;
  std::set<int> incomplete;
  for (int time = 0; time < nt; ++time) {
    if (!exact.sources.contains(time)) incomplete.insert(dilution.time.projector_of(time, nt));
  }
  formats::SolutionData data{exact.geometry,    exact.basis, dilution,
                             std::move(noises), {},          exact.eigenvectors_id};
  for (auto const& [source, rows] : exact.sources) {
    int const projector = dilution.time.projector_of(source, nt);
    for (int row = 0; row < nt && !incomplete.contains(projector); ++row) {
      int const sink = (source + row) % nt;
      if (at_own_times && dilution.time.projector_of(sink, nt) != projector) continue;
      for (auto const& [number, noise] : data.noises)
        add_solution(std::span(rows).subspan(row * line, line),
                     &noise[std::size_t{1} * source * physics::spins * n], n, dilution,
                     data.solutions[{number, projector, sink}]);
    }
  }
  return data;
}
}  // namespace quarkloom::sample
