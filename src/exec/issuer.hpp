// exec/issuer.hpp: walks through a program and turns it into commands, well ahead of their work.
//
// For each batch it asks the memory manager for the operands and for room for the results. An
// operand that is not in the pool first gets a command that reads it, copies it back or computes it
// again. Each command names the earlier ones that it must wait for, so the issuer itself waits only
// for a free slot, and the same program always gives the same commands.
//
// For C = A B, with A an input and B evicted to the host, it issues the read of A, the copies of
// both into the pool, and then the product, which waits for those and for the last reader of C's
// memory.
#pragma once
#include <span>

#include "exec/command.hpp"
#include "exec/program.hpp"
#include "schedule/passes.hpp"

namespace quarkloom::exec {
/// Each BatchWork::id is below this, or unique.
[[nodiscard]] std::size_t count_batch_ids(Program const& program);

Statistics issue(Program const& program, std::span<schedule::TimePair const> pairs,
                 CommandSink& sink);

/// What issue() would return. After `most_batches`, the rest is extrapolated.
[[nodiscard]] Statistics simulate(Program const& program, std::span<schedule::TimePair const> pairs,
                                  std::size_t most_batches);
}  // namespace quarkloom::exec
