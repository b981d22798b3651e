#include "graph/insertions.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "graph/costs.hpp"
#include "tensor/sum.hpp"

namespace quarkloom::graph {
namespace {
using tensor::conjugate_if;
using tensor::Scope;

/// Gives each node the insertion's scope if and only if it depends on an inserted line.
void mark_insertions(Dag& dag) {
  for (auto& node : dag.nodes) {
    for_each_operand(node, [&](NodeId operand) {
      if (dag.nodes[operand].scope == Scope::insertion) node.scope = Scope::insertion;
    });
  }
}

/// Empties the values that no term uses, and drops the traces that no value has.
void drop_unused_traces(Dag& dag) {
  std::vector<bool> is_used(dag.values.size());
  auto const& projection = *dag.projection;
  for (auto const& term : projection.terms) {
    for (std::uint32_t k = 0; k < projection.weights[term.weights].factors; ++k)
      is_used[projection.factors[term.first_factor + k].value] = true;
  }
  auto const traces = std::exchange(dag.traces, {});
  std::map<std::uint32_t, std::uint32_t> numbers;
  for (std::size_t k = 0; k < dag.values.size(); ++k) {
    if (!is_used[k]) dag.values[k] = {};
    for (auto& term : dag.values[k].traces) {
      auto const [at, is_new] = numbers.try_emplace(term.trace, dag.traces.size());
      if (is_new) dag.traces.push_back(traces[term.trace]);
      term.trace = at->second;
    }
  }
}

/// Goes back from each output to the members that its inserted lines are traced with.
class DerivativeSummer {
 public:
  explicit DerivativeSummer(Dag dag) : dag_(std::move(dag)), projection_(*dag_.projection) {}

  Dag run() && {
    take_terms();
    std::uint32_t output = 0;
    for (auto const& matrix : projection_.matrices) {
      for (auto const& sink : matrix.sinks) {
        for (auto const& source : matrix.sources) add_output(output++, matrix, sink, source);
      }
    }
    add_traces(output);
    add_amplitudes(output);
    dag_.projection = std::make_shared<Projection>(std::move(projection_));
    drop_unused_traces(dag_);
    return std::move(dag_);
  }

 private:
  /// A value or an input, and whether it is conjugated.
  using Conjugated = std::pair<std::uint32_t, bool>;

  struct Share {
    Conjugated value;
    std::uint32_t index = 0;
    Complex weight;
  };

  /// What one inserted input is traced with. Its addends are by operand, transposed and conjugated.
  struct Derivative {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>
        members;  // by output and block
    std::map<std::tuple<NodeId, bool, bool>, std::vector<Coupling::Entry>> addends;
  };

  [[nodiscard]] bool is_inserted(NodeId id) const {
    return dag_.nodes[id].scope == Scope::insertion;
  }

  /// An inserted input, or a sum of copies of such.
  [[nodiscard]] bool is_plain_line(NodeId id) const {
    auto const& node = dag_.nodes[id];
    return node.products.empty() && std::ranges::all_of(node.addends, [&](Addend const& addend) {
             return dag_.nodes[addend.operand].is_input();
           });
  }

  [[nodiscard]] bool is_trace_with_line(WeightedTrace const& term) const {
    auto const& trace = dag_.traces[term.trace];
    return is_inserted(trace.left) != is_inserted(trace.right) &&
           is_plain_line(is_inserted(trace.left) ? trace.left : trace.right);
  }

  void take_terms() {
    shares_.resize(projection_.amplitudes);
    std::erase_if(projection_.terms, [&](AmplitudeTerm const& term) {
      auto const& weights = projection_.weights[term.weights];
      auto const [value, selection, conjugate] = projection_.factors[term.first_factor];
      if (weights.factors != 1 ||
          !std::ranges::all_of(dag_.values[value].traces,
                               [&](auto const& each) { return is_trace_with_line(each); }))
        return false;
      for (std::size_t k = 0; k < weights.coefficients.size(); ++k) {
        auto const [index, scale] = projection_.selections[selection][weights.indices[2 * k + 1]];
        shares_[term.first_amplitude + weights.indices[2 * k]].push_back(
            {{value, conjugate},
             index,
             term.coefficient * weights.coefficients[k] * conjugate_if(conjugate, scale)});
      }
      return true;
    });
  }

  void add_output(std::uint32_t output, ProjectedMatrix const& matrix,
                  std::vector<ScaledIndex> const& sink, std::vector<ScaledIndex> const& source) {
    std::map<Conjugated, std::vector<Complex>> values;
    for (auto const& [row, a] : sink) {
      for (auto const& [column, b] : source) {
        for (auto const& [value, index, weight] :
             shares_[matrix.amplitudes[row * matrix.columns + column]]) {
          auto& weights = values[value];
          weights.resize(dag_.values[value.first].size);
          weights[index] += a * b * weight;
        }
      }
    }
    for (auto const& [value, weights] : values) {
      for (auto const& [coefficient, trace] : dag_.values[value.first].traces)
        add_trace(output, dag_.traces[trace], value.second, conjugate_if(value.second, coefficient),
                  weights);
    }
  }

