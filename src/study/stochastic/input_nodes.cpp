#include "study/stochastic/input_nodes.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace quarkloom::study {
namespace {
using Entries = std::vector<graph::Coupling::Entry>;
using graph::NodeId;
using graph::NoiseStates;
using graph::NoisyLines;
constexpr std::uint32_t half_spins = physics::spins;

tensor::Scope scope_at(physics::Side side) {
  return side == physics::Side::sink ? tensor::Scope::sink : tensor::Scope::source;
}

/// Of an entry of a spin table.
std::uint32_t spin_at(tensor::SumEntry const& entry, std::size_t axis) {
  return entry.index.at(axis) - 1;
}

std::uint32_t noise_at(NoiseStates const& states, std::uint32_t state, std::size_t axis) {
  return graph::position_of(states[state][axis]);
}

/// Of a line's member.
std::uint32_t block_of(graph::Node const& line, std::uint32_t member) {
  unsigned blocks = line.blocks;
  for (std::uint32_t k = 0; k < member; ++k) blocks &= blocks - 1;
  return std::countr_zero(blocks);
}

/// A copy whose first axis has become the last.
NodeId add_turned(NodeId id, graph::Dag& dag) {
  auto const& from = dag.nodes[id];
  graph::Node node{.layout = from.layout, .members = from.members, .scope = from.scope};
  auto reordering = tensor::as_it_is(from.layout);
  std::rotate(reordering.axes.begin(), reordering.axes.begin() + 1,
              reordering.axes.begin() + from.layout.rank);
  for (int axis = 0; axis < from.layout.rank; ++axis)
    node.layout.extents.at(axis) = from.layout.extents.at(reordering.axes.at(axis));
  node.addends.push_back({1, id, dag.add(graph::identity_coupling(node.members)), reordering});
  dag.nodes.push_back(std::move(node));
  return dag.nodes.size() - 1;
}
}  // namespace

NodeId InputNodes::input(graph::Node const& node, graph::Dag& dag) {
  auto const [at, is_new] = inputs_.try_emplace(node.input, dag.nodes.size());
  if (!is_new) return at->second;
  dag.inputs.resize(std::max<std::size_t>(dag.inputs.size(), node.input + 1));
  dag.inputs[node.input] = node.layout;
  dag.nodes.push_back(node);
  return at->second;
}

NodeId InputNodes::elemental(int number, graph::Dag& dag) {
  auto const& properties = study_->expansion().expressions.catalog.inputs()[number];
  return input({.layout = tensor::cube(properties.rank, lattice_.geometry.vectors),
                .scope = properties.scope,
                .antisymmetric_axes = static_cast<std::uint8_t>(properties.antisymmetric_axes),
                .input = number,
                .blocks = 1},
               dag);
}

NodeId InputNodes::half(Half const& which, graph::Dag& dag, bool by_spin) {
  auto const& line = source_of(which.line);
  auto const& inputs = study_->diluted_inputs();
  std::pair const key{inputs.of_half(line, which.is_noise, 0, by_spin), which.conjugate};
  if (halves_.contains(key)) return halves_.at(key);
  auto const& shape = lattice_.solutions.at(line.pool);
  std::uint32_t const blocks = by_spin && !which.is_noise ? half_spins * half_spins : half_spins;
  graph::Node all{.layout = {2,
                             -1,
                             {static_cast<std::uint32_t>(lattice_.geometry.vectors),
                              by_spin ? shape.width : shape.columns()}},
                  .members = blocks * noises_of(which.line),
                  .scope = scope_at(line.from) | scope_at(which.is_noise ? line.from : line.to)};
  auto reordering = tensor::as_it_is(all.layout);
  reordering.conjugate = which.conjugate;
  for (std::uint32_t noise = 0; noise < noises_of(which.line); ++noise) {
    auto entries = graph::identity_coupling(blocks);
    for (auto& entry : entries) entry.result += blocks * noise;
    NodeId const one =
        input({.layout = all.layout,
               .members = blocks,
               .scope = all.scope,
               .input = inputs.of_half(line, which.is_noise, static_cast<int>(noise), by_spin),
               .blocks = static_cast<std::uint16_t>((1U << blocks) - 1)},
              dag);
    all.addends.push_back({1, one, dag.add(std::move(entries)), reordering});
  }
  dag.nodes.push_back(std::move(all));
  return halves_[key] = dag.nodes.size() - 1;
}

NodeId InputNodes::multiply(NodeId left, bool left_first, NodeId right, bool right_first,
                            Entries entries, graph::Dag& dag) {
  using tensor::Access;
  graph::Node node{.scope = dag.nodes[left].scope | dag.nodes[right].scope, .shape = {1, 1, 1}};
  for (auto const& [operand, sums_first, size] : {std::tuple{left, left_first, &node.shape.rows},
                                                  {right, right_first, &node.shape.columns}}) {
    auto const& layout = dag.nodes[operand].layout;
    node.row_rank = node.layout.rank;
    node.shape.inner = layout.extents.at(sums_first ? 0 : layout.rank - 1);
    for (int axis = sums_first ? 1 : 0; axis < (sums_first ? layout.rank : layout.rank - 1); ++axis)
      *size *= node.layout.extents.at(node.layout.rank++) = layout.extents.at(axis);
  }
  std::ranges::stable_sort(entries, {}, [](auto const& entry) {
    return std::tie(entry.result, entry.left, entry.right);
  });
  node.members = entries.back().result + 1;
  node.products.push_back({1, left, right, dag.add(std::move(entries)),
                           left_first ? Access::transposed : Access::plain,
                           right_first ? Access::plain : Access::transposed});
  dag.nodes.push_back(std::move(node));
  return dag.nodes.size() - 1;
}

