#include "graph/noises/members.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "graph/limits.hpp"

namespace quarkloom::graph {
class NoisyMembers::Groups {
 public:
  Groups(List const& list, InnerAxes axes) {
    for (std::uint32_t k = 0; k < list.keys.size(); ++k) {
      auto const [group, is_new] = ids_.intern(key(list.keys[k][0], axes.inner(list.open(k))));
      if (is_new) groups_.emplace_back();
      groups_[group].push_back(k);
    }
  }

  std::span<std::uint32_t const> at(std::uint32_t member, Noises inner = {}) {
    auto const group = ids_.find(key(member, inner));
    return group ? std::span<std::uint32_t const>(groups_[*group]) : Noises{};
  }

 private:
  Key const& key(std::uint32_t member, Noises inner) {
    key_.assign(1, member);
    key_.insert(key_.end(), inner.begin(), inner.end());
    return key_;
  }

  Key key_;
  tensor::Interner ids_;
  std::vector<std::vector<std::uint32_t>> groups_;
};

class NoisyMembers::TermBuilder {
 public:
  TermBuilder(NoisyMembers& owner, PoolSet kept) : owner_(&owner), kept_(kept) {}

  /// The entry has the planned result, and the operands' own members.
  void add(Coupling::Entry entry, std::initializer_list<Noises> open,
           std::initializer_list<Noises> closed) {
    key_.assign(1, entry.result);
    for (auto const part : open) key_.insert(key_.end(), part.begin(), part.end());
    rank_ = key_.size() - 1;
    for (auto const part : closed) add_closed(part, kept_, key_);
    std::sort(key_.begin() + 1 + static_cast<std::ptrdiff_t>(rank_), key_.end());
    entry.result = results_.intern(key_).id;
    entries_.push_back(entry);
    if (--owner_->entries_left_ < 0) throw SizeError("too many products of noises");
    if (entries_.size() % (1U << 20U) == 0)
      check_size(4.0 * entries_.size(), "products of noises in one step");
  }

  /// The list is sorted, so that equal ones are known as such.
  Term finish() && {
    std::vector<Key> keys;
    keys.reserve(results_.size());
    for (std::uint32_t k = 0; k < results_.size(); ++k)
      keys.emplace_back(results_[k].begin(), results_[k].end());
    std::ranges::sort(keys);
    std::vector<std::uint32_t> places(keys.size());
    for (std::uint32_t k = 0; k < keys.size(); ++k) places[results_.intern(keys[k]).id] = k;
    for (auto& entry : entries_) entry.result = places[entry.result];
    return {owner_->list_of(rank_, keys), std::move(entries_)};
  }

 private:
  NoisyMembers* owner_;
  PoolSet kept_;
  Key key_;
  std::size_t rank_ = 0;
  tensor::Interner results_;
  std::vector<Coupling::Entry> entries_;
};

NoisyMembers::ListId NoisyMembers::list_of(std::size_t rank, std::vector<Key> const& keys) {
  Key all{static_cast<std::uint32_t>(rank), static_cast<std::uint32_t>(keys.size())};
  for (auto const& key : keys) all.insert(all.end(), key.begin(), key.end());
  auto const [id, is_new] = list_ids_.intern(all);
  if (is_new) {
    auto& list = lists_.emplace_back(List{rank});
    for (auto const& key : keys) list.keys.intern(key);
  }
  return id;
}

NoisyMembers::ListId NoisyMembers::joined(ListId a, ListId b) {
  if (a == b) return a;
  auto const [at, is_new] = unions_.try_emplace({a, b});
  if (!is_new) return at->second;
  std::set<Key> all;
  for (auto const* own : {&keys(a), &keys(b)}) {
    for (std::uint32_t k = 0; k < own->size(); ++k) all.emplace((*own)[k].begin(), (*own)[k].end());
  }
  return at->second = list_of(lists_[a].rank, {all.begin(), all.end()});
}

NoisyMembers::Term const& NoisyMembers::sum(Coupling const& coupling, ListId operand,
                                            std::array<std::uint8_t, tensor::max_rank> axes,
                                            PoolSet kept) {
  auto const [at, is_new] = sums_.try_emplace({&coupling, operand, axes, kept});
  if (!is_new) return at->second;
  auto const& list = lists_[operand];
  Groups groups(list, {});
  TermBuilder term(*this, kept);
  std::vector<Noise> open(list.rank);
  for (auto const& entry : coupling.entries) {
    for (auto const own : groups.at(entry.left)) {
      for (std::size_t axis = 0; axis < open.size(); ++axis)
        open[axis] = list.open(own)[axes.at(axis)];
      term.add({entry.result, own, 0, entry.weight}, {open}, {list.closed(own)});
    }
  }
  return at->second = std::move(term).finish();
}

NoisyMembers::Term const& NoisyMembers::product(Coupling const& coupling,
                                                std::array<ListId, 2> operands,
                                                std::array<InnerAxes, 2> axes, PoolSet kept) {
  auto const [at, is_new] = products_.try_emplace({&coupling, operands, axes, kept});
  if (!is_new) return at->second;
  auto const& left = lists_[operands[0]];
  auto const& right = lists_[operands[1]];
  Groups lefts(left, {});
  Groups rights(right, axes[1]);
  TermBuilder term(*this, kept);
  for (auto const& entry : coupling.entries) {
    for (auto const a : lefts.at(entry.left)) {
      auto const inner = axes[0].inner(left.open(a));
      auto const taken = left.keys[a].subspan(1);
      for (auto const b : rights.at(entry.right, inner)) {
        auto const columns = axes[1].outer(right.open(b));
        if (!are_distinct(taken, columns) || !are_distinct(taken, right.closed(b))) continue;
        term.add({entry.result, a, b, entry.weight}, {axes[0].outer(left.open(a)), columns},
                 {inner, left.closed(a), right.closed(b)});
      }
    }
  }
  return at->second = std::move(term).finish();
}
}  // namespace quarkloom::graph
