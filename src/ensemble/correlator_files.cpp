#include "ensemble/correlator_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/reweighting.hpp"
#include "core/text.hpp"
#include "ensemble/gather.hpp"
#include "ensemble/sources.hpp"
#include "ensemble/weights.hpp"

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

std::vector<Config> kept_configs(AnalysisInput const& input, std::vector<Config> configs) {
  auto const all = configs;
  auto const refuse = [&](std::string const& cause) {
    throw InputError(Problem{"--exclude", cause, "pick among " + list_configs(all)});
  };
  for (auto const& range : input.exclude) {
    auto const holds = [&](Config const& config) { return range.holds(config); };
    if (std::ranges::none_of(all, holds)) refuse("there is no " + range.describe());
    std::erase_if(configs, holds);
  }
  if (configs.empty()) refuse("no configuration is left");
  return configs;
}

void set_weights(AnalysisInput const& input, std::vector<double> recorded, analysis::Data& data) {
  if (input.weights.empty() && recorded.empty()) return;
  if (!input.weights.empty() && !recorded.empty())
    data.notes.emplace_back("The weights of --weights take the place of the ensemble's own.");
  if (!input.weights.empty()) recorded = read_weights(input.weights, data.configs);
  require_usable(recorded, (input.weights.empty() ? input.files.front() : input.weights).string());
  data.weights = relative_weights(std::move(recorded));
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
    auto const& ensemble = content_.emplace<results::Ensemble>(
        gather(input_.files, {.has_other_weights = !input_.weights.empty()}));
    for (auto const& correlator : ensemble.correlators)
      (correlator.three_point ? three_point_names_ : names_).push_back(correlator.name);
    for (auto const& [option, key] : {std::pair{"--three-point", input_.three_point},
                                      {"--sink", input_.sink},
                                      {"--source", input_.source}}) {
      if (key.empty()) continue;
      throw InputError(Problem{
          option, "this describes a data set, but the files of quarkloom record what they hold",
          "leave the option out, and name a three-point function with --correlator"});
    }
    species_ = Species(input_.tables);
  } else {
    auto wanted = correlators;
    if (!(input_.three_point + input_.sink + input_.source).empty()) {
      complete_three_point(input_);
      three_point_names_ = {input_.three_point};
      wanted.insert(wanted.end(), {input_.three_point, input_.sink, input_.source});
    }
    auto const& set = content_.emplace<results::DataSet>(read_data_sets(input_, wanted));
    for (auto const& [key, samples] : set) names_.push_back(key);
  }
}

std::vector<std::string> CorrelatorFiles::singles_for(
    std::vector<std::string> const& correlators) const {
  auto const* const ensemble = std::get_if<results::Ensemble>(&content_);
  if (ensemble == nullptr) return {};
  auto const product_of = [&](std::string const& name) {
    return species_.product_of(ensemble->operators[results::index_of(ensemble->operators, name)]);
  };
  std::set<std::string> wanted;
  for (auto const& correlator : ensemble->correlators) {
    if (std::ranges::count(correlators, correlator.name) == 0) continue;
    for (auto const& sink : correlator.sinks) {
      auto const product = product_of(sink);
      for (auto const& hadron : product) {
        if (product.size() > 1) wanted.insert(hadron.species);
      }
    }
  }
  std::vector<std::string> singles;
  for (auto const& correlator : ensemble->correlators) {
    if (correlator.three_point) continue;
    auto const is_single = [&](std::string const& name) { return product_of(name).size() == 1; };
    if (std::ranges::all_of(correlator.sinks, is_single) &&
        std::ranges::all_of(correlator.sources, is_single) &&
        std::ranges::any_of(correlator.sinks, [&](std::string const& name) {
          return wanted.contains(product_of(name).front().species);
        }))
      singles.push_back(correlator.name);
  }
  return singles;
}

analysis::Data CorrelatorFiles::load(
    std::string const& correlator, std::optional<std::vector<std::string>> const& operators) const {
  auto input = input_;
  input.correlator = correlator;
  if (operators) input.operators = *operators;
  auto data =
      std::visit([&](auto const& content) { return load_from(content, names_, input); }, content_);
  if (auto const* const ensemble = std::get_if<results::Ensemble>(&content_)) {
    for (auto const& sink : data.sinks) {
      auto const& op = ensemble->operators[results::index_of(ensemble->operators, sink)];
      data.products.push_back(species_.product_of(op));
      auto const momentum = momentum_of(op);
      if (data.products.size() == 1) data.momentum = momentum;
      if (!momentum ||
          (data.momentum && physics::squared(*momentum) != physics::squared(*data.momentum)))
        data.momentum.reset();
    }
  }
  if (data.weights.empty()) return data;
  for (auto* const values : {&data.values, &data.sink_one_points, &data.source_one_points}) {
    std::size_t const each = values->size() / data.configs.size();
    reweight(data.weights,
             [&](std::size_t config) { return std::span(*values).subspan(config * each, each); });
  }
  return data;
}
}  // namespace quarkloom::ensemble
