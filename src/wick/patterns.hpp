// wick/patterns.hpp: writes an operator as patterns of flavors and spins, each with its labels.
// Terms that differ in momenta or elementals alone have the same Wick contractions, which are then
// found only once.
//
// A pattern keeps together the terms whose diagrams can merge or cancel: those with equal labels,
// and spin tables that are equal up to the order of their ports. So pi0(p) is one pattern of two
// terms, and its loops cancel before any momentum is looked at.
#pragma once
#include <map>
#include <optional>
#include <vector>

#include "physics/current.hpp"
#include "physics/operator.hpp"
#include "tensor/expressions.hpp"
#include "tensor/spin_moves.hpp"
#include "wick/sources.hpp"

namespace quarkloom::wick {
/// The flavors of a vertex as it stands in the correlator: conjugated, if it is at the source.
struct Hadron {
  std::vector<physics::Field> fields;  // by port
  bool is_antisymmetric = false;       // its elemental, in all three indices
  /// Then its fields are sorted, and its spin table is symmetric in equal ones.
  bool has_sorted_quarks = false;
  /// Then it is the last of the sink's, and no vertex: its two lines are one.
  bool is_current = false;

  auto operator<=>(Hadron const&) const = default;
};
using Content = std::vector<Hadron>;

/// A product of hadrons without their labels.
struct PatternTerm {
  std::uint32_t content = 0;
  std::vector<tensor::SumId> spins;  // with the g5 of each quark's line
  std::vector<int> positions;        // of each hadron's label; equal labels share the first

  auto operator<=>(PatternTerm const&) const = default;
};

class Patterns {
 public:
  Patterns(Sources& sources, tensor::Expressions& expressions, tensor::SpinMoves& moves,
           bool sorts_quarks)
      : sources_(&sources),
        expressions_(&expressions),
        moves_(&moves),
        sorts_quarks_(sorts_quarks) {}

  /// The operator at the sink, or its conjugate at the source. The sink may bring a current.
  [[nodiscard]] std::vector<tensor::Monomial> monomials(physics::Operator const& op,
                                                        physics::Side side,
                                                        physics::FlavorMatrix const* current);

  /// The numbers of a pattern's terms, with their coefficients.
  [[nodiscard]] std::vector<std::pair<std::uint32_t, Complex>> terms_of(
      std::uint32_t pattern) const;
  [[nodiscard]] PatternTerm const& term(std::uint32_t id) const { return *terms_[id]; }
  [[nodiscard]] Content const& content(std::uint32_t id) const { return *contents_[id]; }

 private:
  struct Factor;

  /// Empty if the vertex vanishes by its symmetry.
  std::optional<Factor> factor_of(physics::Vertex vertex, physics::Side side, Complex& coefficient);
  std::uint32_t term_id(std::vector<Factor> const& factors, int first_position,
                        std::optional<std::array<int, 2>> current);

  Sources* sources_;
  tensor::Expressions* expressions_;
  tensor::SpinMoves* moves_;
  bool sorts_quarks_;
  std::map<Content, std::uint32_t> content_ids_;
  std::vector<Content const*> contents_;
  std::map<PatternTerm, std::uint32_t> term_ids_;
  std::vector<PatternTerm const*> terms_;
  tensor::SumTable patterns_;  // indexed by the terms' numbers
};
}  // namespace quarkloom::wick
