#include "wick/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>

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
template <class Factor>
void sort_hadrons(std::vector<Factor>& factors, Complex& coefficient) {
  auto const is_odd = [&](std::size_t k) { return factors[k].hadron.fields.size() % 2 == 1; };
  for (std::size_t end = 1; end < factors.size(); ++end) {
    for (std::size_t k = end; k > 0 && factors[k] < factors[k - 1]; --k) {
      if (is_odd(k) && is_odd(k - 1)) coefficient = -coefficient;
      std::swap(factors[k], factors[k - 1]);
    }
  }
}

template <class Item>
std::uint32_t number_of(Item item, std::map<Item, std::uint32_t>& ids,
                        std::vector<Item const*>& items) {
  auto const [at, is_new] = ids.try_emplace(std::move(item), items.size());
  if (is_new) items.push_back(&at->first);
  return at->second;
}
}  // namespace

struct Patterns::Factor {
  tensor::Label label = 0;
  tensor::SumId spin_class = 0;  // the same for all orders of the table's ports
  Hadron hadron;
  tensor::SumId spin = 0;

  auto operator<=>(Factor const&) const = default;
};

std::optional<Patterns::Factor> Patterns::factor_of(physics::Vertex vertex, Side side,
                                                    Complex& coefficient) {
  auto const [label, sign] = sources_->label(vertex.elemental, side);
  bool const is_antisymmetric =
      expressions_->catalog.input_of(label).antisymmetric_axes == physics::all_three_axes;
  bool const sorts = is_antisymmetric && sorts_quarks_;
  if (sorts) vertex = with_sorted_quarks(vertex);
  auto table = spin_table(vertex, side);
  if (table.empty()) return {};
  auto const [spin, scale] = expressions_->spins.intern(std::move(table));
  coefficient *= 1.0 * sign * scale;
  Factor factor{label, spin, {vertex.fields, is_antisymmetric, sorts}, spin};
  for (auto& field : factor.hadron.fields) field.bar = field.bar != (side == Side::source);
  for (int order = 1; order < tensor::count_orders(int(vertex.fields.size())); ++order)
    factor.spin_class = std::min(factor.spin_class, moves_->moved(spin, order, false).id);
  return factor;
}

std::uint32_t Patterns::term_id(std::vector<Factor> const& factors, int first_position,
                                std::optional<std::array<int, 2>> current) {
  Content content;
  PatternTerm term;
  for (auto const& factor : factors) {
    content.push_back(factor.hadron);
    term.spins.push_back(factor.spin);
    auto const first = std::ranges::find(factors, factor.label, &Factor::label);
    term.positions.push_back(first_position + static_cast<int>(first - factors.begin()));
  }
  if (current)
    content.push_back(
        {.fields = {{(*current)[0], true}, {(*current)[1], false}}, .is_current = true});
  term.content = number_of(std::move(content), content_ids_, contents_);
  return number_of(std::move(term), term_ids_, terms_);
}

std::vector<tensor::Monomial> Patterns::monomials(physics::Operator const& op, Side side,
                                                  physics::FlavorMatrix const* current) {
  int const first_position = side == Side::sink ? 0 : tensor::first_source_position;
  std::map<std::pair<tensor::Index, std::vector<tensor::SumId>>, tensor::Sum> sums;
  auto const add = [&](physics::OperatorTerm const& term) {
    Complex coefficient = tensor::conjugate_if(side == Side::source, term.coefficient);
    std::vector<Factor> factors;
    for (auto const& vertex : term.vertices) {
      auto factor = factor_of(vertex, side, coefficient);
      if (!factor) return;
      factors.push_back(std::move(*factor));
    }
    sort_hadrons(factors, coefficient);
    tensor::Index labels{};
    std::vector<tensor::SumId> classes;
    for (auto const& factor : factors) {
      labels.at(first_position + classes.size()) = factor.label;
      classes.push_back(factor.spin_class);
    }
    auto& sum = sums[{labels, classes}];
    if (current == nullptr)
      return sum.push_back({tensor::index_of(term_id(factors, first_position, {})), coefficient});
    for (auto const& [flavors, weight] : *current)
      sum.push_back(
          {tensor::index_of(term_id(factors, first_position, flavors)), weight * coefficient});
  };
  std::ranges::for_each(op.terms, check_size);
  auto const summed = sum_cancelling_spins(op);
  for (std::size_t k = 0; k < op.terms.size(); ++k) {
    if (!summed.is_replaced[k]) add(op.terms[k]);
  }
  std::ranges::for_each(summed.sums, add);

  std::vector<tensor::Monomial> monomials;
  for (auto& [key, sum] : sums) {
    tensor::tidy(sum);
    if (sum.empty()) continue;
    auto const [pattern, scale] = patterns_.intern(std::move(sum));
    monomials.push_back({scale, pattern, key.first});
  }
  std::ranges::stable_sort(monomials, {}, &tensor::Monomial::pattern);
  return monomials;
}

std::vector<std::pair<std::uint32_t, Complex>> Patterns::terms_of(std::uint32_t pattern) const {
  std::vector<std::pair<std::uint32_t, Complex>> terms;
  for (auto const& [index, value] : patterns_[pattern])
    terms.emplace_back(tensor::number_in(index), value);
  return terms;
}
}  // namespace quarkloom::wick
