#include "commands/plan/drawings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace quarkloom::commands {
namespace {
using physics::Side;

// Graphviz takes minutes for more, and nobody reads it.
constexpr std::size_t most_diagrams = 200;

/// A Graphviz string that shows `text` as it is.
std::string dot_string(std::string_view text) {
  std::string result = "\"";
  for (char const c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '&' ? std::string("&amp;") : std::string(1, c);
  }
  return result + '"';
}

std::string_view colour_of(tensor::Scope scope) {
  if (scope == tensor::Scope::pair) return "white";
  return scope == tensor::Scope::sink ? "lightblue" : "wheat";
}

/// Arrows follow the quark, from where it is made to where it ends.
std::string draw_piece(study::Study const& study, tensor::Piece const& piece,
                       std::string const& prefix) {
  auto const& expansion = study.expansion();
  auto const& catalog = expansion.expressions.catalog;
  auto const& network = expansion.expressions.shapes[piece.shape];
  std::string text;
  for (int vertex = 0; vertex < network.vertices(); ++vertex) {
    auto const label = piece.labels.at(vertex);
    auto const& [elemental, side] =
        std::get<wick::ElementalSource>(expansion.sources[catalog.filling(label).input]);
    text += fmt::format(
        "    {}_{} [label={}, fillcolor={}];\n", prefix, vertex,
        dot_string(fmt::format("{}\n{}", name_of(side), elemental.rank == 2 ? "meson" : "baryon")),
        colour_of(catalog.input_of(label).scope));
  }
  for (auto const& line : network.lines) {
    auto const& source = std::get<wick::LineSource>(expansion.sources[line.input]);
    int to = tensor::vertex_of(line.ends[0]);
    int from = tensor::vertex_of(line.ends[1]);
    bool backward = line.conjugate;
    if (source.to == Side::source && source.from == Side::sink) {
      std::swap(to, from);
      backward = true;
    }
    text += fmt::format("    {0}_{1} -> {0}_{2} [label={3}, dir={4}];\n", prefix, from, to,
                        dot_string(study.deck().quarks[source.quark].name),
                        backward ? "back" : "forward");
  }
  return text;
}

std::string describe_step(graph::Node const& node) {
  if (!node.products.empty()) {
    return fmt::format("product\n{} x {} x {}", node.shape.rows, node.shape.inner,
                       node.shape.columns);
  }
  return fmt::format("{}\nrank {}", node.addends.size() > 1 ? "sum" : "copy", node.layout.rank);
}
}  // namespace

std::string draw_diagrams(study::Study const& study) {
  auto const& expressions = study.expansion().expressions;
  std::string text =
      "digraph diagrams {\n  rankdir=LR;\n    node "
      "[style=filled];\n";
  std::size_t boxes = 0;
  for (auto const& [operators, output] : study.outputs()) {
    std::map<std::multiset<std::uint32_t>, std::vector<tensor::Diagram>> alike;
    for (auto const& diagram : expressions.outputs[output]) {
      std::multiset<std::uint32_t> shapes;
      for (auto const piece : expressions.products[diagram.product])
        shapes.insert(expressions.pieces[piece].shape);
      alike[shapes].push_back(diagram);
    }
    for (auto const& [shapes, diagrams] : alike) {
      if (++boxes > most_diagrams) continue;
      auto const& all = study.deck().operators;
      text += fmt::format("  subgraph cluster_{} {{\n    label={};\n", boxes,
                          dot_string(fmt::format("{} from {} ({}x)", all[operators.first].name,
                                                 all[operators.second].name, diagrams.size())));
      int count = 0;
      for (auto const piece : expressions.products[diagrams.front().product]) {
        text += draw_piece(study, expressions.pieces[piece], fmt::format("d{}_{}", boxes, count++));
      }
      text += "  }\n";
    }
  }
  if (boxes > most_diagrams) {
    text += fmt::format("  more [shape=plain, label=\"and {} more\"];\n", boxes - most_diagrams);
  }
  return text + "}\n";
}

std::string draw_graph(study::Study const& study, schedule::Schedule const& schedule) {
  struct Kind {
    std::string label;
    tensor::Scope scope;
    std::set<std::size_t> operands;

    auto operator<=>(Kind const&) const = default;
  };
  std::map<Kind, std::size_t> ids;
  std::vector<std::size_t> counts;
  auto const add = [&](Kind const& kind) {
    std::size_t const id = ids.try_emplace(kind, ids.size()).first->second;
    counts.resize(ids.size());
    ++counts[id];
    return id;
  };
  std::vector<std::size_t> kinds;
  for (auto const& node : schedule.dag.nodes) {
    Kind kind{node.is_input() ? study.method().describe_input(node.input) : describe_step(node),
              node.scope,
              {}};
    // The earlier part of a long sum is the same kind of tensor, not an operand.
    for (auto const& product : node.products)
      kind.operands.insert({kinds[product.left], kinds[product.right]});
    if (node.products.empty())
      for_each_operand(node, [&](auto operand) { kind.operands.insert(kinds[operand]); });
    kinds.push_back(add(kind));
  }
  for (auto const& trace : schedule.dag.traces) {
    add({"trace", schedule.dag.scope(trace), {kinds[trace.left], kinds[trace.right]}});
  }
  std::string text = "digraph plan {\n  node [shape=box, style=filled];\n";
  for (auto const& [kind, id] : ids) {
    text += fmt::format("  n{} [label={}, fillcolor={}];\n", id,
                        dot_string(fmt::format("{} x {}", counts[id], kind.label)),
                        colour_of(kind.scope));
    for (auto const operand : kind.operands) text += fmt::format("  n{} -> n{};\n", operand, id);
  }
  return text + "}\n";
}
}  // namespace quarkloom::commands
