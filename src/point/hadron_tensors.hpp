// point/hadron_tensors.hpp: the hadrons of a diagram, as tensors in the source's spin and colour.
#pragma once
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "point/colour.hpp"
#include "point/reduction.hpp"

namespace quarkloom::point {
struct VertexTensor {
  std::size_t tensor = 0;
  int vertex = 0;  // of the shape
};

class HadronTensors {
 public:
  /// `shapes` are all that will be asked for, and `quarks` those with a line in them.
  HadronTensors(wick::Expansion const& expansion, std::set<std::uint32_t> const& shapes,
                std::vector<int> quarks);
  HadronTensors(HadronTensors const&) = delete;
  HadronTensors& operator=(HadronTensors const&) = delete;

  /// Three colours for each source spin that an open leg has.
  [[nodiscard]] std::size_t extent() const;

  std::size_t unit_matrix();

  /// One for each vertex. A shape of two hadrons has only the sink's, whose first entry is its
  /// value.
  std::vector<VertexTensor> of_vertices(tensor::Network const& shape);

  [[nodiscard]] std::vector<SparseTensor> const& all() const { return tensors_; }
  [[nodiscard]] SiteProgram program() const { return builder_.finish(); }

 private:
  using SpinSets = std::vector<std::set<int>>;  // by port

  /// A sink hadron, with the port at the source that each of its legs leads to.
  struct Joined {
    SinkHadron hadron;
    std::vector<tensor::Edge> ends;
  };

  [[nodiscard]] Joined joined(tensor::Network const& shape, int vertex) const;
  [[nodiscard]] std::set<int> spins_at(tensor::Network const& shape, tensor::Edge edge) const;
  [[nodiscard]] std::size_t offset_of(std::array<SourceEnd, 3> const& ends, int rank) const;
  std::size_t closed_sink(tensor::Network const& shape, int vertex);
  std::size_t open_sink(tensor::Network const& shape, int vertex);
  std::size_t source(tensor::SumId spins, int rank);
  std::size_t add(SparseTensor tensor);

  wick::Expansion const* expansion_;
  std::vector<int> quarks_;
  std::set<int> open_spins_;
  SiteProgramBuilder builder_;
  ColourAlgebra algebra_{builder_};
  std::vector<SparseTensor> tensors_;
  std::map<tensor::SumId, std::size_t> sources_;
  std::map<std::tuple<tensor::SumId, std::vector<Leg>, SpinSets>, std::size_t> open_sinks_;
};
}  // namespace quarkloom::point
