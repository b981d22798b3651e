#include "campaign/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "campaign/result_store.hpp"
#include "comm/together.hpp"
#include "core/message.hpp"
#include "core/text.hpp"
#include "files/atomic_file.hpp"
#include "results/target.hpp"
#include "study/config_faults.hpp"
#include "study/deck_identity.hpp"
#include "study/study_inputs.hpp"

namespace quarkloom::campaign {
namespace {
enum class Status : std::uint8_t { unfinished, finished, bad, conflicting };

struct Finding {
  Status status = Status::unfinished;
  study::Lattice lattice;
  bool is_in_doubt = false;
  std::size_t damaged = 0;
  CampaignStatus::Unfinished work;
  std::vector<std::size_t> lacking;
  std::vector<Problem> problems;
  std::vector<std::string> dilution;  // of every flavor and kind of line that is stochastic
};

std::vector<std::string> dilution_in(provenance::Identity const& identity) {
  std::vector<std::string> schemes;
  for (auto const& [key, value] : identity) {
    if (key.aspect == provenance::Aspect::dilution)
      schemes.push_back(fmt::format("{} ({})", printable(value), printable(key.subject)));
  }
  return schemes;
}

/// If only sources are new, the inputs of the earlier ones may be gone.
study::Times needed_times(study::Times const& times, study::Times const& earlier,
                          bool has_new_values) {
  if (has_new_values || times.separations != earlier.separations || times == earlier) return times;
  study::Times needed = times;
  for (auto const part : {&study::Times::forward, &study::Times::backward})
    std::erase_if(needed.*part,
                  [&](int time) { return std::ranges::count(earlier.*part, time) > 0; });
  return needed;
}

class StatusFinder {
 public:
  StatusFinder(study::Study const& study, Purpose purpose) : study_(&study), purpose_(purpose) {}

  [[nodiscard]] Finding look_at(Config const& config) const try {
    auto const output = study_->deck().output.at(config);
    bool const may_resume =
        purpose_ == Purpose::run &&
        (files::name_is_taken(output) || !results::list_checkpoints(output).empty());
    Finding finding;
    auto& work = finding.work;
    std::optional<ResultStore::Existing> earlier;
    if (may_resume && !files::name_is_taken(results::replacement_mark(output)) &&
        std::filesystem::is_regular_file(output)) {
      ResultStore const store(*study_, config, study::with_config(study_->identity(), config));
      earlier = store.existing();
      if (earlier) store.remove_spent_checkpoints(earlier->output);
      // Version 1 may lack one-point functions too.
      if (earlier && earlier->lacks_only_its_stream && earlier->output.format_version > 1) {
        store.name_stream(earlier->output);
        earlier->is_finished = true;
      }
    }
    if (earlier && earlier->is_finished)
      return {.status = Status::finished,
              .lattice = {earlier->output.geometry, study::box_of(earlier->output.identity)},
              .is_in_doubt = earlier->is_in_doubt,
              .dilution = dilution_in(earlier->output.identity)};
    work.times = work.needed = earlier ? earlier->times : study_->times(config, {});
    if (earlier) take_over(*earlier, finding);

    Problems problems;
    study::StudyInputs const inputs(*study_, config, work.needed, problems);
    if (purpose_ != Purpose::plan)
      results::check_target(output, results::FileKind::output, true, study_->deck().output.place,
                            problems);
    problems.throw_if_any();
    auto const* const opened = &inputs.first();
    finding.lattice = opened->lattice();
    finding.dilution = dilution_in(opened->identify({}));
    if (!may_resume) return finding;

    ResultStore const store(*study_, config, opened->identify(study_->identity()));
    if (store.is_finished())
      return {.status = Status::finished, .lattice = finding.lattice, .dilution = finding.dilution};
    auto const saved = store.saved(work.times, opened->lattice().geometry);
    finding.is_in_doubt = finding.is_in_doubt || saved.is_in_doubt;
    finding.damaged = saved.damaged;
    auto const is_saved = [&](schedule::TimePair pair) {
      return saved.values.contains({pair.source, pair.sink});
    };
    std::erase_if(work.partial, is_saved);
    std::erase_if(work.saved, is_saved);
    for (auto const& [times, values] : saved.values) work.saved.push_back({times[0], times[1]});
    std::ranges::sort(work.saved);
    return finding;
  } catch (Conflict const& conflict) {
    return {.status = Status::conflicting, .problems = conflict.problems()};
  } catch (InputError const& error) {
    return {.status = Status::bad, .problems = error.problems()};
  }

