// study/stage.hpp: a part of a study that has a program and time pairs of its own.
//
// Stage 0 is the two-point functions. Each further one is the three-point functions that have the
// same separations. Checkpoints know a time pair of stage k by its times plus 2 k nt: its key.
#pragma once
#include <cstddef>
#include <vector>

#include "study/times.hpp"

namespace quarkloom::study {
class Study;

struct Stage {
  Study const* study = nullptr;
  int number = 0;
  std::size_t first_quantity = 0;  // in a list of those of all stages

  /// The whole study's source times, with its own separations.
  [[nodiscard]] Times times(Times whole) const;

  [[nodiscard]] schedule::TimePair key_of(schedule::TimePair pair, int nt) const {
    return {pair.source + 2 * nt * number, pair.sink + 2 * nt * number};
  }
  [[nodiscard]] schedule::TimePair pair_of(schedule::TimePair key, int nt) const {
    return {key.source - 2 * nt * number, key.sink - 2 * nt * number};
  }
  [[nodiscard]] bool has(schedule::TimePair key, int nt) const {
    return key.source / (2 * nt) == number;
  }

  /// Of exactly these times, sorted.
  [[nodiscard]] std::vector<schedule::TimePair> keys(Times const& own, int nt) const;

  /// The most that a time pair has, and those of one.
  [[nodiscard]] std::size_t quantities() const;
  [[nodiscard]] std::size_t quantities(schedule::TimePair key, int nt) const;
};
}  // namespace quarkloom::study
