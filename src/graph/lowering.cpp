#include "graph/lowering.hpp"

#include <bit>
#include <deque>

namespace quarkloom::graph {
namespace {
using tensor::conjugate_if;

/// One tensor of a stage.
struct Member {
  int stage = 0;
  tensor::Spins spins{};
  tensor::SumId labels = 0;
};

struct Split {
  Complex coefficient;
  Member left, right;
};

View scaled(View view, Complex factor) {
  view.scale *= factor;
  return view;
}
}  // namespace

class Lowering::Pass {
 public:
  Pass(Lowering& owner, Family& family, Space const& space, Tree const& tree)
      : owner_(&owner),
        builder_(&owner.builder_),
        family_(&family),
        network_(&family.network),
        space_(&space),
        tree_(&tree),
        labels_(family.labels) {}

  std::vector<WeightedTrace> value(tensor::SumId target) {
    std::vector<WeightedTrace> traces;
    for (auto const& term : split({tree_->root, network_->spins, target})) {
      // The dearer side is made first, and the other is asked to match its layout.
      View const right = view_of(term.right, nullptr);
      traces.push_back(builder_->trace(view_of(term.left, &right.axes), right));
      traces.back().coefficient *= term.coefficient;
    }
    return traces;
  }

 private:
  /// What all members with the same spins have in common.
  struct Frame {
    tensor::Form form;
    std::vector<std::vector<tensor::Edge>> open_edges;  // under each placement
    std::unordered_map<tensor::SumId, View> views;      // by labels
  };

  [[nodiscard]] Subset const& subset_of(int stage) const {
    return space_->subsets()[Stage::of(stage).subset];
  }
  [[nodiscard]] Option const& option_of(int stage) const {
    return space_->stages()[stage].options[tree_->choices[stage]];
  }
  [[nodiscard]] tensor::Part labels_of(int stage) const {
    return label_part(*network_, subset_of(stage).slots, Stage::of(stage).label_sums);
  }
  [[nodiscard]] tensor::Part spins_of(int stage, int vertex) const {
    return spin_part(*network_, subset_of(stage).slots, vertex, Stage::of(stage).spin_sums);
  }

  std::vector<Split> split(Member const& member) {
    auto const& option = option_of(member.stage);
    std::vector<Split> terms;
    for (auto const& [coefficient, left, right] :
         labels_.split(member.labels, labels_of(option.left), labels_of(option.right))) {
      terms.push_back({coefficient, {option.left, {}, left}, {option.right, {}, right}});
    }
    std::vector<Split> more;
    for (int vertex = 0; vertex < network_->vertices(); ++vertex) {
      auto const& factors = owner_->spins_->split(
          member.spins[vertex], spins_of(option.left, vertex), spins_of(option.right, vertex));
      more.clear();
      for (auto const& term : terms) {
        for (auto const& [coefficient, left, right] : factors) {
          Split& next = more.emplace_back(term);
          next.coefficient *= coefficient;
          next.left.spins[vertex] = left;
          next.right.spins[vertex] = right;
        }
      }
      terms.swap(more);
    }
    return terms;
  }

  View line_view(Member const& member, tensor::Line const& line) {
    View view{.conjugate = line.conjugate};
    int block = 0;
    for (auto const edge : line.ends) {
      auto const& table = (*owner_->spin_tables_)[member.spins[tensor::vertex_of(edge)]];
      block = tensor::spins * block + table.front().index[tensor::port_of(edge)] - 1;
      view.axes.push_back(edge);
    }
    view.node = builder_->input(line.input, block);
    return view;
  }

  View vertex_view(Member const& member, int vertex) {
    auto const label = family_->labels[member.labels].front().index[vertex];
    auto const& [input, conjugate, order] = owner_->catalog_->filling(label);
    View view{builder_->input(input, 0), conjugate};
    for (int axis = 0; axis < network_->ports[vertex]; ++axis) {
      view.axes.push_back(tensor::edge_at(vertex, tensor::port_orders[order][axis]));
    }
    return view;
  }

