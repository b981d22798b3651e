#include "graph/noises/expansion.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "graph/limits.hpp"

namespace quarkloom::graph {
namespace {
using NoiseList = std::vector<NoiseStates::Noise>;
using StatesOf = NoiseStates const*;

/// Which axes of an operand a product or a trace sums over: the first few, or else the last.
struct InnerAxes {
  std::size_t count = 0;
  bool are_first = false;

  template <class T>
  [[nodiscard]] std::span<T const> inner(std::span<T const> axes) const {
    return are_first ? axes.first(count) : axes.last(count);
  }
  template <class T>
  [[nodiscard]] std::span<T const> outer(std::span<T const> axes) const {
    return are_first ? axes.subspan(count) : axes.first(axes.size() - count);
  }
  auto operator<=>(InnerAxes const&) const = default;
};

struct NoisyContraction {
  NodeId left, right;
  InnerAxes of_left, of_right;
};

template <class T>
std::vector<T> in_a_row(std::initializer_list<std::span<T const>> parts) {
  std::vector<T> all;
  for (auto const part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

class NoiseExpander {
 public:
  NoiseExpander(Dag const& dag, std::span<int const> noises, NoisyInputs& inputs)
      : old_(&dag),
        noises_(noises),
        inputs_(&inputs),
        new_(without_steps(dag)),
        is_used_(nodes_in_use(dag)),
        lines_(dag.nodes.size()),
        awaited_(dag.nodes.size()),
        made_(dag.nodes.size()),
        value_lines_(dag.values.size()),
        value_awaited_(dag.values.size()) {}

  Dag run() && {
    find_lines();
    find_awaited();
    new_.inputs.clear();
    for (NodeId id = 0; id < old_->nodes.size(); ++id) {
      if (is_used_[id]) add_node(id);
    }
    for (std::size_t value = 0; value < old_->values.size(); ++value) add_value(value);
    add_projection();
    return std::move(new_);
  }

 private:
  [[nodiscard]] NoisyContraction contraction_of(Node const& node, Product const& product) const {
    std::size_t const count = old_->nodes[product.left].layout.rank - node.row_rank;
    return {product.left,
            product.right,
            {count, product.left_access != tensor::Access::plain},
            {count, product.right_access == tensor::Access::plain}};
  }

  [[nodiscard]] NoisyContraction contraction_of(Trace const& trace) const {
    InnerAxes const all{lines_[trace.left].open.size()};
    return {trace.left, trace.right, all, all};
  }

  [[nodiscard]] NoisyLines lines_of(NoisyContraction const& step) const {
    auto const& left = lines_[step.left];
    auto const& right = lines_[step.right];
    NoisyLines lines{
        in_a_row<int>({step.of_left.outer<int>(left.open), step.of_right.outer<int>(right.open)}),
        in_a_row<int>({left.closed, right.closed, step.of_left.inner<int>(left.open)})};
    std::erase(lines.closed, NoisyLines::plain);
    std::ranges::sort(lines.closed);
    return lines;
  }

  /// The terms of a sum have the same lines.
  void find_lines() {
    for (NodeId id = 0; id < old_->nodes.size(); ++id) {
      auto const& node = old_->nodes[id];
      if (!is_used_[id]) continue;
      if (node.is_input()) {
        lines_[id] = inputs_->lines_of(node);
      } else if (!node.products.empty()) {
        lines_[id] = lines_of(contraction_of(node, node.products.front()));
      } else {
        auto const& addend = node.addends.at(0);
        lines_[id] = lines_[addend.operand];
        for (int axis = 0; axis < node.layout.rank; ++axis)
          lines_[id].open[axis] = lines_[addend.operand].open[addend.reordering.axes.at(axis)];
      }
    }
    for (std::size_t value = 0; value < old_->values.size(); ++value) {
      if (auto const& traces = old_->values[value].traces; !traces.empty())
        value_lines_[value] = lines_of(contraction_of(old_->traces[traces.front().trace]));
    }
  }

  /// The pools with lines that do not touch the left operand, and likewise the right.
  [[nodiscard]] std::array<PoolSet, 2> awaited_by(NoisyContraction const& step,
                                                  PoolSet by_result) const {
    auto const beyond = [&](NodeId other, InnerAxes axes) {
      return by_result | pools_among(lines_[other].closed) |
             pools_among(axes.outer<int>(lines_[other].open));
    };
    return {beyond(step.right, step.of_right), beyond(step.left, step.of_left)};
  }

  [[nodiscard]] std::span<Factor const> factors_of(AmplitudeTerm const& term) const {
    auto const& projection = *old_->projection;
    return std::span(projection.factors)
        .subspan(term.first_factor, projection.weights[term.weights].factors);
  }

  void find_awaited() {
    for (auto const& term : old_->projection->terms) {
      for (auto const& factor : factors_of(term)) {
        for (auto const& other : factors_of(term))
          value_awaited_[factor.value] |=
              &other == &factor ? 0 : pools_among(value_lines_[other.value].closed);
      }
    }
    auto const pass_on = [&](NoisyContraction const& step, PoolSet by_result) {
      auto const [left, right] = awaited_by(step, by_result);
      awaited_[step.left] |= left;
      awaited_[step.right] |= right;
    };
    for (std::size_t value = 0; value < old_->values.size(); ++value) {
      for (auto const& term : old_->values[value].traces)
        pass_on(contraction_of(old_->traces[term.trace]), value_awaited_[value]);
    }
    for (NodeId id = old_->nodes.size(); id-- > 0;) {
      if (!is_used_[id]) continue;
      for (auto const& addend : old_->nodes[id].addends) awaited_[addend.operand] |= awaited_[id];
      for (auto const& product : old_->nodes[id].products)
        pass_on(contraction_of(old_->nodes[id], product), awaited_[id]);
    }
  }

  StatesOf states_of(NoisyLines const& lines, PoolSet awaited) {
    auto kept = lines.keeping(awaited);
    return &states_.try_emplace(kept, kept, noises_).first->second;
  }

  /// The state of the result, of the left operand and of the right, for each that go together.
  using Meetings = std::vector<std::array<std::uint32_t, 3>>;

  /// Each entry of the coupling, for each meeting.
  CouplingId add_coupling(std::vector<Coupling::Entry> const& old,
                          std::array<std::uint32_t, 3> sizes, Meetings const& meetings) {
    check_size(1.0 * old.size() * meetings.size(), "products of noises in one step");
    std::vector<Coupling::Entry> entries;
    entries.reserve(old.size() * meetings.size());
    for (auto const& entry : old) {
      for (auto const& [result, left, right] : meetings)
        entries.push_back({entry.result * sizes[0] + result, entry.left * sizes[1] + left,
                           entry.right * sizes[2] + right, entry.weight});
    }
    std::ranges::stable_sort(entries, {}, [](auto const& entry) {
      return std::tie(entry.result, entry.left, entry.right);
    });
    return new_.add(std::move(entries));
  }

  static Meetings reordered(StatesOf result, StatesOf operand,
                            tensor::Reordering const& reordering) {
    Meetings meetings;
    for (std::uint32_t state = 0; state < operand->size(); ++state) {
      NoiseList open(operand->open(state).size());
      for (std::size_t axis = 0; axis < open.size(); ++axis)
        open[axis] = operand->open(state)[reordering.axes.at(axis)];
      meetings.push_back({result->find(std::move(open), operand->closed(state)), state, 0});
    }
    return meetings;
  }

  static Meetings contracted(std::array<StatesOf, 3> states, NoisyContraction const& step) {
    using Noise = NoiseStates::Noise;
    auto const [result, left, right] = states;
    std::map<NoiseList, std::vector<std::uint32_t>> by_inner;
    for (std::uint32_t b = 0; b < right->size(); ++b)
      by_inner[in_a_row<Noise>({step.of_right.inner(right->open(b))})].push_back(b);
    Meetings meetings;
    for (std::uint32_t a = 0; a < left->size(); ++a) {
      auto const inner = step.of_left.inner(left->open(a));
      auto const rows = step.of_left.outer(left->open(a));
      auto const taken = in_a_row<Noise>({rows, left->closed(a)});
      for (auto const b : by_inner[in_a_row<Noise>({inner})]) {
        auto const columns = step.of_right.outer(right->open(b));
        if (!are_distinct(taken, columns) || !are_distinct(taken, right->closed(b))) continue;
        meetings.push_back(
            {result->find(in_a_row<Noise>({rows, columns}),
                          in_a_row<Noise>({inner, left->closed(a), right->closed(b)})),
             a, b});
      }
      check_size(1.0 * meetings.size(), "products of noises in one step");
    }
    return meetings;
  }

  /// The node as a user that awaits these pools needs it. What it may forget is summed over.
  std::pair<NodeId, StatesOf> operand(NodeId id, PoolSet awaited) {
    StatesOf const whole = states_of(lines_[id], awaited_[id]);
    StatesOf const wanted = states_of(lines_[id], awaited);
    if (wanted == whole) return {made_[id], whole};
    auto const [at, is_new] = sums_.try_emplace({id, wanted}, new_.nodes.size());
    if (is_new) {
      auto const& old = old_->nodes[id];
      auto const plain = tensor::as_it_is(old.layout);
      auto const [coupling, is_first] = sum_couplings_.try_emplace({old.members, wanted, whole});
      if (is_first)
        coupling->second =
            add_coupling(identity_coupling(old.members), {wanted->size(), whole->size(), 1},
                         reordered(wanted, whole, plain));
      new_.nodes.push_back({.layout = old.layout,
                            .members = old.members * wanted->size(),
                            .scope = old.scope,
                            .antisymmetric_axes = old.antisymmetric_axes,
                            .addends = {{1, made_[id], coupling->second, plain}}});
    }
    return {at->second, wanted};
  }

  /// The two operands, and the coupling.
  std::tuple<NodeId, NodeId, CouplingId> add_contraction(NoisyContraction const& step,
                                                         CouplingId coupling, StatesOf result,
                                                         PoolSet awaited) {
    auto const pools = awaited_by(step, awaited);
    auto const [left, of_left] = operand(step.left, pools[0]);
    auto const [right, of_right] = operand(step.right, pools[1]);
    std::array const states{result, of_left, of_right};
    auto const [at, is_new] =
        contractions_.try_emplace({coupling, states, step.of_left, step.of_right});
    if (is_new)
      at->second =
          add_coupling(old_->entries(coupling), {result->size(), of_left->size(), of_right->size()},
                       contracted(states, step));
    return {left, right, at->second};
  }

  void add_node(NodeId id) {
    Node node = old_->nodes[id];
    StatesOf const states = states_of(lines_[id], awaited_[id]);
    if (node.is_input()) {
      made_[id] = inputs_->add(node, *states, new_);
      return;
    }
    node.members *= states->size();
    for (auto& addend : node.addends) {
      auto const [own, of_operand] = operand(addend.operand, awaited_[id]);
      auto const [at, is_new] =
          reorderings_.try_emplace({addend.coupling, states, of_operand, addend.reordering.axes});
      if (is_new)
        at->second =
            add_coupling(old_->entries(addend.coupling), {states->size(), of_operand->size(), 1},
                         reordered(states, of_operand, addend.reordering));
      addend.operand = own;
      addend.coupling = at->second;
    }
    for (auto& product : node.products) {
      std::tie(product.left, product.right, product.coupling) =
          add_contraction(contraction_of(node, product), product.coupling, states, awaited_[id]);
    }
    made_[id] = new_.nodes.size();
    new_.nodes.push_back(std::move(node));
  }

  /// Each step of a trace's list, for each state. Their order matters.
  CouplingId add_weights(CouplingId weights, std::uint32_t states) {
    auto const [at, is_new] = trace_weights_.try_emplace({weights, states});
    if (!is_new) return at->second;
    std::vector<Coupling::Entry> entries;
    for (auto const& entry : old_->entries(weights)) {
      for (std::uint32_t state = 0; state < states; ++state)
        entries.push_back(
            {entry.result * states + state, entry.left * states + state, 0, entry.weight});
    }
    return at->second = new_.add(std::move(entries));
  }

  void add_value(std::size_t id) {
    StatesOf const states =
        value_states_.emplace_back(states_of(value_lines_[id], value_awaited_[id]));
    Value value = old_->values[id];
    value.size *= states->size();
    for (auto& term : value.traces) {
      auto const [at, is_new] = traces_.try_emplace({term.trace, states}, new_.traces.size());
      Trace trace = old_->traces[std::exchange(term.trace, at->second)];
      if (!is_new) continue;
      std::tie(trace.left, trace.right, trace.coupling) =
          add_contraction(contraction_of(trace), trace.coupling, states, value_awaited_[id]);
      trace.weights = add_weights(trace.weights, states->size());
      trace.size *= states->size();
      new_.traces.push_back(trace);
    }
    new_.values.push_back(std::move(value));
  }

  /// Each coefficient, for each choice of the factors' states in which no noise repeats.
  static SpinWeights over_states(SpinWeights const& old, std::span<StatesOf const> factors) {
    std::vector<std::pair<std::vector<std::uint32_t>, NoiseList>> choices(1);
    for (StatesOf const states : factors) {
      for (auto const& [earlier, taken] : std::exchange(choices, {})) {
        for (std::uint32_t state = 0; state < states->size(); ++state) {
          if (!are_distinct(taken, states->closed(state))) continue;
          choices
              .emplace_back(earlier, in_a_row<NoiseStates::Noise>({taken, states->closed(state)}))
              .first.push_back(state);
        }
        check_size(10.0 * choices.size() * old.coefficients.size(),
                   "products of noises in one diagram");
      }
    }
    SpinWeights weights{old.factors};
    for (std::size_t k = 0; k < old.coefficients.size(); ++k) {
      auto const indices = std::span(old.indices).subspan(k * (1 + old.factors));
      for (auto const& [states, taken] : choices) {
        weights.coefficients.push_back(old.coefficients[k]);
        weights.indices.push_back(indices[0]);
        for (std::size_t n = 0; n < states.size(); ++n)
          weights.indices.push_back(indices[1 + n] * factors[n]->size() + states[n]);
      }
    }
    return weights;
  }

  std::uint32_t add_selection(std::uint32_t old, std::uint32_t states, Projection& projection) {
    auto const [at, is_new] = selections_.try_emplace({old, states}, projection.selections.size());
    if (!is_new) return at->second;
    auto& selection = projection.selections.emplace_back();
    for (auto const& [index, scale] : old_->projection->selections[old]) {
      for (std::uint32_t state = 0; state < states; ++state)
        selection.push_back({index * states + state, scale});
    }
    return at->second;
  }

  void add_projection() {
    auto const& old = *old_->projection;
    Projection projection{.amplitudes = old.amplitudes,
                          .factors = old.factors,
                          .terms = old.terms,
                          .matrices = old.matrices};
    for (auto& factor : projection.factors)
      factor.selection =
          add_selection(factor.selection, value_states_[factor.value]->size(), projection);
    std::map<std::pair<std::uint32_t, std::vector<StatesOf>>, std::uint32_t> weights;
    std::vector<StatesOf> states;
    std::vector<int> left;
    for (auto& term : projection.terms) {
      states.clear();
      left.assign(noises_.begin(), noises_.end());
      for (auto const& factor : factors_of(term)) {
        states.push_back(value_states_[factor.value]);
        for (int const pool : value_lines_[factor.value].closed) term.coefficient /= left[pool]--;
      }
      auto const [at, is_new] =
          weights.try_emplace({term.weights, states}, projection.weights.size());
      if (is_new) projection.weights.push_back(over_states(old.weights[term.weights], states));
      term.weights = at->second;
    }
    new_.projection = std::make_shared<Projection>(std::move(projection));
  }

  Dag const* old_;
  std::span<int const> noises_;
  NoisyInputs* inputs_;
  Dag new_;
  std::vector<bool> is_used_;
  std::vector<NoisyLines> lines_;  // of each node
  std::vector<PoolSet> awaited_;   // the pools of which some diagram has lines that do not touch it
  std::vector<NodeId> made_;
  std::vector<NoisyLines> value_lines_;
  std::vector<PoolSet> value_awaited_;
  std::vector<StatesOf> value_states_;

  std::map<NoisyLines, NoiseStates> states_;
  std::map<std::pair<NodeId, StatesOf>, NodeId> sums_;
  std::map<std::tuple<std::uint32_t, StatesOf, StatesOf>, CouplingId> sum_couplings_;
  std::map<std::tuple<CouplingId, StatesOf, StatesOf, std::array<std::uint8_t, tensor::max_rank>>,
           CouplingId>
      reorderings_;
  std::map<std::tuple<CouplingId, std::array<StatesOf, 3>, InnerAxes, InnerAxes>, CouplingId>
      contractions_;
  std::map<std::pair<CouplingId, std::uint32_t>, CouplingId> trace_weights_;
  std::map<std::pair<std::uint32_t, StatesOf>, std::uint32_t> traces_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> selections_;
};
}  // namespace

Dag over_noises(Dag const& dag, std::span<int const> noises, NoisyInputs& inputs) {
  return NoiseExpander(dag, noises, inputs).run();
}
}  // namespace quarkloom::graph
