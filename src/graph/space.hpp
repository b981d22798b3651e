// graph/space.hpp: every way to evaluate a family, with its cost and the intermediates that it
// makes.
#pragma once
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "graph/families.hpp"
#include "graph/keys.hpp"
#include "graph/label_members.hpp"
#include "graph/savings.hpp"
#include "graph/spin_members.hpp"
#include "graph/subsets.hpp"

namespace quarkloom::graph {
/// A subset of the network, held in one of six ways.
struct Stage {
  static constexpr int ways = 6;

  int subset = 0;
  SpinSums spin_sums = SpinSums::none;
  bool label_sums = false;  // a member is a sum over labels, rather than one choice of them

  [[nodiscard]] int id() const { return ways * subset + 2 * int(spin_sums) + label_sums; }
  [[nodiscard]] static Stage of(int id) {
    return {id / ways, SpinSums(id % ways / 2), id % 2 == 1};
  }
};

/// Products of two stages or, without `right`, linear combinations of one.
struct Option {
  static constexpr int none = -1;

  int left = none, right = none;
  float terms = 0;  // over all members
  float cost = 0;   // of those terms, in multiply-adds of a matrix product
};

struct StageInfo {
  std::vector<Option> options;  // none for an input, or a stage that is never reached
  std::uint16_t summed = 0;     // the vertices whose spins are
  double members = 0;           // choices of labels times choices of spins

  // A stage has no names if it is the whole network, or too dear to be worth sharing.
  std::vector<Key> sample;  // of some labels; distinct
  std::vector<Key> keys;    // of all labels, once keys_of() has been called
  std::vector<Key> spin_keys;
  double sampled = 0;  // labels in the sample, of which symmetry may have made some equal
  double labels = 0;   // likewise for all
  double distinct_labels = 1, distinct_spins = 1;  // shares, as far as they are known
};

/// What the spaces of all families use.
struct SearchContext {
  tensor::Catalog const* catalog;
  std::span<std::size_t const> extents;  // of each kind of edge
  Savings savings;
  tensor::Canonicaliser* canonicaliser;
  SpinContext* spins;
  std::span<int const> noises;  // of each kind of edge, or none
  Keys keys{*canonicaliser, *spins};
  std::map<tensor::SetId, SpinMembers> spin_members;
};

class Space {
 public:
  /// Throws RankError.
  Space(Family const& family, SearchContext& context);

  [[nodiscard]] std::vector<Subset> const& subsets() const { return subsets_; }
  [[nodiscard]] std::vector<StageInfo> const& stages() const { return stages_; }
  [[nodiscard]] int root() const { return root_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  std::vector<Key> const& keys_of(int stage);

 private:
  class Explorer;

  Family const* family_;
  SearchContext* context_;
  LabelMembers labels_;
  std::vector<Subset> subsets_;
  std::vector<StageInfo> stages_;  // by Stage::id(), so each after those it is made from
  int root_ = 0;
  std::size_t size_ = 0;
};
}  // namespace quarkloom::graph