  View build(Member const& member, Axes const* wanted) {
    auto const& option = option_of(member.stage);
    if (option.right == Option::none) {
      std::vector<View> terms;
      for (auto const& term : labels_.split(member.labels, labels_of(option.left), {})) {
        View const view = view_of({option.left, member.spins, term.left}, wanted);
        terms.push_back(scaled(view, term.coefficient));
      }
      return builder_->sum(terms);
    }
    std::vector<ViewPair> terms;
    for (auto const& [coefficient, left, right] : split(member)) {
      View const first = scaled(view_of(left, nullptr), coefficient);
      terms.emplace_back(first, view_of(right, nullptr));
    }
    Edges const pair = antisymmetric_pair(*network_, family_->antisymmetric_vertices,
                                          subset_of(option.left), subset_of(option.right));
    return builder_->product(terms, pair, wanted);
  }

  Frame& frame_of(Member const& member) {
    std::array<std::uint32_t, tensor::max_vertices + 1> key{
        std::uint32_t(Stage::of(member.stage).subset)};
    std::ranges::copy(member.spins, key.begin() + 1);
    auto const [id, is_new] = frame_ids_.intern(std::span(key).first(network_->vertices() + 1));
    if (is_new) {
      auto const slots = subset_of(member.stage).slots;
      Frame& frame = frames_.emplace_back();
      frame.form = owner_->canonicaliser_->form(*network_, slots, member.spins);
      for (auto const& placement : frame.form.placements) {
        frame.open_edges.push_back(
            owner_->canonicaliser_->open_edges(*network_, slots, member.spins, placement));
      }
    }
    return frames_[id];
  }

  View find_or_build(Member const& member, Frame const& frame, Axes const* wanted) {
    auto const& placements = frame.form.placements;
    std::size_t chosen = 0;
    std::uint64_t least = 0;
    for (std::size_t k = 0; k < placements.size() && placements.size() > 1; ++k) {
      auto sum = owner_->canonicaliser_->place(family_->labels[member.labels], placements[k]);
      tensor::normalise(sum);
      if (auto const hash = tensor::hash_of(sum); k == 0 || hash < least) {
        least = hash;
        chosen = k;
      }
    }
    // The member, perhaps conjugated, is `scale` times the canonical tensor.
    bool const conjugate = placements[chosen].conjugate;
    auto const& edges = frame.open_edges[chosen];
    auto const [labels, scale] = owner_->canonical_labels_.intern(
        owner_->canonicaliser_->place(family_->labels[member.labels], placements[chosen]));
    std::uint64_t const key = std::uint64_t{frame.form.skeleton} << 32U | labels;

    if (auto const known = owner_->made_.find(key); known != owner_->made_.end()) {
      View view = known->second;
      view.conjugate = view.conjugate != conjugate;
      view.scale = conjugate_if(conjugate, view.scale * scale);
      for (int k = 0; k < view.axes.layout.rank; ++k)
        view.axes.edges[k] = edges[view.axes.edges[k]];
      return view;
    }
    View const view = build(member, wanted);
    View canonical{view.node, view.conjugate != conjugate,
                   conjugate_if(conjugate, view.scale) / scale};
    for (auto const edge : view.axes.all()) {
      canonical.axes.push_back(std::ranges::find(edges, edge) - edges.begin());
    }
    canonical.axes.layout = view.axes.layout;
    owner_->made_.emplace(key, canonical);
    return view;
  }

  View view_of(Member const& member, Axes const* wanted) {
    if (space_->stages()[member.stage].options.empty()) {
      int const slot = std::countr_zero(subset_of(member.stage).slots);
      if (slot < network_->vertices()) return vertex_view(member, slot);
      return line_view(member, network_->lines[slot - network_->vertices()]);
    }
    Frame& frame = frame_of(member);
    if (auto const known = frame.views.find(member.labels); known != frame.views.end()) {
      return known->second;
    }
    View const view = find_or_build(member, frame, wanted);
    return frame.views[member.labels] = view;
  }

  Lowering* owner_;
  Builder* builder_;
  Family* family_;
  tensor::Network const* network_;
  Space const* space_;
  Tree const* tree_;
  tensor::Splitter labels_;
  tensor::Interner frame_ids_;
  std::deque<Frame> frames_;
};

void Lowering::lower(Family& family, Space const& space, Tree const& tree) {
  std::optional<Pass> pass;
  for (std::size_t k = 0; k < family.targets.size(); ++k) {
    if (!savings_.sharing) {
      made_.clear();
      builder_.forget();
      pass.reset();
    }
    if (!pass) pass.emplace(*this, family, space, tree);
    dag_->values[family.values[k]] = pass->value(family.targets[k]);
  }
}
}  // namespace quarkloom::graph
