#include "point/reduction.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "point/colour.hpp"
#include "point/hadron_tensors.hpp"
#include "tensor/steps.hpp"
#include "wick/topologies.hpp"

namespace quarkloom::point {
namespace {
using tensor::Scope;

constexpr int unit_line = 0;

std::vector<int> quarks_with_lines(wick::Expansion const& expansion) {
  std::set<int> quarks;
  for (std::size_t input = 0; input < expansion.sources.size(); ++input) {
    auto const* line = std::get_if<wick::LineSource>(&expansion.sources[input]);
    if (line != nullptr && expansion.needed[input]) quarks.insert(line->quark);
  }
  return {quarks.begin(), quarks.end()};
}

std::set<std::uint32_t> shapes_in_use(tensor::Expressions const& expressions) {
  std::set<std::uint32_t> shapes;
  for (auto const& output : expressions.outputs) {
    for (auto const& diagram : output) {
      for (auto const piece : expressions.products[diagram.product])
        shapes.insert(expressions.pieces[piece].shape);
    }
  }
  return shapes;
}

class Reducer {
 public:
  Reducer(wick::Expansion const& expansion, Reduction& result)
      : expansion_(&expansion), result_(&result), topologies_(result.expressions) {
    auto const& old = expansion.expressions;
    auto const shapes = shapes_in_use(old);
    result.quarks = quarks_with_lines(expansion);
    HadronTensors tensors(expansion, shapes, result.quarks);
    result.extent = tensors.extent();
    result.expressions.catalog.add({true, 2, Scope::source});
    result.inputs.push_back({tensors.unit_matrix()});
    for (auto const shape : shapes) {
      auto vertices = tensors.of_vertices(old.shapes[shape]);
      auto const topology = topologies_.id_of(without_spins(old.shapes[shape], vertices.size()));
      shapes_[shape] = {topology, std::move(vertices)};
    }
    result.program = tensors.program();
    result.tensors = tensors.all();
  }

  tensor::Diagram diagram(tensor::Diagram const& old) {
    Complex coefficient = old.coefficient;
    std::vector<std::uint32_t> factors;
    for (auto const id : expansion_->expressions.products[old.product]) {
      auto const [at, is_new] = pieces_.try_emplace(id);
      if (is_new) at->second = piece(expansion_->expressions.pieces[id]);
      coefficient *= at->second.coefficient;
      factors.push_back(result_->expressions.products[at->second.product].front());
    }
    std::ranges::sort(factors);
    return {coefficient, result_->expressions.products.intern(factors).id};
  }

 private:
  struct Shape {
    std::uint32_t topology = 0;
    std::vector<VertexTensor> vertices;
  };

  /// Every line becomes the unit matrix. One vertex alone is closed on itself.
  tensor::Network without_spins(tensor::Network network, std::size_t vertices) {
    if (vertices == 1)
      network = {{2}, {}, {{.ends = {tensor::edge_at(0, 0), tensor::edge_at(0, 1)}}}};
    for (auto& line : network.lines) line = {unit_line, false, line.ends};
    for (int vertex = 0; vertex < network.vertices(); ++vertex) {
      tensor::SumEntry only{{}, 1};
      std::fill_n(only.index.begin(), network.ports[vertex], 1);
      network.spins.at(vertex) = result_->expressions.spins.intern({only}).id;
    }
    return network;
  }

  tensor::Diagram piece(tensor::Piece const& old) {
    auto const& catalog = expansion_->expressions.catalog;
    tensor::SumEntry labels{{}, 1};
    for (auto const label : old.labels) {
      // An odd order of a baryon's ports changes the sign of its epsilon.
      if (label != 0 && catalog.input_of(label).rank == 3 && catalog.filling(label).order % 2 == 1)
        labels.value = -labels.value;
    }
    auto const& [topology, vertices] = shapes_.at(old.shape);
    for (std::size_t k = 0; k < vertices.size(); ++k) {
      auto const& [tensor, vertex] = vertices[k];
      auto const& filling = catalog.filling(old.labels.at(vertex));
      auto momentum =
          std::get<wick::ElementalSource>(expansion_->sources[filling.input]).elemental.momentum;
      for (int& component : momentum) component *= filling.conjugate ? -1 : 1;
      labels.index.at(k) = label(tensor, momentum);
    }
    // Tensors without symmetries cannot make a piece vanish.
    return topologies_.fill(topology, labels).value_or(tensor::Diagram{});
  }

  tensor::Label label(std::size_t tensor, physics::Momentum momentum) {
    auto const [at, is_new] = labels_.try_emplace({tensor, momentum});
    if (!is_new) return at->second;
    auto& catalog = result_->expressions.catalog;
    if (!catalog.has_room()) throw wick::LimitError("more than about 5000 distinct sink hadrons");
    auto const& [rank, is_constant, entries] = result_->tensors[tensor];
    auto& momenta = result_->momenta;
    std::size_t const index = std::ranges::find(momenta, momentum) - momenta.begin();
    if (!is_constant && index == momenta.size()) momenta.push_back(momentum);
    result_->inputs.push_back({tensor, is_constant ? 0 : index});
    int const input = catalog.add({false, rank, is_constant ? Scope::source : Scope::sink});
    return at->second = catalog.label_of({input}).label;
  }

  wick::Expansion const* expansion_;
  Reduction* result_;
  wick::Topologies topologies_;
  std::map<std::uint32_t, Shape> shapes_;
  std::map<std::uint32_t, tensor::Diagram> pieces_;
  std::map<std::pair<std::size_t, physics::Momentum>, tensor::Label> labels_;
};
}  // namespace

void Reduction::fill(int input, std::span<Complex const> sums, Complex* block) const {
  auto const& [rank, is_constant, entries] = tensors[inputs[input].tensor];
  std::fill_n(block, tensor::count_elements({static_cast<std::int8_t>(rank)}, extent), 0.0);
  std::size_t const first = inputs[input].momentum * program.columns;
  for (auto const& [offset, value] : entries) {
    block[offset] = is_constant ? value.scale : value.scale * sums[first + value.id];
  }
}

physics::Operator at_one_site(physics::Operator op) {
  for (auto& term : op.terms) {
    for (auto& vertex : term.vertices) vertex.elemental.momentum = {};
  }
  return op;
}

Reduction reduce(wick::Expansion const& expansion) {
  Reduction result;
  Reducer reducer(expansion, result);
  for (auto const& old : expansion.expressions.outputs) {
    auto& output = result.expressions.outputs.emplace_back();
    for (auto const& diagram : old) output.push_back(reducer.diagram(diagram));
  }
  return result;
}
}  // namespace quarkloom::point
