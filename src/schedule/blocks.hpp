// schedule/blocks.hpp: cuts tables into blocks of their members, to suit a cache or a memory
// budget.
#pragma once
#include <cstddef>
#include <functional>
#include <optional>

#include "graph/dag.hpp"

namespace quarkloom::schedule {
/// The most members that a node may have, given the bytes of one. 0 counts as 1.
using BlockLimit = std::function<std::size_t(std::size_t)>;

/// The same outputs from nodes within the limit, or nothing if all are.
[[nodiscard]] std::optional<graph::Dag> cut_into_blocks(graph::Dag const& dag,
                                                        BlockLimit const& limit);
}  // namespace quarkloom::schedule
