// Point-to-all propagators: sums over the sink's lattice sites are the inputs of the plan. Times
// count from the propagators' source, which may move from one configuration to the next.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "graph/plan.hpp"
#include "inputs/propagators.hpp"
#include "study/deck_identity.hpp"
#include "study/needs.hpp"
#include "study/point_rules.hpp"

namespace quarkloom::study {
namespace {
/// If every correlator vanishes the output still needs a lattice.
std::vector<int> quarks_to_open(Study const& study, std::vector<int> const& quarks) {
  return quarks.empty() && !study.deck().quarks.empty() ? std::vector{0} : quarks;
}

std::vector<inputs::PropagatorNeeds> propagators_of(Study const& study,
                                                    point::Reduction const& reduction, int config) {
  std::vector<inputs::PropagatorNeeds> needs;
  for (int const quark : quarks_to_open(study, reduction.quarks)) {
    auto& own = needs.emplace_back(propagator_needs(study.deck().quarks[quark], config));
    own.used_spins = study.used_spins(quark);
    own.vouched = study.deck().vouched;
  }
  return needs;
}

/// The cost of one time slice, from that of its DAG.
exec::Statistics with_site_sums(exec::Statistics statistics, point::Slicing const& slicing) {
  statistics.multiply_adds += slicing.multiply_adds;
  statistics.traffic.peak_bytes += slicing.device_bytes;
  statistics.traffic.bytes_to_device += slicing.slice_bytes;
  statistics.host_bytes += slicing.host_bytes;
  return statistics;
}

/// The sums over sites get up to three quarters of the memory, and the DAG what they leave.
Compiled fit_with_site_sums(graph::Dag const& dag, point::Reduction const& reduction,
                            ConfigInputs const& opened, exec::Constraints rest) {
  auto const slicing =
      point::slice(reduction, opened.lattice().box, rest.batch_limits, rest.pool_is_on_host,
                   rest.device_bytes / 4 * 3, rest.host_bytes / 4 * 3);
  std::size_t const on_host =
      slicing.host_bytes + (rest.pool_is_on_host ? slicing.device_bytes : 0);
  rest.device_bytes -= std::min(rest.device_bytes, slicing.device_bytes);
  rest.host_bytes -= std::min(rest.host_bytes, on_host);
  try {
    return {exec::fit(dag, std::array<schedule::TimePair, 1>{}, opened, rest), slicing};
  } catch (exec::BudgetError const& error) {
    throw exec::BudgetError(error.on_host,
                            error.needed + (error.on_host ? on_host : slicing.device_bytes));
  }
}

class PropagatorInputs final : public ConfigInputs {
 public:
  PropagatorInputs(Study const& study, point::Reduction const& reduction, int config,
                   Problems& problems)
      : ConfigInputs(study.method().input_paths(config)),
        study_(&study),
        reduction_(&reduction),
        config_(config),
        files_(propagators_of(study, reduction, config), study.deck().separations.values,
               study.deck().separations.place, problems) {}

  [[nodiscard]] Lattice lattice() const override { return {files_.geometry(), files_.box()}; }
  [[nodiscard]] int time_origin() const override { return files_.source()[3]; }

  [[nodiscard]] provenance::Identity identify(provenance::Identity deck) const override {
    return with_config(
        with_source(std::move(deck), files_.geometry(), files_.box(), files_.source()), config_);
  }

  [[nodiscard]] provenance::Fingerprints fingerprints() const override { return fingerprints_; }

  exec::Outcome compute(Machine const& machine, std::span<schedule::TimePair const> pairs,
                        exec::Receiver const& receiver, exec::Heartbeat const& heartbeat) override {
    auto const& slicing = machine.compiled.slicing;
    std::uint64_t single_precision = 0;
    for (int k = 0; k < quark_count(); ++k) {
      if (files_.single_precision(k)) single_precision |= tensor::bit(k);
    }
    auto const [x, y, z, t] = files_.source();
    point::SiteSummer summer(*reduction_, slicing, {x, y, z}, single_precision, machine.device);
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
    reduction_->fill(input, sums_, blocks.front());
  }

