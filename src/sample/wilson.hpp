// sample/wilson.hpp: the hopping term of Wilson's operator, in the DeGrand-Rossi basis:
//   H psi(x) = sum_mu (1 - g_mu) U_mu(x) psi(x + mu) + (1 + g_mu) U_mu(x - mu)^dagger psi(x - mu).
// Quarks are antiperiodic in time. Sixteen fields are treated at once.
#pragma once
#include <vector>

#include "gauge/gauge_field.hpp"
#include "physics/spin.hpp"
#include "sample/pack.hpp"

namespace quarkloom::sample {
inline constexpr int quark_lanes = 16;
inline constexpr int components = physics::spins * gauge::colours;

/// The sites of one parity: [site / 2, spin, colour].
template <class Real>
using HalfField = std::vector<Pack<Real, quark_lanes>>;

/// By parity.
template <class Real>
using QuarkField = std::array<HalfField<Real>, 2>;

template <class Real>
[[nodiscard]] HalfField<Real> zero_half_field(gauge::Lattice const& lattice) {
  return HalfField<Real>(static_cast<std::size_t>(lattice.sites()) / 2 * components);
}

template <class Real>
[[nodiscard]] QuarkField<Real> zero_field(gauge::Lattice const& lattice) {
  return {zero_half_field<Real>(lattice), zero_half_field<Real>(lattice)};
}

template <class Real>
class Hopping {
 public:
  struct Hop {
    std::array<std::complex<Real>, 9> link;  // with the boundary's sign
    int from;                                // an offset in the other parity's field
  };
  using Hops = std::array<Hop, 2 * gauge::dimensions>;  // forward and backward along each axis

  explicit Hopping(gauge::GaugeField const& field);

  /// out = base + factor H in, on the sites of `parity`. `base` may be `out`, or null for zero.
  void apply(int parity, HalfField<Real>& out, HalfField<Real> const* base, Real factor,
             HalfField<Real> const& in) const;

 private:
  std::array<std::vector<Hops>, 2> hops_;
};
}  // namespace quarkloom::sample
