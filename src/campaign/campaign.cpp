#include "campaign/campaign.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "campaign/open_config.hpp"
#include "campaign/result_buffer.hpp"
#include "campaign/stop_monitor.hpp"
#include "comm/together.hpp"
#include "comm/units.hpp"
#include "core/message.hpp"
#include "study/config_faults.hpp"

namespace quarkloom::campaign {
namespace {
using schedule::TimePair;

/// The work of one program on one configuration.
struct Piece {
  std::size_t index;  // among the unfinished ones
  std::size_t stage;
  std::optional<std::size_t>
      lacking;  // the status's list of the quantities to compute, unless all are

  [[nodiscard]] auto program() const { return std::pair(stage, lacking); }
};

/// The keys of a piece, in the order that a program with `sources` takes them.
struct Missing {
  std::vector<TimePair> pairs;
  std::vector<std::size_t> groups;

  Missing(Campaign const& campaign, Piece const& piece, int sources_held) {
    auto const& work = campaign.status.unfinished[piece.index];
    auto const& stage = campaign.study.stages()[piece.stage];
    int const nt = campaign.status.lattice.geometry.nt;
    int const sources = stage.number == 0 ? sources_held : 1;
    pairs = piece.lacking ? work.partial : stage.keys(stage.times(work.times), nt);
    std::erase_if(pairs, [&](TimePair pair) {
      return !stage.has(pair, nt) || std::ranges::binary_search(work.saved, pair) ||
             (!piece.lacking && std::ranges::binary_search(work.partial, pair));
    });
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

class Rank {
 public:
  Rank(Campaign const& campaign, comm::Job& job, Console const& console, int sources)
      : campaign_(&campaign),
        job_(&job),
        sources_(sources),
        missing_(count_missing(campaign.study, campaign.status)),
        buffer_(campaign.options.checkpoint),
        monitor_(job, console, std::reduce(missing_.begin(), missing_.end()), campaign.start,
                 campaign.options.walltime) {}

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
  [[nodiscard]] std::size_t missing(std::size_t index) const { return missing_[index]; }

  static std::vector<std::size_t> count_missing(study::Study const& study,
                                                CampaignStatus const& status) {
    std::vector<std::size_t> counts;
    counts.reserve(status.unfinished.size());
    for (auto const& work : status.unfinished)
      counts.push_back(study.keys(work.times, status.lattice.geometry.nt).size() -
                       work.saved.size());
    return counts;
  }

  /// Returns the new value.
  std::size_t count(std::size_t index, Count which, std::size_t amount) {
    std::size_t const counter = first_of_configs + 3 * index + static_cast<std::size_t>(which);
    return job_->add(counter, static_cast<std::int64_t>(amount)) + amount;
  }

  /// Those of one program follow each other, so that a rank makes each program once.
  [[nodiscard]] std::vector<Piece> list_pieces() const {
    std::vector<Piece> pieces;
    for (std::size_t stage = 0; stage < campaign_->tasks.size(); ++stage) {
      for (std::size_t index = 0; index < unfinished().size(); ++index) {
        if (!unfinished()[index].partial.empty())
          pieces.push_back({index, stage, unfinished()[index].lacking});
      }
    }
    std::ranges::stable_sort(pieces, {}, &Piece::program);
    // But a configuration's stages stay together, so that outputs appear as the run goes on.
    for (std::size_t index = 0; index < unfinished().size(); ++index) {
      for (std::size_t stage = 0; stage < campaign_->tasks.size(); ++stage)
        pieces.push_back({index, stage});
    }
    return pieces;
  }

  /// The stage's own part of a list of lacking quantities.
  [[nodiscard]] study::Compiled compile_part(std::size_t index, std::size_t lacking) const {
    auto const& stage = campaign_->study.stages()[index];
    std::vector<std::size_t> own;
    for (auto const quantity : campaign_->status.lacking[lacking]) {
      if (quantity >= stage.first_quantity && quantity < stage.first_quantity + stage.quantities())
        own.push_back(quantity - stage.first_quantity);
    }
    return compile(campaign_->tasks[index], own);
  }

  void take_units(kernels::Device& device) {
    auto const pieces = list_pieces();
    std::vector<std::vector<std::size_t>> groups;
    groups.reserve(pieces.size());
    for (auto const& piece : pieces) groups.push_back(Missing(*campaign_, piece, sources_).groups);
    auto const units = comm::make_units(groups, job_->size());
    study::Compiled partial;
    std::optional<study::Machine> machine;
    Piece last{};
    while (!monitor_.look()) {
      auto const taken = static_cast<std::size_t>(job_->add(next_unit, 1));
      if (taken >= units.size()) return;
      comm::Unit const& unit = units[taken];
      Piece const& piece = pieces[unit.config];
      if (!machine || piece.program() != last.program()) {
        machine.reset();
        last = piece;
        partial = piece.lacking ? compile_part(piece.stage, *piece.lacking) : study::Compiled{};
        machine.emplace(piece.lacking ? partial : campaign_->compiled[piece.stage], device,
                        campaign_->options.concurrency);
      }
      std::size_t const before = computed_;
      if (count(piece.index, Count::faults, 0) == 0)
        guarded(piece.index, [&] { compute(piece, unit, *machine); });
      if (!monitor_.look()) monitor_.advance(unit.count - (computed_ - before));
    }
  }

  /// Bad input costs its own configuration, and no other. Only the first rank to meet it says so,
  /// and only if it has not said the same of another.
  template <class Step>
  void guarded(std::size_t index, Step step) {
    try {
      step();
    } catch (InputError const& error) {
      if (count(index, Count::faults, 1) > 1) return;
      auto problems = error.problems();
      std::erase_if(problems, [&](Problem const& problem) {
        return !faults_.add(unfinished()[index].config, problem);
      });
      if (!problems.empty()) monitor_.say(InputError(problems).what());
    }
  }

  OpenConfig& open(std::size_t index) {
    if (!opened_ || opened_->config() != unfinished()[index].config)
      opened_.emplace(campaign_->study, campaign_->status, index);
    return *opened_;
  }

  void compute(Piece const& piece, comm::Unit const& unit, study::Machine& machine) {
    std::size_t const index = piece.index;
    OpenConfig& opened = open(index);
    if (opened.is_finished()) {
      count(index, Count::outputs, 1);
      return;
    }
    Missing const all(*campaign_, piece, sources_);
    auto const keys = std::span(all.pairs).subspan(unit.first, unit.count);
    auto const& stage = campaign_->study.stages()[piece.stage];
    std::vector<TimePair> pairs;
    for (auto const key : keys)
      pairs.push_back(stage.pair_of(key, campaign_->status.lattice.geometry.nt));

    monitor_.set_label("configuration " + name_of(opened.config()));
    std::size_t const before = computed_;
    auto const report_progress = [&] {
      std::size_t const done = before + buffer_.count();
      monitor_.advance(done - std::exchange(computed_, done));
    };
    buffer_.start();
    try {
      auto const outcome =
          opened.inputs()
              .of(stage.number)
              .compute(
                  machine, pairs,
                  [&](std::size_t pair, auto values) {
                    buffer_.add(keys[pair], std::vector(values.begin(), values.end()));
                  },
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
    if (open(index).complete(std::move(values))) count(index, Count::outputs, 1);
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
  std::vector<std::size_t> missing_;  // pairs of each configuration
  ResultBuffer buffer_;
  StopMonitor monitor_;
  study::ConfigFaults faults_;
  std::optional<OpenConfig> opened_;
  exec::Outcome outcome_;
  std::size_t computed_ = 0;
};
}  // namespace

void carry_out(Campaign const& campaign, comm::Job& job, kernels::Device& device,
               Console const& console, Report& report) {
  // Ranks with different budgets may have planned differently, but must agree on the units.
  int const sources =
      std::stoi(job.gather(std::to_string(campaign.compiled.front().program.sources)).front());
  Rank(campaign, job, console, sources).run(device, report);
}
}  // namespace quarkloom::campaign