  void add_trace(std::uint32_t output, Trace const& trace, bool conjugate, Complex coefficient,
                 std::vector<Complex> weights) {
    auto const weight_of = [&](std::uint32_t k) -> Complex& {
      weights.resize(std::max<std::size_t>(weights.size(), k + 1));
      return weights[k];
    };
    auto const& steps = dag_.entries(trace.weights);
    for (auto const& step : std::views::reverse(steps)) {
      Complex const share = weight_of(step.result) * conjugate_if(conjugate, step.weight);
      weight_of(step.left) += share;
    }
    bool const is_left = is_inserted(trace.left);
    Conjugated const line{is_left ? trace.left : trace.right,
                          conjugate != (is_left ? trace.conjugate_left : trace.conjugate_right)};
    Conjugated const rest{is_left ? trace.right : trace.left,
                          conjugate != (is_left ? trace.conjugate_right : trace.conjugate_left)};
    for (auto const& [result, left, right, own] : dag_.entries(trace.coupling)) {
      Complex const weight = coefficient * weight_of(result) * conjugate_if(conjugate, own);
      if (weight != 0.0)
        add_pair(output, line, is_left ? left : right, rest, is_left ? right : left, weight);
    }
  }

  void add_pair(std::uint32_t output, Conjugated line, std::uint32_t block, Conjugated rest,
                std::uint32_t member, Complex weight, bool transposed = false) {
    for (auto const& [coefficient, operand, coupling, reordering] :
         dag_.nodes[line.first].addends) {
      for (auto const& entry : dag_.entries(coupling)) {
        if (entry.result != block) continue;
        add_pair(output, {operand, line.second != reordering.conjugate}, entry.left, rest, member,
                 weight * conjugate_if(line.second, coefficient * entry.weight),
                 reordering.axes[0] != 0);
      }
    }
    if (!dag_.nodes[line.first].is_input()) return;
    auto& [members, addends] = derivatives_[line];
    addends[{rest.first, transposed, rest.second}].push_back(
        {members.try_emplace({output, block}, members.size()).first->second, member, 0, weight});
  }

  void add_traces(std::uint32_t outputs) {
    Value value{outputs};
    for (auto& [line, derivative] : derivatives_) {
      Node node{.layout = dag_.nodes[line.first].layout,
                .members = std::uint32_t(derivative.members.size())};
      for (auto& [key, entries] : derivative.addends) {
        auto const [operand, transposed, conjugate] = key;
        auto reordering = tensor::as_it_is(node.layout);
        if (transposed) std::swap(reordering.axes[0], reordering.axes[1]);
        reordering.conjugate = conjugate;
        node.addends.push_back({1, operand, dag_.add(merged(std::move(entries))), reordering});
      }
      std::vector<Coupling::Entry> pairs;
      for (auto const& [key, member] : derivative.members)
        pairs.push_back({key.first, member, key.second, 1});
      value.traces.push_back({1, std::uint32_t(dag_.traces.size())});
      dag_.traces.push_back({NodeId(dag_.nodes.size()), line.first, dag_.add(std::move(pairs)),
                             dag_.add({}), outputs, false, line.second});
      dag_.nodes.push_back(std::move(node));
    }
    dag_.values.push_back(std::move(value));
  }

  /// Keeps an entry that cancels, so that every member is written.
  static std::vector<Coupling::Entry> merged(std::vector<Coupling::Entry> entries) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, Complex> sums;
    for (auto const& entry : std::exchange(entries, {}))
      sums[{entry.result, entry.left}] += entry.weight;
    for (auto const& [members, weight] : sums)
      entries.push_back({members.first, members.second, 0, weight});
    return entries;
  }

  /// Each operator gets a state of its own, and each two of those the amplitude of their output.
  void add_amplitudes(std::uint32_t outputs) {
    auto next = static_cast<std::uint32_t>(projection_.amplitudes);
    bool const keeps_states = !projection_.terms.empty();
    projection_.terms.push_back({1, next, std::uint32_t(projection_.weights.size()),
                                 std::uint32_t(projection_.factors.size())});
    projection_.factors.push_back(
        {std::uint32_t(dag_.values.size() - 1), std::uint32_t(projection_.selections.size())});
    auto& selection = projection_.selections.emplace_back();
    auto& weights =
        projection_.weights.emplace_back(SpinWeights{1, {}, std::vector<Complex>(outputs, 1)});
    for (std::uint32_t k = 0; k < outputs; ++k) {
      selection.push_back({k, 1});
      weights.indices.insert(weights.indices.end(), {k, k});
    }
    projection_.amplitudes += outputs;
    for (auto& matrix : projection_.matrices) {
      std::size_t const rows = keeps_states ? matrix.rows : 0;
      std::size_t const columns = keeps_states ? matrix.columns : 0;
      matrix.rows = rows + matrix.sinks.size();
      matrix.columns = columns + matrix.sources.size();
      auto const earlier = std::exchange(matrix.amplitudes,
                                         std::vector<std::uint32_t>(matrix.rows * matrix.columns));
      for (std::size_t k = 0; k < matrix.amplitudes.size(); ++k) {
        std::size_t const row = k / matrix.columns;
        std::size_t const column = k % matrix.columns;
        if (row < rows && column < columns) matrix.amplitudes[k] = earlier[row * columns + column];
        if (row >= rows && column >= columns) matrix.amplitudes[k] = next++;
      }
      for (auto [operators, state] : {std::pair{&matrix.sinks, rows}, {&matrix.sources, columns}}) {
        for (auto& states : *operators) {
          if (!keeps_states) states.clear();
          states.push_back({std::uint32_t(state++), 1});
        }
      }
    }
  }

