// The members of CorrelatorFiles for three-point functions.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <span>

#include "core/reweighting.hpp"
#include "core/text.hpp"
#include "deck/integers.hpp"
#include "ensemble/sources.hpp"

namespace quarkloom::ensemble {
namespace {
using analysis::ThreePointData;
constexpr std::string_view separation_mark = "{T}";

std::vector<physics::Momentum> momenta_in(std::string const& current) {
  static std::regex const triple(R"(\(([-+]?\d{1,6}),([-+]?\d{1,6}),([-+]?\d{1,6})\))");
  std::vector<physics::Momentum> momenta;
  for (std::sregex_iterator match(current.begin(), current.end(), triple), end; match != end;
       ++match)
    momenta.push_back({std::stoi((*match)[1]), std::stoi((*match)[2]), std::stoi((*match)[3])});
  return momenta;
}

/// Sets the weights that its configurations have, if any.
ThreePointData from_record(results::Ensemble const& ensemble, std::size_t which,
                           results::ThreePointAxes const& axes, AnalysisInput const& input,
                           std::vector<double>& weights) {
  auto const& record = ensemble.correlators[which];
  auto const& [currents, insertions, separations, is_connected] = axes;
  ThreePointData data{record.name, kept_configs(input, ensemble.configs()), record.sinks,
                      record.sources};
  for (auto const& name : currents) data.currents.push_back({name, momenta_in(name)});
  data.is_summed = insertions.kind == physics::Insertions::Kind::summed;
  data.may_smear_ends_apart = ensemble.identity.contains({provenance::Aspect::lattice});
  for (auto const& name : input.operators) {
    if (std::ranges::count(data.sinks, name) + std::ranges::count(data.sources, name) > 0) continue;
    throw InputError(Problem{"--operators",
                             fmt::format("{} has no operator {}", record.name, printable(name)),
                             fmt::format("its sinks are {}, and its sources {}",
                                         list_words(data.sinks), list_words(data.sources))});
  }
  std::size_t const size = insertions.times.size() * separations.size();
  std::map<std::pair<int, int>, std::size_t> positions;
  for (std::size_t k = 0; k < size; ++k) {
    int const separation = separations[k % separations.size()];
    int const insertion = insertions.times[k / separations.size()];
    if (insertion >= 0 && insertion <= separation) positions[{separation, insertion}] = k;
  }
  for (auto const& [time, position] : positions) data.times.push_back({time.first, time.second});
  for (auto const& member : ensemble.members) {
    if (!std::ranges::binary_search(data.configs, member.config)) continue;
    if (member.weight) weights.push_back(*member.weight);
    auto const& values = member.correlators[which];
    for (std::size_t first = 0; first < values.size(); first += size) {
      for (auto const& [time, position] : positions)
        data.values.push_back(values[first + position]);
    }
  }
  return data;
}

/// The keys of one element, by separation. Without {T}, the one key is under 0.
std::map<int, std::string> keys_of(std::string const& pattern, results::DataSet const& set) {
  std::size_t const mark = pattern.find(separation_mark);
  std::map<int, std::string> keys;
  if (mark == std::string::npos && set.contains(pattern)) keys[0] = pattern;
  auto const ending =
      mark == std::string::npos ? "" : pattern.substr(mark + separation_mark.size());
  for (auto const& [key, samples] : set) {
    if (mark == std::string::npos || !key.starts_with(pattern.substr(0, mark)) ||
        !key.ends_with(ending) || key.size() <= mark + ending.size())
      continue;
    if (auto const time = deck::to_integer(key.substr(mark, key.size() - mark - ending.size()));
        time && *time >= 0)
      keys[*time] = key;
  }
  if (!keys.empty()) return keys;
  std::vector<std::string> all;
  for (auto const& [key, samples] : set) all.push_back(key);
  throw InputError(Problem{"--three-point", "no key fits " + printable(pattern),
                           "write {T} for the separation. The keys are " + list_words(all, 40)});
}

/// The columns of one element's keys that lie between source and sink.
struct Columns {
  std::vector<std::pair<int, int>> times;
  std::vector<std::pair<results::Samples const*, std::size_t>> places;

