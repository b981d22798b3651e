// commands/sample/settings.hpp: what a sample holds. See docs/sample.md.
#pragma once
#include <string>
#include <vector>

#include "core/error.hpp"
#include "gauge/stout.hpp"
#include "sample/inserted_lines.hpp"

namespace quarkloom::commands {
inline constexpr double ensemble_beta = 5.6;
inline constexpr gauge::Stout sample_smearing{4, 0.14};

struct Settings {
  bool free = false;  // unit links instead of the quenched ensemble
  int seed = 1;
  int configs = 20;
  int extent = 6;
  int nt = 16;
  int vectors = 12;
  int sources = 4;  // evenly spaced
  bool every_source = false;
  int max_p2 = 1;
  bool strange = false;
  bool charm = false;
  int threads = 1;
  bool keeps_links = false;
  int derivatives = 0, baryon_derivatives = 0;
  bool currents = false;
  int noises = 0;

  [[nodiscard]] bool has_gauge_files() const {
    return keeps_links || derivatives + baryon_derivatives > 0;
  }
};

inline constexpr Settings free_field{.free = true,
                                     .configs = 1,
                                     .extent = 4,
                                     .vectors = 21,
                                     .sources = 2,
                                     .every_source = true,
                                     .strange = true};

/// Adds what is out of range, or needs more than `memory` bytes, under the name of its option.
void check(Settings const& settings, std::size_t memory, Problems& problems);

/// Those of the deck. With `every_source`, the files have more.
[[nodiscard]] std::vector<int> source_times(Settings const& settings);

/// Of the light quark, with `currents`.
[[nodiscard]] sample::Insertions insertions_of(Settings const& settings);

struct Quark {
  std::string name, flavors;
  sample::Solves solves;
};

[[nodiscard]] std::vector<Quark> quarks_of(Settings const& settings);
}  // namespace quarkloom::commands
