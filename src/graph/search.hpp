// graph/search.hpp: chooses each family's contraction order, given what the others compute.
#pragma once
#include <vector>

#include "graph/keys.hpp"
#include "graph/space.hpp"

namespace quarkloom::graph {
/// The option of each stage.
using Tree = std::vector<int>;

class Search {
 public:
  explicit Search(Keys const& keys) : keys_(&keys) {}

  /// Distinct choices of a tree for each space, with the one that seems cheapest first. Later calls
  /// see what that one makes.
  [[nodiscard]] std::vector<std::vector<Tree>> choose(std::vector<Space>& spaces);

 private:
  /// How an attempt bends the prices, to leave the plan that plain greed would settle on.
  struct Bias {
    double optimism = 0;     // 1 expects all who could share an intermediate to do so
    std::uint64_t seed = 0;  // unless 0, makes some kinds of intermediate dearer than others
  };

  std::vector<Tree> attempt(std::vector<Space>& spaces, Bias bias);
  void revise(Space& space, Tree& tree, Bias bias);
  double total_cost(std::vector<Space>& spaces, std::vector<Tree> const& trees);
  [[nodiscard]] double price_of(StageInfo const& stage, double optimism) const;
  [[nodiscard]] Tree cheapest(Space const& space, Bias bias) const;
  double adopt(Space& space, Tree const& tree, int stage, int change);
  double adopt(Space& space, Tree const& tree) { return adopt(space, tree, space.root(), 1); }
  void withdraw(Space& space, Tree const& tree) { adopt(space, tree, space.root(), -1); }

  Keys const* keys_;
  std::vector<int> users_;     // of each key, among the adopted trees
  std::vector<int> expected_;  // users, who would share its cost
};
}  // namespace quarkloom::graph
