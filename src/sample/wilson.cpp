#include "sample/wilson.hpp"

#include <utility>

namespace quarkloom::sample {
namespace {
template <class Real>
using SiteNumber = Pack<Real, quark_lanes>;

// g_mu is [[0, b], [b^dagger, 0]], and row r of b has the single entry i^power in one column.
constexpr std::array<std::array<int, 2>, gauge::dimensions> column_of_b{
    {{1, 0}, {1, 0}, {0, 1}, {0, 1}}};
constexpr std::array<std::array<int, 2>, gauge::dimensions> power_of_b{
    {{1, 1}, {2, 0}, {1, 3}, {0, 0}}};

/// a + i^power b
template <int power, class Real>
std::complex<Real> plus_turned(std::complex<Real> a, std::complex<Real> b) {
  if constexpr (power % 4 == 0) return a + b;
  if constexpr (power % 4 == 1) return {a.real() - b.imag(), a.imag() + b.real()};
  if constexpr (power % 4 == 2) return a - b;
  return {a.real() + b.imag(), a.imag() - b.real()};
}

/// 1 -+ g_mu has rank two, so one product with the link serves an upper and a lower component.
template <int direction, int row, class Real>
void add_hop(typename Hopping<Real>::Hop const& hop, SiteNumber<Real> const* in, int lane,
             std::array<std::complex<Real>, components>& sum) {
  constexpr int mu = direction / 2;
  constexpr int power = (power_of_b[mu][row] + (direction % 2 == 0 ? 2 : 0)) % 4;
  constexpr int upper = gauge::colours * row;
  constexpr int lower = gauge::colours * (2 + column_of_b[mu][row]);
  SiteNumber<Real> const* from = in + hop.from;
  auto const projected = [&](int c) {
    return plus_turned<power>(from[upper + c].get(lane), from[lower + c].get(lane));
  };
  auto const add_colour = [&](int a) {
    auto const* link = &hop.link[gauge::colours * a];
    auto moved = plus_product({}, link[0], projected(0));
    moved = plus_product(plus_product(moved, link[1], projected(1)), link[2], projected(2));
    sum[upper + a] += moved;
    sum[lower + a] = plus_turned<4 - power>(sum[lower + a], moved);
  };
  add_colour(0);
  add_colour(1);
  add_colour(2);
}

template <class Real, int... k>
void hop_sites(std::vector<typename Hopping<Real>::Hops> const& sites, SiteNumber<Real>* out,
               SiteNumber<Real> const* base, Real factor, SiteNumber<Real> const* in,
               std::integer_sequence<int, k...> /*directions and rows*/) {
  static constexpr std::array<SiteNumber<Real>, components> zero{};
  for (std::size_t site = 0; site < sites.size(); ++site) {
    SiteNumber<Real> const* start = base != nullptr ? base + components * site : zero.data();
    QUARKLOOM_INDEPENDENT_LANES
    for (int lane = 0; lane < quark_lanes; ++lane) {
      std::array<std::complex<Real>, components> sum;
      (add_hop<k / 2, k % 2, Real>(sites[site][k / 2], in, lane, sum), ...);
#pragma GCC unroll 12
      for (int c = 0; c < components; ++c) {
        out[components * site + c].set(lane, start[c].get(lane) + factor * sum[c]);
      }
    }
  }
}

constexpr auto every_hop = std::make_integer_sequence<int, 4 * gauge::dimensions>{};

QUARKLOOM_PACKED_LOOP void hop(std::vector<Hopping<float>::Hops> const& sites,
                               SiteNumber<float>* out, SiteNumber<float> const* base, float factor,
                               SiteNumber<float> const* in) {
  hop_sites(sites, out, base, factor, in, every_hop);
}

QUARKLOOM_PACKED_LOOP void hop(std::vector<Hopping<double>::Hops> const& sites,
                               SiteNumber<double>* out, SiteNumber<double> const* base,
                               double factor, SiteNumber<double> const* in) {
  hop_sites(sites, out, base, factor, in, every_hop);
}
}  // namespace

template <class Real>
Hopping<Real>::Hopping(gauge::GaugeField const& field) {
  gauge::Lattice const& lattice = field.lattice;
  auto const link = [&](int site, int mu) {
    bool const crosses = mu == gauge::time_axis && lattice.up(site, mu) < site;
    return (crosses ? -1.0 : 1.0) * field.links[site][mu];
  };
  auto const hop_from = [](int site, gauge::ColourMatrix const& matrix) {
    Hop result{.from = site / 2 * components};
    for (std::size_t k = 0; k < result.link.size(); ++k) result.link[k] = matrix.entries[k];
    return result;
  };
  for (int site = 0; site < lattice.sites(); ++site) {
    Hops& hops = hops_[lattice.parity(site)].emplace_back();
    for (int mu = 0; mu < gauge::dimensions; ++mu) {
      int const down = lattice.down(site, mu);
      hops[2 * mu] = hop_from(lattice.up(site, mu), link(site, mu));
      hops[2 * mu + 1] = hop_from(down, gauge::adjoint(link(down, mu)));
    }
  }
}

template <class Real>
void Hopping<Real>::apply(int parity, HalfField<Real>& out, HalfField<Real> const* base,
                          Real factor, HalfField<Real> const& in) const {
  hop(hops_[parity], out.data(), base != nullptr ? base->data() : nullptr, factor, in.data());
}

template class Hopping<float>;
template class Hopping<double>;
}  // namespace quarkloom::sample
