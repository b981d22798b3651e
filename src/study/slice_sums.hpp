// study/slice_sums.hpp: the sums over sites of a configuration's time slices, as a pipeline.
//
// While one slice is contracted, the next are already being read, sent and summed.
#pragma once
#include <cstdint>
#include <deque>
#include <future>
#include <vector>

#include "inputs/propagators.hpp"
#include "point/site_summer.hpp"

namespace quarkloom::study {
class SliceSums {
 public:
  struct Slice {
    int separation = -1, time = 0;
    std::vector<Complex> sums;          // [momentum][column]
    std::vector<std::uint64_t> hashes;  // of each quark
  };

  /// The separations are sorted. The destructor waits for the slices that are under way.
  SliceSums(inputs::Propagators const& files, int quarks, point::SiteSummer& summer,
            std::vector<int> separations);

  /// Calls must not go back to an earlier separation. Throws InputError if the slice is bad.
  Slice const& at(int separation);

 private:
  void start_next();
  [[nodiscard]] Slice sum(int separation, int lane) const;

  inputs::Propagators const* files_;
  int quarks_;
  point::SiteSummer* summer_;
  std::vector<int> separations_;
  std::size_t started_ = 0;
  Slice current_;
  std::deque<std::future<Slice>> under_way_;
};
}  // namespace quarkloom::study
