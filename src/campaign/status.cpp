#include "campaign/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "campaign/result_store.hpp"
#include "comm/together.hpp"
#include "core/message.hpp"
#include "files/atomic_file.hpp"
#include "results/target.hpp"
#include "study/deck_identity.hpp"

namespace quarkloom::campaign {
namespace {
enum class Status : std::uint8_t { unfinished, finished, bad, conflicting };

struct Finding {
  Status status = Status::unfinished;
  study::Lattice lattice;
  bool is_in_doubt = false;
  std::size_t damaged = 0;
  std::vector<schedule::TimePair> saved;
  std::vector<Problem> problems;
};

class StatusFinder {
 public:
  StatusFinder(study::Study const& study, Purpose purpose) : study_(&study), purpose_(purpose) {}

  [[nodiscard]] Finding look_at(int config) const try {
    auto const output = study_->deck().output.at(config);
    bool const may_resume =
        purpose_ == Purpose::run &&
        (files::name_is_taken(output) || !results::list_checkpoints(output).empty());
    if (may_resume && !files::name_is_taken(results::replacement_mark(output)) &&
        std::filesystem::is_regular_file(output)) {
      auto const found =
          ResultStore(*study_, config, study::with_config(study_->identity(), config)).finished();
      if (found) {
        results::remove_checkpoints(output);
        return {Status::finished,
                {found->geometry, study::box_of(found->identity)},
                found->is_in_doubt};
      }
    }
    Problems problems;
    auto const opened = study_->method().open(config, problems);
    if (purpose_ != Purpose::plan)
      results::check_target(output, results::FileKind::output, true, study_->deck().output.place,
                            problems);
    problems.throw_if_any();
    Finding finding{Status::unfinished, opened->lattice()};
    if (!may_resume) return finding;

    ResultStore const store(*study_, config, opened->identify(study_->identity()));
    if (store.finished()) return {Status::finished, opened->lattice()};
    auto const saved = store.saved(opened->lattice().geometry);
    finding.is_in_doubt = saved.is_in_doubt;
    finding.damaged = saved.damaged;
    for (auto const& [times, values] : saved.values) finding.saved.push_back({times[0], times[1]});
    return finding;
  } catch (Conflict const& conflict) {
    return {.status = Status::conflicting, .problems = conflict.problems()};
  } catch (InputError const& error) {
    return {.status = Status::bad, .problems = error.problems()};
  }

 private:
  study::Study const* study_;
  Purpose purpose_;
};

std::vector<Finding> find_all(study::Study const& study, Purpose purpose, comm::Job& job) {
  auto const& configs = study.configs();
  MessageWriter own;
  comm::together(job, [&] {
    StatusFinder const finder(study, purpose);
    Problems seen;
    for (std::size_t k = job.rank(); k < configs.size(); k += job.size()) {
      Finding finding = finder.look_at(configs[k]);
      if (seen.is_full()) finding.problems.clear();
      for (auto const& problem : finding.problems) seen.add(problem);
      if (purpose == Purpose::plan && seen.is_full()) seen.throw_if_any();
      own << finding.status << finding.lattice << finding.is_in_doubt << finding.damaged
          << finding.saved << finding.problems;
    }
  });
  auto const messages = job.gather(own.text());
  std::vector<MessageReader> readers(messages.begin(), messages.end());
  std::vector<Finding> findings;
  for (std::size_t k = 0; k < configs.size(); ++k) {
    auto& from = readers[k % readers.size()];
    findings.push_back({from.next<Status>(), from.next<study::Lattice>(), from.next<bool>(),
                        from.next<std::size_t>(), from.next<std::vector<schedule::TimePair>>(),
                        from.next<std::vector<Problem>>()});
  }
  return findings;
}

bool is_sound(Finding const& finding) {
  return finding.status == Status::finished || finding.status == Status::unfinished;
}

/// That of finished work, or else the commonest. An empty value is no vote.
template <class Value>
Value usual(std::vector<Finding> const& findings, Value study::Lattice::* part) {
  std::vector<std::pair<Value, std::size_t>> votes(1);
  for (auto const& finding : findings) {
    Value const& own = finding.lattice.*part;
    if (!is_sound(finding) || own == Value{}) continue;
    auto vote = std::ranges::find(votes, own, &decltype(votes)::value_type::first);
    if (vote == votes.end()) vote = votes.emplace(vote, own, 0);
    vote->second += finding.status == Status::finished ? findings.size() : 1;
  }
  return std::ranges::max(votes, {}, &decltype(votes)::value_type::second).first;
}

Problem mismatch(study::Study const& study, int config, study::Lattice const& lattice,
                 study::Lattice const& others) {
  auto const& own = lattice.geometry;
  auto const& usual = others.geometry;
  std::string what = "another time boundary than the others";
  if (lattice.box != others.box) {
    what = fmt::format("the box {}, but others have {}", fmt::join(lattice.box, " x "),
                       fmt::join(others.box, " x "));
  }
  if (own.vectors != usual.vectors)
    what = fmt::format("{} vectors, but others have {}", own.vectors, usual.vectors);
  if (own.nt != usual.nt) what = fmt::format("nt = {}, but others have {}", own.nt, usual.nt);
  return {study.deck().configs.place, fmt::format("configuration {} has {}", config, what),
          "use one ensemble for each deck, and set `vectors` if only that differs"};
}
}  // namespace

CampaignStatus find_status(study::Study const& study, Purpose purpose, comm::Job& job) {
  CampaignStatus result;
  Problems fatal;
  auto findings = find_all(study, purpose, job);
  result.lattice = {usual(findings, &study::Lattice::geometry),
                    usual(findings, &study::Lattice::box)};
  auto config = study.configs().begin();
  for (auto& finding : findings) {
    if (is_sound(finding) && finding.lattice != result.lattice) {
      finding = {.status = Status::bad,
                 .problems = {mismatch(study, *config, finding.lattice, result.lattice)}};
    }
    if (finding.status == Status::bad) {
      result.bad.push_back(*config);
      for (auto const& problem : finding.problems) result.problems.add(problem);
    } else if (finding.status == Status::conflicting) {
      for (auto const& problem : finding.problems) fatal.add(problem);
      if (fatal.empty())
        fatal.add({study.deck().output.at(*config).string(), "this holds results of another run",
                   "run with --configs for it alone, to see how it differs"});
    } else {
      result.damaged_checkpoints += finding.damaged;
      if (finding.is_in_doubt) result.in_doubt.push_back(*config);
      if (finding.status == Status::finished) ++result.finished;
      if (finding.status == Status::unfinished)
        result.unfinished.push_back({*config, std::move(finding.saved)});
    }
    ++config;
  }
  if (!fatal.empty() || result.bad.size() == findings.size() || purpose == Purpose::plan) {
    for (auto const& problem : result.problems.all()) fatal.add(problem);
    fatal.throw_if_any();
  }
  return result;
}
}  // namespace quarkloom::campaign
