#include "ensemble/correlator_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "ensemble/gather.hpp"
#include "ensemble/sources.hpp"

namespace quarkloom::ensemble {
namespace {
constexpr std::size_t most_names_shown = 40;

/// The first file decides. Each loader refuses the other's files.
bool are_ours(std::vector<std::filesystem::path> const& files) {
  auto const kind = results::kind_of(files.at(0));
  return kind == results::ResultKind::output || kind == results::ResultKind::ensemble;
}
}  // namespace

std::string choose_correlator(AnalysisInput const& input, std::vector<std::string> const& names) {
  if (input.correlator.empty() && names.size() == 1) return names.front();
  if (std::ranges::count(names, input.correlator) > 0) return input.correlator;
  throw InputError(
      Problem{"--correlator",
              input.correlator.empty()
                  ? fmt::format("{} holds several correlators", input.files.front().string())
                  : fmt::format("{} holds no correlator \"{}\"", input.files.front().string(),
                                printable(input.correlator)),
              "name one of " + list_words(names, most_names_shown)});
}

std::vector<int> kept_configs(AnalysisInput const& input, std::vector<int> configs) {
  auto const all = configs;
  auto const refuse = [&](std::string const& cause) {
    throw InputError(Problem{"--exclude", cause, "pick among " + list_integers(all)});
  };
  for (auto const range : input.exclude) {
    auto const holds = [&](int config) { return range.holds(config); };
    if (std::ranges::none_of(all, holds)) {
      refuse(range.first == range.last
                 ? fmt::format("there is no configuration {}", range.first)
                 : fmt::format("there is no configuration from {} to {}", range.first, range.last));
    }
    std::erase_if(configs, holds);
  }
  if (configs.empty()) refuse("no configuration is left");
  return configs;
}

CorrelatorFiles::CorrelatorFiles(AnalysisInput input, std::vector<std::string> const& correlators)
    : input_(std::move(input)) {
  std::set<std::string> seen;
  for (auto const& name : input_.operators) {
    if (seen.insert(name).second) continue;
    throw InputError(Problem{"--operators", fmt::format("\"{}\" appears twice", printable(name)),
                             "name each operator once"});
  }
  if (are_ours(input_.files)) {
    auto const& ensemble = content_.emplace<results::Ensemble>(gather(input_.files));
    for (auto const& correlator : ensemble.correlators) names_.push_back(correlator.name);
  } else {
    auto const& set = content_.emplace<results::DataSet>(read_data_sets(input_, correlators));
    for (auto const& [key, samples] : set) names_.push_back(key);
  }
}

analysis::Data CorrelatorFiles::load(std::string const& correlator) {
  input_.correlator = correlator;
  return std::visit([&](auto const& content) { return load_from(content, names_, input_); },
                    content_);
}
}  // namespace quarkloom::ensemble
