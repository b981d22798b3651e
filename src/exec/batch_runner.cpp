#include "exec/batch_runner.hpp"

#include <algorithm>
#include <utility>

#include "tensor/sum.hpp"

namespace quarkloom::exec {
namespace {
using schedule::Batch;

std::size_t count_nodes(schedule::TraceTable const& table) {
  return table.nodes.lefts.size() + table.nodes.rights.size();
}

/// The length of the list that a trace's weights work in.
std::size_t count_sums(graph::Dag const& dag, graph::Trace const& trace) {
  auto const& weights = dag.entries(trace.weights);
  return weights.empty() ? trace.size : dag.couplings[trace.weights]->lefts;
}

/// For one lane.
BatchSizes sizes_of(Batch const& batch, schedule::Schedule const& schedule) {
  BatchSizes sizes{batch.members.size()};
  for (auto const id : batch.members) {
    if (batch.kind != Batch::Kind::traces) {
      auto const& node = schedule.dag.nodes[id];
      auto const [addends, products] = count_terms(schedule.dag, node);
      sizes.addresses += 1 + node.addends.size() + 2 * node.products.size();
      sizes.steps += node.members;
      sizes.addends += addends;
      sizes.products += products;
      continue;
    }
    auto const& table = schedule.traces.all[id];
    sizes.addresses += count_nodes(table);
    sizes.pairs += schedule.traces.pairs(table);
    for (auto const& [lefts, rights] : schedule.traces.patterns[table.pattern].rectangles) {
      ++sizes.tables;
      sizes.operands +=
          table.nodes.lefts.size() * lefts.size() + table.nodes.rights.size() * rights.size();
    }
  }
  return sizes;
}
}  // namespace

BatchSizes largest_batch(Program const& program) {
  BatchSizes most;
  for (auto const& phase : program.schedule.phases) {
    for (auto const& batch : phase) {
      BatchSizes const own = sizes_of(batch, program.schedule);
      most.members = std::max(most.members, own.members);
      for (auto const size :
           {&BatchSizes::addresses, &BatchSizes::steps, &BatchSizes::addends, &BatchSizes::products,
            &BatchSizes::tables, &BatchSizes::operands, &BatchSizes::pairs})
        most.*size = std::max(most.*size, own.*size * program.lanes);
    }
  }
  for (auto const& trace : program.schedule.dag.traces)
    most.sums = std::max(most.sums, count_sums(program.schedule.dag, trace));
  return most;
}

BatchRunner::BatchRunner(Program const& program, BatchSizes const& sizes, std::size_t raw_values,
                         std::span<Recorded> recorded, kernels::Device& device)
    : schedule_(&program.schedule),
      dag_(&program.schedule.dag),
      recorded_(recorded),
      queue_(device.make_queue()),
      pairs_(device.allocate_host(sizes.pairs * sizeof(Complex))),
      sums_(sizes.sums) {
  queue_->reserve(
      {sizes.products, sizes.pairs, sizes.addresses, std::size_t(program.lanes), raw_values});
  steps_.steps.reserve(sizes.steps);
  steps_.addends.reserve(sizes.addends);
  steps_.products.reserve(sizes.products);
  traces_.tables.reserve(sizes.tables);
  traces_.operands.reserve(sizes.operands);
}

std::size_t BatchRunner::stride_of(graph::NodeId node) const {
  return schedule::member_stride(dag_->nodes[node].layout);
}

/// A member's terms are counted first, so that they can then be written side by side.
Complex* const* BatchRunner::add_node(graph::Node const& node, Complex* const* addresses) {
  std::size_t const first = steps_.steps.size();
  std::size_t const stride = schedule::member_stride(node.layout);
  Complex* const result = *addresses++;
  for (std::size_t k = 0; k < node.members; ++k) steps_.steps.push_back({result + k * stride});
  auto const steps = std::span(steps_.steps).subspan(first);
  for (auto const& addend : node.addends) {
    for (auto const& entry : dag_->entries(addend.coupling)) ++steps[entry.result].addends;
  }
  for (auto const& product : node.products) {
    for (auto const& entry : dag_->entries(product.coupling)) ++steps[entry.result].products;
  }
  std::uint32_t addends = steps_.addends.size();
  std::uint32_t products = steps_.products.size();
  for (auto& step : steps) {
    step.first_addend = std::exchange(addends, addends + std::exchange(step.addends, 0));
    step.first_product = std::exchange(products, products + std::exchange(step.products, 0));
  }
  steps_.addends.resize(addends);
  steps_.products.resize(products);
  for (auto const& addend : node.addends) {
    Complex const* const operand = *addresses++;
    std::size_t const its_stride = stride_of(addend.operand);
    for (auto const& entry : dag_->entries(addend.coupling)) {
      auto& step = steps[entry.result];
      steps_.addends[step.first_addend + step.addends++] = {
          addend.coefficient * entry.weight, operand + entry.left * its_stride, addend.reordering};
    }
  }
  for (auto const& product : node.products) {
    Complex const* const left = *addresses++;
    Complex const* const right = *addresses++;
    std::array const strides{stride_of(product.left), stride_of(product.right)};
    for (auto const& entry : dag_->entries(product.coupling)) {
      auto& step = steps[entry.result];
      steps_.products[step.first_product + step.products++] = {
          product.coefficient * entry.weight, left + entry.left * strides[0],
          right + entry.right * strides[1], product.left_access, product.right_access};
    }
  }
  return addresses;
}

template <class SpellOut>
kernels::Recording const* BatchRunner::recording_of(BatchWork const& work, SpellOut spell_out) {
  if (work.id == BatchWork::unique) return nullptr;
  auto& [mutex, was_tried, recording] = recorded_[work.id];
  std::scoped_lock const lock(mutex);
  if (!std::exchange(was_tried, true)) {
    recording = queue_->record(spell_out(),
                               std::span(work.addresses).first(work.addresses.size() / work.lanes));
  }
  return recording.get();
}

kernels::Steps const& BatchRunner::spell_out_steps(BatchWork const& work, std::size_t lanes) {
  steps_.layout = dag_->nodes[work.members.front()].layout;
  steps_.shape = dag_->nodes[work.members.front()].shape;
  steps_.steps.clear();
  steps_.addends.clear();
  steps_.products.clear();
  Complex* const* addresses = work.addresses.data();
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (auto const id : work.members) addresses = add_node(dag_->nodes[id], addresses);
  }
  return steps_;
}

