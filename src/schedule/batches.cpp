#include "schedule/batches.hpp"

#include <algorithm>
#include <tuple>

#include "graph/costs.hpp"

namespace quarkloom::schedule {
namespace {
// A worker holds the results of a batch's tables of traces until it has applied their weights.
constexpr std::size_t most_pairs_in_batch = std::size_t{1} << 18U;

// A part of a product needs about this many rows or columns to run at full speed.
constexpr std::size_t least_part_width = 32;

// Parts copy their common operands anew. So a batch is split only if a phase has fewer than this
// many for each part that the workers could take.
constexpr double batches_per_part = 16;

class Batcher {
 public:
  Batcher(graph::Dag const& dag, TraceTables const& tables, Options const& options)
      : dag_(&dag),
        tables_(&tables),
        options_(&options),
        waves_(dag.nodes.size()),
        last_batch_(dag.nodes.size(), no_batch) {}

  void add_window(std::span<Step const> window) {
    std::vector<Step> nodes;
    std::vector<std::uint32_t> traces;
    for (auto const& step : window) {
      if (step.is_trace) {
        traces.push_back(step.id);
        continue;
      }
      nodes.push_back(step);
      waves_[step.id] = 1;
      for_each_operand(dag_->nodes[step.id], [&](NodeId operand) {
        waves_[step.id] = std::max(waves_[step.id], waves_[operand] + 1);
      });
    }
    std::ranges::stable_sort(nodes, {}, [&](Step const& step) { return kind_of(step.id); });
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      bool const new_wave = k == 0 || waves_[nodes[k].id] != waves_[nodes[k - 1].id];
      bool const must_open =
          new_wave || kind_of(nodes[k].id) != kind_of(nodes[k - 1].id) ||
          (nodes[k].item != nodes[k - 1].item && batches_.back().cost >= options_->grain);
      add_node(nodes[k].id, new_wave, must_open);
    }
    add_traces(traces);
    for (auto const& step : nodes) waves_[step.id] = 0;
  }

  std::vector<Batch> finish() {
    double total = 0;
    for (auto const& batch : batches_) total += batch.cost;
    double const part_cost =
        std::max(2 * options_->grain, total / (batches_per_part * options_->most_parts));
    for (auto& batch : batches_) batch.parts = count_parts(batch, part_cost);
    return std::move(batches_);
  }

 private:
  [[nodiscard]] std::tuple<int, tensor::Layout const&, tensor::ProductShape const&> kind_of(
      NodeId id) const {
    return {waves_[id], dag_->nodes[id].layout, dag_->nodes[id].shape};
  }

  /// The batch that is to take a step with these tensors: the last, if they fit into it.
  Batch& batch_for(Batch::Kind kind, bool must_open) {
    std::size_t added = 0;
    std::size_t alone = 0;
    std::ranges::sort(tensors_);
    tensors_.erase(std::unique(tensors_.begin(), tensors_.end()), tensors_.end());
    for (NodeId const id : tensors_) {
      alone += bytes_of(*dag_, id);
      if (last_batch_[id] + 1 != batches_.size()) added += bytes_of(*dag_, id);
    }
    if (must_open || bytes_ + added > options_->batch_bytes) {
      batches_.push_back({.kind = kind});
      bytes_ = alone;
    } else {
      bytes_ += added;
    }
    for (NodeId const id : tensors_) last_batch_[id] = batches_.size() - 1;
    return batches_.back();
  }

  void add_node(NodeId id, bool new_wave, bool must_open) {
    auto const& node = dag_->nodes[id];
    tensors_.assign(1, id);
    for_each_operand(node, [&](NodeId operand) { tensors_.push_back(operand); });
    Batch& batch = batch_for(Batch::Kind::steps, must_open);
    batch.starts_wave = batch.starts_wave || new_wave;
    batch.members.push_back(id);
    batch.multiply_adds += multiply_adds(*dag_, id);
    batch.cost += multiply_adds(*dag_, id) + cost_of(*dag_, node.layout, node.addends);
  }

  void add_traces(std::vector<std::uint32_t>& ids) {
    auto const elements_of = [&](auto id) {
      return dag_->elements(tables_->all[id].nodes.lefts[0]);
    };
    std::ranges::stable_sort(ids, {}, elements_of);
    std::size_t pairs = 0;  // of the last batch
    for (std::size_t k = 0; k < ids.size(); ++k) {
      auto const& table = tables_->all[ids[k]];
      tensors_ = table.nodes.lefts;
      tensors_.insert(tensors_.end(), table.nodes.rights.begin(), table.nodes.rights.end());
      bool const must_open = k == 0 || elements_of(ids[k]) != elements_of(ids[k - 1]) ||
                             pairs >= most_pairs_in_batch ||
                             batches_.back().cost >= options_->grain;
      Batch& batch = batch_for(Batch::Kind::traces, must_open);
      pairs = (batch.members.empty() ? 0 : pairs) + tables_->pairs(table);
      batch.starts_wave = batch.starts_wave || k == 0;
      batch.members.push_back(ids[k]);
      double const work = 1.0 * tables_->pairs(table) * elements_of(ids[k]);
      batch.multiply_adds += work;
      batch.cost += graph::cost_of_tracing * work;
    }
  }

  [[nodiscard]] int count_parts(Batch const& batch, double part_cost) const {
    std::size_t most = batch.members.size();
    if (batch.kind == Batch::Kind::steps) {
      auto const& node = dag_->nodes[batch.members[0]];
      most = std::max<std::size_t>(
          most * node.members,
          node.shape.inner == 0 ? node.layout.extents[0]
                                : std::max(node.shape.rows, node.shape.columns) / least_part_width);
    }
    double const wanted = std::min(batch.cost / part_cost, 1.0 * options_->most_parts);
    return std::max(1, static_cast<int>(std::min(wanted, 1.0 * most)));
  }

  graph::Dag const* dag_;
  TraceTables const* tables_;
  Options const* options_;
  std::vector<int> waves_;  // within the current window, or 0
  std::vector<std::uint32_t> last_batch_;
  std::vector<Batch> batches_;
  std::vector<NodeId> tensors_;  // of the step being added
  std::size_t bytes_ = 0;        // of the last batch
};
}  // namespace

std::vector<Batch> make_batches(graph::Dag const& dag, TraceTables const& tables,
                                std::span<Step const> order, std::size_t window_bytes,
                                Options const& options) {
  Batcher batcher(dag, tables, options);
  std::size_t first = 0;
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < order.size(); ++k) {
    if (order[k].is_trace) continue;
    if (bytes > 0 && order[k].item != order[k - 1].item &&
        bytes + bytes_of(dag, order[k].id) > window_bytes) {
      batcher.add_window(order.subspan(first, k - first));
      first = k;
      bytes = 0;
    }
    bytes += bytes_of(dag, order[k].id);
  }
  batcher.add_window(order.subspan(first));
  return batcher.finish();
}
}  // namespace quarkloom::schedule
