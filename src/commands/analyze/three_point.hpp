// commands/analyze/three_point.hpp: the matrix elements of the three-point functions that were
// named.
#pragma once
#include "commands/analyze/analyze.hpp"
#include "commands/analyze/report.hpp"

namespace quarkloom::commands {
/// Adds them to the findings, and to those `needed` the two-point functions that are not there yet.
void find_matrix_elements(std::vector<std::string> const& names,
                          ensemble::CorrelatorFiles const& files, AnalyzeOptions const& options,
                          Findings& findings, Problems& problems);
}  // namespace quarkloom::commands
