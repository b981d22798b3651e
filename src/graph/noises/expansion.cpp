#include "graph/noises/expansion.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "graph/limits.hpp"
#include "graph/noises/members.hpp"
#include "graph/noises/pruning.hpp"

namespace quarkloom::graph {
namespace {
using StatesOf = NoiseStates const*;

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
  NoiseExpander(Dag const& dag, std::span<NoisePool const> pools, NoisyInputs& inputs,
                double most_entries)
      : old_(&dag),
        pools_(pools),
        members_(most_entries),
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
    new_.couplings.clear();
    for (NodeId id = 0; id < old_->nodes.size(); ++id) {
      if (is_used_[id]) made_[id] = add_node(id);
    }
    for (std::size_t value = 0; value < old_->values.size(); ++value) add_value(value);
    add_projection();
    prune_members(new_);
    return std::move(new_);
  }

 private:
  using Term = NoisyMembers::Term;
  static constexpr std::uint32_t of_a_trace = UINT32_MAX;  // in place of a result's list

  struct Made {
    NodeId node = 0;
    NoisyMembers::ListId list = 0;
  };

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

  StatesOf states_of(NoisyLines lines, PoolSet awaited) {
    std::erase_if(lines.closed, [&](int pool) { return (awaited >> pool & 1U) == 0; });
    return &states_.try_emplace(lines, lines, pools_).first->second;
  }

  [[nodiscard]] Coupling const& planned(CouplingId id) const { return *old_->couplings[id]; }

  /// For one noise on each axis.
  [[nodiscard]] std::size_t noises_along(std::span<int const> axes) const {
    std::size_t count = 1;
    for (int const pool : axes) count *= pool == NoisyLines::plain ? 1 : pools_[pool].noises;
    return count;
  }

  /// `place` gives the result for each key of the term's list.
  CouplingId add_coupling(Term const& term, std::uint32_t tag, auto const& place) {
    auto const [at, is_new] = couplings_.try_emplace({&term, tag});
    if (!is_new) return at->second;
    auto entries = term.entries;
    for (auto& entry : entries) entry.result = place(members_.keys(term.list)[entry.result]);
    std::ranges::stable_sort(entries, {}, [](auto const& entry) {
      return std::tie(entry.result, entry.left, entry.right);
    });
    return at->second = new_.add(std::move(entries));
  }

  /// Gives it all members of the terms, which are its addends' and then its products'.
  Made add_sum(Node node, std::span<Term const* const> terms) {
    auto list = terms.front()->list;
    for (auto const* term : terms) list = members_.joined(list, term->list);
    auto const& keys = members_.keys(list);
    node.members = keys.size();
    auto const place = [&](Noises key) { return keys.find(key).value_or(0); };
    auto term = terms.begin();
    for (auto& addend : node.addends) addend.coupling = add_coupling(**term++, list, place);
    for (auto& product : node.products) product.coupling = add_coupling(**term++, list, place);
    new_.nodes.push_back(std::move(node));
    return {static_cast<NodeId>(new_.nodes.size() - 1), list};
  }

  /// The node as a user that awaits these pools needs it. What it may forget is summed over.
  Made operand(NodeId id, PoolSet awaited) {
    PoolSet const closed = pools_among(lines_[id].closed);
    if ((awaited & closed) == (awaited_[id] & closed)) return made_[id];
    auto const [at, is_new] = sums_.try_emplace({id, awaited & closed});
    if (!is_new) return at->second;
    auto const& whole = new_.nodes[made_[id].node];
    auto const plain = tensor::as_it_is(whole.layout);
    std::uint32_t const members = old_->nodes[id].members;
    auto const& identity =
        identities_.try_emplace(members, Coupling{identity_coupling(members)}).first->second;
    return at->second =
               add_sum({.layout = whole.layout,
                        .scope = whole.scope,
                        .antisymmetric_axes = whole.antisymmetric_axes,
                        .addends = {{1, made_[id].node, 0, plain}}},
                       std::array{&members_.sum(identity, made_[id].list, plain.axes, awaited)});
  }

  /// The two operands, and their products.
  std::tuple<NodeId, NodeId, Term const*> add_contraction(NoisyContraction const& step,
                                                          CouplingId coupling, PoolSet awaited) {
    auto const pools = awaited_by(step, awaited);
    auto const left = operand(step.left, pools[0]);
    auto const right = operand(step.right, pools[1]);
    return {left.node, right.node,
            &members_.product(planned(coupling), {left.list, right.list},
                              {step.of_left, step.of_right}, awaited)};
  }

