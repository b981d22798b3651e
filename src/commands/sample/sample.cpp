#include "commands/sample/sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "commands/sample/deck_text.hpp"
#include "core/digest.hpp"
#include "core/in_parallel.hpp"
#include "core/machine.hpp"
#include "core/progress.hpp"
#include "core/signals.hpp"
#include "files/atomic_file.hpp"
#include "formats/gauge/gauge_file.hpp"
#include "results/target.hpp"
#include "sample/dilution.hpp"
#include "sample/laplacian.hpp"
#include "sample/markov_chain.hpp"

namespace quarkloom::commands {
namespace {
namespace fs = std::filesystem;
constexpr int updates_to_thermalise = 50;
constexpr int updates_between_configs = 5;
constexpr char const* inserted_name = "light_light";

fs::path file_of(fs::path const& folder, std::string const& kind, int config) {
  return folder / fmt::format("{}_{}.{}", kind, config, kind == "gauge" ? "lime" : "h5");
}

struct NoiseKind {
  char const* ending;
  physics::Dilution dilution;
  int noises;
  bool is_relative;
};

std::vector<NoiseKind> noise_files(Settings const& settings) {
  using Kind = physics::Scheme::Kind;
  if (settings.noises == 0) return {};
  physics::Scheme const vectors{Kind::interlace, (settings.vectors + 1) / 2};
  std::vector<NoiseKind> kinds{{"_noises", {{}, {}, vectors}, settings.noises, false}};
  if (settings.every_source)
    kinds.push_back({"_relative", {{Kind::interlace, settings.nt / 2}, {}, vectors}, 2, true});
  return kinds;
}

/// The name makes the noises of each file differ from all others.
formats::SolutionData dilute(formats::PerambulatorData const& exact, NoiseKind const& kind,
                             std::string const& name, int seed) {
  std::map<int, std::vector<Complex>> noises;
  for (int number = 0; number < kind.noises; ++number) {
    auto const words = fmt::format("{} {} {}", name, seed, number);
    noises[number] = sample::z4_noise(exact.geometry, hash_bytes(std::as_bytes(std::span(words))));
  }
  return sample::diluted(exact, kind.dilution, std::move(noises), kind.is_relative);
}

void check_targets(fs::path const& deck, Settings const& settings, Problems& problems) {
  auto const check_name = [&](fs::path const& path) {
    if (problems.empty())
      results::check_target(path, results::FileKind::other, false, path.string(), problems);
  };
  fs::path const folder = deck.parent_path();
  check_name(deck);
  for (int config = 1; config <= settings.configs; ++config) {
    check_name(file_of(folder, "eigenvectors", config));
    check_name(file_of(folder, "elementals", config));
    if (settings.currents) check_name(file_of(folder, inserted_name, config));
    if (settings.has_gauge_files()) check_name(file_of(folder, "gauge", config));
    for (auto const& quark : quarks_of(settings)) {
      check_name(file_of(folder, quark.name, config));
      for (auto const& kind : noise_files(settings))
        check_name(file_of(folder, quark.name + kind.ending, config));
    }
  }
}

/// From the outside in.
std::vector<fs::path> missing_folders(fs::path const& folder) {
  std::vector<fs::path> missing;
  fs::path path;
  for (auto const& part : folder) {
    if (!files::name_is_taken(path /= part)) missing.push_back(path);
  }
  return missing;
}

sample::Solved solve_quark(gauge::GaugeField const& field, formats::EigenvectorData const& modes,
                           Quark const& quark, Settings const& settings) {
  auto const& solves = quark.solves;
  if (settings.currents && quark.name == "light")
    return sample::with_inserted_lines(field, modes.values, solves, insertions_of(settings),
                                       settings.threads);
  if (!settings.free) return {sample::perambulators(field, modes.values, solves, settings.threads)};
  auto data = sample::perambulators(field, modes.values, {solves.kappa, solves.tolerance, {0}},
                                    settings.threads);
  sample::translate_in_time(data, solves.sources);
  return {std::move(data)};
}
}  // namespace

formats::EigenvectorData eigenvectors(gauge::GaugeField const& field, int vectors, int threads) {
  formats::EigenvectorShape const shape{field.lattice.nt(), vectors, field.lattice.extents()};
  std::vector<Complex> values(shape.nt * shape.slice_size());
  gauge::GaugeField const smooth = gauge::smeared(field, sample_smearing, threads);
  in_parallel(threads, shape.nt, [&](int t) {
    throw_if_stopped();
    std::ranges::copy(sample::lowest_modes(smooth, t, vectors), &values[t * shape.slice_size()]);
  });
  return {shape, std::move(values)};
}

fs::path write_sample(fs::path const& folder, Settings const& settings,
                      MakeElementals const& make_elementals, std::ostream& log,
                      bool log_is_terminal) {
  fs::path deck = folder / "deck.yaml";
  Problems problems;
  check(settings, available_memory(), problems);
  if (problems.empty()) check_targets(deck, settings, problems);
  problems.throw_if_any();

  std::vector<fs::path> created = missing_folders(folder);
  try {
    Progress progress(log, log_is_terminal, settings.configs);
    sample::MarkovChain chain(settings.extent, settings.nt, ensemble_beta, settings.seed);
    for (int config = 1; config <= settings.configs; ++config) {
      auto const write = [&](std::string const& kind, auto const& writer) {
        writer(file_of(folder, kind, config));
        created.push_back(file_of(folder, kind, config));
      };
      int const updates = config == 1 ? updates_to_thermalise : updates_between_configs;
      if (!settings.free) chain.advance(updates, settings.threads);
      auto const modes = eigenvectors(chain.field(), settings.vectors, settings.threads);
      fs::path links;
      if (settings.has_gauge_files()) {
        write("gauge", [&](fs::path const& path) {
          formats::write_gauge_file(links = path, chain.field());
        });
      }
      write("eigenvectors",
            [&](fs::path const& path) { formats::write_eigenvectors(path, modes); });
      write("elementals",
            [&](fs::path const& path) { make_elementals(created.back(), links, path); });
      auto const id = formats::eigenvectors_id(modes);
      for (auto const& quark : quarks_of(settings)) {
        auto solved = solve_quark(chain.field(), modes, quark, settings);
        solved.perambulators.eigenvectors_id = solved.inserted.eigenvectors_id = id;
        write(quark.name, [&](fs::path const& path) {
          formats::write_perambulators(path, solved.perambulators);
        });
        for (auto const& kind : noise_files(settings)) {
          write(quark.name + kind.ending, [&](fs::path const& path) {
            formats::write_solutions(
                path, dilute(solved.perambulators, kind, path.filename(), settings.seed));
          });
        }
        if (!solved.inserted.lines.empty())
          write(inserted_name,
                [&](fs::path const& path) { formats::write_inserted(path, solved.inserted); });
      }
      progress.advance(fmt::format("configuration {}, plaquette {:.4f}", config,
                                   gauge::plaquette(chain.field())));
    }
    files::write_atomically(deck, deck_text(settings), false);
  } catch (...) {
    // Half a sample would block the next attempt.
    std::error_code ignored;
    for (; !created.empty(); created.pop_back()) fs::remove(created.back(), ignored);
    throw;
  }
  return deck;
}
}  // namespace quarkloom::commands
