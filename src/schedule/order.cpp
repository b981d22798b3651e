#include "schedule/order.hpp"

#include <algorithm>
#include <deque>
#include <limits>

namespace quarkloom::schedule {
namespace {
// Bounds on the trials of Heuristic::cheapest, which keep it linear in the size of the graph.
constexpr std::size_t candidates_per_end = 8;
constexpr std::size_t items_per_trial = 256;

/// Which items are done and what is alive. Changes since a mark can be undone.
class Progress {
 public:
  Progress(Items const& items, tensor::Scope scope)
      : items_(&items), scope_(scope), done_(items.all.size()) {
    for (NodeId node = 0; node < items.bytes.size(); ++node) {
      bool const own = items.scopes[node] == scope;
      nodes_.push_back({own ? std::uint32_t(items.makers[node].size()) : 0,
                        std::uint32_t(items.users[node].size()), own ? 0U : 1U});
    }
  }

  [[nodiscard]] bool is_pending(ItemId item) const {
    return !done_[item] && items_->all[item].scope == scope_;
  }
  [[nodiscard]] bool is_made(NodeId node) const { return nodes_[node].unmade == 0; }
  [[nodiscard]] bool is_started(NodeId node) const { return nodes_[node].touches > 0; }
  [[nodiscard]] std::uint32_t uses_left(NodeId node) const { return nodes_[node].unused; }
  [[nodiscard]] bool can_be_freed(NodeId node) const {
    return items_->scopes[node] == scope_ && !items_->hoisted[node] && uses_left(node) > 0;
  }
  [[nodiscard]] std::ptrdiff_t live_bytes() const { return live_; }
  [[nodiscard]] std::vector<ItemId> const& order() const { return order_; }

  /// Returns the bytes in use while the item runs.
  std::ptrdiff_t run(ItemId item) {
    done_[item] = true;
    order_.push_back(item);
    for (NodeId const node : items_->results[item]) {
      --nodes_[node].unmade;
      if (nodes_[node].touches++ == 0) live_ += size(node);
    }
    std::ptrdiff_t freed = 0;
    for (NodeId const node : items_->operands[item]) {
      if (nodes_[node].touches++ == 0) live_ += size(node);
      if (--nodes_[node].unused == 0 && !items_->hoisted[node]) freed += size(node);
    }
    live_ -= freed;
    return live_ + freed;
  }

  void undo(std::size_t mark, std::ptrdiff_t live) {
    for (; order_.size() > mark; order_.pop_back()) {
      ItemId const item = order_.back();
      done_[item] = false;
      for (NodeId const node : items_->results[item]) {
        ++nodes_[node].unmade;
        --nodes_[node].touches;
      }
      for (NodeId const node : items_->operands[item]) {
        --nodes_[node].touches;
        ++nodes_[node].unused;
      }
    }
    live_ = live;
  }

  /// Whether the item is ready, and frees at least as much as it takes.
  [[nodiscard]] bool is_free(ItemId item) const {
    if (!is_pending(item)) return false;
    std::ptrdiff_t growth = 0;
    for (NodeId const node : items_->results[item]) growth += is_started(node) ? 0 : size(node);
    for (NodeId const node : items_->operands[item]) {
      if (!is_made(node)) return false;
      if (!is_started(node)) growth += size(node);
      if (uses_left(node) == 1 && can_be_freed(node)) growth -= size(node);
    }
    return growth <= 0;
  }

 private:
  struct NodeState {
    std::uint32_t unmade, unused, touches;
  };
  [[nodiscard]] std::ptrdiff_t size(NodeId node) const {
    return static_cast<std::ptrdiff_t>(items_->bytes[node]);
  }

  Items const* items_;
  tensor::Scope scope_;
  std::vector<bool> done_;
  std::vector<NodeState> nodes_;
  std::vector<ItemId> order_;
  std::ptrdiff_t live_ = 0;
};

class Orderer {
 public:
  Orderer(Items const& items, tensor::Scope scope, Heuristic heuristic)
      : items_(&items),
        heuristic_(heuristic),
        progress_(items, scope),
        listed_(items.bytes.size()) {}

  Order run() {
    for (ItemId root = 0; root < items_->all.size(); ++root) {
      auto const is_hoisted = [&](NodeId node) { return items_->hoisted[node]; };
      if (!items_->all[root].is_trace && std::ranges::none_of(items_->results[root], is_hoisted))
        continue;
      demand(root);
      while (heuristic_ != Heuristic::depth_first && prune()) use_up(next_tensor());
    }
    return {progress_.order(), static_cast<std::size_t>(peak_)};
  }