  Dag dag_;
  Projection projection_;
  std::vector<std::vector<Share>> shares_;  // of each amplitude
  std::map<Conjugated, Derivative> derivatives_;
};

double cost_of_used(Dag dag) {
  auto const is_used = nodes_in_use(dag);
  for (std::size_t id = 0; id < dag.nodes.size(); ++id) {
    if (!is_used[id]) dag.nodes[id] = {.layout = dag.nodes[id].layout, .members = 0};
  }
  return cost_of(dag);
}

/// Appends a copy whose values and amplitudes follow those that there are.
void append_projection(Projection const& one, std::uint32_t first_value, Projection& all) {
  auto const first_amplitude = static_cast<std::uint32_t>(all.amplitudes - 1);
  for (auto term : one.terms) {
    term.first_amplitude += first_amplitude;
    term.first_factor += all.factors.size();
    all.terms.push_back(term);
  }
  for (auto factor : one.factors) {
    factor.value += first_value;
    all.factors.push_back(factor);
  }
  for (auto const& matrix : one.matrices) {
    for (auto& amplitude : all.matrices.emplace_back(matrix).amplitudes) {
      if (amplitude != ProjectedMatrix::zero) amplitude += first_amplitude;
    }
  }
  all.amplitudes += one.amplitudes - 1;
}

/// Adds the nodes in use that this copy needs, and sets their new numbers.
void append_nodes(Dag const& dag, std::vector<bool> const& is_used, std::size_t copy,
                  std::vector<NodeId>& numbers, Dag& all) {
  for (NodeId id = 0; id < dag.nodes.size(); ++id) {
    bool const is_inner = dag.nodes[id].scope == Scope::insertion;
    if (!is_used[id] || (copy > 0 && !is_inner)) continue;
    numbers[id] = all.nodes.size();
    Node& node = all.nodes.emplace_back(dag.nodes[id]);
    node.scope = is_inner ? Scope::pair : Scope::source;
    if (node.is_input()) node.input += static_cast<int>(copy * dag.inputs.size());
    for (auto& addend : node.addends) addend.operand = numbers[addend.operand];
    for (auto& product : node.products) {
      product.left = numbers[product.left];
      product.right = numbers[product.right];
    }
  }
}
}  // namespace

Dag with_summed_derivatives(Dag dag) {
  mark_insertions(dag);
  std::size_t outputs = 0;
  std::size_t traces = 0;
  for (auto const& matrix : dag.projection->matrices)
    outputs += matrix.sinks.size() * matrix.sources.size();
  for (auto const& trace : dag.traces) {
    if (dag.scope(trace) == Scope::insertion) traces += dag.couplings[trace.coupling]->pairs;
  }
  if (outputs >= traces) return dag;
  Dag summed = DerivativeSummer(dag).run();
  return cost_of_used(summed) < cost_of_used(dag) ? summed : dag;
}

Dag along_insertions(Dag const& dag, std::size_t copies) {
  Dag marked = dag;
  mark_insertions(marked);
  auto const is_used = nodes_in_use(marked);
  Dag all = without_steps(marked);
  all.inputs.clear();
  Projection projection{.selections = dag.projection->selections,
                        .weights = dag.projection->weights};
  std::vector<NodeId> nodes(dag.nodes.size());
  std::vector<std::uint32_t> traces(dag.traces.size());
  for (std::size_t copy = 0; copy < copies; ++copy) {
    all.inputs.insert(all.inputs.end(), dag.inputs.begin(), dag.inputs.end());
    append_nodes(marked, is_used, copy, nodes, all);
    for (std::size_t k = 0; k < traces.size(); ++k) {
      if (copy > 0 && marked.scope(dag.traces[k]) != Scope::insertion) continue;
      traces[k] = all.traces.size();
      Trace& trace = all.traces.emplace_back(dag.traces[k]);
      trace.left = nodes[trace.left];
      trace.right = nodes[trace.right];
    }
    append_projection(*dag.projection, all.values.size(), projection);
    for (auto const& value : dag.values) {
      for (auto& term : all.values.emplace_back(value).traces) term.trace = traces[term.trace];
    }
  }
  all.projection = std::make_shared<Projection>(std::move(projection));
  return all;
}
}  // namespace quarkloom::graph
