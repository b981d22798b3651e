// study/slice_sums.hpp: the sums over sites of a configuration's time slices, as a pipeline.
//
// While one slice is contracted, the next are already being read, sent and summed.
#pragma once
#include <cstdint>
#include <deque>
#include <future>
#include <map>
#include <vector>

#include "inputs/propagators.hpp"
#include "point/site_summer.hpp"

namespace quarkloom::study {
class SliceSums {
 public:
  struct Task {
    int step = 0, separation = 0;
    std::vector<int> files;  // for each propagator that the sums take
  };

  struct Slice {
    int step = -1, time = 0;
    std::vector<Complex> sums;            // [momentum][column]
    std::map<int, std::uint64_t> hashes;  // by file
  };

  /// The tasks are in the order of their steps. The destructor waits for those that are under way.
  SliceSums(inputs::Propagators const& files, point::SiteSummer& summer, std::vector<Task> tasks);

  /// Calls must not go back to an earlier step. Throws InputError if the slice is bad.
  Slice const& at(int step);

 private:
  void start_next();
  [[nodiscard]] Slice sum(Task const& task, int lane) const;

  inputs::Propagators const* files_;
  point::SiteSummer* summer_;
  std::vector<Task> tasks_;
  std::uint64_t single_precision_ =
      ~std::uint64_t{0};  // a bit for each propagator, if all its files are
  std::size_t started_ = 0;
  Slice current_;
  std::deque<std::future<Slice>> under_way_;
};
}  // namespace quarkloom::study
