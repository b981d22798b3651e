#include "graph/space.hpp"

#include <algorithm>
#include <bit>

#include <limits>

namespace quarkloom::graph {
namespace {
// The time that one element takes, in multiply-adds of a matrix product.
constexpr double cost_of_moving = 2;  // into or out of a product
constexpr double cost_of_tracing = 2;
constexpr double cost_of_adding = 8;

// How often work is done, against once per time pair. Fixed, so that the plan and its rounding do
// not depend on which times a deck asks for.
constexpr double share_of_sink = 0.5;
constexpr double share_of_source = 0.125;

constexpr std::size_t sampled_labels = 4;
constexpr std::size_t sampled_spins = 16;
constexpr std::size_t most_spins = 4096;

// A stage that alone costs this many times the family's best order is not worth naming.
constexpr double hopeless = 3;
constexpr double least_cost_to_share = 1e5;

constexpr double infinite = std::numeric_limits<double>::infinity();

/// Returns the share that is left.
double keep_distinct(std::vector<Key>& keys) {
  double const before = 1.0 * keys.size();
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys.size() / before;
}
}  // namespace

class Space::Explorer {
 public:
  Explorer(Space& space, std::size_t extent, Savings savings)
      : space_(&space),
        family_(space.family_),
        network_(&family_->network),
        extent_(static_cast<double>(extent)),
        savings_(savings),
        labels_(*family_),
        spins_(&space.keys_->spins()),
        best_(space.stages_.size(), -1),
        spin_parts_(2 * space.subsets_.size()) {}

  void run() {
    space_->cost_alone_ = infinite;
    for (bool const spin_sums : {false, true}) {
      if (spin_sums && !savings_.spin_sums) continue;
      int const root = stage_id({static_cast<int>(space_->subsets_.size()) - 1, spin_sums, true});
      space_->roots_.push_back(root);
      space_->cost_alone_ = std::min(space_->cost_alone_, explore(root));
    }
    // Naming the stages takes longer than all else here, and a tiny family cannot repay that.
    if (!savings_.sharing || space_->cost_alone_ < least_cost_to_share) return;
    for (int id = 0; id < Stage{static_cast<int>(space_->subsets_.size()) - 1}.id(); ++id)
      sample(id);
  }

 private:
  using SpinParts = std::vector<tensor::Part>;

  [[nodiscard]] Subset const& subset_of(Stage stage) const {
    return space_->subsets_[stage.subset];
  }
  [[nodiscard]] tensor::Part labels_of(Stage stage) const {
    return label_part(*network_, subset_of(stage).slots, stage.label_sums);
  }

  SpinParts const& spins_of(Stage stage) {
    auto& parts = spin_parts_[stage.id() / 2];
    for (auto vertex = static_cast<int>(parts.size()); vertex < network_->vertices(); ++vertex) {
      parts.push_back(spin_part(*network_, subset_of(stage).slots, vertex, stage.spin_sums));
    }
    return parts;
  }

  /// Without sums to hold, the two ways to hold labels are one.
  int stage_id(Stage stage) {
    stage.label_sums = stage.label_sums && has_sums(stage);
    return stage.id();
  }

  bool has_sums(Stage stage) {
    auto const positions = labels_of(stage).positions;
    auto const [at, is_new] = has_sums_.try_emplace(positions);
    if (is_new) at->second = labels_.has_sums(positions);
    return at->second;
  }

  double spin_members(Stage stage) {
    double count = 1;
    for (int vertex = 0; vertex < network_->vertices(); ++vertex) {
      count *= spins_->of(network_->spins[vertex], spins_of(stage)[vertex]).size();
    }
    return count;
  }

  double spin_terms(Stage whole, Stage left, Stage right) {
    double count = 1;
    for (int vertex = 0; vertex < network_->vertices(); ++vertex) {
      auto const on_left = spins_of(left)[vertex];
      auto const on_right = spins_of(right)[vertex];
      if (on_left.positions == 0 && on_right.positions == 0) continue;
      count *= spins_->terms(network_->spins[vertex], spins_of(whole)[vertex], on_left, on_right);
    }
    return count;
  }

  [[nodiscard]] double elements(Edges edges) const {
    double count = 1;
    for (; edges != 0; edges &= edges - 1) count *= extent_;
    return count;
  }

  [[nodiscard]] double frequency(Subset const& subset) const {
    tensor::Scope scope = family_->scopes[std::countr_zero(subset.slots)];
    for (int slot = 0; slot < network_->slots(); ++slot) {
      if (tensor::has(subset.slots, slot)) scope = scope | family_->scopes[slot];
    }
    if (!savings_.hoisting || scope == tensor::Scope::pair) return 1;
    return scope == tensor::Scope::sink ? share_of_sink : share_of_source;
  }

