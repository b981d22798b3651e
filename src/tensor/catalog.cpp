#include "tensor/catalog.hpp"

#include <algorithm>
#include <bit>

namespace quarkloom::tensor {
namespace {
constexpr unsigned all_ports = 0b111;

int order_of(PortOrder const& ports) {
  return static_cast<int>(std::ranges::find(port_orders, ports) - port_orders.begin());
}

Filling move(Filling filling, int order, bool conjugate) {
  PortOrder ports = port_orders.at(filling.order);
  for (auto& port : ports) port = reordered(port, order);
  filling.order = order_of(ports);
  filling.conjugate = filling.conjugate != conjugate;
  return filling;
}
}  // namespace

int Catalog::add(Input input) {
  int const id = static_cast<int>(inputs_.size());
  inputs_.push_back(input);
  first_labels_.push_back(static_cast<int>(fillings_.size()));
  if (input.is_line) return id;
  int const orders = count_orders(input.rank);
  int const distinct_orders = input.antisymmetric_axes == all_ports ? 1 : orders;
  for (int variant = 0; variant < 2 * distinct_orders; ++variant) {
    Filling const filling{id, variant % 2 == 1, variant / 2};
    fillings_.push_back(filling);
    auto& moves = moves_.emplace_back();
    for (int k = 0; k < 2 * orders; ++k) moves.at(k) = label_of(move(filling, k / 2, k % 2 == 1));
  }
  return id;
}

unsigned Catalog::antisymmetric_ports(Label label) const {
  unsigned ports = 0;
  for (unsigned axis = 0; axis < max_ports; ++axis) {
    ports |= (input_of(label).antisymmetric_axes >> axis & 1U)
             << port_orders.at(fillings_[label].order).at(axis);
  }
  return ports;
}

SignedLabel Catalog::label_of(Filling filling) const {
  std::int16_t sign = 1;
  Input const& input = inputs_[filling.input];
  if (input.antisymmetric_axes != 0) {
    // The antisymmetric axes take their ports in rising order.
    PortOrder ports = port_orders.at(filling.order);
    std::sort(ports.begin() + std::countr_zero(input.antisymmetric_axes),
              ports.begin() + std::bit_width(input.antisymmetric_axes));
    sign = (filling.order + order_of(ports)) % 2 == 0 ? 1 : -1;
    filling.order = order_of(ports);
  } else if (input.symmetry != Symmetry::none && filling.conjugate) {
    sign = input.symmetry == Symmetry::hermitian ? 1 : -1;
    filling = {filling.input, false, 1 - filling.order};
  }
  int const variant = 2 * filling.order + filling.conjugate;
  return {static_cast<Label>(first_labels_[filling.input] + variant), sign};
}
}  // namespace quarkloom::tensor
