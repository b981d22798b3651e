// analysis/scattering/singles.hpp: what single hadrons say of a correlator of several.
#pragma once
#include <optional>
#include <span>
#include <vector>

#include "analysis/results.hpp"

namespace quarkloom::analysis {
/// Nothing unless every operator is one hadron. `lowest` is the series of the lowest level.
[[nodiscard]] std::optional<Single> single_of(Data const& data, Series const& lowest,
                                              Results const& results);

/// The best for each hadron of a sink; none unless it has several, and all are there.
[[nodiscard]] std::vector<Single const*> singles_of(Data const& data, std::size_t sink,
                                                    std::span<Single const> singles);

/// Of a sink that has its singles; without its error.
[[nodiscard]] std::optional<FreeLevel> free_level(Data const& data, std::size_t sink,
                                                  std::span<Single const> singles);

/// Of the terms in which the lightest meson runs backward: the sink's own, and that of the sink
/// with the lowest free level, which outlasts the others.
[[nodiscard]] std::vector<Estimate> thermal_energies(Data const& data, std::size_t sink,
                                                     std::span<Single const> singles);

/// Fills in the free levels and thresholds, and notes the single hadrons that are missing.
void add_free_levels(Data const& data, std::span<Single const> singles, Results& results);
}  // namespace quarkloom::analysis
