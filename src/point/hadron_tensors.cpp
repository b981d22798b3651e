#include "point/hadron_tensors.hpp"

#include <algorithm>
#include <utility>

namespace quarkloom::point {
namespace {
using tensor::port_of;
using tensor::vertex_of;

// A line has its sink end first.
bool is_sink(tensor::Network const& shape, int vertex) {
  return std::ranges::any_of(shape.lines,
                             [&](auto const& line) { return vertex_of(line.ends[0]) == vertex; });
}

/// Of a permutation of 0, 1, 2.
double sign_of(int first, int second) { return second == (first + 1) % colours ? 1 : -1; }

/// Calls `visit` with every choice of a spin and a colour at each port.
template <class Visit>
void for_each_ends(std::vector<std::set<int>> const& spins, Visit visit) {
  std::vector<std::array<SourceEnd, 3>> choices(1);
  for (std::size_t port = 0; port < spins.size(); ++port) {
    for (auto ends : std::exchange(choices, {})) {
      for (int const spin : spins[port]) {
        for (int colour = 0; colour < colours; ++colour) {
          ends.at(port) = {spin, colour};
          choices.push_back(ends);
        }
      }
    }
  }
  std::ranges::for_each(choices, visit);
}
}  // namespace

HadronTensors::HadronTensors(wick::Expansion const& expansion,
                             std::set<std::uint32_t> const& shapes, std::vector<int> quarks)
    : expansion_(&expansion),
      quarks_(std::move(quarks)),
      builder_(static_cast<int>(quarks_.size())) {
  for (auto const id : shapes) {
    auto const& shape = expansion.expressions.shapes[id];
    if (shape.vertices() == 2) continue;
    for (auto const& line : shape.lines) open_spins_.merge(spins_at(shape, line.ends[1]));
  }
}

std::size_t HadronTensors::extent() const {
  return std::max<std::size_t>(1, colours * open_spins_.size());
}

std::size_t HadronTensors::unit_matrix() {
  SparseTensor unit{2, true};
  for (std::size_t k = 0; k < extent(); ++k) unit.entries.push_back({k * (extent() + 1), {0, 1}});
  return add(std::move(unit));
}

std::vector<VertexTensor> HadronTensors::of_vertices(tensor::Network const& shape) {
  if (shape.vertices() == 2) {
    int const sink = is_sink(shape, 0) ? 0 : 1;
    return {{closed_sink(shape, sink), sink}};
  }
  std::vector<VertexTensor> vertices;
  vertices.reserve(shape.vertices());
  for (int vertex = 0; vertex < shape.vertices(); ++vertex) {
    vertices.push_back({is_sink(shape, vertex)
                            ? open_sink(shape, vertex)
                            : source(shape.spins.at(vertex), shape.ports[vertex]),
                        vertex});
  }
  return vertices;
}

HadronTensors::Joined HadronTensors::joined(tensor::Network const& shape, int vertex) const {
  std::size_t const ports = shape.ports[vertex];
  Joined result{{&expansion_->expressions.spins[shape.spins.at(vertex)], std::vector<Leg>(ports)},
                std::vector<tensor::Edge>(ports)};
  for (auto const& [input, conjugate, ends] : shape.lines) {
    if (vertex_of(ends[0]) != vertex) continue;
    int const quark = std::get<wick::LineSource>(expansion_->sources[input]).quark;
    result.hadron.legs[port_of(ends[0])] = {
        static_cast<int>(std::ranges::find(quarks_, quark) - quarks_.begin()), conjugate};
    result.ends[port_of(ends[0])] = ends[1];
  }
  return result;
}

std::set<int> HadronTensors::spins_at(tensor::Network const& shape, tensor::Edge edge) const {
  return point::spins_at(expansion_->expressions.spins[shape.spins.at(vertex_of(edge))],
                         port_of(edge));
}

std::size_t HadronTensors::offset_of(std::array<SourceEnd, 3> const& ends, int rank) const {
  std::size_t offset = 0;
  for (auto const [spin, colour] : std::span(ends).first(rank)) {
    offset = offset * extent() +
             colours * std::distance(open_spins_.begin(), open_spins_.find(spin)) + colour;
  }
  return offset;
}

std::size_t HadronTensors::closed_sink(tensor::Network const& shape, int vertex) {
  auto const [hadron, ends] = joined(shape, vertex);
  double const sign = ends.size() == 3 ? sign_of(port_of(ends[0]), port_of(ends[1])) : 1;
  tensor::Sum reordered;
  for (auto const& entry : expansion_->expressions.spins[shape.spins.at(1 - vertex)]) {
    auto& moved = reordered.emplace_back(tensor::SumEntry{{}, sign * entry.value});
    for (std::size_t port = 0; port < ends.size(); ++port)
      moved.index.at(port) = entry.index.at(port_of(ends[port]));
  }
  SparseTensor sink;
  auto const value = builder_.column(algebra_.closed(hadron, reordered));
  if (value.scale != 0.0) sink.entries.push_back({0, value});
  return add(std::move(sink));
}

std::size_t HadronTensors::open_sink(tensor::Network const& shape, int vertex) {
  Joined const sink = joined(shape, vertex);
  SpinSets spins;
  for (auto const end : sink.ends) spins.push_back(spins_at(shape, end));
  auto const [at, is_new] =
      open_sinks_.try_emplace({shape.spins.at(vertex), sink.hadron.legs, spins});
  if (!is_new) return at->second;
  SparseTensor tensor{shape.ports[vertex]};
  for_each_ends(spins, [&](auto const& ends) {
    auto const value = builder_.column(algebra_.open(sink.hadron, ends));
    if (value.scale != 0.0) tensor.entries.push_back({offset_of(ends, tensor.rank), value});
  });
  return at->second = add(std::move(tensor));
}

std::size_t HadronTensors::source(tensor::SumId spins, int rank) {
  auto const [at, is_new] = sources_.try_emplace(spins);
  if (!is_new) return at->second;
  SparseTensor tensor{rank, true};
  for (auto const& [index, value] : expansion_->expressions.spins[spins]) {
    for (int k = 0; k < colours * colours; ++k) {
      int const a = k / colours;
      int const b = k % colours;
      if ((a == b) != (rank == 2)) continue;
      std::array<SourceEnd, 3> const ends{
          {{index[0] - 1, a}, {index[1] - 1, b}, {index[2] - 1, colours - a - b}}};
      tensor.entries.push_back(
          {offset_of(ends, rank), {0, rank == 2 ? value : sign_of(a, b) * value}});
    }
  }
  return at->second = add(std::move(tensor));
}

std::size_t HadronTensors::add(SparseTensor tensor) {
  tensors_.push_back(std::move(tensor));
  return tensors_.size() - 1;
}
}  // namespace quarkloom::point
