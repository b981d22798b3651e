#include "campaign/pair_values.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "campaign/version.hpp"

namespace quarkloom::campaign {
namespace {
struct Gatherer {
  study::Times const& times;
  physics::Geometry geometry;
  int origin;
  results::PairValues const& values;

  /// [source time, quantity, separation]. What lies beyond a pair's insertion times is zero.
  [[nodiscard]] std::vector<Complex> take(study::Stage const& stage,
                                          std::vector<std::size_t> const& quantities,
                                          std::vector<bool> const& are_fermionic,
                                          std::span<int const> separations) const {
    auto const sources = times.sources();
    std::size_t const count = quantities.size();
    std::vector<Complex> result(sources.size() * count * separations.size());
    for (std::size_t row = 0; row < sources.size(); ++row) {
      for (std::size_t k = 0; k < separations.size(); ++k) {
        auto const [source, sink] =
            stage.key_of(pair_of(sources[row], separations[k], geometry.nt), geometry.nt);
        double const sign = boundary_sign({origin + sources[row].time, sources[row].direction},
                                          separations[k], geometry);
        auto const& of_pair = values.at({source, sink});
        for (std::size_t n = 0; n < count; ++n) {
          if (stage.number > 0 && quantities[n] >= of_pair.size()) continue;
          result[(row * count + n) * separations.size() + k] =
              (are_fermionic[n] ? sign : 1.0) * of_pair.at(quantities[n]);
        }
      }
    }
    return result;
  }

