// study/three_point/needs.hpp: what three-point functions need of a deck's inserted lines.
#pragma once
#include <map>
#include <set>
#include <string>

#include "provenance/fingerprint.hpp"
#include "study/stochastic/pools.hpp"
#include "study/three_point/insertions.hpp"
#include "study/times.hpp"

namespace quarkloom::study {
/// Adds a problem for each inserted line that the deck does not name, or that its method or its
/// backward sources cannot give.
void check_inserted(Currents const& currents, Problems& problems);

/// Adds a problem if a line of the three-point functions is stochastic, with or without its
/// current.
void refuse_stochastic_lines(Currents const& currents, PoolUses const& pools, Problems& problems);

/// Adds a problem for the insertion times that do not fit the lattice. `origin` is the slice that
/// `times` count from.
void check_insertions(Currents const& currents, Times const& times,
                      physics::Geometry const& geometry, int origin, Problems& problems);

/// Where a generalised perambulator has a row: its dataset, and the current's time slice.
[[nodiscard]] std::pair<std::string, int> locate(InsertedRow const& row, schedule::TimePair pair,
                                                 int nt);

/// The time slices of each dataset of each entry.
using NeededRows = std::map<deck::Inserted const*, std::map<std::string, std::set<int>>>;
[[nodiscard]] NeededRows needed_rows(Currents const& currents, Times const& times, int nt);

/// Those of all time pairs, whatever the lattice.
[[nodiscard]] std::set<InsertedRow> distinct_rows(Currents const& currents);

[[nodiscard]] std::vector<deck::Inserted const*> entries_in_use(Currents const& currents);

/// For `plan`.
[[nodiscard]] std::string describe_inserted(Currents const& currents);

/// `dataset` is that of locate(), or empty for a propagator, whose entry says what it is.
[[nodiscard]] provenance::ArrayName array_name(deck::Inserted const& entry, deck::Deck const& deck,
                                               std::string const& dataset);
}  // namespace quarkloom::study
