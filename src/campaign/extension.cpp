#include "campaign/extension.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include "campaign/input_record.hpp"
#include "campaign/pair_values.hpp"

namespace quarkloom::campaign {
namespace {
using Names = std::vector<std::string>;

Names names_of(deck::Deck const& deck, std::vector<int> const& operators) {
  Names names(operators.size());
  std::ranges::transform(operators, names.begin(),
                         [&](int index) { return deck.operators[index].name; });
  return names;
}

/// Where each of `names` stands in `others`, or -1.
std::vector<std::ptrdiff_t> positions_in(Names const& others, Names const& names) {
  std::map<std::string_view, std::ptrdiff_t> known;
  for (auto const& name : others) known.emplace(name, known.size());
  std::vector<std::ptrdiff_t> positions;
  for (auto const& name : names) positions.push_back(known.contains(name) ? known[name] : -1);
  return positions;
}

std::optional<deck::ThreePoint> cut_to(results::CorrelatorRecord const& record,
                                       results::ThreePointAxes const& axes,
                                       deck::ThreePoint correlator, deck::Deck const& deck) {
  auto const keep = [](auto& items, Names const& wanted, auto const& name_of) {
    std::erase_if(items,
                  [&](auto const& item) { return std::ranges::count(wanted, name_of(item)) == 0; });
    return std::ranges::equal(items, wanted, {}, name_of);
  };
  auto const of_operator = [&](int index) { return deck.operators[index].name; };
  if (!keep(correlator.operators.sinks, record.sinks, of_operator) ||
      !keep(correlator.operators.sources, record.sources, of_operator) ||
      !keep(correlator.currents, axes.currents, [](auto const& current) { return current.name; }) ||
      !holds_in_order(correlator.separations.values, axes.separations) ||
      correlator.insertions.kind != axes.insertions.kind ||
      !holds_in_order(correlator.insertions.times, axes.insertions.times))
    return {};
  correlator.separations.values = axes.separations;
  correlator.insertions = axes.insertions;
  return correlator;
}

std::optional<deck::Correlator> cut_to(results::CorrelatorRecord const& record,
                                       deck::Correlator correlator, deck::Deck const& deck) {
  auto const sinks = names_of(deck, correlator.sinks);
  auto const sources = names_of(deck, correlator.sources);
  if (!holds_in_order(sinks, record.sinks) || !holds_in_order(sources, record.sources) ||
      (record.by_diagram && !correlator.by_diagram))
    return {};
  auto const cut = [](std::vector<int>& operators, std::vector<std::ptrdiff_t> const& positions) {
    for (std::size_t k = 0; k < positions.size(); ++k) operators[k] = operators[positions[k]];
    operators.resize(positions.size());
  };
  auto const rows = positions_in(sinks, record.sinks);
  auto const columns = positions_in(sources, record.sources);
  cut(correlator.sinks, rows);
  cut(correlator.sources, columns);
  for (auto& partner : correlator.partners) {
    cut(partner.sinks, rows);
    cut(partner.sources, columns);
  }
  correlator.by_diagram = record.by_diagram;
  return correlator;
}
}  // namespace

study::Times times_of(results::Output const& output, deck::Deck const& deck) {
  if (deck.point_to_all) return {{0}, {}, output.separations};
  auto const& all = output.source_times;
  auto const first_backward = all.end() - output.backward_sources;
  return {{all.begin(), first_backward}, {first_backward, all.end()}, output.separations};
}

study::Study const& earlier_part(study::Study const& study, results::Output const& output,
                                 std::filesystem::path const& path) {
  auto const& deck = study.deck();
  if (!holds_in_order(deck.separations.values, output.separations))
    throw Conflict(path, "the separations");
  std::vector<deck::Correlator> kept;
  std::vector<deck::ThreePoint> three_point;
  for (auto const& record : output.correlators) {
    if (auto const& axes = record.three_point) {
      auto const found = std::ranges::find(deck.three_point, record.name, &deck::ThreePoint::name);
      auto cut =
          found != deck.three_point.end() ? cut_to(record, *axes, *found, deck) : std::nullopt;
      if (!cut) throw Conflict(path, "the correlator " + record.name);
      three_point.push_back(std::move(*cut));
      continue;
    }
    auto const found = std::ranges::find(deck.correlators, record.name, &deck::Correlator::name);
    auto cut = found != deck.correlators.end() ? cut_to(record, *found, deck) : std::nullopt;
    if (!cut) throw Conflict(path, "the correlator " + record.name);
    kept.push_back(std::move(*cut));
  }
  return study.part(std::move(kept), std::move(three_point), output.separations);
}

EarlierValues::EarlierValues(study::Study const& study, results::Output const& output)
    : study_(&study),
      output_(&output),
      times_(times_of(output, study.deck())),
      origins_{
          {{&study}, times_.separations, std::vector<Origin>(study.quantities().sums.size())}} {
  locate_two_point();
  for (auto const& record : output.correlators) {
    if (auto const& axes = record.three_point) locate_three_point(record, *axes);
  }
  for (auto const& stage : study.stages()) add_pairs(stage);
}

void EarlierValues::locate_three_point(results::CorrelatorRecord const& record,
                                       results::ThreePointAxes const& axes) {
  auto const& stage = stage_with(*study_, record.name);
  auto& origins =
      origins_
          .emplace_back(Origins{stage, axes.separations, std::vector<Origin>(stage.quantities())})
          .by_quantity;
  auto const quantities = quantities_of(record, axes, *stage.study->currents());
  for (std::size_t k = 0; k < quantities.size(); ++k) {
    auto const& sink = record.sinks[k / (quantities.size() / record.sinks.size())];
    origins[quantities[k]] = {
        &record.per_source[k * axes.separations.size()],
        quantities.size() * axes.separations.size(), true,
        output_->operators[results::index_of(output_->operators, sink)].fermionic};
  }
}

/// A stage has the pairs that all its earlier correlators have.
void EarlierValues::add_pairs(study::Stage const& stage) {
  std::vector<Origins const*> own;
  for (auto const& origins : origins_) {
    if (origins.stage.number == stage.number) own.push_back(&origins);
  }
  if (own.empty()) return;
  study::Times common{times_.forward, times_.backward, own.front()->separations};
  for (auto const* origins : own)
    std::erase_if(common.separations,
                  [&](int each) { return std::ranges::count(origins->separations, each) == 0; });
  int const nt = output_->geometry.nt;
  auto const keys = stage.keys(common, nt);
  std::size_t needed = 0;
  for (auto const key : keys) needed = std::max(needed, stage.quantities(key, nt));
  std::size_t const before = lacking_.size();
  for (std::size_t k = 0; k < needed; ++k) {
    if (std::ranges::all_of(
            own, [&](auto const* origins) { return origins->by_quantity[k].first == nullptr; }))
      lacking_.push_back(stage.first_quantity + k);
  }
  std::ranges::copy(keys, std::back_inserter(lacking_.size() == before ? whole_ : partial_));
}

void EarlierValues::locate_two_point() {
  auto const& deck = study_->deck();
  auto const& quantities = study_->quantities();
  auto const& output = *output_;
  for (std::size_t k = 0; k < deck.correlators.size(); ++k) {
    auto const& correlator = deck.correlators[k];
    for (auto const& record : output.correlators) {
      // Without an average, two operators mean the same in any correlator.
      if (record.three_point) continue;
      if (record.name != correlator.name && (record.matrices > 1 || !correlator.partners.empty()))
        continue;
      locate(correlator, quantities.correlators[k].elements, record, record.per_source);
      for (auto const& [label, first] : quantities.correlators[k].diagrams) {
        if (record.diagrams.contains(label))
          locate(correlator, first, record, record.diagrams.at(label));
      }
    }
  }
  for (auto const& [list, values] :
       {std::pair{&quantities.at_sink, &results::OperatorRecord::at_sink},
        {&quantities.at_source, &results::OperatorRecord::at_source}}) {
    for (auto const& [index, quantity] : *list) {
      auto const op = std::ranges::find(output.operators, deck.operators[index].name,
                                        &results::OperatorRecord::name);
      if (op == output.operators.end() || ((*op).*values).empty()) continue;
      origins_.front().by_quantity[quantity] = {((*op).*values).data(),
                                                ((*op).*values).size() / output.source_times.size(),
                                                list == &quantities.at_sink};
    }
  }
}

void EarlierValues::locate(deck::Correlator const& correlator, std::size_t first,
                           results::CorrelatorRecord const& record,
                           std::vector<Complex> const& values) {
  auto const& deck = study_->deck();
  auto const rows = positions_in(record.sinks, names_of(deck, correlator.sinks));
  auto const columns = positions_in(record.sources, names_of(deck, correlator.sources));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns.size() && rows[row] >= 0; ++column) {
      Origin& origin = origins_.front().by_quantity[first + row * columns.size() + column];
      if (columns[column] < 0 || (origin.first != nullptr && record.name != correlator.name))
        continue;
      origin = {&values[(rows[row] * record.sources.size() + columns[column]) *
                        times_.separations.size()],
                values.size() / output_->source_times.size(), true,
                is_fermionic(deck.operators[correlator.sinks[row]].value)};
    }
  }
}

