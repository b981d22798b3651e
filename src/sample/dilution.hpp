// sample/dilution.hpp: noises and their solutions, from exact perambulators.
#pragma once
#include <cstdint>

#include "formats/input_writer.hpp"

namespace quarkloom::sample {
/// [t, spin, vector], with entries of Z4.
[[nodiscard]] std::vector<Complex> z4_noise(physics::Geometry const& geometry, std::uint64_t seed);

/// With the solutions of each time projector whose times are all sources of `exact`. Those are at
/// every sink time, or with `at_own_times` only at the projector's.
[[nodiscard]] formats::SolutionData diluted(formats::PerambulatorData const& exact,
                                            physics::Dilution const& dilution,
                                            std::map<int, std::vector<Complex>> noises,
                                            bool at_own_times = false);
}  // namespace quarkloom::sample
