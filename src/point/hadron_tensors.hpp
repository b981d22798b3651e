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
using SpinSets = std::vector<std::set<int>>;  // by port

/// A piece whose lines have become joins.
struct JoinedHadrons {
  tensor::Network network;
  std::vector<std::size_t> tensors;  // of each vertex
};

class HadronTensors {
 public:
  /// `quarks` and `inserted` are as in a Reduction.
  HadronTensors(wick::Expansion const& expansion, std::vector<int> quarks,
                std::vector<int> inserted);
  HadronTensors(HadronTensors const&) = delete;
  HadronTensors& operator=(HadronTensors const&) = delete;
  ~HadronTensors() = default;

  /// Of a piece with two hadrons, the sink's tensor is its value and the source's is 1.
  JoinedHadrons of(tensor::Piece const& piece);

  /// An edge has three colours for each spin that the source has at its port. Its kind is the
  /// number of those spins, or 0 for one of extent 1.
  [[nodiscard]] static std::vector<std::size_t> extents();

  [[nodiscard]] std::vector<SparseTensor> const& all() const { return tensors_; }
  [[nodiscard]] SiteProgram program() const { return builder_.finish(); }

 private:
  /// A sink hadron, with the port at the source that each of its legs leads to.
  struct Joined {
    SinkHadron hadron;
    std::vector<tensor::Edge> ends;
  };

  [[nodiscard]] Joined joined(tensor::Piece const& piece, int vertex) const;
  [[nodiscard]] std::set<int> spins_at(tensor::Piece const& piece, tensor::Edge edge) const;
  std::size_t closed_sink(tensor::Piece const& piece, int vertex);
  std::size_t open_sink(tensor::Piece const& piece, int vertex);
  std::size_t source(tensor::SumId spins, int rank);
  std::size_t add(SparseTensor tensor);

  wick::Expansion const* expansion_;
  std::vector<int> quarks_, inserted_;
  SiteProgramBuilder builder_;
  ColourAlgebra algebra_{builder_};
  std::vector<SparseTensor> tensors_;  // the first is the number 1
  std::map<std::pair<std::uint32_t, tensor::Spins>, std::size_t> closed_sinks_;
  std::map<tensor::SumId, std::size_t> sources_;
  std::map<std::tuple<tensor::SumId, std::vector<Leg>, SpinSets>, std::size_t> open_sinks_;
};
}  // namespace quarkloom::point
