// commands/elementals/elementals.hpp: the command that computes elementals from eigenvectors.
#pragma once
#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <optional>

#include "comm/job.hpp"
#include "formats/format.hpp"
#include "gauge/stout.hpp"
#include "kernels/elementals/elementals.hpp"

namespace quarkloom::commands {
inline constexpr int largest_p2 = 100;

struct ElementalOptions {
  std::filesystem::path eigenvectors, output;
  int max_p2 = 0;
  bool baryons = false;
  std::optional<int> baryon_max_p2;  // max_p2 if empty; implies baryons
  formats::Format const* format = &formats::own_format();
  std::optional<int> vectors, threads;
  bool overwrite = false;
  std::filesystem::path deck;  // then it names the elementals, in place of the limits
  formats::KnownLattice lattice;

  std::filesystem::path gauge;  // the rest of this group needs one
  gauge::Stout stout;
  int derivatives = 0;
  std::optional<int> baryon_derivatives;  // implies baryons
  double max_residual = 1e-4;

  kernels::Vendor* gpu = nullptr;  // used if it has room
  bool handles_signals = false;    // removes the unfinished file when told to stop

  std::ostream* out = nullptr;  // for a summary, unless null
  std::ostream* progress = nullptr;
  bool progress_is_terminal = false;
};

/// Collective. The output appears whole or not at all, and its values do not depend on the numbers
/// of ranks and threads. All ranks throw the same error.
void make_elementals(ElementalOptions const& options, comm::Job& job);
}  // namespace quarkloom::commands
