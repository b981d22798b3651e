#include "commands/sample/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/bytes.hpp"
#include "physics/derivatives.hpp"
#include "sample/laplacian.hpp"

namespace quarkloom::commands {
namespace {
constexpr int most_configs = 1000;
constexpr int smallest_extent = 4;
constexpr int largest_extent = 16;
constexpr int largest_nt = 64;
constexpr int most_vectors = 96;  // half of the modes of the smallest lattice
constexpr int most_sample_noises = 16;
constexpr int largest_sample_p2 = 12;
constexpr double tightest_tolerance = 1e-13;

struct Species {
  char const* name;
  char const* flavors;
  double kappa;
  double meson_mass;  // roughly, at that kappa
  double free_mass;
};
constexpr Species light{"light", "u, d", 0.162, 0.85, 0.1};
constexpr Species strange{"strange", "s", 0.155, 1.1, 0.3};
constexpr Species charm{"charm", "c", 0.125, 2.0, 1.0};

std::vector<int> evenly_spaced(int count, int nt) {
  std::vector<int> times(count);
  for (int k = 0; k < count; ++k) times[k] = k * nt / count;
  return times;
}

std::vector<int> stored_sources(Settings const& settings) {
  return evenly_spaced(settings.every_source ? settings.nt : settings.sources, settings.nt);
}

Quark quark_of(Species const& species, Settings const& settings) {
  sample::Solves solves{1 / (8 + 2 * species.free_mass), tightest_tolerance,
                        stored_sources(settings)};
  if (!settings.free) {
    // The residual must stay far below what is left of the quark half way round the lattice.
    double const farthest = std::exp(-species.meson_mass * settings.nt / 4);
    solves.kappa = species.kappa;
    solves.tolerance = std::clamp(1e-3 * farthest, tightest_tolerance, 1e-5);
  }
  return {species.name, species.flavors, solves};
}

void check_ranges(Settings const& settings, Problems& problems) {
  auto const check_range = [&](char const* option, int value, int least, int most, bool even) {
    if (value >= least && value <= most && (!even || value % 2 == 0)) return;
    problems.add(
        {option, fmt::format("a sample cannot have {}", value),
         fmt::format("choose {} number from {} to {}", even ? "an even" : "a", least, most)});
  };
  check_range("--seed", settings.seed, 0, std::numeric_limits<int>::max(), false);
  check_range("--configs", settings.configs, 1, most_configs, false);
  check_range("--extent", settings.extent, smallest_extent, largest_extent, true);
  check_range("--nt", settings.nt, smallest_extent, largest_nt, true);
  check_range("--vectors", settings.vectors, gauge::colours, most_vectors, false);
  check_range("--sources", settings.sources, 1, std::max(settings.nt, smallest_extent), false);
  check_range("--noises", settings.noises, 0, most_sample_noises, false);
  check_range("--max-p2", settings.max_p2, 0, largest_sample_p2, false);
  check_range("--derivatives", settings.derivatives, 0, physics::most_meson_derivatives, false);
  check_range("--baryon-derivatives", settings.baryon_derivatives, 0,
              physics::most_baryon_derivatives, false);
}

void check_free_field(Settings const& settings, Problems& problems) {
  if (settings.configs != 1) {
    problems.add({"--configs", "the free field has only one configuration",
                  "leave out --configs or --free"});
  }
  auto shells = sample::closed_shells(settings.extent);
  std::erase_if(shells, [](int count) { return count > most_vectors; });
  if (!std::ranges::binary_search(shells, settings.vectors)) {
    problems.add({"--vectors",
                  fmt::format("{} vectors split a shell of the free Laplacian, which would break "
                              "the cubic symmetry",
                              settings.vectors),
                  fmt::format("choose one of {}", fmt::join(shells, ", "))});
  }
}

std::size_t bytes_needed(Settings const& settings) {
  constexpr std::size_t copies = 3;           // the values, and the file's image as it grows
  constexpr std::size_t links_per_site = 20;  // thin, smeared, and twice in each hopping term
  std::size_t const n = settings.vectors;
  std::size_t const sites = settings.nt * settings.extent * settings.extent * settings.extent;
  std::size_t const rows = stored_sources(settings).size() * settings.nt;
  std::size_t const values =
      rows * physics::spins * physics::spins * n * n + sites * gauge::colours * n;
  // Up to four separations with eight lines, and the solutions from the source times.
  std::size_t const with_currents =
      settings.currents ? settings.sources * physics::spins * n *
                              (copies * 32 * (settings.nt / 4 + 3) * physics::spins * n +
                               sites * sample::components)
                        : 0;
  return (copies * values + with_currents) * sizeof(Complex) +
         sites * links_per_site * sizeof(gauge::ColourMatrix) +
         settings.threads * sample::solver_bytes(sites);
}
}  // namespace

void check(Settings const& settings, std::size_t memory, Problems& problems) {
  check_ranges(settings, problems);
  if (!problems.empty()) return;
  if (settings.free) check_free_field(settings, problems);
  if (std::size_t const needed = bytes_needed(settings); needed > memory) {
    problems.add({"sample",
                  fmt::format("this needs {} of memory, but only {} is free", format_bytes(needed),
                              format_bytes(memory)),
                  "choose a smaller lattice, or fewer --threads, --vectors or --sources"});
  }
}

std::vector<int> source_times(Settings const& settings) {
  return evenly_spaced(settings.sources, settings.nt);
}

sample::Insertions insertions_of(Settings const& settings) {
  // g4, and g3 g5 up to its sign.
  sample::Insertions insertions{source_times(settings), {}, {{"local", 8}, {"local", 11}}};
  if (settings.max_p2 > 0)
    insertions.local.insert(insertions.local.end(),
                            {{"local", 8, {0, 0, 1}}, {"local", 8, {0, 0, -1}}});
  // A line half way round the lattice would be its own way back.
  int const last = std::min(settings.nt / 4 + 2, settings.nt / 2 - 1);
  for (int separation = std::max(1, last - 3); separation <= last; ++separation)
    insertions.separations.push_back(separation);
  return insertions;
}

std::vector<Quark> quarks_of(Settings const& settings) {
  std::vector quarks{quark_of(light, settings)};
  if (settings.strange) quarks.push_back(quark_of(strange, settings));
  if (settings.charm) quarks.push_back(quark_of(charm, settings));
  return quarks;
}
}  // namespace quarkloom::commands
