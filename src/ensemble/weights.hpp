// ensemble/weights.hpp: the reweighting factors of --weights.
#pragma once
#include <filesystem>
#include <span>
#include <vector>

#include "core/config.hpp"

namespace quarkloom::ensemble {
/// One for each configuration; the file may have others too. Throws InputError.
[[nodiscard]] std::vector<double> read_weights(std::filesystem::path const& path,
                                               std::span<Config const> configs);

/// Throws InputError unless their mean is clearly not zero, so that every resample can divide by
/// it.
void require_usable(std::span<double const> weights, std::string const& place);
}  // namespace quarkloom::ensemble
