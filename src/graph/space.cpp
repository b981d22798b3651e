#include "graph/space.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <set>

#include "graph/costs.hpp"

namespace quarkloom::graph {
namespace {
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
  explicit Explorer(Space& space)
      : space_(&space),
        family_(space.family_),
        network_(&family_->network),
        savings_(space.context_->savings),
        labels_(&space.labels_),
        spins_(*family_, *space.context_->spins, space.context_->spin_members),
        best_(space.stages_.size(), -1),
        spin_parts_(space.stages_.size() / 2) {}

  void run() {
    Stage const root = reduced({static_cast<int>(space_->subsets_.size()) - 1, {}, true});
    space_->root_ = root.id();
    for (auto const& split : subset_of(root).splits) add_traces(root, split);
    cost_alone_ = explore_options(root.id());
    // Naming the stages takes longer than all else here, and a tiny family cannot repay that.
    if (savings_.sharing && cost_alone_ >= least_cost_to_share) {
      for (int id = 0; id < Stage{root.subset}.id(); ++id) name(Stage::of(id));
    }
    labels_->keep_only(named_);
  }

 private:
  struct SpinParts {
    std::vector<tensor::Part> parts;  // of each vertex
    std::uint16_t summed = 0;
    std::uint16_t whole = 0;  // those that are summed at all their ports
  };

  [[nodiscard]] Subset const& subset_of(Stage stage) const {
    return space_->subsets_[stage.subset];
  }
  [[nodiscard]] tensor::Part labels_of(Stage stage) const {
    return label_part(*network_, subset_of(stage).slots, stage.label_sums);
  }

  SpinParts const& spins_of(Stage stage) {
    auto& [parts, summed, whole] = spin_parts_[stage.id() / 2];
    for (auto vertex = static_cast<int>(parts.size()); vertex < network_->vertices(); ++vertex) {
      auto const slots = subset_of(stage).slots;
      std::uint16_t const ports = ports_with_lines(*network_, slots, vertex);
      bool const is_summed = sums_spins(*network_, slots, vertex, stage.spin_sums) &&
                             spins_.at(vertex).has_sums(ports);
      parts.push_back({ports, is_summed});
      if (is_summed) summed |= tensor::bit(vertex);
      if (is_summed && std::popcount(ports) == network_->ports[vertex])
        whole |= tensor::bit(vertex);
    }
    return spin_parts_[stage.id() / 2];
  }

  /// A stage that may hold sums but has none is the stage without them.
  Stage reduced(Stage stage) {
    stage.label_sums = stage.label_sums && labels_->has_sums(labels_of(stage).positions);
    if (spins_of(stage).summed == 0) stage.spin_sums = SpinSums::none;
    return stage;
  }

  double spin_members(Stage stage) {
    auto const& [parts, summed, whole] = spins_of(stage);
    double count = spins_.density(whole);
    for (int vertex = 0; vertex < network_->vertices(); ++vertex)
      count *= spins_.at(vertex).of(parts[vertex]).size();
    return count;
  }

  /// Without `right`, those of a linear combination.
  double spin_terms(Stage whole, Stage left, std::optional<Stage> right) {
    auto const& own = spins_of(whole);
    auto const& on_left = spins_of(left).parts;
    double count = spins_.density(own.whole);
    for (int vertex = 0; vertex < network_->vertices(); ++vertex) {
      if (own.parts[vertex].positions == 0) continue;
      auto const on_right = right ? spins_of(*right).parts[vertex] : tensor::Part{};
      count *= spins_.at(vertex).terms(own.parts[vertex], on_left[vertex], on_right).all;
    }
    return count;
  }

  /// The pairs of members whose traces are needed.
  double spin_pairs(Stage left, Stage right) {
    double count = spins_.density(spins_of(left).whole | spins_of(right).whole);
    for (int vertex = 0; vertex < network_->vertices(); ++vertex) {
      auto const on_left = spins_of(left).parts[vertex];
      auto const on_right = spins_of(right).parts[vertex];
      tensor::Part const all{std::uint16_t(on_left.positions | on_right.positions), true};
      count *= spins_.at(vertex).terms(all, on_left, on_right).distinct;
    }
    return count;
  }

  [[nodiscard]] double elements(Edges edges) const {
    double count = 1;
    for (; edges != 0; edges &= edges - 1)
      count *= space_->context_->extents[network_->kinds[std::countr_zero(edges)]];
    return count;
  }