NoisyLines MultipliedLines::lines_of(graph::Node const& node) const {
  NoisyLines lines{std::vector(node.layout.rank, NoisyLines::plain)};
  auto const* line = std::get_if<wick::LineSource>(&study().expansion().sources[node.input]);
  if (line != nullptr && line->pool != physics::no_pool) lines.closed = {line->pool};
  return lines;
}

NodeId MultipliedLines::add(graph::Node const& node, NoiseStates const& states, graph::Dag& dag) {
  if (lines_of(node).closed.empty()) return input(node, dag);
  Entries entries;
  for (std::uint32_t member = 0; member < node.members; ++member) {
    std::uint32_t const block = block_of(node, member);
    // With one state, the noises are summed.
    for (std::uint32_t noise = 0; noise < noises_of(node.input); ++noise) {
      entries.push_back({member * states.size() + noise % states.size(),
                         half_spins * noise + block / half_spins,
                         half_spins * noise + block % half_spins, 1});
    }
  }
  NodeId const solutions = half({node.input, false}, dag);
  return multiply(solutions, false, half({node.input, true}, dag), false, std::move(entries), dag);
}

bool MixedNodes::is_solution(graph::Node const& node) const {
  return space_->expressions.catalog.inputs()[node.input].is_line &&
         source_of(node.input).pool != physics::no_pool;
}

NoisyLines MixedNodes::lines_of(graph::Node const& node) const {
  NoisyLines lines{std::vector(node.layout.rank, NoisyLines::plain)};
  if (is_solution(node)) lines.open[1] = source_of(node.input).pool;
  for (std::size_t axis = 0; auto const& each : space_->functions[node.input].halves)
    lines.open[axis++] = each.line == Half::none ? NoisyLines::plain : source_of(each.line).pool;
  return lines;
}

bool MixedNodes::vanishes(graph::Node const& node, std::uint32_t member,
                          graph::Noises state) const {
  return is_solution(node) && block_of(node, member) % half_spins != graph::spin_of(state[1]);
}

NodeId MixedNodes::add(graph::Node const& node, NoiseStates const& states, graph::Dag& dag) {
  auto const& function = space_->functions[node.input];
  if (function.kind == HadronFunction::Kind::with_noises)
    return add_function(function, states, dag);
  return is_solution(node) ? add_solution(node, states, dag) : input(node, dag);
}

NodeId MixedNodes::add_solution(graph::Node const& node, NoiseStates const& states,
                                graph::Dag& dag) {
  NodeId const all = half({node.input}, dag, true);
  Entries entries;
  for (std::uint32_t k = 0; k < node.members * states.size(); ++k) {
    std::uint32_t const member = k / states.size();
    if (vanishes(node, member, states[k % states.size()])) continue;
    entries.push_back(
        {static_cast<std::uint32_t>(entries.size()),
         half_spins * half_spins * noise_at(states, k % states.size(), 1) + block_of(node, member),
         0, 1});
  }
  graph::Node own{.layout = node.layout,
                  .members = static_cast<std::uint32_t>(entries.size()),
                  .scope = node.scope};
  own.addends.push_back({1, all, dag.add(std::move(entries)), tensor::as_it_is(own.layout)});
  dag.nodes.push_back(std::move(own));
  return dag.nodes.size() - 1;
}

// Each axis in turn goes to the end, with its noise if it has one.
NodeId MixedNodes::add_function(HadronFunction const& function, NoiseStates const& states,
                                graph::Dag& dag) {
  NodeId node = elemental(function.elemental, dag);
  std::vector<std::uint32_t> members(states.size());  // of that node, for each state
  std::vector<Half> done;
  for (auto const& each : function.halves) {
    std::size_t const axis = done.size();
    done.push_back(each);
    tensor::Interner beginnings;
    Entries entries;
    for (std::uint32_t k = 0; k < states.size(); ++k) {
      auto const [member, is_new] = beginnings.intern(states[k].first(axis + 1));
      graph::Noise const noise = states[k][axis];
      if (is_new)
        entries.push_back({member, members[k],
                           half_spins * graph::position_of(noise) + graph::spin_of(noise), 1});
      members[k] = member;
    }
    auto const [at, is_new] = begun_.try_emplace({function.elemental, done});
    if (is_new)
      at->second = each.line == Half::none
                       ? add_turned(node, dag)
                       : multiply(node, true, half(each, dag, true), true, std::move(entries), dag);
    node = at->second;
  }
  return node;
}

