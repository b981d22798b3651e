// sample/perambulators.hpp: V^dagger D^-1 V for Wilson's operator D = (1 - kappa H) / (2 kappa).
#pragma once
#include <functional>
#include <span>
#include <vector>

#include "formats/input_writer.hpp"
#include "sample/wilson.hpp"

namespace quarkloom::sample {
struct Solves {
  double kappa;
  double tolerance;  // of the true residual, relative to the source
  std::vector<int> sources;
};

/// Lane 4 v + s of a solution has the source of spin s and of its group's vector v.
inline constexpr int group_size = quark_lanes / physics::spins;

/// Takes the solution of (1 - kappa H) for a source time and a group. Any thread may call it.
using SolutionUser = std::function<void(int, int, QuarkField<double> const&)>;

/// `modes` is [t, vector, z, y, x, colour]. The result has every sink time.
[[nodiscard]] formats::PerambulatorData perambulators(gauge::GaugeField const& field,
                                                      std::span<Complex const> modes,
                                                      Solves const& solves, int threads,
                                                      SolutionUser const& use = {});

/// Derives these source times from source time 0, where links and modes are the same on every
/// slice.
void translate_in_time(formats::PerambulatorData& data, std::vector<int> const& sources);

/// What one thread of perambulators() works in.
[[nodiscard]] std::size_t solver_bytes(std::size_t sites);
}  // namespace quarkloom::sample
