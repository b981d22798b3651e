// tensor/spin_moves.hpp: spin tables, as they look when their vertex is renumbered.
#pragma once
#include <vector>

#include "tensor/catalog.hpp"
#include "tensor/sum.hpp"

namespace quarkloom::tensor {
class SpinMoves {
 public:
  explicit SpinMoves(SumTable& tables) : tables_(&tables) {}

  /// The table after its ports are reordered and it is perhaps conjugated.
  ScaledSum moved(SumId table, int order, bool conjugate) {
    std::size_t const at = 2 * (table * port_orders.size() + order) + conjugate;
    if (at >= moved_.size() || moved_[at].scale == 0.0) compute(at, table, order, conjugate);
    return moved_[at];
  }

 private:
  void compute(std::size_t at, SumId table, int order, bool conjugate);

  SumTable* tables_;
  std::vector<ScaledSum> moved_;
};
}  // namespace quarkloom::tensor