  Made add_input(Node const& node, StatesOf states) {
    std::vector<NoisyMembers::Key> keys;
    for (std::uint32_t member = 0; member < node.members; ++member) {
      for (std::uint32_t k = 0; k < states->size(); ++k) {
        if (!inputs_->vanishes(node, member, (*states)[k]))
          keys.push_back(in_a_row<Noise>({{&member, 1}, (*states)[k]}));
      }
    }
    return {inputs_->add(node, *states, new_), members_.list_of(node.layout.rank, keys)};
  }

  Made add_node(NodeId id) {
    Node node = old_->nodes[id];
    std::span<int const> const open = lines_[id].open;
    for (std::size_t axis = 0; axis < open.size(); ++axis)
      node.layout.extents.at(axis) /= noises_along(open.subspan(axis, 1));
    if (node.is_input()) return add_input(node, states_of(lines_[id], awaited_[id]));
    if (!node.products.empty()) {
      auto const step = contraction_of(node, node.products.front());
      node.shape.rows /= noises_along(open.first(node.row_rank));
      node.shape.columns /= noises_along(open.subspan(node.row_rank));
      node.shape.inner /= noises_along(step.of_left.inner<int>(lines_[step.left].open));
    }
    std::vector<Term const*> terms;
    for (auto& addend : node.addends) {
      auto const own = operand(addend.operand, awaited_[id]);
      addend.operand = own.node;
      terms.push_back(
          &members_.sum(planned(addend.coupling), own.list, addend.reordering.axes, awaited_[id]));
    }
    for (auto& product : node.products) {
      std::tie(product.left, product.right, terms.emplace_back()) =
          add_contraction(contraction_of(node, product), product.coupling, awaited_[id]);
    }
    return add_sum(std::move(node), terms);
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
      Term const* products = nullptr;
      std::tie(trace.left, trace.right, products) =
          add_contraction(contraction_of(trace), trace.coupling, value_awaited_[id]);
      trace.coupling = add_coupling(*products, of_a_trace, [&](Noises key) {
        return key[0] * states->size() + states->find(key.subspan(1));
      });
      trace.weights = add_weights(trace.weights, states->size());
      trace.size *= states->size();
      new_.traces.push_back(trace);
    }
    new_.values.push_back(std::move(value));
  }

  /// Each coefficient, for each choice of the factors' states in which no noise repeats.
  static SpinWeights over_states(SpinWeights const& old, std::span<StatesOf const> factors) {
    std::vector<std::pair<std::vector<std::uint32_t>, std::vector<Noise>>> choices(1);
    for (StatesOf const states : factors) {
      for (auto const& [earlier, taken] : std::exchange(choices, {})) {
        for (std::uint32_t state = 0; state < states->size(); ++state) {
          if (!are_distinct(taken, (*states)[state])) continue;
          choices.emplace_back(earlier, in_a_row<Noise>({taken, (*states)[state]}))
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
    std::vector<NoisePool> left;
    for (auto& term : projection.terms) {
      states.clear();
      left.assign(pools_.begin(), pools_.end());
      for (auto const& factor : factors_of(term)) {
        states.push_back(value_states_[factor.value]);
        for (int const pool : value_lines_[factor.value].closed)
          term.coefficient /= left[pool].noises--;
      }
      auto const [at, is_new] =
          weights.try_emplace({term.weights, states}, projection.weights.size());
      if (is_new) projection.weights.push_back(over_states(old.weights[term.weights], states));
      term.weights = at->second;
    }
    new_.projection = std::make_shared<Projection>(std::move(projection));
  }

  Dag const* old_;
  std::span<NoisePool const> pools_;
  NoisyMembers members_;
  NoisyInputs* inputs_;
  Dag new_;
  std::vector<bool> is_used_;
  std::vector<NoisyLines> lines_;  // of each node
  std::vector<PoolSet> awaited_;   // the pools of which some diagram has lines that do not touch it
  std::vector<Made> made_;
  std::vector<NoisyLines> value_lines_;
  std::vector<PoolSet> value_awaited_;
  std::vector<StatesOf> value_states_;

  std::map<NoisyLines, NoiseStates> states_;
  std::map<std::pair<NodeId, PoolSet>, Made> sums_;
  std::map<std::uint32_t, Coupling> identities_;
  std::map<std::pair<Term const*, std::uint32_t>, CouplingId> couplings_;
  std::map<std::pair<CouplingId, std::uint32_t>, CouplingId> trace_weights_;
  std::map<std::pair<std::uint32_t, StatesOf>, std::uint32_t> traces_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> selections_;
};
}  // namespace

Dag over_noises(Dag const& dag, std::span<NoisePool const> pools, NoisyInputs& inputs,
                double most_entries) {
  return NoiseExpander(dag, pools, inputs, most_entries).run();
}
}  // namespace quarkloom::graph
