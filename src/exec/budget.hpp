// exec/budget.hpp: makes a program from a DAG, for a device and within its memory.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>

#include "exec/executor.hpp"
#include "exec/program.hpp"

namespace quarkloom::exec {
enum class Ordering : std::uint8_t {
  best,       // for a low peak and, under the lookahead policy, for the budget
  unlimited,  // as if memory were ample, whatever the policy
  levels,     // a baseline: all steps of one depth, then a barrier
};

struct Constraints {
  kernels::BatchLimits batch_limits;
  std::size_t device_bytes = schedule::unlimited;
  std::size_t host_bytes = schedule::unlimited;
  bool pool_is_on_host = false;  // then it counts toward `host_bytes` too
  memory::Policy policy = memory::Policy::lookahead;
  Ordering ordering = Ordering::best;
};

/// No program can do with the memory on the device, or else on the host.
class BudgetError : public std::runtime_error {
 public:
  BudgetError(bool is_host, std::size_t bytes)
      : std::runtime_error("too little memory"), on_host(is_host), needed(bytes) {}

  bool on_host;
  std::size_t needed;
};

/// Throws BudgetError.
[[nodiscard]] Program fit(graph::Dag const& dag, std::span<schedule::TimePair const> pairs,
                          InputSizes const& loader, Constraints const& constraints);

/// What Executor::run() will report: exact, unless the run is so long that it is extrapolated.
[[nodiscard]] Statistics predict(Program const& program, std::span<schedule::TimePair const> pairs);
}  // namespace quarkloom::exec