 private:
  [[nodiscard]] int quark_count() const { return static_cast<int>(reduction_->quarks.size()); }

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
      auto const flavors = study_->flavors_of(reduction_->quarks[k]);
      if (hashes[k] != 0)
        fingerprints_[{provenance::ArrayName::Kind::propagator, flavors}].rows[time] = hashes[k];
    }
  }

  Study const* study_;
  point::Reduction const* reduction_;
  int config_;
  inputs::Propagators files_;
  provenance::Fingerprints fingerprints_;
  std::vector<Complex> sums_;  // of the time slice in hand
};

class PointToAll final : public Method {
 public:
  explicit PointToAll(Study const& study) : study_(&study) {}

  [[nodiscard]] std::optional<physics::Operator> at_source(
      physics::Operator const& op) const override {
    return point::at_one_site(op);
  }
  [[nodiscard]] bool has_one_point_functions() const override { return false; }
  /// Each entry of a spin table costs products at every site.
  [[nodiscard]] bool suits_line_counts() const override { return false; }

  void take_diagrams(Problems& problems) override {
    if (suits_propagators(*study_, problems)) reduction_ = point::reduce(study_->expansion());
  }

  [[nodiscard]] tensor::Expressions const& networks() const override {
    return reduction_.expressions;
  }
  [[nodiscard]] std::vector<std::size_t> extents(Lattice const& /*lattice*/) const override {
    return reduction_.extents;
  }

  [[nodiscard]] std::vector<std::filesystem::path> input_paths(int config) const override {
    std::vector<std::filesystem::path> paths;
    for (auto const& quark : propagators_of(*study_, reduction_, config)) {
      if (std::ranges::count(paths, quark.path) == 0) paths.push_back(quark.path);
    }
    return paths;
  }

  [[nodiscard]] std::vector<NeededInput> needed_arrays(
      int /*config*/, physics::Geometry const& /*geometry*/) const override {
    std::vector<NeededInput> all;
    all.reserve(reduction_.quarks.size());
    for (int const quark : reduction_.quarks) {
      all.push_back({{{provenance::ArrayName::Kind::propagator, study_->flavors_of(quark)},
                      study_->deck().separations.values}});
    }
    return all;
  }

  [[nodiscard]] std::unique_ptr<ConfigInputs> open(int config, Problems& problems) const override {
    return std::make_unique<PropagatorInputs>(*study_, reduction_, config, problems);
  }

  [[nodiscard]] Compiled compile(ConfigInputs const& opened,
                                 std::span<schedule::TimePair const> /*pairs*/,
                                 graph::Savings savings,
                                 exec::Constraints constraints) const override {
    return fit_with_site_sums(graph::plan(networks(), reduction_.extents, savings), reduction_,
                              opened, constraints);
  }

  /// Each time slice is a run of its own.
  [[nodiscard]] exec::Statistics predict(Compiled const& compiled,
                                         std::span<schedule::TimePair const> pairs) const override {
    return with_site_sums(exec::predict(compiled.program, pairs.first(1)), compiled.slicing)
        .times(1.0 * pairs.size());
  }

  [[nodiscard]] std::string describe_needs() const override { return {}; }

  [[nodiscard]] std::string describe_size(Lattice const& lattice) const override {
    return fmt::format("sites: {}", fmt::join(lattice.box, " x "));
  }

  [[nodiscard]] std::string describe_input(int input) const override {
    auto const [tensor, momentum] = reduction_.inputs[input];
    if (reduction_.tensors[tensor].is_constant) return "source hadron";
    return fmt::format("sink hadron\n({})", fmt::join(reduction_.momenta[momentum], ","));
  }

  [[nodiscard]] std::string describe_vanishing() const override {
    return "vanishes at a point source, so its correlators from there are zero";
  }

 private:
  Study const* study_;
  point::Reduction reduction_;
};
}  // namespace

std::unique_ptr<Method> make_point_to_all(Study const& study) {
  return std::make_unique<PointToAll>(study);
}
}  // namespace quarkloom::study
