#include "campaign/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

#include "campaign/pair_values.hpp"
#include "campaign/result_buffer.hpp"
#include "campaign/result_store.hpp"
#include "campaign/stop_monitor.hpp"
#include "comm/together.hpp"
#include "comm/units.hpp"
#include "core/message.hpp"
#include "hdf5/hdf5.hpp"

namespace quarkloom::campaign {
namespace {
using schedule::TimePair;

/// The pairs that a configuration lacks, in the order that a program with `sources` takes them.
struct Missing {
  std::vector<TimePair> pairs;
  std::vector<std::size_t> groups;

  Missing(std::vector<TimePair> const& all, std::vector<TimePair> const& saved, int sources) {
    std::ranges::set_difference(all, saved, std::back_inserter(pairs));
    for (auto first = pairs.begin(); first != pairs.end();) {
      auto end = first;
      for (int k = 0; k < sources && end != pairs.end(); ++k) {
        end = std::ranges::upper_bound(end, pairs.end(), end->source, {}, &TimePair::source);
      }
      std::ranges::stable_sort(first, end, {}, &TimePair::sink);
      groups.push_back(end - first);
      first = end;
    }
  }
};

/// A configuration's files, as this rank finds them now.
class Opened {
 public:
  Opened(Campaign const& campaign, int config)
      : study_(&campaign.study),
        config_(config),
        stamps_(stamp_inputs(campaign.study, config)),
        inputs_(campaign.study.reopen(config, campaign.status.lattice)),
        store_(campaign.study, config, inputs_->identify(campaign.study.identity())) {}

  [[nodiscard]] int config() const { return config_; }
  [[nodiscard]] study::ConfigInputs& opened() const { return *inputs_; }
  [[nodiscard]] bool is_finished() const { return store_.finished().has_value(); }

  void save(results::PairValues values) {
    auto const turn = hdf5::take_turn();
    if (!values.empty()) store_.save(std::move(values), fingerprints());
  }

  /// Writes the output if these values and the checkpoints hold all the pairs, and otherwise saves
  /// them. Returns whether there is an output.
  bool complete(results::PairValues values, std::size_t pairs) {
    auto all = store_.saved(inputs_->lattice().geometry, fingerprints());
    values.merge(all.values);
    if (values.size() < pairs) {
      if (is_finished()) return true;
      if (!values.empty()) store_.save(std::move(values), std::move(all.fingerprints));
      return false;
    }
    auto output = make_output(*study_, config_, *inputs_, values);
    output.fingerprints = all.fingerprints;
    try {
      store_.complete(std::move(output));
    } catch (std::system_error const&) {
      // A checkpoint is smaller than the output, and may still fit.
      store_.save(std::move(values), std::move(all.fingerprints));
      throw;
    }
    return true;
  }

 private:
  static Stamps stamp_inputs(study::Study const& study, int config) {
    Stamps stamps;
    for (auto const& path : study.method().input_paths(config)) stamps.before_reading(path);
    return stamps;
  }

  /// Throws InputError if a file has been written to meanwhile.
  [[nodiscard]] provenance::Fingerprints fingerprints() const {
    inputs_->require_unchanged();
    auto all = inputs_->fingerprints();
    for (auto& [name, fingerprint] : all) {
      auto const location = ArrayLocation::find(study_->deck(), config_, name).value();
      fingerprint.origin = location.origin();
      fingerprint.stamp = stamps_.taken(location.file());
    }
    return all;
  }

  study::Study const* study_;
  int config_;
  Stamps stamps_;
  std::unique_ptr<study::ConfigInputs> inputs_;
  ResultStore store_;
};

class Rank {
 public:
  Rank(Campaign const& campaign, comm::Job& job, Console const& console, int sources)
      : campaign_(&campaign),
        job_(&job),
        sources_(sources),
        pairs_(time_pairs(campaign.study, campaign.status.lattice.geometry.nt)),
        buffer_(element_outputs(campaign.study), campaign.options.checkpoint),
        monitor_(job, console, count_missing(), campaign.start, campaign.options.walltime) {}

  void run(kernels::Device& device, Report& report) {
    job_->make_counters(first_of_configs + 3 * unfinished().size());
    std::exception_ptr error;
    try {
      take_units(device);
    } catch (std::exception const&) {
      error = std::current_exception();
      monitor_.stop_all();
    }
    monitor_.flush();
    comm::agree_on(*job_, error, [&] { monitor_.look(); });
    monitor_.flush();
    comm::together(*job_, [&] { sweep(); });
    for (auto const& text : job_->gather((MessageWriter() << outcome_ << computed_).text())) {
      MessageReader message(text);
      auto const outcome = message.next<exec::Outcome>();
      report.statistics += outcome.statistics;
      report.stalls += outcome.stalls;
      report.host += outcome.host;
      report.contracting = std::max(report.contracting, outcome.seconds);
      report.concurrency = std::max(report.concurrency, outcome.concurrency);
      report.time_pairs += message.next<std::size_t>();
    }
    tally(report);
  }

 private:
  enum class Count : std::uint8_t { pairs, outputs, faults };
  static constexpr std::size_t next_unit = StopMonitor::counters;
  static constexpr std::size_t first_of_configs = next_unit + 1;

  [[nodiscard]] std::vector<CampaignStatus::Unfinished> const& unfinished() const {
    return campaign_->status.unfinished;
  }
  [[nodiscard]] std::size_t missing(std::size_t index) const {
    return pairs_.size() - unfinished()[index].saved.size();
  }
  [[nodiscard]] std::size_t count_missing() const {
    std::size_t total = 0;
    for (std::size_t index = 0; index < unfinished().size(); ++index) total += missing(index);
    return total;
  }

