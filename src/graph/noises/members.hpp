// graph/noises/members.hpp: the members of tables with noises that are not zero, and how those of
// operands go into those of a result.
#pragma once
#include <deque>
#include <map>
#include <tuple>

#include "graph/dag.hpp"
#include "graph/noises/states.hpp"

namespace quarkloom::graph {
/// Which axes of an operand a product or a trace sums over: the first few, or else the last.
struct InnerAxes {
  std::size_t count = 0;
  bool are_first = false;

  template <class T>
  [[nodiscard]] std::span<T const> inner(std::span<T const> axes) const {
    return are_first ? axes.first(count) : axes.last(count);
  }
  template <class T>
  [[nodiscard]] std::span<T const> outer(std::span<T const> axes) const {
    return are_first ? axes.subspan(count) : axes.first(axes.size() - count);
  }
  auto operator<=>(InnerAxes const&) const = default;
};

/// Tables that differ in their momenta alone share all of this, so each result is remembered.
class NoisyMembers {
 public:
  using ListId = std::uint32_t;
  using Key = std::vector<std::uint32_t>;  // a member of the planned table, and then a state

  /// A planned coupling, for every choice of noises. Its results are those of its own list.
  struct Term {
    ListId list = 0;
    std::vector<Coupling::Entry> entries;
  };

  /// All below throw SizeError once the terms have more than `most_entries` together.
  explicit NoisyMembers(double most_entries) : entries_left_(most_entries) {}

  ListId list_of(std::size_t rank, std::vector<Key> const& keys);
  ListId joined(ListId a, ListId b);
  [[nodiscard]] tensor::Interner const& keys(ListId list) const { return lists_[list].keys; }

  /// The result remembers the closed lines of the pools that are `kept`.
  Term const& sum(Coupling const& coupling, ListId operand,
                  std::array<std::uint8_t, tensor::max_rank> axes, PoolSet kept);
  Term const& product(Coupling const& coupling, std::array<ListId, 2> operands,
                      std::array<InnerAxes, 2> axes, PoolSet kept);

 private:
  struct List {
    std::size_t rank = 0;
    tensor::Interner keys;

    [[nodiscard]] Noises open(std::uint32_t k) const { return keys[k].subspan(1, rank); }
    [[nodiscard]] Noises closed(std::uint32_t k) const { return keys[k].subspan(1 + rank); }
  };

  /// By their planned member and the noises of these axes.
  class Groups;
  class TermBuilder;

  double entries_left_;
  std::deque<List> lists_;
  tensor::Interner list_ids_;
  std::map<std::pair<ListId, ListId>, ListId> unions_;
  std::map<std::tuple<Coupling const*, ListId, std::array<std::uint8_t, tensor::max_rank>, PoolSet>,
           Term>
      sums_;
  std::map<std::tuple<Coupling const*, std::array<ListId, 2>, std::array<InnerAxes, 2>, PoolSet>,
           Term>
      products_;
};
}  // namespace quarkloom::graph
