#include "graph/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "core/hash.hpp"
#include "graph/costs.hpp"

namespace quarkloom::graph {
namespace {
constexpr int revisions = 2;

// Attempts go on while they take less time than a share of one time pair would.
constexpr double cost_of_trying_an_option = 8000;
constexpr std::uint64_t most_attempts = 48;

// A plan that seems this much dearer than the best is not the best.
constexpr double most_misjudged = 2;

/// Between 1/4 and 4, and the same for stages of one kind in all families.
double price_jitter(Space const& space, Stage stage, std::uint64_t seed) {
  if (seed == 0) return 1;
  Subset const& subset = space.subsets()[stage.subset];
  auto const kind =
      128 * std::popcount(subset.slots) + 8 * std::popcount(subset.open) + stage.id() % Stage::ways;
  return std::exp2(static_cast<double>(mix(seed, kind) % 5) - 2);
}

/// The share of an operand's members that are needed if only some of the terms are.
double share_needed(StageInfo const& operand, Option const& option, double missing) {
  return std::min(1.0, missing * option.terms / operand.members);
}

template <class Test>
double share_of(std::vector<Key> const& keys, Test test) {
  return keys.empty() ? 1 : 1.0 * std::ranges::count_if(keys, test) / keys.size();
}

/// The share of a stage's members that no tree makes.
double share_missing(StageInfo const& stage, std::vector<Key> const& labels,
                     std::vector<int> const& users) {
  auto const is_made = [&](Key key) { return users[key] > 0; };
  return labels.empty() ? 1 : 1 - share_of(labels, is_made) * share_of(stage.spin_keys, is_made);
}
}  // namespace

/// The share of a stage's cost that falls to this family.
double Search::price_of(StageInfo const& stage, double optimism) const {
  if (stage.sample.empty()) return 1;
  double shared = 0;
  for (Key const key : stage.sample) {
    if (users_[key] == 0) shared += 1 / (1 + optimism * (std::max(expected_[key], 1) - 1));
  }
  double const same_spins =
      share_of(stage.spin_keys, [&](Key key) { return users_[key] > 0 || expected_[key] > 1; });
  return stage.distinct_spins * (same_spins * shared + (1 - same_spins) * stage.sample.size()) /
         stage.sampled;
}

Tree Search::cheapest(Space const& space, Bias bias) const {
  auto const& stages = space.stages();
  Tree tree(stages.size());
  std::vector<double> costs(stages.size());
  for (std::size_t id = 0; id < stages.size(); ++id) {
    auto const& stage = stages[id];
    if (stage.options.empty()) continue;
    // What exists already still gets its cheapest option, in case the sample missed a member.
    double const missing = std::max(share_missing(stage, stage.sample, users_), 1e-6);
    double const price = std::max(price_of(stage, bias.optimism), 1e-6) *
                         price_jitter(space, Stage::of(static_cast<int>(id)), bias.seed);
    costs[id] = std::numeric_limits<double>::infinity();
    for (std::size_t k = 0; k < stage.options.size(); ++k) {
      auto const& option = stage.options[k];
      double cost = price * option.cost;
      for (int const operand : {option.left, option.right}) {
        if (operand == Option::none) continue;
        cost += share_needed(stages[operand], option, missing) * costs[operand];
      }
      if (cost < costs[id]) {
        costs[id] = cost;
        tree[id] = static_cast<int>(k);
      }
    }
  }
  return tree;
}

/// Changes the use counts of a stage and of all below it. Returns what they add to the plan's cost.
double Search::adopt(Space& space, Tree const& tree, int stage, int change) {
  auto const& info = space.stages()[stage];
  if (info.options.empty()) return 0;
  auto const& option = info.options[tree[stage]];
  auto const& keys = space.keys_of(stage);
  users_.resize(keys_->size());
  double const missing = share_missing(info, keys, users_);
  double cost = missing * info.distinct_labels * info.distinct_spins * option.cost;
  for (int const operand : {option.left, option.right}) {
    if (operand == Option::none) continue;
    cost += share_needed(space.stages()[operand], option, missing) *
            adopt(space, tree, operand, change);
  }
  for (Key const key : keys) users_[key] += change;
  for (Key const key : info.spin_keys) users_[key] += change;
  return cost;
}

void Search::revise(Space& space, Tree& tree, Bias bias) {
  withdraw(space, tree);
  Tree rival = cheapest(space, bias);
  double const rival_cost = adopt(space, rival);
  withdraw(space, rival);
  if (adopt(space, tree) <= rival_cost) return;
  withdraw(space, tree);
  adopt(space, rival);
  tree = std::move(rival);
}

/// The first family to need an intermediate would pay for it alone, and might pass over one that
/// all could use. So it first pays a share, as if those that could use it did. Each family is then
/// planned anew against what the others really chose.
std::vector<Tree> Search::attempt(std::vector<Space>& spaces, Bias bias) {
  expected_.assign(keys_->size(), 0);
  for (auto const& space : spaces) {
    for (auto const& stage : space.stages()) {
      for (Key const key : stage.sample) ++expected_[key];
      for (Key const key : stage.spin_keys) ++expected_[key];
    }
  }
  std::vector<Tree> trees;
  trees.reserve(spaces.size());
  for (auto& space : spaces) adopt(space, trees.emplace_back(cheapest(space, bias)));
  for (int revision = 0; revision < revisions; ++revision) {
    expected_ = users_;
    for (std::size_t k = spaces.size(); k-- > 0;)
      revise(spaces[k], trees[k], {1.0 * (revision % 2)});
  }
  for (std::size_t k = 0; k < spaces.size(); ++k) withdraw(spaces[k], trees[k]);
  return trees;
}

double Search::total_cost(std::vector<Space>& spaces, std::vector<Tree> const& trees) {
  double cost = 0;
  for (std::size_t k = 0; k < spaces.size(); ++k) cost += adopt(spaces[k], trees[k]);
  for (std::size_t k = 0; k < spaces.size(); ++k) withdraw(spaces[k], trees[k]);
  return cost;
}

std::vector<std::vector<Tree>> Search::choose(std::vector<Space>& spaces) {
  users_.resize(keys_->size());
  double effort = 0;
  for (auto const& space : spaces) effort += cost_of_trying_an_option * space.size();
  constexpr std::array optimisms{1.0, 0.0, 0.25};
  std::map<double, std::vector<Tree>> found;  // equal costs are taken for equal plans
  for (std::uint64_t count = 0;
       count == 0 ||
       (count < most_attempts && count * effort < allowed_effort(found.begin()->first));
       ++count) {
    auto trees = attempt(spaces, {optimisms.at(count % 3), count < 3 ? 0 : count});
    double const cost = total_cost(spaces, trees);
    found.try_emplace(cost, std::move(trees));
  }
  std::vector<std::vector<Tree>> choices;
  for (auto& [cost, trees] : found) {
    if (cost <= most_misjudged * found.begin()->first) choices.push_back(std::move(trees));
  }
  for (std::size_t k = 0; k < spaces.size(); ++k) adopt(spaces[k], choices.front()[k]);
  return choices;
}
}  // namespace quarkloom::graph
