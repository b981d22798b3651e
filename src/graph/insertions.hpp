// graph/insertions.hpp: turns the plan of a time pair with one inserted line into that of many.
//
// A three-point function is linear in its inserted line. The planner is given one such line for
// each role, at a price so high that it contracts all else first. What is left to do for each
// further current and insertion time is a trace with that derivative.
#pragma once
#include <cstddef>

#include "graph/dag.hpp"

namespace quarkloom::graph {
/// Sums the derivatives of all diagrams of an output, if that leaves less work. Diagrams of several
/// pieces stay apart, since their other pieces are not constants.
[[nodiscard]] Dag with_summed_derivatives(Dag dag);

/// A schedule has an outer axis of time and an inner one, which are the source's and the sink's for
/// a two-point function. Here all of the time pair becomes the outer one, and the insertions the
/// inner, `copies` at a time so that their traces are one product.
///
/// Copy k of input n is input n + k * (the inputs of `dag`), and the copies' outputs follow each
/// other.
[[nodiscard]] Dag along_insertions(Dag const& dag, std::size_t copies);
}  // namespace quarkloom::graph
