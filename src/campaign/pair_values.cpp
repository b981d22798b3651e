#include "campaign/pair_values.hpp"

#include <set>

#include "campaign/version.hpp"

namespace quarkloom::campaign {
namespace {
bool is_fermionic(physics::Operator const& op) {
  std::size_t fields = 0;
  for (auto const& vertex : op.terms.front().vertices) fields += vertex.fields.size();
  return fields % 2 == 1;
}

/// The correlator's elements start at `first` in each pair's values.
std::vector<Complex> per_source(deck::Deck const& deck, deck::Correlator const& correlator,
                                std::size_t first, physics::Geometry const& geometry, int origin,
                                results::PairValues const& values) {
  auto const& separations = deck.separations.values;
  std::size_t const columns = correlator.sources.size();
  std::size_t const elements = correlator.sinks.size() * columns;
  std::vector<Complex> result(deck.sources.values.size() * elements * separations.size());
  std::size_t start = 0;
  for (int const source : deck.sources.values) {
    for (std::size_t k = 0; k < separations.size(); ++k) {
      int const sink = physics::wrap(source + separations[k], geometry.nt);
      int const unwrapped = origin + source + separations[k];
      bool const flips = geometry.boundary == physics::Boundary::antiperiodic &&
                         (unwrapped < 0 || unwrapped >= geometry.nt);
      auto const& matrix = values.at({source, sink});
      for (std::size_t element = 0; element < elements; ++element) {
        bool const is_odd =
            flips && is_fermionic(deck.operators[correlator.sinks[element / columns]].value);
        result[start + element * separations.size() + k] =
            (is_odd ? -1.0 : 1.0) * matrix.at(first + element);
      }
    }
    start += elements * separations.size();
  }
  return result;
}

/// The values at `position` in the pairs of each source time with these separations.
std::vector<Complex> one_points(deck::Deck const& deck, std::span<int const> separations,
                                std::size_t position, int nt, results::PairValues const& values) {
  std::vector<Complex> result;
  for (int const source : deck.sources.values) {
    for (int const separation : separations)
      result.push_back(values.at({source, physics::wrap(source + separation, nt)}).at(position));
  }
  return result;
}
}  // namespace

std::vector<schedule::TimePair> time_pairs(study::Study const& study, int nt) {
  std::set<schedule::TimePair> pairs;
  for (int const source : study.deck().sources.values) {
    for (int const separation : study.deck().separations.values) {
      pairs.insert({source, physics::wrap(source + separation, nt)});
    }
  }
  return {pairs.begin(), pairs.end()};
}

std::vector<std::size_t> element_outputs(study::Study const& study) {
  std::vector<std::size_t> outputs;
  for (auto const& correlator : study.deck().correlators) {
    for (int const sink : correlator.sinks) {
      for (int const source : correlator.sources) outputs.push_back(study.output_of(sink, source));
    }
  }
  std::size_t const count = study.vacuum().sinks.size() + study.vacuum().sources.size();
  for (std::size_t k = 0; k < count; ++k) outputs.push_back(outputs.size());
  return outputs;
}

results::Output make_output(study::Study const& study, int config,
                            study::ConfigInputs const& opened, results::PairValues const& values) {
  auto const geometry = opened.lattice().geometry;
  auto const& deck = study.deck();
  results::Output output{version(),
                         deck.included_definitions.empty()
                             ? deck.text
                             : deck.text + "\n# From included files:\n" + deck.included_definitions,
                         config,
                         study.method().input_paths(config),
                         geometry,
                         deck.sources.values,
                         deck.separations.values};
  output.deck_folder = std::filesystem::absolute(deck.path).parent_path();
  for (int& time : output.source_times) time += opened.time_origin();
  std::set<int> used;
  auto const names = [&](std::vector<int> const& indices) {
    std::vector<std::string> list;
    list.reserve(indices.size());
    for (int const index : indices) list.push_back(deck.operators[index].name);
    used.insert(indices.begin(), indices.end());
    return list;
  };
  std::size_t first = 0;
  for (auto const& correlator : deck.correlators) {
    output.correlators.push_back(
        {correlator.name, names(correlator.sinks), names(correlator.sources),
         per_source(deck, correlator, first, geometry, opened.time_origin(), values)});
    first += correlator.sinks.size() * correlator.sources.size();
  }
  for (int const index : used) {
    auto const& op = deck.operators[index];
    output.operators.push_back({op.name, op.definition, op.hadron_content, is_fermionic(op.value),
                                study::traits_of(deck, index, study.vacuum())});
  }
  auto const record = [&](int index) -> auto& {
    return output.operators[results::index_of(output.operators, deck.operators[index].name)];
  };
  std::span const separations = deck.separations.values;
  for (int const index : study.vacuum().sinks)
    record(index).at_sink = one_points(deck, separations, first++, geometry.nt, values);
  for (int const index : study.vacuum().sources)
    record(index).at_source = one_points(deck, separations.first(1), first++, geometry.nt, values);
  return output;
}
}  // namespace quarkloom::campaign
