#include "schedule/schedule.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "schedule/batches.hpp"

namespace quarkloom::schedule {
namespace {
using tensor::Scope;

Order best_order(Items const& items, Scope scope, Options const& options) {
  if (options.heuristic) return find_order(items, scope, *options.heuristic);
  Order best = find_order(items, scope, heuristics.front());
  for (auto const heuristic : std::span(heuristics).subspan(1)) {
    Order order = find_order(items, scope, heuristic);
    if (order.peak_bytes < best.peak_bytes) best = std::move(order);
  }
  return best;
}

/// Copies a DAG item by item. An item that continues a sum becomes a node that adds to the last.
class Chainer {
 public:
  Chainer(graph::Dag const& from, graph::Dag& to)
      : from_(&from), to_(&to), latest_(from.nodes.size(), unset) {
    to = without_steps(from);
    for (NodeId id = 0; id < from.nodes.size(); ++id) {
      if (from.nodes[id].is_input()) add(id, from.nodes[id]);
    }
  }

  NodeId copy(NodeId id, Item const& item) {
    auto const& whole = from_->nodes[id];
    graph::Node node{.layout = whole.layout,
                     .members = whole.members,
                     .scope = whole.scope,
                     .row_rank = whole.row_rank,
                     .shape = whole.shape};
    if (latest_[id] != unset) {
      auto const [at, is_new] = identities_.try_emplace(whole.members);
      if (is_new) at->second = to_->add(graph::identity_coupling(whole.members));
      node.addends.push_back({1, latest_[id], at->second, tensor::as_it_is(whole.layout)});
    }
    auto const end =
        std::min<std::size_t>(item.end_term, whole.products.size() + whole.addends.size());
    for (std::size_t k = item.first_term; k < end; ++k) {
      if (whole.products.empty()) {
        auto& addend = node.addends.emplace_back(whole.addends[k]);
        addend.operand = latest_[addend.operand];
      } else {
        auto& product = node.products.emplace_back(whole.products[k]);
        product.left = latest_[product.left];
        product.right = latest_[product.right];
      }
    }
    return add(id, std::move(node));
  }

  void rename(TraceTable& table) const {
    for (auto* side : {&table.nodes.lefts, &table.nodes.rights}) {
      for (auto& node : *side) node = latest_[node];
    }
  }

  void finish() {
    to_->values = from_->values;
    to_->traces = from_->traces;
    for (auto& trace : to_->traces) {
      trace.left = latest_[trace.left];
      trace.right = latest_[trace.right];
    }
  }

 private:
  static constexpr NodeId unset = std::numeric_limits<NodeId>::max();

  NodeId add(NodeId original, graph::Node node) {
    to_->nodes.push_back(std::move(node));
    return latest_[original] = to_->nodes.size() - 1;
  }

