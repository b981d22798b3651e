#include "kernels/contraction/gpu/grouping.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace quarkloom::kernels {
namespace {
// A group with room takes unrelated pieces too, from among this many of the oldest.
constexpr std::size_t unrelated_tries = 16;

// An operand that very many pieces use must not make the search quadratic.
constexpr std::size_t most_candidates = 1024;

/// Greedy: a group takes the piece that brings the smallest share of new operands, until none fits.
class Grouper {
 public:
  Grouper(std::vector<Operands> const& pieces, std::size_t capacity)
      : pieces_(&pieces), capacity_(capacity), states_(pieces.size()) {
    for (std::uint32_t piece = pieces.size(); piece-- > 0;) {
      for (auto const operand : pieces[piece]) {
        if (operand >= users_.size()) users_.resize(operand + 1);
        users_[operand].push_back(piece);
      }
    }
    last_group_.resize(users_.size());
  }

  std::vector<Group> run() {
    for (oldest_ = 0; oldest_ < pieces_->size(); ++oldest_) {
      if (states_[oldest_].is_placed) continue;
      groups_.emplace_back();
      candidates_.clear();
      for (std::optional piece = oldest_; piece; piece = next_piece()) add(*piece);
    }
    return std::move(groups_);
  }

 private:
  struct State {
    bool is_placed = false;
    std::size_t group = 0;                   // from 1: the last that it was a candidate for
    std::array<std::uint32_t, 2> missing{};  // its operands that this group lacks
  };

  void consider(std::uint32_t piece) {
    State& state = states_[piece];
    if (state.is_placed || state.group == groups_.size()) return;
    state = {false, groups_.size()};
    for (auto const operand : (*pieces_)[piece]) {
      if (last_group_[operand] != groups_.size()) ++state.missing.at(operand % 2);
    }
    candidates_.push_back(piece);
  }

  void add(std::uint32_t piece) {
    states_[piece].is_placed = true;
    groups_.back().pieces.push_back(piece);
    for (auto const operand : (*pieces_)[piece]) {
      if (last_group_[operand] == groups_.size()) continue;
      last_group_[operand] = groups_.size();
      groups_.back().sides.at(operand % 2).push_back(operand);
      auto& users = users_[operand];
      while (!users.empty() && states_[users.back()].is_placed) users.pop_back();
      for (auto const user : std::span(users).last(std::min(users.size(), most_candidates))) {
        if (states_[user].group == groups_.size()) --states_[user].missing.at(operand % 2);
        consider(user);
      }
    }
  }

  /// Places the candidates that bring nothing new, and drops those that no longer fit.
  std::optional<std::uint32_t> best_candidate() {
    auto const& sides = groups_.back().sides;
    std::optional<std::uint32_t> best;
    double least = 2;
    std::erase_if(candidates_, [&](std::uint32_t piece) {
      auto const [lefts, rights] = states_[piece].missing;
      if (states_[piece].is_placed || sides[0].size() + lefts > capacity_ ||
          sides[1].size() + rights > capacity_)
        return true;
      if (lefts + rights == 0) {
        add(piece);
        return true;
      }
      if (double const share = 1.0 * (lefts + rights) / (*pieces_)[piece].size(); share < least) {
        least = share;
        best = piece;
      }
      return false;
    });
    return best;
  }

  std::optional<std::uint32_t> next_piece() {
    if (auto const best = best_candidate()) return best;
    std::size_t tries = 0;
    for (auto piece = oldest_; piece < pieces_->size() && tries < unrelated_tries; ++piece) {
      if (!states_[piece].is_placed) ++tries;
      consider(piece);
    }
    return best_candidate();
  }

  std::vector<Operands> const* pieces_;
  std::size_t capacity_;
  std::vector<State> states_;
  std::vector<std::vector<std::uint32_t>> users_;  // of each operand, the oldest last
  std::vector<std::size_t> last_group_;            // of each operand, from 1
  std::vector<Group> groups_;
  std::vector<std::uint32_t> candidates_;
  std::uint32_t oldest_ = 0;
};
}  // namespace

std::vector<Group> group_by_operands(std::vector<Operands> const& pieces, std::size_t capacity) {
  return Grouper(pieces, capacity).run();
}
}  // namespace quarkloom::kernels
