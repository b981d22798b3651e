// point/reduction.hpp: splits Wick diagrams on point-to-all propagators into a sum over sites and
// small networks for the planner.
//
// Each sink hadron is summed over its time slice together with its lines. What is left of a line is
// the spin and colour at the source, which become an index that joins two vertices directly. A
// hadron that meets no other sink hadron takes in its source too, and is one number.
//
// So a lone pion is one sum over sites and no contraction. The crossed diagram of two pions is two
// sums of 12 x 12 matrices, which the planner joins with the two source hadrons in one loop.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "physics/operator.hpp"
#include "point/site_program.hpp"
#include "tensor/steps.hpp"
#include "wick/expand.hpp"

namespace quarkloom::point {
/// The entries of a tensor that are not zero.
struct SparseTensor {
  struct Entry {
    std::size_t offset = 0;
    Scaled value;  // a multiple of a column's sum, or in a constant tensor the scale alone
  };
  tensor::Layout layout;
  bool is_constant = false;
  std::vector<Entry> entries;
};

/// What stands behind an input of the networks.
struct NetworkInput {
  std::size_t tensor = 0;
  std::size_t momentum = 0;  // unless the tensor is constant
};

struct Reduction {
  tensor::Expressions expressions;   // with the outputs of the expansion
  std::vector<std::size_t> extents;  // of each kind of edge
  std::vector<NetworkInput> inputs;  // of the catalog
  std::vector<SparseTensor> tensors;
  std::vector<physics::Momentum> momenta;
  std::vector<int> quarks;    // the deck's, in the order that the program loads them
  std::vector<int> inserted;  // the expansion's inputs for lines through a current, which follow
  SiteProgram program;

  /// Writes an input, from one time slice's sums as [momentum][column].
  void fill(int input, std::span<Complex const> sums, Complex* block) const;
};

/// The operator as it stands at the source, where no hadron has a phase.
[[nodiscard]] physics::Operator at_one_site(physics::Operator op);

/// All elementals must be local, and every needed line must lead from source to sink. Throws
/// wick::LimitError.
[[nodiscard]] Reduction reduce(wick::Expansion const& expansion);
}  // namespace quarkloom::point
