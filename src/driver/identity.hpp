// driver/identity.hpp: all that decides a configuration's correlators, and nothing else.
#pragma once
#include <optional>
#include <string>

#include "driver/study.hpp"
#include "io/output.hpp"
#include "point/site_summer.hpp"

namespace quarkloom::driver {
/// What the deck's text means. Comments, spacing, paths, unused definitions and the list of
/// configurations do not enter.
[[nodiscard]] io::Identity identify_deck(Study const& study);

[[nodiscard]] io::Identity with_config(io::Identity deck, int config);

/// Adds the lattice of distillation data.
[[nodiscard]] io::Identity with_geometry(io::Identity deck, io::Geometry const& geometry);

/// Adds the lattice and the source of point-to-all propagators.
[[nodiscard]] io::Identity with_source(io::Identity deck, io::Geometry const& geometry,
                                       point::Triple box, std::array<int, 4> source);

/// The box that with_source() added, or zeros.
[[nodiscard]] point::Triple box_of(io::Identity const& identity);

/// What all configurations of one deck and ensemble have in common.
[[nodiscard]] io::Identity common_part(io::Identity identity);

/// The names of the entries of `wanted` that `found` lacks or has otherwise, or nothing.
[[nodiscard]] std::optional<std::string> difference(io::Identity const& wanted,
                                                    io::Identity const& found);
}  // namespace quarkloom::driver
