// schedule/trace_tables.hpp: gathers the DAG's traces into dense tables, which are matrix products.
//
// The pairs of members that a trace needs are covered by rectangles, its pattern. The pairs of
// nodes that have traces of one pattern are covered by rectangles too. Each of those with each of
// the pattern's is one table for the kernel.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/dag.hpp"
#include "schedule/rectangles.hpp"

namespace quarkloom::schedule {
struct TracePattern {
  std::vector<Rectangle> rectangles;   // of members
  std::vector<std::size_t> starts{0};  // the pairs before each, and then all
};

/// Where a pattern has the two members of a coupling's entry.
struct PatternPlace {
  std::uint32_t rectangle = 0, row = 0, column = 0;
};

struct TraceTable {
  struct Cell {
    std::uint32_t trace = 0, row = 0, column = 0;
  };

  Rectangle nodes;
  std::uint32_t pattern = 0;
  bool is_mixed = false;  // whether just one side is conjugated
  std::vector<Cell> cells;
};

struct TraceTables {
  /// The nodes of a table take at most `step_bytes`, if two nodes do.
  TraceTables(graph::Dag const& dag, std::size_t step_bytes);
  TraceTables() = default;

  /// The products of two members that a table takes.
  [[nodiscard]] std::size_t pairs(TraceTable const& table) const {
    return table.nodes.size() * patterns[table.pattern].starts.back();
  }

  std::vector<TraceTable> all;
  std::vector<TracePattern> patterns;
  std::vector<std::vector<PatternPlace>> places;  // for each entry of each coupling of a trace
};
}  // namespace quarkloom::schedule
