#include "driver/point_feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "driver/identity.hpp"
#include "driver/needs.hpp"
#include "io/propagators.hpp"

namespace quarkloom::driver {
namespace {
/// If every correlator vanishes the output still needs a lattice.
std::vector<int> quarks_to_open(Study const& study) {
  auto const& quarks = study.reduction().quarks;
  return quarks.empty() && !study.deck().quarks.empty() ? std::vector{0} : quarks;
}

std::vector<io::PropagatorNeeds> propagator_needs(Study const& study, int config) {
  std::vector<io::PropagatorNeeds> needs;
  for (int const quark : quarks_to_open(study)) {
    auto& own = needs.emplace_back(driver::propagator_needs(study.deck().quarks[quark], config));
    own.used_spins = study.used_spins(quark);
    own.vouched = study.deck().vouched;
  }
  return needs;
}

class PointFeed final : public Feed {
 public:
  PointFeed(Study const& study, int config, Problems& problems)
      : Feed(study, config),
        study_(&study),
        config_(config),
        files_(propagator_needs(study, config), study.deck().separations.values,
               study.deck().separations.place, problems) {}

  [[nodiscard]] Lattice lattice() const override { return {files_.geometry(), files_.box()}; }
  [[nodiscard]] int time_origin() const override { return files_.source()[3]; }

  [[nodiscard]] io::Identity identify(io::Identity deck) const override {
    return with_config(
        with_source(std::move(deck), files_.geometry(), files_.box(), files_.source()), config_);
  }

  [[nodiscard]] io::Fingerprints fingerprints() const override { return fingerprints_; }

  exec::Outcome compute(Machine const& machine, std::span<schedule::TimePair const> pairs,
                        exec::Receiver const& receiver, exec::Heartbeat const& heartbeat) override {
    auto const& slicing = machine.compiled.slicing;
    std::uint64_t single_precision = 0;
    for (int k = 0; k < quark_count(); ++k) {
      if (files_.single_precision(k)) single_precision |= tensor::bit(k);
    }
    auto const [x, y, z, t] = files_.source();
    point::SiteSummer summer(study_->reduction(), slicing, {x, y, z}, single_precision,
                             machine.device);
    exec::Outcome total;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      sum_slice(summer, (t + pairs[k].sink) % files_.geometry().nt);
      auto const outcome = machine.executor.run(
          *this, pairs.subspan(k, 1), [&](std::size_t, auto values) { receiver(k, values); });
      total.statistics += with_site_sums(outcome.statistics, slicing);
      total.stalls += outcome.stalls;
      total.concurrency = outcome.concurrency;
      if (!heartbeat()) break;
    }
    return total;
  }

  [[nodiscard]] std::size_t staging_size(int /*input*/) const override { return 1; }
  void read(int /*input*/, schedule::TimePair /*times*/,
            std::span<Complex> /*staging*/) const override {}

  void convert(int input, schedule::TimePair /*times*/, std::span<Complex> /*staging*/,
               std::span<Complex* const> blocks) const override {
    study_->reduction().fill(input, sums_, blocks.front());
  }

 private:
  [[nodiscard]] int quark_count() const {
    return static_cast<int>(study_->reduction().quarks.size());
  }

  /// Bad values show in the sums, so the slow search for them is made only then.
  void sum_slice(point::SiteSummer& summer, int time) {
    std::vector<std::atomic<bool>> has_gaps(quark_count());
    std::vector<std::atomic<std::uint64_t>> hashes(quark_count());
    std::mutex reading;
    sums_ = summer.sum([&](int quark, int first_plane, int planes, std::byte* to) {
      std::unique_lock lock(reading);
      auto const values = files_.read(quark, time, first_plane, planes, to);
      lock.unlock();
      if (!files_.look_whole(quark, values)) has_gaps[quark] = true;
      hashes[quark] += files_.hash_planes(quark, first_plane, planes, to);
    });
    bool const finite = std::ranges::all_of(
        sums_, [](Complex sum) { return std::isfinite(sum.real() + sum.imag()); });
    for (int k = 0; k < quark_count(); ++k) {
      if (!finite || has_gaps[k]) files_.check_slice(k, time);
      auto const flavors = study_->flavors_of(study_->reduction().quarks[k]);
      if (hashes[k] != 0)
        fingerprints_[{io::ArrayName::Kind::propagator, flavors}].rows[time] = hashes[k];
    }
  }

  Study const* study_;
  int config_;
  io::Propagators files_;
  io::Fingerprints fingerprints_;
  std::vector<Complex> sums_;  // of the time slice in hand
};
}  // namespace

std::vector<std::filesystem::path> propagator_paths(Study const& study, int config) {
  std::vector<std::filesystem::path> paths;
  for (auto const& quark : propagator_needs(study, config)) {
    if (std::ranges::count(paths, quark.path) == 0) paths.push_back(quark.path);
  }
  return paths;
}

std::unique_ptr<Feed> open_point_feed(Study const& study, int config, Problems& problems) {
  return std::make_unique<PointFeed>(study, config, problems);
}

exec::Statistics with_site_sums(exec::Statistics statistics, point::Slicing const& slicing) {
  statistics.multiply_adds += slicing.multiply_adds;
  statistics.traffic.peak_bytes += slicing.device_bytes;
  statistics.traffic.bytes_to_device += slicing.slice_bytes;
  statistics.host_bytes += slicing.host_bytes;
  return statistics;
}
}  // namespace quarkloom::driver