 private:
  void take_over(ResultStore::Existing const& earlier, Finding& finding) const {
    EarlierValues const values(*study_, earlier.output);
    finding.is_in_doubt = earlier.is_in_doubt;
    finding.lacking = values.lacking();
    finding.work.saved = values.whole_pairs();
    finding.work.partial = values.partial_pairs();
    auto const before = times_of(earlier.output, study_->deck());
    bool const lacks_pairs =
        values.pairs().size() < study_->keys(before, earlier.output.geometry.nt).size();
    finding.work.needed =
        needed_times(earlier.times, before, !finding.lacking.empty() || lacks_pairs);
  }

  study::Study const* study_;
  Purpose purpose_;
};

void write(Finding const& finding, MessageWriter& to) {
  to << finding.status << finding.lattice << finding.is_in_doubt << finding.damaged
     << finding.problems << finding.work.saved << finding.work.partial << finding.dilution;
  for (auto const* times : {&finding.work.times, &finding.work.needed})
    to << times->forward << times->backward << times->separations;
}

Finding read(MessageReader& from) {
  Finding finding;
  auto const into = [&]<class... Value>(Value&... values) { ((values = from.next<Value>()), ...); };
  into(finding.status, finding.lattice, finding.is_in_doubt, finding.damaged, finding.problems,
       finding.work.saved, finding.work.partial, finding.dilution);
  for (auto* times : {&finding.work.times, &finding.work.needed})
    into(times->forward, times->backward, times->separations);
  return finding;
}

/// Adds each distinct list of lacking quantities to `lacking`, since they are long and mostly
/// alike.
std::vector<Finding> find_all(study::Study const& study, Purpose purpose, comm::Job& job,
                              std::vector<std::vector<std::size_t>>& lacking) {
  auto const& configs = study.configs();
  MessageWriter own;
  comm::together(job, [&] {
    StatusFinder const finder(study, purpose);
    study::ConfigFaults seen;
    std::vector<std::size_t> last_lacking;
    for (std::size_t k = job.rank(); k < configs.size(); k += job.size()) {
      Finding finding = finder.look_at(configs[k]);
      if (seen.is_full()) finding.problems.clear();
      for (auto const& problem : finding.problems) seen.add(configs[k], problem);
      if (Problems problems; purpose == Purpose::plan && seen.is_full()) {
        seen.report(problems);
        problems.throw_if_any();
      }
      write(finding, own);
      bool const differs = !finding.lacking.empty() && finding.lacking != last_lacking;
      own << differs;
      if (differs) own << (last_lacking = std::move(finding.lacking));
    }
  });
  auto const messages = job.gather(own.text());
  std::vector<MessageReader> readers(messages.begin(), messages.end());
  std::vector<std::size_t> last_lacking(readers.size());
  std::vector<Finding> findings;
  for (std::size_t k = 0; k < configs.size(); ++k) {
    auto& from = readers[k % readers.size()];
    auto& index = last_lacking[k % readers.size()];
    auto& work = findings.emplace_back(read(from)).work;
    if (from.next<bool>()) {
      auto list = from.next<std::vector<std::size_t>>();
      index = std::ranges::find(lacking, list) - lacking.begin();
      if (index == lacking.size()) lacking.push_back(std::move(list));
    }
    work.config = configs[k];
    work.lacking = index;
  }
  return findings;
}

bool is_sound(Finding const& finding) {
  return finding.status == Status::finished || finding.status == Status::unfinished;
}

/// That of finished work, or else the commonest. An empty value is no vote.
template <class Part, class Value = std::invoke_result_t<Part, Finding const&>>
Value usual(std::vector<Finding> const& findings, Part part) {
  std::vector<std::pair<Value, std::size_t>> votes(1);
  for (auto const& finding : findings) {
    Value const own = part(finding);
    if (!is_sound(finding) || own == Value{}) continue;
    auto vote = std::ranges::find(votes, own, &decltype(votes)::value_type::first);
    if (vote == votes.end()) vote = votes.emplace(vote, own, 0);
    vote->second += finding.status == Status::finished ? findings.size() : 1;
  }
  return std::ranges::max(votes, {}, &decltype(votes)::value_type::second).first;
}

Problem mismatch(study::Study const& study, Config const& config, study::Lattice const& lattice,
                 study::Lattice const& others) {
  auto const& own = lattice.geometry;
  auto const& usual = others.geometry;
  std::string what = "another time boundary than the others";
  if (lattice.solutions != others.solutions)
    what = "solutions of another shape or gamma basis than the others";
  if (lattice.box != others.box) {
    what = fmt::format("the box {}, but others have {}", fmt::join(lattice.box, " x "),
                       fmt::join(others.box, " x "));
  }
  if (own.vectors != usual.vectors)
    what = fmt::format("{} vectors, but others have {}", own.vectors, usual.vectors);
  if (own.nt != usual.nt) what = fmt::format("nt = {}, but others have {}", own.nt, usual.nt);
  return {study.deck().configs.place, fmt::format("configuration {} has {}", name_of(config), what),
          "use one ensemble for each deck, and set `vectors` if only that differs"};
}

void refuse_other_dilutions(study::Study const& study, std::vector<Finding>& findings) {
  auto const others = usual(findings, [](Finding const& own) { return own.dilution; });
  for (std::size_t k = 0; k < findings.size(); ++k) {
    auto const own = findings[k].dilution;
    auto const [found, wanted] = std::ranges::mismatch(own, others);
    if (!is_sound(findings[k]) || found == own.end() || wanted == others.end()) continue;
    findings[k] = {
        .status = Status::bad,
        .problems = {{study.deck().configs.place,
                      fmt::format("configuration {} has the dilution {}, but others have {}",
                                  name_of(study.configs()[k]), *found, *wanted),
                      "use one dilution for each deck"}}};
  }
}

void count_sound(Finding& finding, Config const& config, CampaignStatus& result) {
  result.damaged_checkpoints += finding.damaged;
  if (finding.is_in_doubt) result.in_doubt.push_back(config);
  if (finding.status == Status::finished) ++result.finished;
  if (finding.status == Status::unfinished) result.unfinished.push_back(std::move(finding.work));
}
}  // namespace

CampaignStatus find_status(study::Study const& study, Purpose purpose, comm::Job& job) {
  CampaignStatus result;
  study::ConfigFaults faults;
  study::ConfigFaults conflicts;
  auto findings = find_all(study, purpose, job, result.lacking);
  refuse_other_dilutions(study, findings);
  result.lattice = {usual(findings, [](Finding const& own) { return own.lattice.geometry; }),
                    usual(findings, [](Finding const& own) { return own.lattice.box; }),
                    usual(findings, [](Finding const& own) { return own.lattice.solutions; })};
  auto config = study.configs().begin();
  for (auto& finding : findings) {
    // Finished work records only its dilution.
    if (finding.status == Status::finished) finding.lattice.solutions = result.lattice.solutions;
    if (is_sound(finding) && finding.lattice != result.lattice) {
      finding = {.status = Status::bad,
                 .problems = {mismatch(study, *config, finding.lattice, result.lattice)}};
    }
    if (finding.status == Status::bad) {
      result.bad.push_back(*config);
      for (auto const& problem : finding.problems) faults.add(*config, problem);
    } else if (finding.status == Status::conflicting) {
      for (auto const& problem : finding.problems) conflicts.add(*config, problem);
      if (conflicts.empty())
        conflicts.add(
            *config, {study.deck().output.at(*config).string(), "this holds results of another run",
                      "run with --configs for it alone, to see how it differs"});
    } else {
      count_sound(finding, *config, result);
    }
    ++config;
  }
  Problems fatal;
  conflicts.report(fatal);
  faults.report(result.problems);
  if (!fatal.empty() || result.bad.size() == findings.size() || purpose == Purpose::plan) {
    for (auto const& problem : result.problems.all()) fatal.add(problem);
    fatal.throw_if_any();
  }
  return result;
}
}  // namespace quarkloom::campaign
