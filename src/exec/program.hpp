// exec/program.hpp: a schedule, with all that was decided about running it.
#pragma once
#include <cstddef>

#include "memory/manager.hpp"
#include "schedule/schedule.hpp"

namespace quarkloom::exec {
struct Program {
  schedule::Schedule schedule;
  int sources = 1;  // source times that are held at once
  int lanes = 1;    // sink times that go through each batch together
  memory::Manager::Settings memory;
  bool fits = true;         // whether the budget holds all that is needed at any one time
  bool recomputes = false;  // whether an evicted intermediate may be computed again
  bool barriers = false;    // whether each wave waits for all earlier ones, as a baseline does
  /// Whether inputs are converted straight into the pool. If not, they are converted into host
  /// memory, which can keep them while they are evicted.
  bool reads_into_pool = false;
  int readers = 1;
  int most_buffers = 32;  // for inputs that have been read but not converted
};

struct Statistics {
  memory::Traffic traffic;
  double multiply_adds = 0;
  std::size_t recomputations = 0;
  std::size_t reads = 0;       // of an input at one time
  std::size_t host_bytes = 0;  // for staged inputs, stored intermediates and traces

  /// Sums, except that sizes take the larger.
  Statistics& operator+=(Statistics const& other);
  /// For doing the same work `factor` times.
  [[nodiscard]] Statistics times(double factor) const;
};
}  // namespace quarkloom::exec
