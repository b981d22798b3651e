#include "graph/order.hpp"

namespace quarkloom::graph {
void Orders::add(Family& family, Space const& space, Tree const& tree,
                 tensor::Canonicaliser& canonicaliser) {
  auto const subset_of = [&](int id) -> auto& { return space.subsets()[Stage::of(id).subset]; };
  auto const add_stage = [&](auto const& self, int id) -> std::uint32_t {
    auto const& info = space.stages()[id];
    tensor::Subnetwork const part{subset_of(id).slots, info.summed};
    Contraction contraction{&family, part,
                            label_part(family.network, part.slots, Stage::of(id).label_sums),
                            Frame(family.network, part, canonicaliser)};
    if (!info.options.empty()) {
      auto const& option = info.options[tree[id]];
      contraction.left = self(self, option.left);
      if (option.right != Option::none) {
        contraction.right = self(self, option.right);
        contraction.pair = antisymmetric_pair(family.network, family.antisymmetric_ports,
                                              subset_of(option.left), subset_of(option.right));
      }
    }
    contractions.push_back(std::move(contraction));
    return contractions.size() - 1;
  };
  roots.push_back(add_stage(add_stage, space.root()));
}
}  // namespace quarkloom::graph