std::vector<schedule::TimePair> EarlierValues::pairs() const {
  std::vector<schedule::TimePair> all;
  std::ranges::merge(whole_, partial_, std::back_inserter(all));
  return all;
}

void EarlierValues::add_whole_pairs(results::PairValues& values) const {
  int const nt = output_->geometry.nt;
  for (auto const& stage : study_->stages()) {
    for (auto const key : whole_) {
      if (stage.has(key, nt)) values[{key.source, key.sink}].resize(stage.quantities(key, nt));
    }
  }
}

void EarlierValues::overwrite(results::PairValues& values) const {
  for (auto const& origins : origins_) overwrite(origins, values);
}

void EarlierValues::overwrite(Origins const& origins, results::PairValues& values) const {
  auto const sources = times_.sources();
  int const nt = output_->geometry.nt;
  auto const& separations = origins.separations;
  for (std::size_t row = 0; row < sources.size(); ++row) {
    auto const key_at = [&](int separation) {
      return origins.stage.key_of(pair_of(sources[row], separation, nt), nt);
    };
    std::map<int, std::size_t> columns;  // by sink time
    for (std::size_t k = 0; k < separations.size(); ++k) columns[key_at(separations[k]).sink] = k;
    int const source = key_at(0).source;
    for (auto at = values.lower_bound({source, 0}); at != values.end() && at->first[0] == source;
         ++at) {
      auto const column = columns.find(at->first[1]);
      bool const is_known = column != columns.end();
      double const sign = is_known
                              ? boundary_sign({output_->source_times[row], sources[row].direction},
                                              separations[column->second], output_->geometry)
                              : 1;
      for (auto origin = origins.by_quantity.begin();
           auto& value :
           std::span(at->second).first(std::min(at->second.size(), origins.by_quantity.size()))) {
        auto const& [first, stride, depends_on_sink, is_fermionic] = *origin++;
        if (first != nullptr && !depends_on_sink) value = first[row * stride];
        if (first != nullptr && depends_on_sink && is_known)
          value = (is_fermionic ? sign : 1.0) * first[row * stride + column->second];
      }
    }
  }
}
}  // namespace quarkloom::campaign
