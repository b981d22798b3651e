// tensor/expressions.hpp: the numbers to compute, without a list of their diagrams.
//
// An operator is a sum of monomials, each a pattern of flavors and spins with a label for each of
// its hadrons. Diagrams belong to two patterns, and refer to the labels only by their positions. So
//
//   element(a, b) = sum over monomials s of a and t of b, and over the diagrams d of their
//   patterns,
//                   of s.coefficient * t.coefficient * d(s.labels, t.labels).
#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "tensor/interner.hpp"
#include "tensor/network.hpp"

namespace quarkloom::tensor {
/// The labels of a sink monomial start at position 0, and those of a source monomial here.
inline constexpr int first_source_position = max_vertices / 2;

/// What fills a vertex: Expressions::variants[variant][the label at `position`].
struct Argument {
  std::uint16_t position = 0, variant = 0;

  auto operator<=>(Argument const&) const = default;
};
using Arguments = std::array<Argument, max_vertices>;

/// A connected network with its spins: one number for each choice of labels.
struct Piece {
  std::uint32_t shape = 0;  // index into Expressions::shapes
  Arguments arguments{};
  Spins spins{};
};

struct Diagram {
  Complex coefficient;
  std::uint32_t product = 0;  // index into Expressions::products
};

struct Monomial {
  Complex coefficient;
  std::uint32_t pattern = 0;
  Index labels{};
};

/// Each of some operators with each of some others.
struct Matrix {
  std::vector<std::uint32_t> sinks, sources;  // indices into Expressions::operators

  bool operator==(Matrix const&) const = default;
};

using PatternPair = std::pair<std::uint32_t, std::uint32_t>;  // at the sink and at the source

struct Expressions {
  Catalog catalog;
  SumTable spins;
  std::vector<Network> shapes;
  std::vector<std::vector<SignedLabel>> variants;
  std::vector<Piece> pieces;                             // some may appear in no diagram
  Interner products;                                     // sorted indices into `pieces`
  std::map<PatternPair, std::vector<Diagram>> diagrams;  // no list is empty
  std::vector<std::vector<Monomial>> operators;          // each for one side, sorted by pattern
  std::vector<Matrix> matrices;  // their elements, row by row, are the outputs

  /// Copies all that stands above the pieces, and leaves an empty piece for each of the other's.
  void take_diagrams_from(Expressions const& other);

  /// The distinct patterns of these operators, in order.
  [[nodiscard]] std::vector<std::uint32_t> patterns_of(std::span<std::uint32_t const> ids) const;

  /// Calls visit(patterns, diagrams) for each two patterns of the matrix that have any.
  template <class Visit>
  void for_each_pair(Matrix const& matrix, Visit visit) const {
    auto const sources = patterns_of(matrix.sources);
    for (auto const sink : patterns_of(matrix.sinks)) {
      for (auto const source : sources) {
        if (auto const at = diagrams.find({sink, source}); at != diagrams.end())
          visit(at->first, at->second);
      }
    }
  }

  /// Calls visit(variant, label) for each that a vertex of the matrix's diagrams has, perhaps
  /// repeatedly.
  void for_each_argument(Matrix const& matrix,
                         std::function<void(std::uint16_t, Label)> const& visit) const;

  /// The pieces that appear in a diagram.
  [[nodiscard]] std::vector<std::uint32_t> pieces_in_use() const;

  /// The sink and the source of an output.
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> operators_of(std::size_t output) const;

  /// How often the diagrams of each two patterns appear in one element.
  [[nodiscard]] std::vector<std::pair<PatternPair, std::size_t>> uses_in(
      std::uint32_t sink, std::uint32_t source) const;

  /// Those of one element, with every choice of labels.
  [[nodiscard]] std::size_t count_diagrams(std::uint32_t sink, std::uint32_t source) const;
};
}  // namespace quarkloom::tensor
