#include "tensor/spin_moves.hpp"

namespace quarkloom::tensor {
void SpinMoves::compute(std::size_t at, SumId table, int order, bool conjugate) {
  if (at >= moved_.size()) moved_.resize(2 * at + 1);
  Sum sum = (*tables_)[table];
  for (auto& [index, value] : sum) {
    auto const& from = port_orders[order];
    index = {index[from[0]], index[from[1]], index[from[2]]};
    value = conjugate_if(conjugate, value);
  }
  tidy(sum);
  moved_[at] = tables_->intern(std::move(sum));
}
}  // namespace quarkloom::tensor