  /// Returns the new value.
  std::size_t count(std::size_t index, Count which, std::size_t amount) {
    std::size_t const counter = first_of_configs + 3 * index + static_cast<std::size_t>(which);
    return job_->add(counter, static_cast<std::int64_t>(amount)) + amount;
  }

  void take_units(kernels::Device& device) {
    std::vector<std::vector<std::size_t>> groups;
    groups.reserve(unfinished().size());
    for (auto const& each : unfinished())
      groups.push_back(Missing(pairs_, each.saved, sources_).groups);
    auto const units = comm::make_units(groups, job_->size());
    study::Machine machine(campaign_->compiled, device, campaign_->options.concurrency);
    while (!monitor_.look()) {
      auto const taken = static_cast<std::size_t>(job_->add(next_unit, 1));
      if (taken >= units.size()) return;
      comm::Unit const& unit = units[taken];
      std::size_t const before = computed_;
      if (count(unit.config, Count::faults, 0) == 0)
        guarded(unit.config, [&] { compute(unit, machine); });
      if (!monitor_.look()) monitor_.advance(unit.count - (computed_ - before));
    }
  }

  /// Bad input costs its own configuration, and no other. Only the first rank to meet it says so.
  template <class Step>
  void guarded(std::size_t index, Step step) {
    try {
      step();
    } catch (InputError const& error) {
      if (count(index, Count::faults, 1) == 1) monitor_.say(error.what());
    }
  }

  Opened& open(std::size_t index) {
    int const config = unfinished()[index].config;
    if (!opened_ || opened_->config() != config) opened_.emplace(*campaign_, config);
    return *opened_;
  }

  void compute(comm::Unit const& unit, study::Machine& machine) {
    std::size_t const index = unit.config;
    Opened& opened = open(index);
    if (opened.is_finished()) {
      count(index, Count::outputs, 1);
      return;
    }
    Missing const all(pairs_, unfinished()[index].saved, sources_);
    auto const pairs = std::span(all.pairs).subspan(unit.first, unit.count);

    monitor_.set_label(fmt::format("configuration {}", unfinished()[index].config));
    std::size_t const before = computed_;
    auto const report_progress = [&] {
      std::size_t const done = before + buffer_.count();
      monitor_.advance(done - std::exchange(computed_, done));
    };
    buffer_.start();
    try {
      auto const outcome = opened.opened().compute(
          machine, pairs, [&](std::size_t pair, auto values) { buffer_.add(pairs[pair], values); },
          [&] {
            report_progress();
            buffer_.save_if_due(
                [&](results::PairValues values) { opened.save(std::move(values)); });
            return !monitor_.look();
          });
      outcome_ += outcome;
    } catch (InputError const&) {
      throw;
    } catch (std::exception const&) {
      opened.save(buffer_.take());
      throw;
    }
    report_progress();

    // What alone completes a configuration goes straight into its output.
    auto values = buffer_.take();
    std::size_t const done = computed_ - before;
    if (done < missing(index)) opened.save(std::exchange(values, {}));
    if (count(index, Count::pairs, done) == missing(index)) complete(index, std::move(values));
  }

  void complete(std::size_t index, results::PairValues values) {
    if (open(index).complete(std::move(values), pairs_.size())) count(index, Count::outputs, 1);
  }

  /// A killed job may have saved every pair but not the output, a file system may have shown a rank
  /// too few of the others' checkpoints, and another job may have written the output before this
  /// one's last.
  void sweep() {
    for (std::size_t index = job_->rank(); index < unfinished().size(); index += job_->size()) {
      if (count(index, Count::pairs, 0) == missing(index) && count(index, Count::outputs, 0) == 0) {
        guarded(index, [&] { complete(index, {}); });
      }
      if (count(index, Count::outputs, 0) > 0) {
        results::remove_checkpoints(campaign_->study.deck().output.at(unfinished()[index].config));
      }
    }
  }

  /// Rank 0 holds the counters, so it alone reads them all.
  void tally(Report& report) {
    std::string states;
    for (std::size_t index = 0; job_->rank() == 0 && index < unfinished().size(); ++index) {
      bool const is_written = count(index, Count::outputs, 0) > 0;
      states += count(index, Count::faults, 0) > 0 ? 'b' : is_written ? 'w' : 'l';
    }
    states = job_->gather(states).front();
    for (std::size_t index = 0; index < states.size(); ++index) {
      auto& list = states[index] == 'b'   ? report.bad
                   : states[index] == 'w' ? report.written
                                          : report.left;
      list.push_back(unfinished()[index].config);
    }
  }

  Campaign const* campaign_;
  comm::Job* job_;
  int sources_;
  std::vector<TimePair> pairs_;
  ResultBuffer buffer_;
  StopMonitor monitor_;
  std::optional<Opened> opened_;
  exec::Outcome outcome_;
  std::size_t computed_ = 0;
};
}  // namespace

void carry_out(Campaign const& campaign, comm::Job& job, kernels::Device& device,
               Console const& console, Report& report) {
  // Ranks with different budgets may have planned differently, but must agree on the units.
  int const sources =
      std::stoi(job.gather(std::to_string(campaign.compiled.program.sources)).front());
  Rank(campaign, job, console, sources).run(device, report);
}
}  // namespace quarkloom::campaign