  Columns(std::string const& pattern, results::DataSet const& set, int first_time,
          std::size_t samples) {
    bool const is_summed = pattern.find(separation_mark) == std::string::npos;
    for (auto const& [separation, key] : keys_of(pattern, set)) {
      auto const& own = set.at(key);
      if (own.fault) throw InputError(*own.fault);
      if (own.count() != samples) {
        throw InputError(Problem{own.place,
                                 fmt::format("{} has {} samples, but the two-point function has {}",
                                             printable(key), own.count(), samples),
                                 "give all of them the same configurations"});
      }
      for (std::size_t k = 0; k < own.length; ++k) {
        int const time =
            own.separations.empty() ? first_time + static_cast<int>(k) : own.separations[k];
        if (time < 0 || (!is_summed && time > separation)) continue;
        times.emplace_back(is_summed ? time : separation, is_summed ? 0 : time);
        places.emplace_back(&own, k);
      }
    }
  }
};

ThreePointData from_keys(results::DataSet const& set, analysis::Data const& sink,
                         analysis::Data const& source, AnalysisInput const& input) {
  auto const& pattern = input.three_point;
  ThreePointData data{pattern,    sink.configs,
                      sink.sinks, source.sources,
                      {{"J"}},    pattern.find(separation_mark) == std::string::npos};
  data.may_smear_ends_apart = true;
  auto const& first = set.at(filled(sink.name, sink.sinks[0], sink.sources[0]));
  std::vector<Columns> elements;
  std::set<std::string> patterns;
  for (auto const& left : data.sinks) {
    for (auto const& right : data.sources) {
      auto const [own, is_new] = patterns.insert(filled(pattern, left, right));
      elements.emplace_back(*own, set, input.first_time.value_or(0), first.count());
      if (is_new && elements.back().times == elements.front().times) continue;
      throw InputError(
          Problem{"--three-point",
                  is_new ? printable(*own) + " has other times than the first element"
                         : "the two-point functions are matrices, but this has one element",
                  "give each element a key with {sink} and {source}, and the same times"});
    }
  }
  for (auto const& [separation, insertion] : elements.front().times)
    data.times.push_back({separation, insertion});
  for (auto const& config : data.configs) {
    for (auto const& element : elements) {
      for (auto const& [samples, column] : element.places)
        data.values.push_back(samples->values[(config.number - 1) * samples->length + column]);
    }
  }
  return data;
}
}  // namespace

void complete_three_point(AnalysisInput& input) {
  if (input.three_point.empty())
    throw InputError(Problem{input.sink.empty() ? "--source" : "--sink",
                             "there is no three-point function",
                             "name its keys with --three-point"});
  if (input.sink.empty() && input.source.empty())
    throw InputError(Problem{"--three-point", "its two-point functions are not known",
                             "name their keys with --sink and --source"});
  if (input.sink.empty()) input.sink = input.source;
  if (input.source.empty()) input.source = input.sink;
}

ThreePointData CorrelatorFiles::load_three_point(std::string const& correlator) const {
  std::vector<double> recorded;
  ThreePointData data;
  if (auto const* const ensemble = std::get_if<results::Ensemble>(&content_)) {
    auto const& all = ensemble->correlators;
    auto const record = std::ranges::find(all, correlator, &results::CorrelatorRecord::name);
    data = from_record(*ensemble, record - all.begin(),
                       record->three_point.value_or(results::ThreePointAxes{}), input_, recorded);
  } else {
    auto const sink = load(input_.sink);
    auto const source = load(input_.source);
    if (sink.configs != source.configs)
      throw InputError(Problem{"--source", "it has other samples than --sink",
                               "give both the same configurations"});
    data = from_keys(std::get<results::DataSet>(content_), sink, source, input_);
  }
  analysis::Data weighted{.configs = data.configs};
  set_weights(input_, std::move(recorded), weighted);
  std::size_t const each = data.values.size() / data.configs.size();
  if (!weighted.weights.empty())
    reweight(weighted.weights, [&](std::size_t config) {
      return std::span(data.values).subspan(config * each, each);
    });
  return data;
}

// The largest square part of a two-point function that the end's operators give comes first.
std::vector<TwoPointChoice> CorrelatorFiles::two_point_functions(
    ThreePointData const& data, physics::Side side, std::vector<std::string>& lacking) const {
  auto const* const ensemble = std::get_if<results::Ensemble>(&content_);
  if (ensemble == nullptr)
    return {{side == physics::Side::sink ? input_.sink : input_.source, input_.operators}};
  auto left = side == physics::Side::sink ? data.sinks : data.sources;
  auto const is_left = [&](std::string const& name) { return std::ranges::count(left, name) > 0; };
  if (auto const& picked = input_.operators; std::ranges::any_of(picked, is_left))
    std::erase_if(left,
                  [&](std::string const& name) { return std::ranges::count(picked, name) == 0; });
  std::vector<TwoPointChoice> choices;
  while (!left.empty()) {
    TwoPointChoice best;
    bool is_whole = false;
    for (auto const& record : ensemble->correlators) {
      auto own = record.sinks;
      std::erase_if(own, [&](std::string const& name) {
        return !is_left(name) || std::ranges::count(record.sources, name) == 0;
      });
      if (record.three_point || own.size() <= best.operators.size()) continue;
      is_whole = own == record.sinks && own == record.sources;
      best = {record.name, std::move(own)};
    }
    if (best.operators.empty()) break;
    std::erase_if(left, [&](std::string const& name) {
      return std::ranges::count(best.operators, name) > 0;
    });
    if (is_whole) best.operators.clear();
    choices.push_back(std::move(best));
  }
  lacking.insert(lacking.end(), left.begin(), left.end());
  return choices;
}

std::optional<physics::Momentum> CorrelatorFiles::momentum(std::string const& name) const {
  auto const* const ensemble = std::get_if<results::Ensemble>(&content_);
  if (ensemble == nullptr) return {};
  return momentum_of(ensemble->operators[results::index_of(ensemble->operators, name)]);
}
}  // namespace quarkloom::ensemble