void BatchRunner::run_steps(BatchWork const& work, kernels::Share share) {
  if (auto const* recording =
          recording_of(work, [&]() -> auto& { return spell_out_steps(work, 1); })) {
    queue_->replay(*recording, work.addresses, nullptr);
  } else {
    queue_->run(spell_out_steps(work, work.lanes), share);
  }
  queue_->wait();
}

/// Returns the end of the table's results.
Complex* BatchRunner::add_table(schedule::TraceTable const& table, Complex* const* addresses,
                                Complex* pairs) {
  std::size_t const stride = stride_of(table.nodes.lefts.front());
  auto& operands = traces_.operands;
  auto const add_side = [&](std::span<Complex* const> nodes,
                            std::span<std::uint32_t const> members) {
    for (Complex const* const node : nodes) {
      for (auto const member : members) operands.push_back(node + member * stride);
    }
    return static_cast<std::uint32_t>(nodes.size() * members.size());
  };
  std::span const nodes(addresses, count_nodes(table));
  for (auto const& rectangle : schedule_->traces.patterns[table.pattern].rectangles) {
    std::uint32_t const first = operands.size();
    std::uint32_t const lefts = add_side(nodes.first(table.nodes.lefts.size()), rectangle.lefts);
    std::uint32_t const rights = add_side(nodes.last(table.nodes.rights.size()), rectangle.rights);
    traces_.tables.push_back({first, lefts, first + lefts, rights, table.is_mixed, pairs});
    pairs += std::size_t{lefts} * rights;
  }
  return pairs;
}

void BatchRunner::apply_weights(schedule::TraceTable const& table, Complex const* pairs,
                                Complex* scalars) {
  auto const& [rectangles, starts] = schedule_->traces.patterns[table.pattern];
  for (auto const& cell : table.cells) {
    auto const& trace = dag_->traces[cell.trace];
    std::fill_n(sums_.begin(), count_sums(*dag_, trace), 0.0);
    auto const* place = schedule_->traces.places[trace.coupling].data();
    for (auto const& entry : dag_->entries(trace.coupling)) {
      auto const [k, row, column] = *place++;
      std::size_t const width = rectangles[k].rights.size();
      Complex const pair =
          pairs[table.nodes.size() * starts[k] +
                (cell.row * rectangles[k].lefts.size() + row) * table.nodes.rights.size() * width +
                cell.column * width + column];
      sums_[entry.result] += times(entry.weight, tensor::conjugate_if(trace.conjugate_left, pair));
    }
    for (auto const& entry : dag_->entries(trace.weights))
      sums_[entry.result] += times(entry.weight, sums_[entry.left]);
    std::copy_n(sums_.begin(), trace.size, scalars + schedule_->scalar_slots[cell.trace]);
  }
}

schedule::TraceTable const& BatchRunner::table_of(BatchWork const& work, std::size_t k) const {
  return schedule_->traces.all[work.members[k % work.members.size()]];
}

kernels::Traces const& BatchRunner::spell_out_traces(BatchWork const& work, std::size_t first,
                                                     std::size_t end) {
  traces_.elements = dag_->elements(table_of(work, 0).nodes.lefts.front());
  traces_.operands.clear();
  traces_.tables.clear();
  Complex* const* addresses = work.addresses.data();
  Complex* results = pairs();
  for (std::size_t k = 0; k < end; ++k) {
    if (k >= first) results = add_table(table_of(work, k), addresses, results);
    addresses += count_nodes(table_of(work, k));
  }
  return traces_;
}

void BatchRunner::run_traces(BatchWork const& work, kernels::Share share) {
  std::size_t const tables = work.members.size();
  std::size_t const first = share.begin(work.lanes * tables);
  std::size_t const end = share.end(work.lanes * tables);
  if (auto const* recording =
          recording_of(work, [&]() -> auto& { return spell_out_traces(work, 0, tables); })) {
    queue_->replay(*recording, work.addresses, pairs());
  } else {
    queue_->run(spell_out_traces(work, first, end));
  }
  queue_->wait();
  Complex const* results = pairs();
  for (std::size_t k = first; k < end; ++k) {
    apply_weights(table_of(work, k), results, work.scalars[k / tables]);
    results += schedule_->traces.pairs(table_of(work, k));
  }
}
}  // namespace quarkloom::exec
