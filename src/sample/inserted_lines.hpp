// sample/inserted_lines.hpp: generalised perambulators of one Wilson quark, from its solutions.
//
// The conserved current through the links from slice t to t + 1 is g4 link_sum + link_difference.
// With B = psibar(t + 1) U^dagger psi(t) and F = psibar(t) U psi(t + 1), those kernels are
// (B + F) / 2 and (B - F) / 2.
#pragma once
#include "physics/current.hpp"
#include "sample/perambulators.hpp"

namespace quarkloom::sample {
inline constexpr char const* link_sum = "link_sum";
inline constexpr char const* link_difference = "link_difference";

struct Insertions {
  std::vector<int> sources, separations;
  std::vector<physics::Bilinear>
      local;  // from source to sink, with the current at the times between
};

struct Solved {
  formats::PerambulatorData perambulators;
  /// With the conserved current at rest too, in both directions.
  formats::InsertedData inserted;
};

/// As perambulators(), with further solves from the sink times.
[[nodiscard]] Solved with_inserted_lines(gauge::GaugeField const& field,
                                         std::span<Complex const> modes, Solves const& solves,
                                         Insertions const& insertions, int threads);
}  // namespace quarkloom::sample