  /// A tensor has a member for each set of the noises within it, while other lines await theirs.
  /// This is the number of products or members, over what the extents alone would give.
  [[nodiscard]] double noise_factor(Subset const& left, Subset const& right = {}) const {
    auto const noises = space_->context_->noises;
    if (noises.empty()) return 1;
    std::map<int, Edges> pools;
    std::array<Edges, 2> touched{};
    for (int slot = 0; slot < network_->slots(); ++slot) {
      Edges const own = space_->subsets_[slot].open;
      if (tensor::has(left.slots | right.slots, slot))
        touched.at(tensor::has(right.slots, slot)) |= own;
      for (Edges rest = own; rest != 0; rest &= rest - 1) {
        if (int const kind = network_->kinds[std::countr_zero(rest)]; noises[kind] > 0)
          pools[kind] |= tensor::bit(std::countr_zero(rest));
      }
    }
    double factor = 1;
    for (auto const& [kind, edges] : pools) {
      double unused = noises[kind];
      for (int k = std::popcount((left.open | right.open) & edges); k > 0; --k)
        factor *= unused-- / noises[kind];
      for (Edges const own : touched) {
        int const closed =
            (edges & ~own) == 0 ? 0 : std::popcount(own & edges & ~(left.open | right.open));
        for (int k = 1; k <= closed; ++k) factor *= unused-- / k;
      }
    }
    return factor;
  }

  [[nodiscard]] double frequency(Subset const& subset) const {
    tensor::Scope scope = family_->scopes[std::countr_zero(subset.slots)];
    for (int slot = 0; slot < network_->slots(); ++slot) {
      if (tensor::has(subset.slots, slot)) scope = scope | family_->scopes[slot];
    }
    return savings_.hoisting ? frequency_of(scope) : 1;
  }

  [[nodiscard]] double cost_of_product(Subset const& left, Subset const& right) const {
    bool const halved =
        antisymmetric_pair(*network_, family_->antisymmetric_ports, left, right) != 0;
    double const moved =
        elements(left.open) + elements(right.open) + elements(left.open ^ right.open);
    return noise_factor(left, right) *
           (elements(left.open | right.open) / (halved ? 2 : 1) + cost_of_moving * moved);
  }

  /// One option for each way in which the two sides can hold the labels.
  void add_options(Stage whole, Stage left, Stage right, double spins, double cost) {
    for (int choice = 0; choice < (whole.label_sums ? 4 : 1); ++choice) {
      left.label_sums = choice / 2 == 1;
      right.label_sums = choice % 2 == 1;
      if (reduced(left).id() != left.id() || reduced(right).id() != right.id()) continue;
      double const terms =
          spins * labels_->terms(labels_of(whole), labels_of(left), labels_of(right));
      space_->stages_[whole.id()].options.push_back(
          {left.id(), right.id(), float(terms), float(terms * cost)});
    }
  }

  /// Each side chooses its sums over spins, since the traces' weights can take any that are left.
  void add_traces(Stage root, std::pair<int, int> split) {
    double const cost =
        frequency(subset_of(root)) *
        noise_factor(space_->subsets_[split.first], space_->subsets_[split.second]) *
        (cost_of_tracing * elements(space_->subsets_[split.first].open) + cost_of_weighting);
    std::set<std::pair<int, int>> seen;
    for (int choice = 0; choice < 9; ++choice) {
      auto const stage = [&](int subset, int sums) {
        return reduced({subset, savings_.spin_sums ? SpinSums(sums) : SpinSums::inner});
      };
      Stage const left = stage(split.first, choice / 3);
      Stage const right = stage(split.second, choice % 3);
      if (seen.emplace(left.id(), right.id()).second)
        add_options(root, left, right, spin_pairs(left, right), cost);
    }
  }

  void add_combinations(Stage stage, double cost, StageInfo& info) {
    auto const add = [&](Stage from, double terms) {
      info.options.push_back({from.id(), Option::none, float(terms), float(terms * cost)});
    };
    if (stage.label_sums) {
      add({stage.subset, stage.spin_sums, false},
          spin_members(stage) * labels_->entries(labels_of(stage)));
    }
    for (int fewer = 0; savings_.spin_sums && fewer < int(stage.spin_sums); ++fewer) {
      Stage const from{stage.subset, SpinSums(fewer), stage.label_sums};
      if (reduced(from).id() == from.id() && spins_of(from).summed != info.summed)
        add(from, spin_terms(stage, from, {}) * labels_->count(labels_of(stage)));
    }
  }

