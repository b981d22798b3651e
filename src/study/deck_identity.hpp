// study/deck_identity.hpp: all that decides a configuration's correlators, and nothing else.
#pragma once
#include "point/site_summer.hpp"
#include "provenance/identity.hpp"
#include "study/study.hpp"

namespace quarkloom::study {
/// What the deck's text means. Comments, spacing, paths, unused definitions, the source times and
/// the list of configurations do not enter.
[[nodiscard]] provenance::Identity identify_deck(Study const& study);

[[nodiscard]] provenance::Identity with_config(provenance::Identity deck, Config const& config);

/// Adds the source times, as results before format version 3 have them.
[[nodiscard]] provenance::Identity with_listed_sources(provenance::Identity deck,
                                                       std::vector<int> const& sources);

/// Adds the lattice of distillation data.
[[nodiscard]] provenance::Identity with_geometry(provenance::Identity deck,
                                                 physics::Geometry const& geometry);

/// "u, forward", for each flavor and kind of line that takes from a pool.
[[nodiscard]] std::vector<std::string> users_of(int pool, Study const& study);

/// Adds the lattice and the source of point-to-all propagators.
[[nodiscard]] provenance::Identity with_source(provenance::Identity deck,
                                               physics::Geometry const& geometry, point::Triple box,
                                               std::array<int, 4> source);

/// The box that with_source() added, or zeros.
[[nodiscard]] point::Triple box_of(provenance::Identity const& identity);
}  // namespace quarkloom::study
