#include "campaign/pair_values.hpp"

#include <set>

#include "campaign/version.hpp"

namespace quarkloom::campaign {
namespace {
struct Gatherer {
  study::Times const& times;
  physics::Geometry geometry;
  int origin;
  results::PairValues const& values;

  /// [source time, quantity, separation], for the quantities from `first` on.
  [[nodiscard]] std::vector<Complex> take(std::size_t first, std::vector<bool> const& are_fermionic,
                                          std::size_t separations) const {
    auto const sources = times.sources();
    std::size_t const count = are_fermionic.size();
    std::vector<Complex> result(sources.size() * count * separations);
    for (std::size_t row = 0; row < sources.size(); ++row) {
      for (std::size_t k = 0; k < separations; ++k) {
        auto const [source, sink] = pair_of(sources[row], times.separations[k], geometry.nt);
        double const sign = boundary_sign({origin + sources[row].time, sources[row].direction},
                                          times.separations[k], geometry);
        auto const& of_pair = values.at({source, sink});
        for (std::size_t quantity = 0; quantity < count; ++quantity)
          result[(row * count + quantity) * separations + k] =
              (are_fermionic[quantity] ? sign : 1.0) * of_pair.at(first + quantity);
      }
    }
    return result;
  }
};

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
