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

tensor::Layout layout_of(SpinSets const& spins) {
  tensor::Layout layout;
  for (auto const& set : spins) layout.extents.at(layout.rank++) = colours * set.size();
  return layout;
}

std::size_t offset_of(std::array<SourceEnd, 3> const& ends, SpinSets const& spins) {
  std::size_t offset = 0;
  for (std::size_t port = 0; port < spins.size(); ++port) {
    auto const [spin, colour] = ends.at(port);
    offset =
        (offset * spins[port].size() + std::distance(spins[port].begin(), spins[port].find(spin))) *
            colours +
        colour;
  }
  return offset;
}
}  // namespace

HadronTensors::HadronTensors(wick::Expansion const& expansion, std::vector<int> quarks,
                             std::vector<int> inserted)
    : expansion_(&expansion),
      quarks_(std::move(quarks)),
      inserted_(std::move(inserted)),
      builder_(static_cast<int>(quarks_.size() + inserted_.size())),
      tensors_{{tensor::cube(1, 1), true, {{0, {0, 1}}}}} {}

std::vector<std::size_t> HadronTensors::extents() {
  std::vector<std::size_t> extents{1};
  for (std::size_t spins = 1; spins <= tensor::spins; ++spins) extents.push_back(colours * spins);
  return extents;
}

JoinedHadrons HadronTensors::of(tensor::Piece const& piece) {
  auto const& shape = expansion_->expressions.shapes[piece.shape];
  JoinedHadrons hadrons;
  if (shape.vertices() == 2) {
    int const sink = is_sink(shape, 0) ? 0 : 1;
    hadrons.network.ports = {1, 1};
    hadrons.network.joins.push_back({tensor::edge_at(0, 0), tensor::edge_at(1, 0)});
    hadrons.tensors.resize(2);
    hadrons.tensors[sink] = closed_sink(piece, sink);
    return hadrons;
  }
  hadrons.network.ports = shape.ports;
  for (auto const& line : shape.lines) {
    hadrons.network.joins.push_back(line.ends);
    for (auto const end : line.ends)
      hadrons.network.kinds[end] = spins_at(piece, line.ends[1]).size();
  }
  for (int vertex = 0; vertex < shape.vertices(); ++vertex) {
    hadrons.tensors.push_back(is_sink(shape, vertex)
                                  ? open_sink(piece, vertex)
                                  : source(piece.spins.at(vertex), shape.ports[vertex]));
  }
  return hadrons;
}

HadronTensors::Joined HadronTensors::joined(tensor::Piece const& piece, int vertex) const {
  auto const& shape = expansion_->expressions.shapes[piece.shape];
  std::size_t const ports = shape.ports[vertex];
  Joined result{{&expansion_->expressions.spins[piece.spins.at(vertex)], std::vector<Leg>(ports)},
                std::vector<tensor::Edge>(ports)};
  for (auto const& [input, conjugate, ends] : shape.lines) {
    if (vertex_of(ends[0]) != vertex) continue;
    auto const* line = std::get_if<wick::LineSource>(&expansion_->sources[input]);
    auto const propagator =
        line != nullptr
            ? std::ranges::find(quarks_, line->quark) - quarks_.begin()
            : std::ssize(quarks_) + (std::ranges::find(inserted_, input) - inserted_.begin());
    result.hadron.legs[port_of(ends[0])] = {static_cast<int>(propagator), conjugate};
    result.ends[port_of(ends[0])] = ends[1];
  }
  return result;
}

std::set<int> HadronTensors::spins_at(tensor::Piece const& piece, tensor::Edge edge) const {
  return point::spins_at(expansion_->expressions.spins[piece.spins.at(vertex_of(edge))],
                         port_of(edge));
}

std::size_t HadronTensors::closed_sink(tensor::Piece const& piece, int vertex) {
  auto const [at, is_new] = closed_sinks_.try_emplace({piece.shape, piece.spins});
  if (!is_new) return at->second;
  auto const [hadron, ends] = joined(piece, vertex);
  double const sign = ends.size() == 3 ? sign_of(port_of(ends[0]), port_of(ends[1])) : 1;
  tensor::Sum reordered;
  for (auto const& entry : expansion_->expressions.spins[piece.spins.at(1 - vertex)]) {
    auto& moved = reordered.emplace_back(tensor::SumEntry{{}, sign * entry.value});
    for (std::size_t port = 0; port < ends.size(); ++port)
      moved.index.at(port) = entry.index.at(port_of(ends[port]));
  }
  SparseTensor sink{tensor::cube(1, 1)};
  auto const value = builder_.column(algebra_.closed(hadron, reordered));
  if (value.scale != 0.0) sink.entries.push_back({0, value});
  return at->second = add(std::move(sink));
}

std::size_t HadronTensors::open_sink(tensor::Piece const& piece, int vertex) {
  Joined const sink = joined(piece, vertex);
  SpinSets spins;
  for (auto const end : sink.ends) spins.push_back(spins_at(piece, end));
  auto const [at, is_new] =
      open_sinks_.try_emplace({piece.spins.at(vertex), sink.hadron.legs, spins});
  if (!is_new) return at->second;
  SparseTensor tensor{layout_of(spins)};
  for_each_ends(spins, [&](auto const& ends) {
    auto const value = builder_.column(algebra_.open(sink.hadron, ends));
    if (value.scale != 0.0) tensor.entries.push_back({offset_of(ends, spins), value});
  });
  return at->second = add(std::move(tensor));
}

std::size_t HadronTensors::source(tensor::SumId spins, int rank) {
  auto const [at, is_new] = sources_.try_emplace(spins);
  if (!is_new) return at->second;
  SpinSets sets;
  for (int port = 0; port < rank; ++port)
    sets.push_back(point::spins_at(expansion_->expressions.spins[spins], port));
  SparseTensor tensor{layout_of(sets), true};
  for (auto const& [index, value] : expansion_->expressions.spins[spins]) {
    for (int k = 0; k < colours * colours; ++k) {
      int const a = k / colours;
      int const b = k % colours;
      if ((a == b) != (rank == 2)) continue;
      std::array<SourceEnd, 3> const ends{
          {{index[0] - 1, a}, {index[1] - 1, b}, {index[2] - 1, colours - a - b}}};
      tensor.entries.push_back(
          {offset_of(ends, sets), {0, rank == 2 ? value : sign_of(a, b) * value}});
    }
  }
  return at->second = add(std::move(tensor));
}

std::size_t HadronTensors::add(SparseTensor tensor) {
  tensors_.push_back(std::move(tensor));
  return tensors_.size() - 1;
}
}  // namespace quarkloom::point
