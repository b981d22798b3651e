#include "schedule/blocks.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "schedule/items.hpp"

namespace quarkloom::schedule {
namespace {
using graph::CouplingId;
using graph::Node;

class BlockCutter {
 public:
  BlockCutter(graph::Dag const& whole, std::vector<std::uint32_t> sizes)
      : whole_(&whole), cut_(without_steps(whole)), sizes_(std::move(sizes)) {}

  graph::Dag run() {
    for (NodeId id = 0; id < whole_->nodes.size(); ++id) add_blocks(id);
    std::vector<std::uint32_t> first_traces{0};
    for (auto const& whole : whole_->traces) {
      for (auto const& part :
           parts_of(whole.coupling, {uncut, sizes_[whole.left], sizes_[whole.right]})) {
        auto& trace = cut_.traces.emplace_back(whole);
        trace.left = firsts_[whole.left] + part.left;
        trace.right = firsts_[whole.right] + part.right;
        trace.coupling = part.coupling;
      }
      first_traces.push_back(cut_.traces.size());
    }
    cut_.values = with_split_traces(whole_->values, first_traces);
    return std::move(cut_);
  }

 private:
  static constexpr std::uint32_t uncut = UINT32_MAX;

  /// The entries of a coupling that lie in one block of the result and of each operand.
  struct Part {
    std::uint32_t result = 0, left = 0, right = 0;
    CouplingId coupling = 0;
  };
  using Sizes = std::array<std::uint32_t, 3>;  // of the blocks

  std::vector<Part> const& parts_of(CouplingId coupling, Sizes sizes) {
    auto const [at, is_new] = parts_.try_emplace({coupling, sizes});
    if (!is_new) return at->second;
    std::map<Sizes, std::vector<graph::Coupling::Entry>> entries;
    for (auto const& [result, left, right, weight] : whole_->entries(coupling)) {
      entries[{result / sizes[0], left / sizes[1], right / sizes[2]}].push_back(
          {result % sizes[0], left % sizes[1], right % sizes[2], weight});
    }
    for (auto& [blocks, list] : entries) {
      bool const is_whole = entries.size() == 1 && blocks == Sizes{};
      at->second.push_back(
          {blocks[0], blocks[1], blocks[2], is_whole ? coupling : cut_.add(std::move(list))});
    }
    return at->second;
  }

  void add_blocks(NodeId id) {
    Node blank = whole_->nodes[id];
    auto const addends = std::exchange(blank.addends, {});
    auto const products = std::exchange(blank.products, {});
    NodeId const first = firsts_.emplace_back(cut_.nodes.size());
    unsigned rest = blank.blocks;
    for (std::uint32_t member = 0; member < blank.members; member += sizes_[id]) {
      Node& node = cut_.nodes.emplace_back(blank);
      node.members = std::min(sizes_[id], blank.members - member);
      node.blocks = rest;
      for (std::uint32_t k = 0; k < node.members && rest != 0; ++k) rest &= rest - 1;
      node.blocks &= ~rest;
    }
    for (auto const& whole : addends) {
      for (auto const& part :
           parts_of(whole.coupling, {sizes_[id], sizes_[whole.operand], uncut})) {
        cut_.nodes[first + part.result].addends.push_back({whole.coefficient,
                                                           firsts_[whole.operand] + part.left,
                                                           part.coupling, whole.reordering});
      }
    }
    for (auto const& whole : products) {
      for (auto const& part :
           parts_of(whole.coupling, {sizes_[id], sizes_[whole.left], sizes_[whole.right]})) {
        cut_.nodes[first + part.result].products.push_back(
            {whole.coefficient, firsts_[whole.left] + part.left, firsts_[whole.right] + part.right,
             part.coupling, whole.left_access, whole.right_access});
      }
    }
  }

  graph::Dag const* whole_;
  graph::Dag cut_;
  std::vector<std::uint32_t> sizes_;  // of each node's blocks
  std::vector<NodeId> firsts_;        // its first block
  std::map<std::pair<CouplingId, Sizes>, std::vector<Part>> parts_;
};
}  // namespace

std::optional<graph::Dag> cut_into_blocks(graph::Dag const& dag, BlockLimit const& limit) {
  std::vector<std::uint32_t> sizes;
  bool cuts = false;
  for (auto const& node : dag.nodes) {
    std::size_t const most =
        std::clamp<std::size_t>(limit(member_bytes(node.layout)), 1, node.members);
    std::size_t const blocks = (node.members + most - 1) / most;
    // Equal blocks keep the rows of a line's 4 x 4 together.
    sizes.push_back((node.members + blocks - 1) / blocks);
    cuts = cuts || blocks > 1;
  }
  if (!cuts) return {};
  return BlockCutter(dag, std::move(sizes)).run();
}
}  // namespace quarkloom::schedule
