#include "gauge/gauge_field.hpp"

#include "core/in_parallel.hpp"
#include "core/signals.hpp"

namespace quarkloom::gauge {
namespace {
constexpr int stout_steps = 4;
constexpr double stout_weight = 0.14;

/// exp of the traceless antihermitian part of `a`.
ColourMatrix rotation(ColourMatrix const& a) {
  constexpr int order = 14;  // the norm is below 1, and mostly below 0.3
  ColourMatrix generator = 0.5 * (a + -1.0 * adjoint(a));
  Complex const mean = trace(generator) / double{colours};
  for (int c = 0; c < colours; ++c) generator(c, c) -= mean;
  ColourMatrix sum = unit_link;
  for (int k = order; k > 0; --k) sum = unit_link + (1.0 / k) * (generator * sum);
  return sum;
}
}  // namespace

Lattice::Lattice(int extent, int nt) : extent_(extent), nt_(nt), sites_(sites()) {
  for (int site = 0; site < sites(); ++site) {
    int stride = 1;
    for (int mu = 0; mu < dimensions; ++mu) {
      int const length = mu == time_axis ? nt : extent;
      int const x = site / stride % length;
      sites_[site].up[mu] = site + ((x + 1) % length - x) * stride;
      sites_[site].down[mu] = site + ((x + length - 1) % length - x) * stride;
      sites_[site].parity ^= x % 2;
      stride *= length;
    }
  }
}

GaugeField::GaugeField(int extent, int nt)
    : lattice(extent, nt), links(lattice.sites(), {unit_link, unit_link, unit_link, unit_link}) {}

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

double plaquette(GaugeField const& field) {
  constexpr int per_link = 2 * (dimensions - 1);
  double sum = 0;
  for (int site = 0; site < field.lattice.sites(); ++site) {
    for (int mu = 0; mu < dimensions; ++mu) {
      sum += trace(field.links[site][mu] * staples(field, site, mu, dimensions)).real();
    }
  }
  return sum / (colours * per_link * dimensions * field.lattice.sites());
}

GaugeField smeared(GaugeField field, int threads) {
  int const volume = field.lattice.slice_sites();
  for (int step = 0; step < stout_steps; ++step) {
    GaugeField const before = field;
    in_parallel(threads, field.lattice.nt(), [&](int t) {
      throw_if_stopped();
      for (int site = t * volume; site < (t + 1) * volume; ++site) {
        for (int mu = 0; mu < time_axis; ++mu) {
          ColourMatrix& link = field.links[site][mu];
          link = rotation(-stout_weight * (link * staples(before, site, mu, time_axis))) * link;
        }
      }
    });
  }
  return field;
}
}  // namespace quarkloom::gauge
