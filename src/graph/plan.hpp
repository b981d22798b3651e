// graph/plan.hpp: from sums of networks to one DAG. Knows tensors and their symmetries, no physics.
//
//   amplitudes   which states the operators are made of, and which pairs of them are needed
//   topologies   the diagrams of such a pair without their spins, and the spins as weights
//   targets      the connected networks with their labels, gathered into families of one shape
//   space        the ways to evaluate a family, with their costs
//   search       one way for each family, given what the others make
//   tables       the parts that those ways need, each with its members (spin_algebra)
//   lowering     a node for each table, in a layout that suits its users (builder)
//   fusion       fewer passes over memory
#pragma once
#include <cstddef>
#include <span>

#include "graph/dag.hpp"
#include "graph/limits.hpp"
#include "graph/savings.hpp"
#include "tensor/expressions.hpp"

namespace quarkloom::graph {
/// A DAG with the outputs of `expressions`, given the extent of each kind of edge. The same
/// arguments always give the same DAG. If the extent of a kind runs over a pool, `noises` has their
/// number, and the DAG suits graph/noises/expansion.hpp. Throws RankError and SizeError.
[[nodiscard]] Dag plan(tensor::Expressions const& expressions, std::span<std::size_t const> extents,
                       Savings savings = {}, std::span<int const> noises = {});

/// The multiply-adds of one time pair if each diagram is evaluated by itself, in its best order.
/// One piece stands for all of its shape whose spin tables have as many entries.
[[nodiscard]] double multiply_adds_unshared(tensor::Expressions const& expressions,
                                            std::span<std::size_t const> extents);
}  // namespace quarkloom::graph
