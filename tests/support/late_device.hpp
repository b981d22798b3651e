// support/late_device.hpp: a device on which a missing wait gives a wrong result.
#pragma once
#include <memory>

#include "kernels/contraction/device.hpp"

namespace quarkloom::support {
struct Lateness {
  int workers = 4;
  int lanes = 1;
  /// Fills a block with NaN as soon as it has been copied to the host. Earlier commands may still
  /// be reading it then, so this is only for runs with one command in flight.
  bool poisons_evicted = false;
};

/// The CPU, but all work happens only in wait(), after a random delay. Whatever a command is to
/// write holds NaN from the moment that the command is queued, as does fresh memory.
[[nodiscard]] std::unique_ptr<kernels::Device> make_late_device(Lateness lateness = {});
}  // namespace quarkloom::support