  graph::Dag const* from_;
  graph::Dag* to_;
  std::vector<NodeId> latest_;
  std::map<std::uint32_t, graph::CouplingId> identities_;
};

void assign_units(Schedule& schedule, bool whole_inputs) {
  auto const& dag = schedule.dag;
  for (NodeId id = 0; id < dag.nodes.size(); ++id) {
    auto const& node = dag.nodes[id];
    UnitId unit = schedule.units.size();
    if (node.is_input()) {
      if (node.input >= std::ssize(schedule.of_input)) schedule.of_input.resize(node.input + 1);
      auto& siblings = schedule.of_input[node.input];
      if (whole_inputs && !siblings.empty()) unit = schedule.locations[siblings.front()].unit;
      siblings.push_back(id);
    }
    if (unit == schedule.units.size()) schedule.units.push_back({0, node.scope, id});
    schedule.locations.push_back({unit, schedule.units[unit].bytes});
    schedule.units[unit].bytes += bytes_of(dag, id);
  }
  for (auto const& trace : dag.traces) {
    auto& count = schedule.scalar_counts.at(Schedule::index_of(dag.scope(trace)));
    schedule.scalar_slots.push_back(std::exchange(count, count + trace.size));
  }
}

void link_uses(Schedule& schedule, Scope scope) {
  auto& batches = schedule.phases.at(Schedule::index_of(scope));
  std::vector<std::uint32_t> next(schedule.units.size(), no_batch);
  for (std::uint32_t k = batches.size(); k-- > 0;) {
    Batch& batch = batches[k];
    auto const read = [&](NodeId node) {
      UnitId const id = schedule.locations[node].unit;
      if (next[id] == k) return;
      Unit& unit = schedule.units[id];
      if (unit.scope == scope) {
        unit.first_use = k;
        unit.last_use = std::max(unit.last_use, k);
      }
      if (scope == Scope::pair) {
        unit.first_pair_use = k;
        unit.last_pair_use = std::max(unit.last_pair_use, k);
      }
      batch.operands.push_back({id, std::exchange(next[id], k)});
    };
    for (auto const member : batch.members) {
      if (batch.kind == Batch::Kind::traces) {
        std::ranges::for_each(schedule.traces.all[member].nodes.lefts, read);
        std::ranges::for_each(schedule.traces.all[member].nodes.rights, read);
      } else if (batch.kind == Batch::Kind::fetch) {
        read(member);
      } else {
        for_each_operand(schedule.dag.nodes[member], read);
        UnitId const result = schedule.locations[member].unit;
        batch.results.push_back({result, next[result]});
      }
    }
  }
}

void add_fetches(Schedule& schedule) {
  for (auto const& nodes : schedule.of_input) {
    if (nodes.empty()) continue;
    Unit const& unit = schedule.units[schedule.locations[nodes.front()].unit];
    if (!unit.is_hoisted()) continue;
    schedule.phases.at(Schedule::index_of(unit.scope))
        .push_back({.kind = Batch::Kind::fetch, .members = {unit.node}});
  }
}

/// The most that a phase's own units take at once, and what it leaves for the pairs.
std::pair<std::size_t, std::size_t> phase_bytes(Schedule const& schedule, Scope scope) {
  std::size_t live = 0;
  std::size_t peak = 0;
  auto const& batches = schedule.batches(scope);
  for (std::uint32_t k = 0; k < batches.size(); ++k) {
    std::size_t freed = 0;
    for (auto const& use : batches[k].results) live += schedule.units[use.unit].bytes;
    for (auto const& use : batches[k].operands) {
      Unit const& unit = schedule.units[use.unit];
      if (unit.scope != scope) continue;
      if (unit.first_use == k && schedule.dag.nodes[unit.node].is_input()) live += unit.bytes;
      if (use.next == no_batch && !unit.is_hoisted()) freed += unit.bytes;
    }
    peak = std::max(peak, live);
    live -= freed;
  }
  return {peak, live};
}
}  // namespace

Schedule make_schedule(graph::Dag const& dag, Options const& options) {
  Schedule schedule{.traces = TraceTables(dag, options.batch_bytes)};
  Items const items(dag, schedule.traces, options.batch_bytes);
  Chainer chainer(dag, schedule.dag);
  for (Scope const scope : scopes) {
    Order const order = best_order(items, scope, options);
    std::vector<Step> steps;
    steps.reserve(order.items.size());
    for (ItemId const id : order.items) {
      Item const& item = items.all[id];
      if (item.is_trace) {
        chainer.rename(schedule.traces.all[item.table]);
        steps.push_back({true, item.table, id});
      }
      for (NodeId const node : items.results[id])
        steps.push_back({false, chainer.copy(node, item), id});
    }
    double const share = options.window_share * order.peak_bytes;
    auto const window =
        share < 1.0 * options.window_bytes ? std::size_t(share) : options.window_bytes;
    schedule.phases.at(Schedule::index_of(scope)) =
        make_batches(schedule.dag, schedule.traces, steps, window, options);
  }
  chainer.finish();
  assign_units(schedule, options.whole_inputs);
  link_uses(schedule, Scope::pair);
  if (options.whole_inputs) add_fetches(schedule);
  link_uses(schedule, Scope::source);
  link_uses(schedule, Scope::sink);
  return schedule;
}

std::size_t peak_bytes(Schedule const& schedule, int sources, int lanes) {
  auto const [source_peak, source_held] = phase_bytes(schedule, Scope::source);
  auto const [sink_peak, sink_held] = phase_bytes(schedule, Scope::sink);
  auto const pair_peak = phase_bytes(schedule, Scope::pair).first;
  return (sources - 1) * source_held +
         std::max(source_peak, source_held + lanes * std::max(sink_peak, sink_held + pair_peak));
}
}  // namespace quarkloom::schedule
