// gauge/gauge_field.hpp: SU(3) links on a periodic lattice.
#pragma once
#include <array>
#include <vector>

#include "gauge/su3.hpp"

namespace quarkloom::gauge {
inline constexpr int dimensions = 4;
inline constexpr int time_axis = 3;

using Extents = std::array<int, 3>;                      // x, y, z
using SiteLinks = std::array<ColourMatrix, dimensions>;  // each towards the next site

/// Sites are numbered x + Lx (y + Ly (z + Lz t)). If Lx is even, site / 2 numbers those of one
/// parity.
class Lattice {
 public:
  Lattice(Extents const& extents, int nt);

  [[nodiscard]] Extents const& extents() const { return extents_; }
  [[nodiscard]] int nt() const { return nt_; }
  [[nodiscard]] int slice_sites() const { return extents_[0] * extents_[1] * extents_[2]; }
  [[nodiscard]] int sites() const { return slice_sites() * nt_; }
  [[nodiscard]] int up(int site, int mu) const { return sites_[site].up[mu]; }
  [[nodiscard]] int down(int site, int mu) const { return sites_[site].down[mu]; }
  [[nodiscard]] int parity(int site) const { return sites_[site].parity; }

 private:
  struct Site {
    std::array<int, dimensions> up, down;
    int parity;
  };
  Extents extents_;
  int nt_;
  std::vector<Site> sites_;
};

struct GaugeField {
  /// The free field, whose links are all 1.
  GaugeField(Extents const& extents, int nt);
  GaugeField(int extent, int nt) : GaugeField({extent, extent, extent}, nt) {}

  Lattice lattice;
  std::vector<SiteLinks> links;
};

/// The sum A of the paths that close a link U to the plaquettes tr(U A), along the first `axes`.
[[nodiscard]] ColourMatrix staples(GaugeField const& field, int site, int mu, int axes);

/// The mean of Re tr / 3 over the plaquettes that start on one time slice, and over all.
[[nodiscard]] double plaquette(GaugeField const& field, int time);
[[nodiscard]] double plaquette(GaugeField const& field);
}  // namespace quarkloom::gauge
