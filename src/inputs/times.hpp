// inputs/times.hpp: the time slices that a run touches.
#pragma once
#include <map>
#include <set>
#include <vector>

#include "core/error.hpp"
#include "inputs/inputs.hpp"

namespace quarkloom::inputs {
struct Times {
  std::set<int> sources;                // of either direction
  std::set<std::pair<int, int>> pairs;  // a source and a sink time
  std::vector<int> slices;              // every source and sink time, sorted
};

/// Adds a problem for times that do not fit the lattice, and returns the others.
[[nodiscard]] Times check_times(Needs const& needs, physics::Geometry const& lattice,
                                Problems& problems);

/// The rows that a quark's lines are read from, by source time.
[[nodiscard]] std::map<int, std::set<int>> rows_of_lines(QuarkNeeds const& quark,
                                                         Times const& times, int nt);

/// Those, and the rows that g5-hermiticity is checked on.
[[nodiscard]] std::map<int, std::set<int>> needed_rows(QuarkNeeds const& quark, Times const& times,
                                                       int nt);
}  // namespace quarkloom::inputs
