#include "commands/collect/collect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "ensemble/gather.hpp"
#include "ensemble/weights.hpp"
#include "results/pyerrors_export.hpp"
#include "results/target.hpp"

namespace quarkloom::commands {
namespace {
namespace fs = std::filesystem;

void check_targets(std::vector<fs::path> const& targets, CollectOptions const& options,
                   Problems& problems) {
  std::error_code ignored;
  std::set<fs::path> inputs;
  for (auto const& file : options.files) inputs.insert(fs::canonical(file, ignored));
  for (auto const& target : targets) {
    if (fs::is_regular_file(target, ignored) && inputs.contains(fs::canonical(target, ignored))) {
      problems.add(
          {"--output", fmt::format("{} is an input", target.string()), "choose another file name"});
    } else {
      results::check_target(
          target, options.for_pyerrors ? results::FileKind::pyerrors : results::FileKind::ensemble,
          options.overwrite, "--output", problems);
    }
  }
}

void write_for_pyerrors(results::Ensemble const& ensemble, CollectOptions const& options) {
  std::vector<fs::path> targets(ensemble.members.size());
  std::ranges::transform(ensemble.members, targets.begin(), [&](results::Member const& member) {
    return results::pyerrors::correlator_path(options.output, member.config);
  });
  Problems problems;
  check_targets(targets, options, problems);
  results::pyerrors::check_neighbours(options.output, ensemble, problems);
  problems.throw_if_any();
  results::pyerrors::write_correlators(options.output, ensemble, options.overwrite);
}

void remark(results::Ensemble const& ensemble, CollectOptions const& options, std::ostream& out) {
  auto const configs = ensemble.configs();
  std::string const ending =
      configs.front().stream.empty() ? ".<configuration>.h5" : "_<stream>.<configuration>.h5";
  out << fmt::format("Wrote {}{}, with {} configurations{}: {}\n", options.output.string(),
                     options.for_pyerrors ? ending : "", configs.size(),
                     ensemble.members.front().weight ? " and their weights" : "",
                     list_configs(configs));
  std::map<std::string, std::vector<std::int64_t>> steps;  // by stream
  for (std::size_t k = 0; k < configs.size(); ++k) {
    auto& own = steps[configs[k].stream];
    if (k > 0 && configs[k].stream == configs[k - 1].stream)
      own.push_back(std::int64_t{configs[k].number} - configs[k - 1].number);
  }
  if (std::ranges::any_of(steps, [](auto const& each) {
        return std::ranges::adjacent_find(each.second, std::not_equal_to{}) != each.second.end();
      })) {
    out << fmt::format("They are unevenly spaced{}.\n",
                       options.for_pyerrors ? ", so give pyerrors their list as idl" : "");
  }
  if (options.for_pyerrors &&
      std::ranges::any_of(steps, [](auto const& each) { return each.second.size() < 4; }))
    out << fmt::format("pyerrors needs at least five{}.\n",
                       steps.size() > 1 ? " in each stream" : "");
  for (std::size_t k = 0; k < ensemble.operators.size(); ++k) {
    auto const lacking = ensemble::lacking_one_points(ensemble, k);
    if (lacking.empty()) continue;
    out << fmt::format(
        "Outputs of format version 1 have no one-point functions, which are NaN in "
        "configurations {}.\n",
        list_configs(lacking));
    break;
  }
}
}  // namespace

void collect(CollectOptions options, std::ostream& out) {
  options.files = ensemble::with_folders_opened(options.files);
  // Before thousands of files are read.
  Problems problems;
  if (!options.for_pyerrors) {
    check_targets({options.output}, options, problems);
  } else if (!options.output.has_filename() || options.output.extension() == ".h5") {
    problems.add({"--output", "for pyerrors this is the start of each file's name",
                  "write it as in mesons/run1, which gives mesons/run1.1000.h5"});
  }
  problems.throw_if_any();
  auto ensemble =
      ensemble::gather(options.files, {options.same_ensemble, !options.weights.empty()});
  if (!options.weights.empty()) {
    auto const weights = ensemble::read_weights(options.weights, ensemble.configs());
    ensemble::require_usable(weights, options.weights.string());
    for (std::size_t k = 0; k < weights.size(); ++k) ensemble.members[k].weight = weights[k];
  }
  if (options.for_pyerrors) {
    write_for_pyerrors(ensemble, options);
  } else {
    results::write_ensemble(options.output, ensemble, options.overwrite);
  }
  remark(ensemble, options, out);
}
}  // namespace quarkloom::commands