  /// Lists the options of a stage and all below it, and returns its cost without any sharing.
  double explore(int id) {
    if (best_[id] >= 0) return best_[id];
    Stage const stage = Stage::of(id);
    Subset const& subset = subset_of(stage);
    StageInfo& info = space_->stages_[id];
    double const weight = frequency(subset);
    info.summed = spins_of(stage).summed;
    info.labels = labels_->count(labels_of(stage));
    info.members = spin_members(stage) * info.labels;
    for (auto const& [first, second] : subset.splits) {
      Stage const left = reduced({first, stage.spin_sums});
      Stage const right = reduced({second, stage.spin_sums});
      add_options(stage, left, right, spin_terms(stage, left, right),
                  weight * cost_of_product(subset_of(left), subset_of(right)));
    }
    double const size = noise_factor(subset) * elements(subset.open);
    add_combinations(stage, weight * cost_of_adding * size, info);
    for (auto& option : info.options)
      option.cost += float(weight * cost_of_storing * info.members * size);
    return best_[id] = explore_options(id);
  }

  double explore_options(int id) {
    auto const& options = space_->stages_[id].options;
    double best = options.empty() ? 0 : infinite;
    for (auto const& option : options) {
      double const right = option.right == Option::none ? 0 : explore(option.right);
      best = std::min(best, option.cost + explore(option.left) + right);
    }
    space_->size_ += options.size();
    return best;
  }

  void name(Stage stage) {
    StageInfo& info = space_->stages_[stage.id()];
    if (info.options.empty() || best_[stage.id()] > hopeless * cost_alone_) return;
    named_.emplace(labels_of(stage).positions, stage.label_sums);
    Keys& keys = space_->context_->keys;
    Frame const frame(*network_, {subset_of(stage).slots, info.summed},
                      *space_->context_->canonicaliser);
    std::vector<bool> symmetries(frame.placements().size(), true);
    for (auto const k : labels_->sample(labels_of(stage))) {
      labels_->get(labels_of(stage), k, member_);
      info.sample.push_back(keys.of_labels(frame, member_, &symmetries));
    }
    info.sampled = static_cast<double>(info.sample.size());
    info.distinct_labels = keep_distinct(info.sample);
    std::vector<std::vector<tensor::SumId> const*> tables;
    for (int vertex = 0; vertex < network_->vertices(); ++vertex) {
      auto const part = spins_of(stage).parts[vertex];
      tables.push_back(&spins_.at(vertex).of(part));
      if (part.positions == 0) continue;
      for (auto const table : *tables.back())
        info.spin_keys.push_back(keys.of_spins(frame, family_->scopes[vertex], table));
    }
    keep_distinct(info.spin_keys);
    info.distinct_spins = keys.distinct_spins(frame, symmetries, tables);
    space_->size_ += (info.sample.size() + info.spin_keys.size()) / 4;
  }

  Space* space_;
  Family const* family_;
  tensor::Network const* network_;
  Savings savings_;
  LabelMembers* labels_;
  FamilySpins spins_;
  std::vector<double> best_;  // negative until explored
  std::vector<SpinParts> spin_parts_;
  std::set<std::pair<std::uint16_t, bool>> named_;  // parts of the labels
  double cost_alone_ = 0;
  tensor::Sum member_;
};

Space::Space(Family const& family, SearchContext& context)
    : family_(&family),
      context_(&context),
      labels_(family, *context.catalog),
      subsets_(find_subsets(family.network, context.savings.meet_in_middle)),
      stages_(Stage::ways * subsets_.size()) {
  Explorer(*this).run();
}

std::vector<Key> const& Space::keys_of(int stage) {
  StageInfo& info = stages_[stage];
  if (info.sampled == 0 || info.sampled == info.labels) return info.sample;
  if (!info.keys.empty()) return info.keys;
  auto const slots = subsets_[Stage::of(stage).subset].slots;
  auto const part = label_part(family_->network, slots, Stage::of(stage).label_sums);
  Frame const frame(family_->network, {slots, info.summed}, *context_->canonicaliser);
  tensor::Sum member;
  for (std::size_t k = 0; k < labels_.count(part); ++k) {
    labels_.get(part, k, member);
    info.keys.push_back(context_->keys.of_labels(frame, member));
  }
  info.distinct_labels = keep_distinct(info.keys);
  return info.keys;
}
}  // namespace quarkloom::graph
