#include "wick/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "physics/spin.hpp"
#include "wick/limits.hpp"
#include "wick/spin_sums.hpp"

namespace quarkloom::wick {
namespace {
using physics::Side;

/// Conjugation puts a g4 on every field. A line is g5 times its input, and its quark's end takes
/// over that g5. Each row of either matrix has one entry, so the table stays as sparse as it was.
tensor::Sum spin_table(physics::Vertex const& vertex, Side side) {
  static auto const g4 = physics::gamma(4);
  static auto const g5 = physics::gamma(5);
  bool const at_source = side == Side::source;
  tensor::Sum table;
  for (std::size_t flat = 0; flat < vertex.spin.size(); ++flat) {
    if (vertex.spin[flat] == 0.0) continue;
    tensor::SumEntry entry{{}, tensor::conjugate_if(at_source, vertex.spin[flat])};
    std::size_t digits = flat;
    for (std::size_t port = vertex.fields.size(); port-- > 0; digits /= physics::spins) {
      int spin = static_cast<int>(digits % physics::spins);
      if (at_source) entry.value *= g4(spin, spin);
      if (vertex.fields[port].bar == at_source) {
        int const partner = (spin + 2) % physics::spins;
        entry.value *= g5(spin, partner);
        spin = partner;
      }
      entry.index.at(port) = 1 + spin;
    }
    table.push_back(entry);
  }
  tensor::tidy(table);
  return table;
}

/// Products of two such sizes, and their ratios, stay far from overflow.
void check_size(physics::OperatorTerm const& term) {
  double size = std::abs(term.coefficient);
  for (auto const& vertex : term.vertices) {
    size *= std::abs(std::ranges::max(vertex.spin, {}, tensor::Tally::size_of));
  }
  if (size < 1 / max_coefficient || size > max_coefficient) {
    throw LimitError(fmt::format("a coefficient of size {:g}, outside {:g} to {:g}", size,
                                 1 / max_coefficient, max_coefficient));
  }
  if (2 * term.vertices.size() > tensor::max_vertices) {
    throw LimitError(fmt::format("more than {} hadrons in one product", tensor::max_vertices / 2));
  }
}

/// Terms that differ in their order then merge before their coefficients are squared, which would
/// lose half the digits of a near cancellation.
void sort_hadrons(Pattern& pattern, tensor::SumEntry& entry) {
  auto const key = [&](std::size_t k) { return std::tie(pattern[k], entry.index.at(k)); };
  for (std::size_t end = 1; end < pattern.size(); ++end) {
    for (std::size_t k = end; k > 0 && key(k) < key(k - 1); --k) {
      if (pattern[k].fields.size() * pattern[k - 1].fields.size() % 2 == 1)
        entry.value = -entry.value;
      std::swap(pattern[k], pattern[k - 1]);
      std::swap(entry.index.at(k), entry.index.at(k - 1));
    }
  }
}
}  // namespace

std::vector<Group> Patterns::groups(physics::Operator const& op, Side side) {
  std::map<int, tensor::Sum> sums;
  auto const add = [&](physics::OperatorTerm const& term) {
    Pattern pattern;
    tensor::SumEntry entry{{}, tensor::conjugate_if(side == Side::source, term.coefficient)};
    for (auto const& vertex : term.vertices) {
      auto const [spin, scale] = spin_tables_->intern(spin_table(vertex, side));
      entry.index.at(pattern.size()) = sources_->label(vertex.elemental, side);
      entry.value *= scale;
      pattern.push_back({vertex.fields, spin});
      for (auto& field : pattern.back().fields) field.bar = field.bar != (side == Side::source);
    }
    sort_hadrons(pattern, entry);
    auto const [at, is_new] = ids_.try_emplace(std::move(pattern), patterns_.size());
    if (is_new) patterns_.push_back(&at->first);
    sums[at->second].push_back(entry);
  };
  std::ranges::for_each(op.terms, check_size);
  auto const summed = sum_cancelling_spins(op);
  for (std::size_t k = 0; k < op.terms.size(); ++k) {
    if (!summed.is_replaced[k]) add(op.terms[k]);
  }
  std::ranges::for_each(summed.sums, add);

  std::vector<Group> groups;
  for (auto& [pattern, sum] : sums) {
    tensor::tidy(sum);
    if (!sum.empty()) groups.push_back({pattern, label_sums_.intern(std::move(sum))});
  }
  return groups;
}
}  // namespace quarkloom::wick
