#include "schedule/rectangles.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace quarkloom::schedule {
namespace {
using Ids = std::vector<std::uint32_t>;

// A product does a full rectangle in the time that small ones take for this share of it.
constexpr double least_filled = 0.6;
constexpr std::size_t least_to_fill = 256;

// Lefts or rights of a rectangle in a sparse part. The search for larger ones takes longer.
constexpr std::size_t most_in_sparse = 48;

void sort_distinct(Ids& ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

Rectangle bounds_of(std::span<Pair const> pairs) {
  Rectangle bounds;
  for (auto const& [left, right] : pairs) {
    bounds.lefts.push_back(left);
    bounds.rights.push_back(right);
  }
  sort_distinct(bounds.lefts);
  sort_distinct(bounds.rights);
  return bounds;
}

std::uint32_t position_in(Ids const& ids, std::uint32_t id) {
  return std::ranges::lower_bound(ids, id) - ids.begin();
}

class Coverer {
 public:
  Coverer(std::span<Pair const> pairs, std::size_t most_lefts, std::size_t most_rights)
      : names_(bounds_of(pairs)),
        most_lefts_(most_lefts),
        most_rights_(most_rights),
        rights_of_(names_.lefts.size()),
        lefts_of_(names_.rights.size()),
        common_(names_.lefts.size()) {
    for (auto const& [left, right] : pairs)
      rights_of_[position_in(names_.lefts, left)].push_back(position_in(names_.rights, right));
    for (std::uint32_t left = 0; left < rights_of_.size(); ++left) {
      sort_distinct(rights_of_[left]);
      for (auto const right : rights_of_[left]) lefts_of_[right].push_back(left);
    }
  }

  std::vector<Rectangle> run() {
    std::vector<Rectangle> all;
    for (std::uint32_t seed = 0; seed < rights_of_.size(); ++seed) {
      while (!rights_of_[seed].empty()) {
        Rectangle& found = all.emplace_back(grow(seed));
        remove(found.lefts, found.rights, rights_of_);
        remove(found.rights, found.lefts, lefts_of_);
        for (auto& left : found.lefts) left = names_.lefts[left];
        for (auto& right : found.rights) right = names_.rights[right];
      }
    }
    return all;
  }

 private:
  static void remove(Ids const& owners, Ids const& partners, std::vector<Ids>& lists) {
    for (auto const owner : owners)
      std::erase_if(lists[owner],
                    [&](auto id) { return std::ranges::binary_search(partners, id); });
  }

  [[nodiscard]] double reuse(std::size_t lefts, std::size_t rights) const {
    rights = std::min(rights, most_rights_);
    return 1.0 * lefts * rights / (lefts + rights);
  }

  /// Adds the left that keeps most of the rights, one after another, and returns the best stage.
  Rectangle grow(std::uint32_t seed) {
    Rectangle now{{seed}, rights_of_[seed]};
    now.rights.resize(std::min(now.rights.size(), 4 * most_rights_));
    candidates_.clear();
    for (auto const right : most_lefts_ > 1 ? now.rights : Ids()) {
      for (auto const left : lefts_of_[right]) {
        if (left != seed && common_[left]++ == 0) candidates_.push_back(left);
      }
    }
    Rectangle best = now;
    std::span rest(candidates_);
    while (now.lefts.size() < most_lefts_ && !rest.empty()) {
      std::swap(rest.front(), *std::ranges::max_element(rest, {}, [&](auto left) {
                  return std::pair(common_[left], ~left);
                }));
      std::uint32_t const left = rest.front();
      rest = rest.subspan(1);
      if (reuse(most_lefts_, common_[left]) <= reuse(best.lefts.size(), best.rights.size())) break;
      now.lefts.push_back(left);
      std::erase_if(now.rights, [&](std::uint32_t right) {
        if (std::ranges::binary_search(rights_of_[left], right)) return false;
        for (auto const other : lefts_of_[right]) common_[other] -= other != seed;
        return true;
      });
      if (reuse(now.lefts.size(), now.rights.size()) > reuse(best.lefts.size(), best.rights.size()))
        best = now;
    }
    for (auto const left : candidates_) common_[left] = 0;
    std::ranges::sort(best.lefts);
    std::size_t const parts = (best.rights.size() + most_rights_ - 1) / most_rights_;
    best.rights.resize((best.rights.size() + parts - 1) / parts);
    return best;
  }

  Rectangle names_;
  std::size_t most_lefts_, most_rights_;
  std::vector<Ids> rights_of_, lefts_of_;  // the pairs that are still to be covered
  Ids common_;                             // of each left, its rights in the growing rectangle
  Ids candidates_;
};

std::vector<std::vector<Pair>> connected_parts(std::span<Pair const> pairs) {
  auto const [lefts, rights] = bounds_of(pairs);
  Ids parents(lefts.size() + rights.size());
  std::iota(parents.begin(), parents.end(), 0);
  auto const root_of = [&](std::uint32_t at) {
    while (parents[at] != at) at = parents[at] = parents[parents[at]];
    return at;
  };
  for (auto const& [left, right] : pairs)
    parents[root_of(lefts.size() + position_in(rights, right))] = root_of(position_in(lefts, left));
  std::map<std::uint32_t, std::size_t> numbers;
  std::vector<std::vector<Pair>> parts;
  for (auto const& pair : pairs) {
    auto const [at, is_new] =
        numbers.try_emplace(root_of(position_in(lefts, pair.first)), parts.size());
    if (is_new) parts.emplace_back();
    parts[at->second].push_back(pair);
  }
  return parts;
}
}  // namespace

std::vector<Rectangle> cover_exactly(std::span<Pair const> pairs, std::size_t most_lefts,
                                     std::size_t most_rights) {
  return Coverer(pairs, most_lefts, most_rights).run();
}

std::vector<Rectangle> cover_loosely(std::span<Pair const> pairs) {
  std::vector<Rectangle> all;
  for (auto const& part : connected_parts(pairs)) {
    Rectangle bounds = bounds_of(part);
    if (part.size() == bounds.size() ||
        (bounds.size() >= least_to_fill && part.size() >= least_filled * bounds.size())) {
      all.push_back(std::move(bounds));
    } else {
      std::ranges::move(cover_exactly(part, most_in_sparse, most_in_sparse),
                        std::back_inserter(all));
    }
  }
  return all;
}
}  // namespace quarkloom::schedule
