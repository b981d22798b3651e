#include "study/slice_sums.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>

#include "files/complex_array.hpp"

namespace quarkloom::study {
SliceSums::SliceSums(inputs::Propagators const& files, point::SiteSummer& summer,
                     std::vector<Task> tasks)
    : files_(&files), summer_(&summer), tasks_(std::move(tasks)) {
  for (auto const& task : tasks_) {
    for (int k = 0; k < std::ssize(task.files); ++k) {
      if (!files.single_precision(task.files[k])) single_precision_ &= ~tensor::bit(k);
    }
  }
  auto const [x, y, z, t] = files.source();
  summer.prepare({x, y, z}, single_precision_);
  for (int lane = 0; lane < summer.lanes(); ++lane) start_next();
}

void SliceSums::start_next() {
  if (started_ == tasks_.size()) return;
  under_way_.push_back(std::async(std::launch::async, &SliceSums::sum, this, tasks_[started_],
                                  int(started_ % summer_->lanes())));
  ++started_;
}

SliceSums::Slice const& SliceSums::at(int step) {
  while (current_.step != step) {
    if (under_way_.empty()) throw std::logic_error("a time slice was asked for out of turn");
    current_ = under_way_.front().get();
    under_way_.pop_front();
    start_next();
  }
  return current_;
}

/// Bad values show in the sums, so the slow search for them is made only then.
SliceSums::Slice SliceSums::sum(Task const& task, int lane) const {
  Slice slice{task.step, (files_->source()[3] + task.separation) % files_->geometry().nt};
  std::vector<std::atomic<bool>> has_gaps(task.files.size());
  std::vector<std::atomic<std::uint64_t>> hashes(task.files.size());
  slice.sums = summer_->sum(lane, [&](int propagator, int first_plane, int planes, std::byte* to) {
    int const file = task.files[propagator];
    auto const raw = files_->read(file, slice.time, first_plane, planes, to);
    if (!files_->look_whole(file, raw)) has_gaps[propagator] = true;
    hashes[propagator] += files_->hash_planes(file, first_plane, planes, to);
    if (files_->single_precision(file) && !tensor::has(single_precision_, propagator))
      files::widen_in_place(
          {reinterpret_cast<Complex*>(to), raw.size() / sizeof(std::complex<float>)});
  });
  bool const finite = std::ranges::all_of(
      slice.sums, [](Complex sum) { return std::isfinite(sum.real() + sum.imag()); });
  for (std::size_t k = 0; k < task.files.size(); ++k) {
    if (!finite || has_gaps[k]) files_->check_slice(task.files[k], slice.time);
    if (hashes[k] != 0) slice.hashes[task.files[k]] = hashes[k];
  }
  return slice;
}
}  // namespace quarkloom::study
