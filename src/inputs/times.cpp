#include "inputs/times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "core/text.hpp"

namespace quarkloom::inputs {
namespace {
/// Removes and returns the values outside low ... high.
std::vector<int> take_outside(std::vector<int>& values, int low, int high) {
  auto const outside = [&](int value) { return value < low || value > high; };
  std::vector<int> taken;
  std::ranges::copy_if(values, std::back_inserter(taken), outside);
  std::erase_if(values, outside);
  return taken;
}

/// `direction` is -1 for backward sources.
void add_pairs(std::vector<int> sources, int direction, std::vector<int> separations,
               Needs const& needs, physics::Geometry const& lattice, Times& times,
               Problems& problems) {
  int const nt = lattice.nt;
  if (auto const bad = take_outside(sources, 0, nt - 1); !bad.empty()) {
    problems.add({direction > 0 ? needs.sources_place : needs.backward_place,
                  fmt::format("the lattice has nt = {}, so these are not source times: {}", nt,
                              list_integers(bad)),
                  fmt::format("choose sources from 0 to {}", nt - 1)});
  }
  if (lattice.boundary == physics::Boundary::open && !sources.empty()) {
    auto const [first, last] = std::ranges::minmax(sources);
    auto const [low, high] =
        direction > 0 ? std::pair{-first, nt - 1 - last} : std::pair{last + 1 - nt, first};
    if (auto const bad = take_outside(separations, low, high); !bad.empty()) {
      problems.add(
          {needs.separations_place,
           fmt::format("with the {}sources {} and nt = {}, these separations cross the open "
                       "time boundary: {}",
                       direction > 0 ? "" : "backward ", list_integers(sources), nt,
                       list_integers(bad)),
           fmt::format("choose separations from {} to {}, or move the sources", low, high)});
    }
  }
  times.sources.insert(sources.begin(), sources.end());
  for (int const t0 : sources) {
    for (int const dt : separations)
      times.pairs.emplace(t0, physics::wrap(t0 + direction * dt, nt));
  }
}
}  // namespace

Times check_times(Needs const& needs, physics::Geometry const& lattice, Problems& problems) {
  int const nt = lattice.nt;
  auto separations = needs.separations;
  if (auto const bad = take_outside(separations, 1 - nt, nt - 1); !bad.empty()) {
    problems.add({needs.separations_place,
                  fmt::format("the lattice has nt = {}, so these separations are too long: {}", nt,
                              list_integers(bad)),
                  fmt::format("choose separations from {} to {}", 1 - nt, nt - 1)});
  }
  Times times;
  add_pairs(needs.sources, 1, separations, needs, lattice, times, problems);
  add_pairs(needs.backward, -1, separations, needs, lattice, times, problems);
  std::set<int> slices = times.sources;
  for (auto const& [source, sink] : times.pairs) slices.insert(sink);
  times.slices.assign(slices.begin(), slices.end());
  return times;
}

std::map<int, std::set<int>> rows_of_lines(QuarkNeeds const& quark, Times const& times, int nt) {
  std::map<int, std::set<int>> rows;
  for (auto const& pair : times.pairs) {
    auto const time = [&](physics::Side side) {
      return side == physics::Side::sink ? pair.second : pair.first;
    };
    for (auto const [to, from] : quark.lines)
      rows[time(from)].insert(physics::wrap(time(to) - time(from), nt));
  }
  return rows;
}

std::map<int, std::set<int>> needed_rows(QuarkNeeds const& quark, Times const& times, int nt) {
  auto rows = rows_of_lines(quark, times, nt);
  if (quark.g5_hermitian && !quark.lines.empty()) {
    for (int const t0 : times.sources) rows[t0].insert(0);
  }
  return rows;
}
}  // namespace quarkloom::inputs