 private:
  [[nodiscard]] bool gave_up() const { return progress_.order().size() >= trial_end_; }
  [[nodiscard]] bool in_trial() const { return trial_end_ != no_trial; }

  void note(NodeId node) {
    if (in_trial() || listed_[node] || !progress_.can_be_freed(node)) return;
    listed_[node] = true;
    alive_.push_back(node);
  }

  void run_one(ItemId item) {
    for (NodeId const node : items_->results[item]) {
      if (!progress_.is_started(node) && items_->makers[node].size() > 1)
        std::ranges::copy(items_->makers[node], std::back_inserter(to_check_));
    }
    auto const bytes = progress_.run(item);
    if (!in_trial()) peak_ = std::max(peak_, bytes);
    for (NodeId const node : items_->operands[item]) {
      note(node);
      if (progress_.uses_left(node) == 1 && progress_.can_be_freed(node)) check_users(node);
    }
    for (NodeId const node : items_->results[item]) {
      if (!progress_.is_made(node)) continue;
      note(node);
      check_users(node);
    }
  }

  void check_users(NodeId node) {
    auto const users = items_->users[node];
    if (in_trial() && users.size() > items_per_trial) return;
    to_check_.insert(to_check_.end(), users.rbegin(), users.rend());
  }

  void demand(ItemId item) {
    if (!progress_.is_pending(item)) return;
    for (NodeId const node : items_->operands[item]) {
      if (progress_.is_made(node)) continue;
      for (ItemId const maker : items_->makers[node]) {
        demand(maker);
        if (gave_up()) return;
      }
    }
    if (!progress_.is_pending(item)) return;
    run_one(item);
    while (!to_check_.empty() && !gave_up()) {
      ItemId const next = to_check_.back();
      to_check_.pop_back();
      if (progress_.is_free(next)) run_one(next);
    }
  }

  void use_up(NodeId node) {
    for (ItemId const user : items_->users[node]) {
      demand(user);
      if (gave_up()) return;
    }
  }

  /// The memory that using a tensor up would add, and the items that it would take.
  std::pair<std::ptrdiff_t, std::size_t> trial(NodeId node) {
    auto const mark = progress_.order().size();
    auto const live = progress_.live_bytes();
    trial_end_ = mark + items_per_trial;
    if (progress_.uses_left(node) < items_per_trial) use_up(node);
    bool const finished = progress_.uses_left(node) == 0;
    std::pair const result{finished ? progress_.live_bytes() - live : PTRDIFF_MAX,
                           progress_.order().size() - mark};
    progress_.undo(mark, live);
    to_check_.clear();
    trial_end_ = no_trial;
    return result;
  }

  /// Removes what has been freed from both ends of the list. Returns whether anything is left.
  bool prune() {
    auto const is_freed = [&](NodeId node) { return !progress_.can_be_freed(node); };
    for (int side = 0; side < 2; ++side) {
      std::vector<NodeId> kept;
      while (!alive_.empty() && kept.size() < candidates_per_end) {
        NodeId const node = side == 0 ? alive_.back() : alive_.front();
        side == 0 ? alive_.pop_back() : alive_.pop_front();
        if (!is_freed(node)) kept.push_back(node);
      }
      for (; !kept.empty(); kept.pop_back()) {
        side == 0 ? alive_.push_back(kept.back()) : alive_.push_front(kept.back());
      }
    }
    return !alive_.empty();
  }

  NodeId next_tensor() {
    if (heuristic_ == Heuristic::oldest) return alive_.front();
    NodeId best = alive_.back();
    if (heuristic_ == Heuristic::newest) return best;
    std::pair<std::ptrdiff_t, std::size_t> least{PTRDIFF_MAX, 0};
    for (std::size_t k = 0; k < std::min(alive_.size(), 2 * candidates_per_end); ++k) {
      NodeId const node = k % 2 == 0 ? alive_[alive_.size() - 1 - k / 2] : alive_[k / 2];
      if (auto const cost = trial(node); cost < least) {
        least = cost;
        best = node;
      }
      if (least.first <= 0) break;
    }
    return best;
  }

  static constexpr std::size_t no_trial = std::numeric_limits<std::size_t>::max();

  Items const* items_;
  Heuristic heuristic_;
  Progress progress_;
  std::deque<NodeId> alive_;  // oldest first; may hold freed tensors
  std::vector<bool> listed_;
  std::vector<ItemId> to_check_;
  std::size_t trial_end_ = no_trial;
  std::ptrdiff_t peak_ = 0;
};
}  // namespace

Order find_order(Items const& items, tensor::Scope scope, Heuristic heuristic) {
  return Orderer(items, scope, heuristic).run();
}
}  // namespace quarkloom::schedule