  [[nodiscard]] double cost_of_term(Subset const& left, Subset const& right) const {
    if (left.open == right.open) return cost_of_tracing * elements(left.open);
    bool const halved =
        antisymmetric_pair(*network_, family_->antisymmetric_vertices, left, right) != 0;
    double const moved =
        elements(left.open) + elements(right.open) + elements(left.open ^ right.open);
    return elements(left.open | right.open) / (halved ? 2 : 1) + cost_of_moving * moved;
  }

  void add_products(Stage whole, std::pair<int, int> split, double weight, StageInfo& info) {
    Stage left{split.first, whole.spin_sums};
    Stage right{split.second, whole.spin_sums};
    double const spins = spin_terms(whole, left, right);
    double const cost = weight * cost_of_term(subset_of(left), subset_of(right));
    for (int choice = 0; choice < (whole.label_sums ? 4 : 1); ++choice) {
      left.label_sums = choice / 2 == 1;
      right.label_sums = choice % 2 == 1;
      if (stage_id(left) != left.id() || stage_id(right) != right.id()) continue;
      double const terms =
          spins * labels_.terms(labels_of(whole), labels_of(left), labels_of(right));
      info.options.push_back({left.id(), right.id(), float(terms), float(terms * cost)});
    }
  }

  /// Lists the options of a stage and all below it, and returns its cost without any sharing.
  double explore(int id) {
    if (best_[id] >= 0) return best_[id];
    Stage const stage = Stage::of(id);
    Subset const& subset = subset_of(stage);
    StageInfo& info = space_->stages_[id];
    double const spins = spin_members(stage);
    double const weight = frequency(subset);
    info.members = spins * labels_.of(labels_of(stage)).size();
    for (auto const& split : subset.splits) add_products(stage, split, weight, info);
    if (stage.label_sums && subset.open != 0) {
      double terms = 0;
      for (auto const* member : labels_.of(labels_of(stage))) terms += spins * member->size();
      double const cost = terms * weight * cost_of_adding * elements(subset.open);
      info.options.push_back({id - 1, Option::none, float(terms), float(cost)});
    }
    double best = info.options.empty() ? 0 : infinite;
    for (auto const& option : info.options) {
      double const right = option.right == Option::none ? 0 : explore(option.right);
      best = std::min(best, option.cost + explore(option.left) + right);
    }
    space_->size_ += info.options.size();
    return best_[id] = best;
  }

  void sample(int id) {
    StageInfo& info = space_->stages_[id];
    if (info.options.empty() || best_[id] > hopeless * space_->cost_alone_) return;
    Stage const stage = Stage::of(id);
    if (stage.spin_sums && space_->stages_[id - 2].sampled > 0 &&
        std::ranges::equal(spins_of(stage), spins_of(Stage::of(id - 2)), {}, &tensor::Part::summed,
                           &tensor::Part::summed)) {
      info.sample = space_->stages_[id - 2].sample;
      info.sampled = space_->stages_[id - 2].sampled;
      info.distinct_share = space_->stages_[id - 2].distinct_share;
      return;
    }
    std::span const members(labels_.of(labels_of(stage)));
    info.sample =
        space_->keys_->of(*network_, subset_of(stage).slots, stage.spin_sums,
                          members.first(std::min(members.size(), sampled_labels)), sampled_spins);
    info.sampled = static_cast<double>(info.sample.size());
    info.distinct_share = keep_distinct(info.sample);
    space_->size_ += info.sample.size() / 4;
  }

  Space* space_;
  Family const* family_;
  tensor::Network const* network_;
  double extent_;
  Savings savings_;
  LabelMembers labels_;
  SpinMembers* spins_;
  std::vector<double> best_;  // negative until explored
  std::vector<SpinParts> spin_parts_;
  std::unordered_map<std::uint16_t, bool> has_sums_;
};

Space::Space(Family const& family, std::size_t extent, Savings savings, Keys& keys)
    : family_(&family),
      keys_(&keys),
      subsets_(find_subsets(family.network, savings.meet_in_middle)),
      stages_(4 * subsets_.size()) {
  Explorer(*this, extent, savings).run();
}

std::vector<Key> const& Space::keys_of(int stage) {
  StageInfo& info = stages_[stage];
  if (info.sampled == 0 || info.sampled == info.members) return info.sample;
  if (info.keys.empty()) {
    auto const [subset, spin_sums, label_sums] = Stage::of(stage);
    auto const slots = subsets_[subset].slots;
    LabelMembers labels(*family_);
    info.keys = keys_->of(family_->network, slots, spin_sums,
                          labels.of(label_part(family_->network, slots, label_sums)), most_spins);
    info.distinct_share = keep_distinct(info.keys);
  }
  return info.keys;
}
}  // namespace quarkloom::graph
