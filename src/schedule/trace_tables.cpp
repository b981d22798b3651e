#include "schedule/trace_tables.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "schedule/items.hpp"
#include "tensor/interner.hpp"

namespace quarkloom::schedule {
namespace {
// A product is at full speed with this many tensors on a side. More would only keep them alive.
constexpr std::size_t enough_members = 96;
constexpr std::size_t most_nodes = 32;
constexpr double most_pairs = 1 << 18;

// One worker does a table, and the others would wait for one with more of all work than this.
constexpr double most_share = 0.1;

std::uint32_t place_in(std::vector<std::uint32_t> const& ids, std::uint32_t id) {
  return std::ranges::lower_bound(ids, id) - ids.begin();
}

class PatternFinder {
 public:
  PatternFinder(graph::Dag const& dag, TraceTables& tables)
      : dag_(&dag), tables_(&tables), patterns_(dag.couplings.size(), unknown) {
    tables.places.resize(dag.couplings.size());
  }

  std::uint32_t of(graph::CouplingId coupling) {
    if (patterns_[coupling] != unknown) return patterns_[coupling];
    std::vector<Pair> pairs;
    for (auto const& entry : dag_->entries(coupling)) pairs.emplace_back(entry.left, entry.right);
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    std::vector<std::uint32_t> words;
    for (auto const& [left, right] : pairs) words.insert(words.end(), {left, right});
    auto const [id, is_new] = ids_.intern(words);
    if (is_new) add_pattern(pairs);
    for (auto const& entry : dag_->entries(coupling)) {
      auto const at = std::ranges::lower_bound(pairs, Pair{entry.left, entry.right});
      tables_->places[coupling].push_back(places_[id][at - pairs.begin()]);
    }
    return patterns_[coupling] = id;
  }

 private:
  static constexpr std::uint32_t unknown = UINT32_MAX;

  void add_pattern(std::vector<Pair> const& pairs) {
    auto& [rectangles, starts] = tables_->patterns.emplace_back();
    rectangles = dag_->has_trace_tables ? cover_loosely(pairs) : cover_exactly(pairs, 1, 1);
    auto& places = places_.emplace_back(pairs.size());
    for (std::uint32_t k = 0; k < rectangles.size(); ++k) {
      auto const& [lefts, rights] = rectangles[k];
      starts.push_back(starts.back() + rectangles[k].size());
      for (std::uint32_t row = 0; row < lefts.size(); ++row) {
        for (std::uint32_t column = 0; column < rights.size(); ++column) {
          Pair const pair{lefts[row], rights[column]};
          auto const at = std::ranges::lower_bound(pairs, pair);
          if (at != pairs.end() && *at == pair) places[at - pairs.begin()] = {k, row, column};
        }
      }
    }
  }

  graph::Dag const* dag_;
  TraceTables* tables_;
  std::vector<std::uint32_t> patterns_;  // of each coupling
  tensor::Interner ids_;
  std::vector<std::vector<PatternPlace>> places_;  // of each pattern's pairs, in order
};

/// The most nodes that a table may have on each side.
std::array<std::size_t, 2> side_limits(graph::Dag const& dag, std::span<Pair const> pairs,
                                       TracePattern const& pattern, std::size_t step_bytes,
                                       double all_work) {
  if (!dag.has_trace_tables || pattern.rectangles.empty()) return {1, 1};
  std::size_t bytes = 1;
  std::set<NodeId> distinct_rights;
  for (auto const& [left, right] : pairs) {
    bytes = std::max({bytes, bytes_of(dag, left), bytes_of(dag, right)});
    distinct_rights.insert(right);
  }
  auto const most =
      std::min({most_nodes, step_bytes / 2 / bytes,
                static_cast<std::size_t>(std::sqrt(most_pairs / pattern.starts.back()))});
  auto const& largest = *std::ranges::max_element(pattern.rectangles, {}, &Rectangle::size);
  auto const limit = [&](std::size_t members) {
    return std::max<std::size_t>(1, std::min(most, (enough_members + members - 1) / members));
  };
  auto const rights = std::min(limit(largest.rights.size()), distinct_rights.size());
  double const work_of_row = 1.0 * rights * pattern.starts.back() * dag.elements(pairs[0].first);
  auto const rows =
      std::max<std::size_t>(2, static_cast<std::size_t>(most_share * all_work / work_of_row));
  return {std::min(rows, limit(largest.lefts.size())), rights};
}
}  // namespace

TraceTables::TraceTables(graph::Dag const& dag, std::size_t step_bytes) {
  PatternFinder finder(dag, *this);
  using Kind = std::tuple<std::uint32_t, bool, tensor::Scope, tensor::Scope, std::size_t>;
  std::map<Kind, std::vector<std::pair<Pair, std::uint32_t>>> kinds;
  for (std::uint32_t id = 0; id < dag.traces.size(); ++id) {
    auto const& trace = dag.traces[id];
    kinds[{finder.of(trace.coupling), trace.conjugate_left != trace.conjugate_right,
           dag.nodes[trace.left].scope, dag.nodes[trace.right].scope, dag.elements(trace.left)}]
        .push_back({{trace.left, trace.right}, id});
  }
  double const all_work = count_work(dag).total();
  std::vector<Pair> pairs;
  for (auto& [kind, traces] : kinds) {
    std::ranges::sort(traces);
    pairs.clear();
    for (auto const& [pair, id] : traces) pairs.push_back(pair);
    auto const [lefts, rights] =
        side_limits(dag, pairs, patterns[std::get<0>(kind)], step_bytes, all_work);
    for (auto& nodes : cover_exactly(pairs, lefts, rights)) {
      auto& table =
          all.emplace_back(TraceTable{std::move(nodes), std::get<0>(kind), std::get<1>(kind)});
      for (auto const left : table.nodes.lefts) {
        auto at = pairs.begin();
        for (auto const right : table.nodes.rights) {
          at = std::lower_bound(at, pairs.end(), Pair{left, right});
          for (; at != pairs.end() && *at == Pair{left, right}; ++at) {
            table.cells.push_back({traces[at - pairs.begin()].second,
                                   place_in(table.nodes.lefts, left),
                                   place_in(table.nodes.rights, right)});
          }
        }
      }
    }
  }
  // As the planner made them, which keeps the users of a tensor together.
  std::ranges::sort(all, {}, [](TraceTable const& table) { return table.cells.front().trace; });
}
}  // namespace quarkloom::schedule
