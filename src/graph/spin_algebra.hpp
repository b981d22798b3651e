// graph/spin_algebra.hpp: which members a table needs, and how they are made from its operands'.
//
// Nothing here knows a label. Each result is kept, and serves all tables with the same spins. A
// member has two numbers: as a choice of spin tables in its family (SpinContext), and a canonical
// one, which is the same in all families.
#pragma once
#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "graph/dag.hpp"
#include "graph/order.hpp"

namespace quarkloom::graph {
/// Keeps a function's results, by a few numbers. References to them stay valid.
template <class Result>
class Memo {
 public:
  template <std::size_t Count, class Make>
  std::uint32_t id_of(std::array<std::uint32_t, Count> const& key, Make make) {
    auto const [id, is_new] = ids_.intern(key);
    if (is_new) results_.push_back(make());
    return id;
  }
  [[nodiscard]] Result const& operator[](std::uint32_t id) const { return results_[id]; }

 private:
  tensor::Interner ids_;
  std::deque<Result> results_;
};

/// The members of a table or of a value, from those of its operands.
struct SpinSplit {
  std::vector<Coupling::Entry> entries;  // with positions in the two sets
  std::array<tensor::SetId, 2> operands{};
  CouplingId weights = 0;  // of a value; see Trace
};

/// A set of a family's members, as multiples of canonical ones.
struct Renaming {
  std::vector<ScaledIndex> members;
  tensor::SetId set = 0;
  bool conjugate = false;
};

/// The placements that give a table the same labels, each with the labels' scale. The first is the
/// one that defines the table.
struct TableSymmetry {
  std::uint32_t contraction = 0;
  std::vector<ScaledIndex> placements;
};

/// Of the members that a symmetry relates, only one is computed. If they are simply equal, they are
/// one member. If their axes are exchanged or they are conjugate, the other is an image of it.
struct Folding {
  struct Image {
    std::array<std::uint8_t, tensor::max_rank> axes{};  // where each canonical axis goes
    bool conjugate = false;
    std::vector<Coupling::Entry> entries;  // from the computed members to all
  };

  tensor::SetId wanted = 0, computed = 0;
  std::vector<ScaledIndex> members;  // for each wanted one
  std::uint32_t count = 0;           // of distinct members
  std::vector<Image> images;         // the first is the identity
};

class SpinAlgebra {
 public:
  SpinAlgebra(Orders const& orders, SpinContext& context, Dag& dag)
      : contractions_(&orders.contractions), context_(&context), dag_(&dag) {}

  /// For a table with these canonical members, as `placement` numbers the contraction.
  std::uint32_t split_table(std::uint32_t contraction, std::uint32_t placement,
                            tensor::SetId members);
  std::uint32_t split_value(std::uint32_t root, tensor::SetId choices);
  [[nodiscard]] SpinSplit const& split(std::uint32_t id) const { return splits_[id]; }

  std::uint32_t rename(std::uint32_t contraction, std::uint32_t placement, tensor::SetId choices);
  [[nodiscard]] Renaming const& renaming(std::uint32_t id) const { return renamings_[id]; }

  std::uint32_t id_of(TableSymmetry symmetry);
  std::uint32_t fold(std::uint32_t symmetry, tensor::SetId wanted);
  [[nodiscard]] Folding const& folding(std::uint32_t id) const { return foldings_[id]; }

  /// How an operand's table provides one side of a split.
  struct Operand {
    std::uint32_t renaming = 0, folding = 0;
  };
  /// The split in terms of its one or two operands' tables.
  CouplingId couple(std::uint32_t split, std::span<Operand const> operands);

  /// The blocks of a line that are these canonical members, in their order.
  [[nodiscard]] std::uint16_t blocks_of(tensor::SetId members) const;

 private:
  struct Term {
    std::uint32_t result = 0;
    Complex weight;
    tensor::Spins left{}, right{};
  };

  [[nodiscard]] std::array<tensor::Part, 2> sides_at(Contraction const& contraction,
                                                     int vertex) const;
  [[nodiscard]] SpinSplit finish(std::vector<Term> const& terms, int vertices);
  [[nodiscard]] std::vector<Term> split_vertex(std::vector<Term> const& terms,
                                               Contraction const& contraction, int vertex);
  ScaledIndex to_canonical(Frame const& frame, tensor::Spins const& spins, std::size_t placement);
  Folding make_folding(TableSymmetry const& symmetry, tensor::SetId wanted);

  std::vector<Contraction> const* contractions_;
  SpinContext* context_;
  Dag* dag_;
  tensor::Interner canonical_ids_ = numbered_blocks();
  tensor::Interner symmetry_ids_;
  std::vector<TableSymmetry> symmetries_;
  Memo<SpinSplit> splits_;
  Memo<Renaming> renamings_;
  Memo<Folding> foldings_;
  Memo<CouplingId> couplings_;
  CanonicalSpins words_;

  static tensor::Interner numbered_blocks();
};
}  // namespace quarkloom::graph
