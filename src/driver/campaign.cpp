#include "driver/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

#include "comm/together.hpp"
#include "comm/units.hpp"
#include "core/message.hpp"

#include "driver/harvest.hpp"
#include "driver/identity.hpp"
#include "driver/ledger.hpp"
#include "driver/results.hpp"
#include "driver/watch.hpp"

namespace quarkloom::driver {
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
  Opened(Campaign const& campaign, io::Identity const& deck, int config)
      : study_(&campaign.study),
        config_(config),
        stamps_(stamp_inputs(campaign.study, config)),
        feed_(Feed::reopen(campaign.study, config, campaign.survey.lattice)),
        ledger_(campaign.study, config, feed_->identify(deck)) {}

  [[nodiscard]] int config() const { return config_; }
  [[nodiscard]] Feed& feed() const { return *feed_; }
  [[nodiscard]] bool is_finished() const { return ledger_.finished().has_value(); }

  void save(io::PairValues values) {
    if (!values.empty()) ledger_.save(std::move(values), fingerprints());
  }

  /// Writes the output if these values and the checkpoints hold all the pairs, and otherwise saves
  /// them. Returns whether there is an output.
  bool complete(io::PairValues values, std::size_t pairs) {
    auto all = ledger_.saved(feed_->lattice().geometry, fingerprints());
    values.merge(all.values);
    if (values.size() < pairs) {
      if (is_finished()) return true;
      if (!values.empty()) ledger_.save(std::move(values), std::move(all.fingerprints));
      return false;
    }
    auto output = make_output(*study_, config_, *feed_, values);
    output.fingerprints = all.fingerprints;
    try {
      ledger_.complete(std::move(output));
    } catch (std::system_error const&) {
      // A checkpoint is smaller than the output, and may still fit.
      ledger_.save(std::move(values), std::move(all.fingerprints));
      throw;
    }
    return true;
  }

 private:
  static Stamps stamp_inputs(Study const& study, int config) {
    Stamps stamps;
    for (auto const& path : input_paths(study, config)) stamps.before_reading(path);
    return stamps;
  }

  /// Throws InputError if a file has been written to meanwhile.
  [[nodiscard]] io::Fingerprints fingerprints() const {
    feed_->require_unchanged();
    auto all = feed_->fingerprints();
    for (auto& [name, fingerprint] : all) {
      auto const location = ArrayLocation::find(study_->deck(), config_, name).value();
      fingerprint.origin = location.origin();
      fingerprint.stamp = stamps_.taken(location.file());
    }
    return all;
  }

  Study const* study_;
  int config_;
  Stamps stamps_;
  std::unique_ptr<Feed> feed_;
  Ledger ledger_;
};

class Rank {
 public:
  Rank(Campaign const& campaign, comm::Job& job, Console const& console, int sources)
      : campaign_(&campaign),
        job_(&job),
        sources_(sources),
        pairs_(time_pairs(campaign.study, campaign.survey.lattice.geometry.nt)),
        deck_identity_(identify_deck(campaign.study)),
        harvest_(element_outputs(campaign.study), campaign.options.checkpoint),
        watch_(job, console, count_missing(), campaign.start, campaign.options.walltime) {}

  void run(kernels::Device& device, Report& report) {
    job_->make_counters(first_of_configs + 3 * unfinished().size());
    std::exception_ptr error;
    try {
      take_units(device);
    } catch (std::exception const&) {
      error = std::current_exception();
      watch_.stop_all();
    }
    watch_.flush();
    comm::agree_on(*job_, error, [&] { watch_.look(); });
    watch_.flush();
    comm::together(*job_, [&] { sweep(); });
    for (auto const& text : job_->gather((MessageWriter() << outcome_ << computed_).text())) {
      MessageReader message(text);
      auto const outcome = message.next<exec::Outcome>();
      report.statistics += outcome.statistics;
      report.stalls += outcome.stalls;
      report.concurrency = std::max(report.concurrency, outcome.concurrency);
      report.time_pairs += message.next<std::size_t>();
    }
    tally(report);
  }

 private:
  enum class Count : std::uint8_t { pairs, outputs, faults };
  static constexpr std::size_t next_unit = Watch::counters;
  static constexpr std::size_t first_of_configs = next_unit + 1;

  [[nodiscard]] std::vector<Survey::Unfinished> const& unfinished() const {
    return campaign_->survey.unfinished;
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
    exec::Executor executor(campaign_->compiled.program, device, campaign_->options.concurrency);
    Machine const machine{campaign_->compiled, device, executor};
    while (!watch_.look()) {
      auto const taken = static_cast<std::size_t>(job_->add(next_unit, 1));
      if (taken >= units.size()) return;
      comm::Unit const& unit = units[taken];
      std::size_t const before = computed_;
      if (count(unit.config, Count::faults, 0) == 0)
        guarded(unit.config, [&] { compute(unit, machine); });
      if (!watch_.look()) watch_.advance(unit.count - (computed_ - before));
    }
  }

  /// Bad input costs its own configuration, and no other. Only the first rank to meet it says so.
  template <class Step>
  void guarded(std::size_t index, Step step) {
    try {
      step();
    } catch (InputError const& error) {
      if (count(index, Count::faults, 1) == 1) watch_.say(error.what());
    }
  }

  Opened& open(std::size_t index) {
    int const config = unfinished()[index].config;
    if (!opened_ || opened_->config() != config)
      opened_.emplace(*campaign_, deck_identity_, config);
    return *opened_;
  }

  void compute(comm::Unit const& unit, Machine const& machine) {
    std::size_t const index = unit.config;
    Opened& opened = open(index);
    if (opened.is_finished()) {
      count(index, Count::outputs, 1);
      return;
    }
    Missing const all(pairs_, unfinished()[index].saved, sources_);
    auto const pairs = std::span(all.pairs).subspan(unit.first, unit.count);

    watch_.set_label(fmt::format("configuration {}", unfinished()[index].config));
    std::size_t const before = computed_;
    auto const report_progress = [&] {
      std::size_t const done = before + harvest_.count();
      watch_.advance(done - std::exchange(computed_, done));
    };
    harvest_.start();
    try {
      auto const outcome = opened.feed().compute(
          machine, pairs, [&](std::size_t pair, auto values) { harvest_.add(pairs[pair], values); },
          [&] {
            report_progress();
            harvest_.save_if_due([&](io::PairValues values) { opened.save(std::move(values)); });
            return !watch_.look();
          });
      outcome_.statistics += outcome.statistics;
      outcome_.stalls += outcome.stalls;
      outcome_.concurrency = outcome.concurrency;
    } catch (InputError const&) {
      throw;
    } catch (std::exception const&) {
      opened.save(harvest_.take());
      throw;
    }
    report_progress();

    // What alone completes a configuration goes straight into its output.
    auto values = harvest_.take();
    std::size_t const done = computed_ - before;
    if (done < missing(index)) opened.save(std::exchange(values, {}));
    if (count(index, Count::pairs, done) == missing(index)) complete(index, std::move(values));
  }

  void complete(std::size_t index, io::PairValues values) {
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
        io::remove_checkpoints(campaign_->study.deck().output.at(unfinished()[index].config));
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
  io::Identity deck_identity_;
  Harvest harvest_;
  Watch watch_;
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
}  // namespace quarkloom::driver
