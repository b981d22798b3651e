// commands/analyze/report.hpp: the results of `analyze`, as JSON and as it prints them. See
// docs/analysis.md.
#pragma once
#include <span>
#include <string>

#include "plot/figures.hpp"

namespace quarkloom::commands {
[[nodiscard]] std::string to_json(plot::Analysed const& one);

/// Each under its name in "correlators".
[[nodiscard]] std::string to_json(std::span<plot::Analysed const> all);

[[nodiscard]] std::string summarise(plot::Analysed const& one);

/// A line for each correlator.
[[nodiscard]] std::string tabulate(std::span<plot::Analysed const> all);
}  // namespace quarkloom::commands