  /// The quantities of stage 0 from `first` on, at the first separations.
  [[nodiscard]] std::vector<Complex> take(std::size_t first, std::vector<bool> const& are_fermionic,
                                          std::size_t separations) const {
    std::vector<std::size_t> quantities(are_fermionic.size());
    std::iota(quantities.begin(), quantities.end(), first);
    return take({}, quantities, are_fermionic, std::span(times.separations).first(separations));
  }
};

results::CorrelatorRecord record_of(study::Study const& study, deck::ThreePoint const& correlator,
                                    Gatherer const& gatherer) {
  auto const& operators = study.deck().operators;
  results::CorrelatorRecord record{.name = correlator.name};
  results::ThreePointAxes axes{
      {}, correlator.insertions, correlator.separations.values, correlator.is_connected};
  for (auto const& current : correlator.currents) axes.currents.push_back(current.name);
  for (int const source : correlator.operators.sources)
    record.sources.push_back(operators[source].name);
  std::vector<bool> are_fermionic;
  for (int const sink : correlator.operators.sinks) {
    record.sinks.push_back(operators[sink].name);
    are_fermionic.insert(
        are_fermionic.end(),
        record.sources.size() * axes.currents.size() * axes.insertions.times.size(),
        is_fermionic(operators[sink].value));
  }
  auto const& stage = stage_with(study, correlator.name);
  record.per_source = gatherer.take(stage, quantities_of(record, axes, *stage.study->currents()),
                                    are_fermionic, axes.separations);
  record.three_point = std::move(axes);
  return record;
}

results::CorrelatorRecord record_of(study::Study const& study, std::size_t index,
                                    Gatherer const& gatherer) {
  auto const& deck = study.deck();
  auto const& correlator = deck.correlators[index];
  auto const& [elements, diagrams] = study.quantities().correlators[index];
  results::CorrelatorRecord record{.name = correlator.name,
                                   .matrices = 1 + static_cast<int>(correlator.partners.size()),
                                   .lacks_one_points = study.vacuum().averages.contains(index),
                                   .by_diagram = correlator.by_diagram};
  std::vector<bool> are_fermionic;
  for (int const sink : correlator.sinks) {
    record.sinks.push_back(deck.operators[sink].name);
    are_fermionic.insert(are_fermionic.end(), correlator.sources.size(),
                         is_fermionic(deck.operators[sink].value));
  }
  for (int const source : correlator.sources) record.sources.push_back(deck.operators[source].name);
  std::size_t const separations = gatherer.times.separations.size();
  record.per_source = gatherer.take(elements, are_fermionic, separations);
  for (auto const& [label, first] : diagrams)
    record.diagrams[label] = gatherer.take(first, are_fermionic, separations);
  return record;
}
}  // namespace

double boundary_sign(study::SourceTime source, int separation, physics::Geometry const& geometry) {
  int const sink = source.time + source.direction * separation;
  return geometry.boundary == physics::Boundary::antiperiodic && (sink < 0 || sink >= geometry.nt)
             ? -1
             : 1;
}

std::vector<std::size_t> quantities_of(results::CorrelatorRecord const& record,
                                       results::ThreePointAxes const& axes,
                                       study::Currents const& currents) {
  auto const& deck = currents.deck();
  auto const position = [](auto const& list, auto const& item, auto const& name) -> std::size_t {
    return std::ranges::find(list, item, name) - list.begin();
  };
  auto const name_of = [&](int index) -> std::string const& { return deck.operators[index].name; };
  std::size_t const index = position(deck.three_point, record.name, &deck::ThreePoint::name);
  auto const& correlator = deck.three_point.at(index);
  auto const blocks =
      std::span(currents.blocks())
          .subspan(position(currents.blocks(), index, &study::Currents::Block::correlator));
  std::vector<std::size_t> offsets;
  for (auto const& current : axes.currents) {
    for (int const time : axes.insertions.times) {
      offsets.push_back(
          position(correlator.insertions.times, time, std::identity{}) * currents.elements() +
          blocks[position(correlator.currents, current, &deck::NamedCurrent::name)].first);
    }
  }
  std::vector<std::size_t> quantities;
  auto const& [sinks, sources] = correlator.operators;
  for (auto const& sink : record.sinks) {
    std::size_t const row = position(sinks, sink, name_of) * sources.size();
    for (auto const& source : record.sources) {
      std::size_t const element = row + position(sources, source, name_of);
      for (auto const offset : offsets) quantities.push_back(offset + element);
    }
  }
  return quantities;
}

study::Stage const& stage_with(study::Study const& study, std::string const& correlator) {
  return *std::ranges::find_if(study.stages(), [&](study::Stage const& stage) {
    return stage.number > 0 && std::ranges::count(stage.study->deck().three_point, correlator,
                                                  &deck::ThreePoint::name) > 0;
  });
}

results::Output make_output(study::Study const& study, Config const& config,
                            study::Times const& times, study::ConfigInputs const& opened,
                            results::PairValues const& values) {
  Gatherer const gatherer{times, opened.lattice().geometry, opened.time_origin(), values};
  auto const& deck = study.deck();
  results::Output output{
      .program_version = version(),
      .deck_text = deck.included_definitions.empty()
                       ? deck.text
                       : deck.text + "\n# From included files:\n" + deck.included_definitions,
      .config = config,
      .geometry = gatherer.geometry,
      .separations = times.separations,
      .deck_folder = std::filesystem::absolute(deck.path).parent_path(),
      .backward_sources = static_cast<int>(times.backward.size())};
  for (auto const source : times.sources())
    output.source_times.push_back(gatherer.origin + source.time);
  for (std::size_t k = 0; k < deck.correlators.size(); ++k)
    output.correlators.push_back(record_of(study, k, gatherer));
  for (auto const& correlator : deck.three_point)
    output.correlators.push_back(record_of(study, correlator, gatherer));
  auto const& quantities = study.quantities();
  for (auto const& [index, traits] : study.traits()) {
    auto const& op = deck.operators[index];
    auto& record = output.operators.emplace_back(results::OperatorRecord{
        op.name, op.definition, op.hadron_content, is_fermionic(op.value), traits});
    if (quantities.at_sink.contains(index))
      record.at_sink =
          gatherer.take(quantities.at_sink.at(index), {false}, times.separations.size());
    if (quantities.at_source.contains(index))
      record.at_source = gatherer.take(quantities.at_source.at(index), {false}, 1);
  }
  return output;
}
}  // namespace quarkloom::campaign
