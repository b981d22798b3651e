// sample/perambulators.hpp: V^dagger D^-1 V for Wilson's operator D = (1 - kappa H) / (2 kappa).
#pragma once
#include <span>
#include <vector>

#include "formats/input_writer.hpp"
#include "gauge/gauge_field.hpp"

namespace quarkloom::sample {
struct Solves {
  double kappa;
  double tolerance;  // of the true residual, relative to the source
  std::vector<int> sources;
};

/// `modes` is [t, vector, z, y, x, colour]. The result has every sink time.
[[nodiscard]] formats::PerambulatorData perambulators(gauge::GaugeField const& field,
                                                      std::span<Complex const> modes,
                                                      Solves const& solves, int threads);

/// Derives these source times from source time 0, where links and modes are the same on every
/// slice.
void translate_in_time(formats::PerambulatorData& data, std::vector<int> const& sources);

/// What one thread of perambulators() works in.
[[nodiscard]] std::size_t solver_bytes(std::size_t sites);
}  // namespace quarkloom::sample
