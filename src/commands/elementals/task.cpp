#include "commands/elementals/task.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "kernels/elementals/at_rest.hpp"
#include "kernels/elementals/baryons.hpp"
#include "physics/derivatives.hpp"
#include "study/study.hpp"

namespace quarkloom::commands {
namespace {
constexpr int most_stout_steps = 1000;

void check_limits(ElementalOptions const& options) {
  Problems problems;
  auto const check = [&](char const* option, char const* what, int value, int most) {
    if (value >= 0 && value <= most) return;
    problems.add({option, fmt::format("{} is {}", what, value),
                  fmt::format("give an integer from 0 to {}", most)});
  };
  check("--max-p2", "the largest p^2", options.max_p2, largest_p2);
  check("--baryon-max-p2", "the largest p^2", options.baryon_max_p2.value_or(0), largest_p2);
  check("--derivatives", "their number", options.derivatives, physics::most_meson_derivatives);
  check("--baryon-derivatives", "their number", options.baryon_derivatives.value_or(0),
        physics::most_baryon_derivatives);
  check("--stout-steps", "their number", options.stout.steps, most_stout_steps);
  if (double const rho = options.stout.rho;
      std::isnan(rho) || rho < 0 || rho > gauge::largest_rho) {
    problems.add({"--stout-rho", fmt::format("rho is {}", rho),
                  fmt::format("give a number from 0 to {}", gauge::largest_rho)});
  }
  if (!(options.max_residual > 0)) {
    problems.add({"--max-residual", fmt::format("the limit is {}", options.max_residual),
                  "give a positive number; 12 lets all vectors pass"});
  }
  problems.throw_if_any();
}

void check_lattice(ElementalOptions const& options, ElementalTask const& task) {
  auto const& shape = task.input.shape;
  auto const refuse = [&](std::string const& place, std::string const& lattice) {
    throw InputError(
        Problem{place,
                fmt::format("the lattice is {}, but that of {} is {} x {}", lattice,
                            task.input.place, fmt::join(shape.lattice, " x "), shape.nt),
                "use that of the eigenvectors; extents are listed as x, y, z and t"});
  };
  if (options.lattice && options.lattice != shape.lattice)
    refuse("--lattice", fmt::format("{}", fmt::join(*options.lattice, " x ")));
  if (auto const& links = task.links;
      links && (links->lattice != shape.lattice || links->nt != shape.nt))
    refuse(links->path.string(),
           fmt::format("{} x {}", fmt::join(links->lattice, " x "), links->nt));
}

/// A component beyond half the lattice's extent is the same wave as a smaller one.
bool fits(physics::Momentum const& p, gauge::Extents const& lattice) {
  return std::ranges::equal(p, lattice,
                            [](int n, int extent) { return 2 * std::abs(n) <= extent; });
}

void add_datasets(int rank, int derivatives, int max_p2, ElementalTask& task) {
  int const reach = static_cast<int>(std::sqrt(max_p2));
  int const side = 2 * reach + 1;
  for (auto const& name : physics::stored_names(rank, derivatives)) {
    for (int k = 0; k < side * side * side; ++k) {
      physics::Momentum const p{k / side / side - reach, k / side % side - reach, k % side - reach};
      if (physics::squared(p) <= max_p2 && fits(p, task.input.shape.lattice))
        task.datasets.push_back({rank, name, p});
    }
  }
}

/// Adds what lets a run tell whether the file belongs to its perambulators; see
/// inputs/conventions.hpp.
void add_probes(ElementalTask& task) {
  std::string const local(physics::local_elemental);
  std::vector<physics::Elemental> probes{
      {2, local, {1, 0, 0}}, {2, local, {0, 1, 0}}, {2, local, {0, 0, 1}}};
  if (std::ranges::count(task.datasets, 3, &physics::Elemental::rank) > 0)
    probes.push_back({3, local, {}});
  for (auto const& probe : probes) {
    if (fits(probe.momentum, task.input.shape.lattice) &&
        std::ranges::count(task.datasets, probe) == 0)
      task.datasets.push_back(probe);
  }
}

/// Each with a place where the deck uses it.
std::map<physics::Elemental, std::string> elementals_of(study::Study const& study) {
  std::map<physics::Elemental, std::string> all;
  for (auto const& stage : study.stages()) {
    for (std::size_t k = 0; !study.deck().point_to_all && k < stage.study->elementals().size(); ++k)
      all.try_emplace(stage.study->elementals()[k], stage.study->elemental_places()[k]);
  }
  return all;
}

/// Returns the deck's number of vectors, if it has one.
std::optional<int> add_datasets(std::filesystem::path const& path, ElementalTask& task) {
  study::Options without_files;
  without_files.stated.nt = task.input.shape.nt;
  study::Study const study(path, without_files);
  auto const& deck = study.deck();
  auto const mesons = physics::stored_names(2, physics::most_meson_derivatives);
  Problems problems;
  for (auto const& need : elementals_of(study)) {
    auto const& elemental = need.first;
    auto const& [rank, name, p] = elemental;
    if (rank == 2 && !deck.elementals_layout.is_own()) continue;
    auto const refuse = [&](std::string const& cause, char const* remedy) {
      problems.add({need.second, cause, remedy});
    };
    if (rank == 2 ? std::ranges::count(mesons, name) == 0 : !physics::words_of(rank, name)) {
      refuse(fmt::format("the {} cannot be computed", name_of(elemental)),
             "use local, or the derivatives that docs/elementals.md names");
    } else if (name != physics::local_elemental && !task.links) {
      problems.add({"--deck", "its derivatives need the gauge field", "name that with --gauge"});
    } else if (!fits(p, task.input.shape.lattice)) {
      refuse(fmt::format("the momentum {} is beyond half the lattice's extent", list_momenta({p})),
             "use the smaller one that is the same wave");
    }
    task.datasets.push_back(elemental);
  }
  if (task.datasets.empty())
    problems.add(
        {path.string(), "the deck needs no elementals in our format", "name another deck"});
  problems.throw_if_any();
  add_probes(task);
  return deck.vectors;
}
}  // namespace

ElementalTask make_task(ElementalOptions const& options) {
  check_limits(options);
  ElementalTask task{.stout = options.stout, .max_residual = options.max_residual};
  if (!options.gauge.empty()) task.links = formats::open_gauge_file(options.gauge);
  task.input = options.format->open_eigenvectors(
      options.eigenvectors, task.links ? task.links->lattice : options.lattice);
  check_lattice(options, task);

  int vectors = task.input.shape.vectors;
  if (!options.deck.empty()) {
    vectors = add_datasets(options.deck, task).value_or(vectors);
  } else {
    add_datasets(2, options.derivatives, options.max_p2, task);
    if (options.baryons || options.baryon_max_p2 || options.baryon_derivatives) {
      add_datasets(3, options.baryon_derivatives.value_or(0),
                   options.baryon_max_p2.value_or(options.max_p2), task);
    }
  }
  std::ranges::sort(task.datasets);

  vectors = options.vectors.value_or(vectors);
  if (vectors < 1 || vectors > task.input.shape.vectors) {
    throw InputError(Problem{options.vectors ? "--vectors" : options.deck.string(),
                             fmt::format("{} vectors are asked for, and {} has {}", vectors,
                                         task.input.place, task.input.shape.vectors),
                             fmt::format("give a number from 1 to {}", task.input.shape.vectors)});
  }
  if (vectors < 3 && task.datasets.back().rank == 3) {
    throw InputError(Problem{"--baryons", fmt::format("a baryon of {} vectors vanishes", vectors),
                             "use at least 3 vectors"});
  }
  task.vectors = vectors;
  return task;
}

kernels::ElementalSizes ElementalTask::sizes() const {
  kernels::ElementalSizes sizes{input.shape.lattice, vectors, links ? 2U : 1U};
  std::map<std::string, std::size_t> counts;  // of each baryon, and of all mesons
  for (auto const& [rank, name, momentum] : datasets) {
    std::size_t const letters = std::ranges::count_if(name, [](char c) { return c >= 'x'; });
    sizes.fields = std::max(sizes.fields, 1 + letters);
    sizes.sums = std::max(sizes.sums, ++counts[rank == 2 ? "" : name]);
    sizes.has_baryons = rank == 3;
  }
  return sizes;
}

double ElementalTask::bytes(int threads) const {
  auto const n = static_cast<double>(vectors);
  std::map<std::pair<int, std::string>, double> momenta;
  for (auto const& [rank, name, momentum] : datasets) ++momenta[{rank, name}];
  double mesons = input.shape.lattice[2] * n * kernels::most_rights_at_rest;
  double baryons = 0;
  double sums = 0;
  for (auto const& [kind, count] : momenta) {
    auto const& [rank, name] = kind;
    // Each may have an adjoint that was not asked for.
    if (rank == 2) mesons += 2 * count * n * n;
    if (rank == 3) baryons = std::max(baryons, count * kernels::layout_of(name, vectors).size());
    sums = std::max(sums, 2 * kernels::most_strips_together * kernels::lanes * count *
                              (rank == 2 ? kernels::lanes : n));
  }
  // The links of a site take as much as 12 vectors, and are read, smeared and kept.
  double const slices = (input.shape.vectors + sizes().fields * (n + 16) + (links ? 4 * 12 : 0)) *
                        input.shape.vector_size();
  return sizeof(Complex) * (slices + mesons + baryons + threads * sums);
}
}  // namespace quarkloom::commands
