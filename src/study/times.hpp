// study/times.hpp: the source times and separations of one configuration.
#pragma once
#include <vector>

#include "schedule/passes.hpp"

namespace quarkloom::study {
struct SourceTime {
  int time = 0;
  int direction = 1;  // -1 for a backward source

  auto operator<=>(SourceTime const&) const = default;
};

struct Times {
  std::vector<int> forward, backward, separations;

  /// The rows of an output: the forward ones first.
  [[nodiscard]] std::vector<SourceTime> sources() const;

  /// Distinct and sorted. Separations that differ by nt share one.
  [[nodiscard]] std::vector<schedule::TimePair> pairs(int nt) const;

  bool operator==(Times const&) const = default;
};

/// A backward source sees other tensors on the same time slices. So slice t of the reflected
/// configuration is known to the executor and to checkpoints as nt + t.
[[nodiscard]] schedule::TimePair pair_of(SourceTime source, int separation, int nt);
}  // namespace quarkloom::study
