#include "kernels/elementals/baryons.hpp"

#include <algorithm>

#include "physics/derivatives.hpp"

namespace quarkloom::kernels {
void BaryonLayout::unpack(std::span<Complex const> values, std::size_t first,
                          Complex* matrix) const {
  auto const entry = [&](std::size_t i, std::size_t j, std::size_t k) -> Complex {
    double sign = 1;
    auto const order = [&](std::size_t& low, std::size_t& high) {
      if (low == high) sign = 0;
      if (low <= high) return;
      std::swap(low, high);
      sign = -sign;
    };
    if (antisymmetric_axes != 0) order(i, j);
    if (is_local()) {
      order(j, k);
      order(i, j);
    }
    return sign == 0 ? 0 : sign * values[start_of(k) + pairs_before(j) + i];
  };
  for (std::size_t second = 0; second < vectors; ++second) {
    for (std::size_t third = 0; third < vectors; ++third)
      *matrix++ = is_rotated() ? entry(second, third, first) : entry(first, second, third);
  }
}

BaryonLayout layout_of(std::string const& name, std::size_t vectors) {
  return {vectors, physics::antisymmetric_axes({3, name}, {.of_baryons = true})};
}

void compute_baryons(ElementalKernels& kernels, std::string const& name, std::size_t vectors,
                     std::span<Triple const> momenta, std::span<Complex> result) {
  auto const words = physics::words_of(3, name).value();
  std::array<std::size_t, 3> fields{};
  std::size_t used = 0;
  for (std::size_t quark = 0; quark < fields.size(); ++quark) {
    if (quark > 0 && words[quark] == words[quark - 1]) {
      fields.at(quark) = fields.at(quark - 1);
      continue;
    }
    for (char const letter : words[quark]) {
      kernels.step({letter - 'x', 1, -1}, fields.at(quark), ++used, false);
      fields.at(quark) = used;
    }
  }
  auto const layout = layout_of(name, vectors);
  if (layout.is_rotated()) std::ranges::rotate(fields, fields.begin() + 1);
  kernels.baryons(fields, layout, momenta, result);
}
}  // namespace quarkloom::kernels
