#include "tensor/expressions.hpp"

#include <algorithm>
#include <set>

namespace quarkloom::tensor {
namespace {
/// Calls visit(pattern, count) for each pattern of an operator.
template <class Visit>
void for_each_pattern(std::vector<Monomial> const& monomials, Visit visit) {
  for (auto first = monomials.begin(); first != monomials.end();) {
    auto const end =
        std::ranges::upper_bound(first, monomials.end(), first->pattern, {}, &Monomial::pattern);
    visit(first->pattern, static_cast<std::size_t>(end - first));
    first = end;
  }
}
}  // namespace

void Expressions::take_diagrams_from(Expressions const& other) {
  operators = other.operators;
  matrices = other.matrices;
  products = other.products;
  diagrams = other.diagrams;
  pieces.assign(other.pieces.size(), {});
}

std::vector<std::uint32_t> Expressions::patterns_of(std::span<std::uint32_t const> ids) const {
  std::set<std::uint32_t> patterns;
  for (auto const id : ids)
    for_each_pattern(operators[id], [&](auto pattern, auto) { patterns.insert(pattern); });
  return {patterns.begin(), patterns.end()};
}

void Expressions::for_each_argument(Matrix const& matrix,
                                    std::function<void(std::uint16_t, Label)> const& visit) const {
  std::map<std::uint32_t, std::set<Argument>> arguments;  // of each pattern
  for_each_pair(matrix, [&](PatternPair patterns, auto const& list) {
    for (auto const& diagram : list) {
      for (auto const id : products[diagram.product]) {
        auto const& piece = pieces[id];
        for (auto const argument :
             std::span(piece.arguments).first(shapes[piece.shape].vertices())) {
          bool const at_sink = argument.position < first_source_position;
          arguments[at_sink ? patterns.first : patterns.second].insert(argument);
        }
      }
    }
  });
  for (auto const* side : {&matrix.sinks, &matrix.sources}) {
    for (auto const op : *side) {
      for (auto const& monomial : operators[op]) {
        for (auto const [position, variant] : arguments[monomial.pattern])
          visit(variant, monomial.labels.at(position));
      }
    }
  }
}

std::vector<std::uint32_t> Expressions::pieces_in_use() const {
  std::vector<bool> is_used(pieces.size());
  for (auto const& [patterns, list] : diagrams) {
    for (auto const& diagram : list) {
      for (auto const piece : products[diagram.product]) is_used[piece] = true;
    }
  }
  std::vector<std::uint32_t> used;
  for (std::uint32_t piece = 0; piece < is_used.size(); ++piece) {
    if (is_used[piece]) used.push_back(piece);
  }
  return used;
}

std::pair<std::uint32_t, std::uint32_t> Expressions::operators_of(std::size_t output) const {
  auto matrix = matrices.begin();
  for (; output >= matrix->sinks.size() * matrix->sources.size(); ++matrix)
    output -= matrix->sinks.size() * matrix->sources.size();
  return {matrix->sinks[output / matrix->sources.size()],
          matrix->sources[output % matrix->sources.size()]};
}

std::vector<std::pair<PatternPair, std::size_t>> Expressions::uses_in(std::uint32_t sink,
                                                                      std::uint32_t source) const {
  std::vector<std::pair<PatternPair, std::size_t>> uses;
  for_each_pattern(operators[sink], [&](std::uint32_t left, std::size_t lefts) {
    for_each_pattern(operators[source], [&](std::uint32_t right, std::size_t rights) {
      if (diagrams.contains({left, right})) uses.push_back({{left, right}, lefts * rights});
    });
  });
  return uses;
}

std::size_t Expressions::count_diagrams(std::uint32_t sink, std::uint32_t source) const {
  std::size_t count = 0;
  for (auto const& [patterns, uses] : uses_in(sink, source))
    count += uses * diagrams.at(patterns).size();
  return count;
}
}  // namespace quarkloom::tensor
