// driver/needs.hpp: what a study needs of one configuration's files.
#pragma once
#include <filesystem>
#include <vector>

#include "driver/study.hpp"
#include "io/inputs.hpp"
#include "io/propagators.hpp"

namespace quarkloom::driver {
/// Without its lines and flavors. If it has a file for each source time, that of `source_time` is
/// opened first.
[[nodiscard]] io::QuarkNeeds quark_needs(deck::Quark const& quark, int config, int source_time);
[[nodiscard]] io::PropagatorNeeds propagator_needs(deck::Quark const& quark, int config);

/// Of a study with distillation data.
[[nodiscard]] io::Needs needs_of(Study const& study, int config);

/// The files that such a study reads.
[[nodiscard]] std::vector<std::filesystem::path> distillation_paths(Study const& study, int config);
}  // namespace quarkloom::driver
