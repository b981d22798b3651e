#include "study/quantities.hpp"

#include <algorithm>

namespace quarkloom::study {
namespace {
/// Rows that need the same columns make one matrix. Sets the new position of each needed output.
void add_blocks(tensor::Matrix const& whole, std::vector<bool>::const_iterator is_needed,
                std::span<std::size_t> positions, std::size_t& next,
                std::vector<tensor::Matrix>& matrices) {
  std::size_t const width = whole.sources.size();
  std::map<std::vector<std::size_t>, std::vector<std::size_t>> rows_by_columns;
  for (std::size_t row = 0; row < whole.sinks.size(); ++row) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < width; ++column) {
      if (*is_needed++) columns.push_back(column);
    }
    if (!columns.empty()) rows_by_columns[columns].push_back(row);
  }
  for (auto const& [columns, rows] : rows_by_columns) {
    auto& block = matrices.emplace_back();
    for (auto const column : columns) block.sources.push_back(whole.sources[column]);
    for (auto const row : rows) {
      block.sinks.push_back(whole.sinks[row]);
      for (auto const column : columns) positions[row * width + column] = next++;
    }
  }
}

/// The first outputs of the matrices that make up one correlator's diagrams, by label.
using Parts = std::map<std::string, std::vector<std::size_t>>;

void add_elements(deck::Correlator const& correlator, std::vector<std::size_t> outputs,
                  Sums& sums) {
  for (std::size_t k = 0; k < correlator.sinks.size() * correlator.sources.size(); ++k) {
    sums.add(outputs, 1.0 / static_cast<double>(1 + correlator.partners.size()));
    for (auto& output : outputs) ++output;
  }
}

/// With diagrams, it is their sum.
void add_correlator(deck::Correlator const& correlator, Parts const& parts,
                    std::map<std::pair<int, int>, std::size_t> const& outputs, Sums& sums) {
  std::vector<std::size_t> terms;
  for (auto const& [label, firsts] : parts) terms.insert(terms.end(), firsts.begin(), firsts.end());
  if (!terms.empty()) {
    add_elements(correlator, terms, sums);
    return;
  }
  auto const matrices = correlator.matrices();
  for (std::size_t row = 0; row < correlator.sinks.size(); ++row) {
    for (std::size_t column = 0; column < correlator.sources.size(); ++column) {
      terms.clear();
      for (auto const& [sinks, sources] : matrices)
        terms.push_back(outputs.at({sinks[row], sources[column]}));
      sums.add(terms, 1.0 / static_cast<double>(matrices.size()));
    }
  }
}
}  // namespace

void Sums::add(std::span<std::size_t const> outputs, double weight) {
  outputs_.insert(outputs_.end(), outputs.begin(), outputs.end());
  starts_.push_back(outputs_.size());
  weights_.push_back(weight);
}

std::span<std::size_t const> Sums::outputs_of(std::size_t sum) const {
  return std::span(outputs_).subspan(starts_[sum], starts_[sum + 1] - starts_[sum]);
}

std::vector<Complex> Sums::evaluate(std::span<Complex const> outputs) const {
  std::vector<Complex> values(size());
  for (std::size_t sum = 0; sum < size(); ++sum) {
    for (auto const output : outputs_of(sum)) values[sum] += weights_[sum] * outputs[output];
  }
  return values;
}

Sums Sums::narrowed(std::span<std::size_t const> wanted, std::vector<tensor::Matrix> const& all,
                    std::vector<tensor::Matrix>& matrices) const {
  std::size_t outputs = 0;
  for (auto const& [sinks, sources] : all) outputs += sinks.size() * sources.size();
  std::vector<bool> is_needed(outputs);
  for (auto const sum : wanted) {
    for (auto const output : outputs_of(sum)) is_needed[output] = true;
  }
  std::vector<std::size_t> positions(outputs);
  matrices.clear();
  std::size_t next = 0;
  for (std::ptrdiff_t first = 0; auto const& matrix : all) {
    add_blocks(matrix, is_needed.cbegin() + first, std::span(positions).subspan(first), next,
               matrices);
    first += std::ssize(matrix.sinks) * std::ssize(matrix.sources);
  }
  Sums result;
  std::vector<std::size_t> moved;
  for (std::size_t sum = 0; sum < size(); ++sum) {
    moved.clear();
    if (std::ranges::binary_search(wanted, sum))
      std::ranges::transform(outputs_of(sum), std::back_inserter(moved),
                             [&](std::size_t output) { return positions[output]; });
    result.add(moved, weights_[sum]);
  }
  return result;
}

Quantities list_sums(deck::Deck const& deck,
                     std::map<std::pair<int, int>, std::size_t> const& outputs,
                     std::map<std::size_t, std::map<std::string, std::size_t>> const& by_matrix,
                     VacuumOperators const& vacuum, std::size_t first_one_point) {
  Quantities quantities;
  Sums& sums = quantities.sums;
  std::vector<Parts> parts;
  for (std::size_t matrix = 0; auto const& correlator : deck.correlators) {
    Parts& own = parts.emplace_back();
    for (std::size_t k = 0; k <= correlator.partners.size(); ++k, ++matrix) {
      if (!correlator.by_diagram) continue;
      for (auto const& [label, first] : by_matrix.at(matrix)) own[label].push_back(first);
    }
    quantities.correlators.push_back({sums.size()});
    add_correlator(correlator, own, outputs, sums);
  }
  for (auto const& [operators, positions] :
       {std::pair{&vacuum.sinks, &quantities.at_sink}, {&vacuum.sources, &quantities.at_source}}) {
    // By name, since the order of a deck's definitions may change between restarts.
    std::map<std::string_view, std::pair<int, std::size_t>> by_name;
    for (int const index : *operators)
      by_name[deck.operators[index].name] = {index, first_one_point++};
    for (auto const& [name, one_point] : by_name) {
      (*positions)[one_point.first] = sums.size();
      sums.add(std::array{one_point.second});
    }
  }
  for (std::size_t k = 0; k < parts.size(); ++k) {
    for (auto const& [label, firsts] : parts[k]) {
      quantities.correlators[k].diagrams[label] = sums.size();
      add_elements(deck.correlators[k], firsts, sums);
    }
  }
  return quantities;
}
}  // namespace quarkloom::study
