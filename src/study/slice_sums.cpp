#include "study/slice_sums.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>

namespace quarkloom::study {
SliceSums::SliceSums(inputs::Propagators const& files, int quarks, point::SiteSummer& summer,
                     std::vector<int> separations)
    : files_(&files), quarks_(quarks), summer_(&summer), separations_(std::move(separations)) {
  std::uint64_t single_precision = 0;
  for (int k = 0; k < quarks; ++k) {
    if (files.single_precision(k)) single_precision |= tensor::bit(k);
  }
  auto const [x, y, z, t] = files.source();
  summer.prepare({x, y, z}, single_precision);
  for (int lane = 0; lane < summer.lanes(); ++lane) start_next();
}

void SliceSums::start_next() {
  if (started_ == separations_.size()) return;
  under_way_.push_back(std::async(std::launch::async, &SliceSums::sum, this, separations_[started_],
                                  int(started_ % summer_->lanes())));
  ++started_;
}

SliceSums::Slice const& SliceSums::at(int separation) {
  while (current_.separation != separation) {
    if (under_way_.empty()) throw std::logic_error("a time slice was asked for out of turn");
    current_ = under_way_.front().get();
    under_way_.pop_front();
    start_next();
  }
  return current_;
}

/// Bad values show in the sums, so the slow search for them is made only then.
SliceSums::Slice SliceSums::sum(int separation, int lane) const {
  int const time = (files_->source()[3] + separation) % files_->geometry().nt;
  std::vector<std::atomic<bool>> has_gaps(quarks_);
  std::vector<std::atomic<std::uint64_t>> hashes(quarks_);
  auto sums = summer_->sum(lane, [&](int quark, int first_plane, int planes, std::byte* to) {
    if (!files_->look_whole(quark, files_->read(quark, time, first_plane, planes, to)))
      has_gaps[quark] = true;
    hashes[quark] += files_->hash_planes(quark, first_plane, planes, to);
  });
  bool const finite =
      std::ranges::all_of(sums, [](Complex sum) { return std::isfinite(sum.real() + sum.imag()); });
  for (int k = 0; k < quarks_; ++k) {
    if (!finite || has_gaps[k]) files_->check_slice(k, time);
  }
  return {separation, time, std::move(sums), {hashes.begin(), hashes.end()}};
}
}  // namespace quarkloom::study