NoisyLines FunctionNodes::lines_of(graph::Node const& node) const {
  auto const& function = space_->functions[node.input];
  NoisyLines lines;
  for (auto const& each : function.halves)
    lines.open.push_back(function.kind == HadronFunction::Kind::open ? source_of(each.line).pool
                                                                     : NoisyLines::plain);
  if (function.kind == HadronFunction::Kind::loop)
    lines.closed = {source_of(function.halves[0].line).pool};
  return lines;
}

NodeId FunctionNodes::add(graph::Node const& node, NoiseStates const& states, graph::Dag& dag) {
  auto const& function = space_->functions[node.input];
  if (function.kind != HadronFunction::Kind::unit)
    return function.halves.size() == 2 ? add_meson(function, states, dag)
                                       : add_baryon(function, states, dag);
  graph::Node unit = node;
  unit.input = study().diluted_inputs().of_unit(source_of(function.halves[0].line).pool);
  return input(unit, dag);
}

std::uint32_t FunctionNodes::Dressed::member(std::uint32_t noise, int spin) const {
  return noise * spins.size() + (std::ranges::find(spins, spin) - spins.begin());
}

/// The new index comes last.
FunctionNodes::Dressed FunctionNodes::dressed(HadronFunction const& function, std::size_t axis,
                                              graph::Dag& dag) {
  std::set<int> spins;
  for (auto const& entry : space_->spins[function.spins])
    spins.insert(static_cast<int>(spin_at(entry, axis)));
  Dressed result{0, {spins.begin(), spins.end()}};
  NodeId const halves = half(function.halves[axis], dag);
  auto const [at, is_new] = dressed_.try_emplace({function.elemental, axis, halves, result.spins});
  if (is_new) {
    Entries entries;
    for (std::uint32_t noise = 0; noise < noises_of(function.halves[axis].line); ++noise) {
      for (int const spin : spins)
        entries.push_back({result.member(noise, spin), 0, half_spins * noise + spin, 1});
    }
    at->second = multiply(elemental(function.elemental, dag), axis == 0, halves, true,
                          std::move(entries), dag);
  }
  result.node = at->second;
  return result;
}

// The elemental goes to the half that changes least often, or else to the narrower.
NodeId FunctionNodes::add_meson(HadronFunction const& function, NoiseStates const& states,
                                graph::Dag& dag) {
  std::array const halves{half(function.halves[0], dag), half(function.halves[1], dag)};
  auto const effort = [&](std::size_t axis) {
    auto const& node = dag.nodes[halves.at(axis)];
    return std::pair(node.scope == tensor::Scope::pair,
                     node.members * dag.elements(halves.at(axis)));
  };
  std::size_t const first = effort(0) < effort(1) ? 0 : 1;
  Dressed const begun = dressed(function, first, dag);
  bool const is_loop = function.kind == HadronFunction::Kind::loop;
  Entries entries;
  for (std::uint32_t k = 0; k < (is_loop ? noises_of(function.halves[0].line) : states.size());
       ++k) {
    for (auto const& entry : space_->spins[function.spins]) {
      auto const member = [&](std::size_t axis) {
        std::uint32_t const noise = is_loop ? k : noise_at(states, k, axis);
        return axis == first ? begun.member(noise, static_cast<int>(spin_at(entry, axis)))
                             : half_spins * noise + spin_at(entry, axis);
      };
      entries.push_back({k % states.size(), member(0), member(1), function.scale * entry.value});
    }
  }
  return multiply(first == 0 ? begun.node : halves[0], true, first == 1 ? begun.node : halves[1],
                  true, std::move(entries), dag);
}

// The spin table enters with the second half, which leaves a member for each spin of the third.
NodeId FunctionNodes::add_baryon(HadronFunction const& function, NoiseStates const& states,
                                 graph::Dag& dag) {
  Dressed const begun = dressed(function, 0, dag);
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> diquarks;  // by two noises and that spin
  std::set<std::uint32_t> last_spins;
  for (auto const& entry : space_->spins[function.spins]) last_spins.insert(spin_at(entry, 2));
  Entries second;
  Entries third;
  for (std::uint32_t state = 0; state < states.size(); ++state) {
    std::array const noises{noise_at(states, state, 0), noise_at(states, state, 1),
                            noise_at(states, state, 2)};
    for (auto const spin : last_spins) {
      auto const [at, is_new] = diquarks.try_emplace({noises[0], noises[1], spin}, diquarks.size());
      third.push_back({state, at->second, half_spins * noises[2] + spin, 1});
      for (auto const& entry : space_->spins[function.spins]) {
        if (!is_new || spin_at(entry, 2) != spin) continue;
        second.push_back({at->second, begun.member(noises[0], static_cast<int>(spin_at(entry, 0))),
                          half_spins * noises[1] + spin_at(entry, 1),
                          function.scale * entry.value});
      }
    }
  }
  NodeId const diquark =
      multiply(begun.node, true, half(function.halves[1], dag), true, std::move(second), dag);
  return multiply(diquark, true, half(function.halves[2], dag), true, std::move(third), dag);
}
}  // namespace quarkloom::study
