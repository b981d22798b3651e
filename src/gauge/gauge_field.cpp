#include "gauge/gauge_field.hpp"

namespace quarkloom::gauge {
Lattice::Lattice(Extents const& extents, int nt) : extents_(extents), nt_(nt), sites_(sites()) {
  for (int site = 0; site < sites(); ++site) {
    int stride = 1;
    for (int mu = 0; mu < dimensions; ++mu) {
      int const length = mu == time_axis ? nt : extents.at(mu);
      int const x = site / stride % length;
      sites_[site].up[mu] = site + ((x + 1) % length - x) * stride;
      sites_[site].down[mu] = site + ((x + length - 1) % length - x) * stride;
      sites_[site].parity ^= x % 2;
      stride *= length;
    }
  }
}

GaugeField::GaugeField(Extents const& extents, int nt)
    : lattice(extents, nt), links(lattice.sites(), {unit_link, unit_link, unit_link, unit_link}) {}

ColourMatrix staples(GaugeField const& field, int site, int mu, int axes) {
  auto const& [lattice, links] = field;
  int const end = lattice.up(site, mu);
  ColourMatrix sum;
  for (int nu = 0; nu < axes; ++nu) {
    if (nu == mu) continue;
    int const below = lattice.down(site, nu);
    sum = sum + links[end][nu] * adjoint(links[site][nu] * links[lattice.up(site, nu)][mu]) +
          adjoint(links[below][mu] * links[lattice.down(end, nu)][nu]) * links[below][nu];
  }
  return sum;
}

double plaquette(GaugeField const& field, int time) {
  constexpr int planes = dimensions * (dimensions - 1) / 2;
  auto const& [lattice, links] = field;
  double sum = 0;
  for (int site = time * lattice.slice_sites(); site < (time + 1) * lattice.slice_sites(); ++site) {
    for (int mu = 1; mu < dimensions; ++mu) {
      for (int nu = 0; nu < mu; ++nu) {
        sum += trace(links[site][mu] * links[lattice.up(site, mu)][nu] *
                     adjoint(links[site][nu] * links[lattice.up(site, nu)][mu]))
                   .real();
      }
    }
  }
  return sum / (colours * planes * lattice.slice_sites());
}

double plaquette(GaugeField const& field) {
  double sum = 0;
  for (int time = 0; time < field.lattice.nt(); ++time) sum += plaquette(field, time);
  return sum / field.lattice.nt();
}
}  // namespace quarkloom::gauge
