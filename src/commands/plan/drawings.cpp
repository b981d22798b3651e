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
  auto const& network = expansion.expressions.shapes[piece.shape];
  std::string text;
  for (int vertex = 0; vertex < network.vertices(); ++vertex) {
    bool const at_sink = piece.arguments.at(vertex).position < tensor::first_source_position;
    text +=
        fmt::format("    {}_{} [label={}, fillcolor={}];\n", prefix, vertex,
                    dot_string(fmt::format("{}\n{}", name_of(at_sink ? Side::sink : Side::source),
                                           network.ports[vertex] == 2 ? "meson" : "baryon")),
                    colour_of(at_sink ? tensor::Scope::sink : tensor::Scope::source));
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

struct AlikeDiagrams {
  std::uint32_t product = 0;  // of the first
  std::size_t count = 0;
};

std::map<std::multiset<std::uint32_t>, AlikeDiagrams> by_shapes(
    tensor::Expressions const& expressions, std::size_t output) {
  std::map<std::multiset<std::uint32_t>, AlikeDiagrams> alike;
  auto const [sink, source] = expressions.operators_of(output);
  for (auto const& [patterns, uses] : expressions.uses_in(sink, source)) {
    for (auto const& diagram : expressions.diagrams.at(patterns)) {
      std::multiset<std::uint32_t> shapes;
      for (auto const piece : expressions.products[diagram.product])
        shapes.insert(expressions.pieces[piece].shape);
      alike.try_emplace(shapes, AlikeDiagrams{diagram.product}).first->second.count += uses;
    }
  }
  return alike;
}

std::string describe_step(graph::Dag const& dag, graph::Node const& node) {
  if (!node.products.empty()) {
    return fmt::format("product\n{} x {} x {}", node.shape.rows, node.shape.inner,
                       node.shape.columns);
  }
  return fmt::format("{}\nrank {}", count_terms(dag, node).addends > node.members ? "sum" : "copy",
                     node.layout.rank);
}
}  // namespace

std::string draw_diagrams(study::Study const& study) {
  auto const& expressions = study.expansion().expressions;
  std::string text =
      "digraph diagrams {\n  rankdir=LR;\n    node "
      "[style=filled];\n";
  std::size_t boxes = 0;
  for (auto const& [operators, output] : study.outputs()) {
    for (auto const& [shapes, alike] : by_shapes(expressions, output)) {
      if (++boxes > most_diagrams) continue;
      auto const& all = study.deck().operators;
      text += fmt::format("  subgraph cluster_{} {{\n    label={};\n", boxes,
                          dot_string(fmt::format("{} from {} ({}x)", all[operators.first].name,
                                                 all[operators.second].name, alike.count)));
      int count = 0;
      for (auto const piece : expressions.products[alike.product]) {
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
  auto const add = [&](Kind const& kind, std::size_t count) {
    std::size_t const id = ids.try_emplace(kind, ids.size()).first->second;
    counts.resize(ids.size());
    counts[id] += count;
    return id;
  };
  std::vector<std::size_t> kinds;
  for (auto const& node : schedule.dag.nodes) {
    Kind kind{node.is_input() ? study.method().describe_input(node.input)
                              : describe_step(schedule.dag, node),
              node.scope,
              {}};
    // The earlier part of a long sum is the same kind of tensor, not an operand.
    for (auto const& product : node.products)
      kind.operands.insert({kinds[product.left], kinds[product.right]});
    if (node.products.empty())
      for_each_operand(node, [&](auto operand) { kind.operands.insert(kinds[operand]); });
    kinds.push_back(add(kind, node.members));
  }
  for (auto const& trace : schedule.dag.traces) {
    add({"trace", schedule.dag.scope(trace), {kinds[trace.left], kinds[trace.right]}},
        schedule.dag.couplings[trace.coupling]->pairs);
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
