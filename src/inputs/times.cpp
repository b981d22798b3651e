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
}  // namespace

Times check_times(Needs const& needs, physics::Geometry const& lattice, Problems& problems) {
  int const nt = lattice.nt;
  Times times{needs.sources, needs.separations, {}};
  if (auto const bad = take_outside(times.sources, 0, nt - 1); !bad.empty()) {
    problems.add({needs.sources_place,
                  fmt::format("the lattice has nt = {}, so these are not source times: {}", nt,
                              list_integers(bad)),
                  fmt::format("choose sources from 0 to {}", nt - 1)});
  }
  if (auto const bad = take_outside(times.separations, 1 - nt, nt - 1); !bad.empty()) {
    problems.add({needs.separations_place,
                  fmt::format("the lattice has nt = {}, so these separations are too long: {}", nt,
                              list_integers(bad)),
                  fmt::format("choose separations from {} to {}", 1 - nt, nt - 1)});
  }
  if (lattice.boundary == physics::Boundary::open && !times.sources.empty()) {
    auto const [first, last] = std::ranges::minmax(times.sources);
    if (auto const bad = take_outside(times.separations, -first, nt - 1 - last); !bad.empty()) {
      problems.add({needs.separations_place,
                    fmt::format("with the sources {} and nt = {}, these separations cross the open "
                                "time boundary: {}",
                                list_integers(times.sources), nt, list_integers(bad)),
                    fmt::format("choose separations from {} to {}, or move the sources", -first,
                                nt - 1 - last)});
    }
  }
  std::set<int> slices(times.sources.begin(), times.sources.end());
  for (int const t0 : times.sources) {
    for (int const dt : times.separations) slices.insert(physics::wrap(t0 + dt, nt));
  }
  times.slices.assign(slices.begin(), slices.end());
  return times;
}

std::map<int, std::set<int>> rows_of_lines(QuarkNeeds const& quark, Times const& times, int nt) {
  std::map<int, std::set<int>> rows;
  for (int const t0 : times.sources) {
    for (int const dt : times.separations) {
      auto const time = [&](physics::Side side) {
        return side == physics::Side::sink ? physics::wrap(t0 + dt, nt) : t0;
      };
      for (auto const [to, from] : quark.lines)
        rows[time(from)].insert(physics::wrap(time(to) - time(from), nt));
    }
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
