#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "core/text.hpp"
#include "ensemble/gather.hpp"
#include "ensemble/sources.hpp"

namespace quarkloom::ensemble {
namespace {
using Names = std::vector<std::string>;
using Members = std::vector<results::Member const*>;

std::size_t position(Names const& names, std::string const& name) {
  return std::ranges::find(names, name) - names.begin();
}

void check_times(AnalysisInput const& input, physics::Geometry const& geometry) {
  if (input.first_time) {
    throw InputError(Problem{"--first-time", "the files of quarkloom record their separations",
                             "leave the option out"});
  }
  for (auto const& [option, given] : {std::pair("--hadrons", input.hadrons.has_value()),
                                      {"--backward", !input.backward.empty()},
                                      {"--label-columns", input.label_columns.has_value()}}) {
    if (!given) continue;
    throw InputError(Problem{
        option, "this describes a data set, but the files of quarkloom record what they hold",
        "leave the option out"});
  }
  bool const is_open = geometry.boundary == physics::Boundary::open;
  if (!input.period || (!is_open && *input.period == geometry.nt)) return;
  throw InputError(Problem{"--period",
                           is_open ? "the files have an open boundary in time, and so no period"
                                   : fmt::format("the files have the time extent {}, not {}",
                                                 geometry.nt, *input.period),
                           "leave the option out"});
}

/// The labels of the part that --operators picks, in its order.
results::CorrelatorRecord sub_matrix(results::CorrelatorRecord const& whole,
                                     Names const& operators) {
  if (operators.empty()) return whole;
  auto const refuse = [&](std::string const& cause) {
    throw InputError(
        Problem{"--operators", cause,
                whole.sinks == whole.sources
                    ? "pick among " + list_words(whole.sinks, 40)
                    : fmt::format("pick among the sinks {} and the sources {}",
                                  list_words(whole.sinks, 40), list_words(whole.sources, 40))});
  };
  results::CorrelatorRecord part{whole.name};
  for (auto const& name : operators) {
    bool const is_sink = std::ranges::count(whole.sinks, name) > 0;
    bool const is_source = std::ranges::count(whole.sources, name) > 0;
    if (is_sink) part.sinks.push_back(name);
    if (is_source) part.sources.push_back(name);
    if (!is_sink && !is_source)
      refuse(fmt::format("{} has no operator \"{}\"", whole.name, printable(name)));
  }
  if (part.sinks.empty() || part.sources.empty()) refuse("that leaves no sink or no source");
  return part;
}

/// A line of an operator's content is a product, with a word for each hadron.
int most_hadrons(results::Ensemble const& ensemble, results::CorrelatorRecord const& part) {
  int most = 1;
  for (auto const* names : {&part.sinks, &part.sources}) {
    for (auto const& name : *names) {
      auto const& op = ensemble.operators[results::index_of(ensemble.operators, name)];
      for (auto const& product : op.hadron_content)
        most = std::max(most, 1 + static_cast<int>(std::ranges::count(product, ' ')));
    }
  }
  return most;
}

analysis::TimeModel time_model(results::Ensemble const& ensemble,
                               results::CorrelatorRecord const& part) {
  auto const [backward, thermal] =
      results::time_dependence(part, ensemble.operators, ensemble.geometry.boundary);
  if (backward == results::Backward::none) return {};
  // Mesons without a sign return with amplitudes of their own, as a baryon's partners do.
  analysis::TimeModel model{ensemble.geometry.nt, analysis::Backward::baryon};
  model.hadrons = most_hadrons(ensemble, part);
  model.thermal = thermal;
  if (backward != results::Backward::meson) return model;
  model.backward = analysis::Backward::meson;
  auto const sign = [&](std::string const& name) {
    return ensemble.operators[results::index_of(ensemble.operators, name)].traits.time_reversal;
  };
  std::ranges::transform(part.sinks, std::back_inserter(model.sink_signs), sign);
  std::ranges::transform(part.sources, std::back_inserter(model.source_signs), sign);
  return model;
}

bool is_kept(analysis::Data const& data, Config const& config) {
  return std::ranges::binary_search(data.configs, config);
}

/// Whether there is a vacuum term to subtract. Throws InputError if there is, but it is unknown.
bool has_vacuum_term(results::Ensemble const& ensemble, analysis::Data const& data) {
  std::vector<Config> lacking;
  int sides = 0;
  int sides_with_a_mean = 0;
  for (auto const* names : {&data.sinks, &data.sources}) {
    bool has_one_point = false;
    bool has_a_mean = false;
    for (auto const& name : *names) {
      std::size_t const index = results::index_of(ensemble.operators, name);
      auto const& traits = ensemble.operators[index].traits;
      if (!traits.vacuum) continue;
      has_one_point = true;
      // What is odd under the reflection of time vanishes in the mean.
      has_a_mean = has_a_mean || traits.time_reversal != -1 || !data.time.period;
      lacking = lacking_one_points(ensemble, index);
      std::erase_if(lacking, [&](Config const& config) { return !is_kept(data, config); });
    }
    sides += has_one_point;
    sides_with_a_mean += has_a_mean;
  }
  if (sides < 2) return false;
  if (lacking.empty()) return true;
  if (sides_with_a_mean < 2) return false;
  throw InputError(Problem{
      data.name,
      "this correlator has a vacuum term, but outputs of format version 1 lack the one-point "
      "functions that give it: configurations " +
          list_configs(lacking),
      "run those again with --overwrite and --configs, or leave them out with --exclude; if a "
      "symmetry makes the term vanish, pass --no-vacuum-subtraction"});
}

/// The one-point functions fluctuate by far more than what is left once they are subtracted, and
/// that noise cancels only if they come from the same time slices as the correlator. So each
/// separation loses here what its own sink slices add to the vacuum term of the mean over all.
void add_one_points(results::Ensemble const& ensemble, Members const& members,
                    analysis::Data& data) {
  std::size_t const times = data.separations.size();
  std::vector<Complex> source_means(data.sources.size());
  for (std::size_t config = 0; config < members.size(); ++config) {
    for (std::size_t b = 0; b < data.sources.size(); ++b) {
      Complex const value =
          members[config]->at_source[results::index_of(ensemble.operators, data.sources[b])];
      data.source_one_points.push_back(std::conj(value));
      source_means[b] += (data.weights.empty() ? 1 : data.weights[config]) * value /
                         static_cast<double>(members.size());
    }
  }
  for (std::size_t config = 0; config < members.size(); ++config) {
    for (std::size_t a = 0; a < data.sinks.size(); ++a) {
      auto const own =
          std::span(members[config]->at_sink)
              .subspan(results::index_of(ensemble.operators, data.sinks[a]) * times, times);
      Complex const mean = std::reduce(own.begin(), own.end()) / static_cast<double>(times);
      data.sink_one_points.push_back(mean);
      for (std::size_t b = 0; b < data.sources.size(); ++b) {
        for (std::size_t t = 0; t < times; ++t)
          data.values[data.index(config, a, b, t)] -= (own[t] - mean) * source_means[b];
      }
    }
  }
}
}  // namespace

analysis::Data load_from(results::Ensemble const& ensemble, Names const& names,
                         AnalysisInput const& input) {
  std::size_t const which = std::ranges::find(ensemble.correlators, choose_correlator(input, names),
                                              &results::CorrelatorRecord::name) -
                            ensemble.correlators.begin();
  auto const& whole = ensemble.correlators[which];
  check_times(input, ensemble.geometry);
  auto const part = sub_matrix(whole, input.operators);

  analysis::Data data{whole.name, kept_configs(input, ensemble.configs()), ensemble.separations,
                      part.sinks, part.sources};
  std::size_t const times = data.separations.size();
  Members members;
  std::vector<double> weights;
  for (auto const& member : ensemble.members) {
    if (!is_kept(data, member.config)) continue;
    members.push_back(&member);
    if (member.weight) weights.push_back(*member.weight);
    for (auto const& sink : part.sinks) {
      for (auto const& source : part.sources) {
        std::size_t const element =
            position(whole.sinks, sink) * whole.sources.size() + position(whole.sources, source);
        auto const values = std::span(member.correlators[which]).subspan(element * times, times);
        data.values.insert(data.values.end(), values.begin(), values.end());
      }
    }
  }
  data.time = time_model(ensemble, part);
  set_weights(input, std::move(weights), data);
  if (input.subtract_vacuum && whole.lacks_one_points) {
    throw InputError(Problem{data.name,
                             "this is an average of matrices with a vacuum term, which cannot be "
                             "subtracted from their mean",
                             "if a symmetry makes the term vanish, pass --no-vacuum-subtraction; "
                             "if not, give each matrix its own correlator"});
  }
  if (input.subtract_vacuum && whole.matrices == 1 && has_vacuum_term(ensemble, data))
    add_one_points(ensemble, members, data);
  return data;
}
}  // namespace quarkloom::ensemble
