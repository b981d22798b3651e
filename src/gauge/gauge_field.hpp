// gauge/gauge_field.hpp: SU(3) links on a periodic lattice.
#pragma once
#include <array>
#include <vector>

#include "gauge/su3.hpp"

namespace quarkloom::gauge {
inline constexpr int dimensions = 4;
inline constexpr int time_axis = 3;

/// Sites are numbered x + L (y + L (z + L t)). Both extents are even, so site / 2 numbers the sites
/// of one parity.
class Lattice {
 public:
  Lattice(int extent, int nt);

  [[nodiscard]] int extent() const { return extent_; }
  [[nodiscard]] int nt() const { return nt_; }
  [[nodiscard]] int slice_sites() const { return extent_ * extent_ * extent_; }
  [[nodiscard]] int sites() const { return slice_sites() * nt_; }
  [[nodiscard]] int up(int site, int mu) const { return sites_[site].up[mu]; }
  [[nodiscard]] int down(int site, int mu) const { return sites_[site].down[mu]; }
  [[nodiscard]] int parity(int site) const { return sites_[site].parity; }

 private:
  struct Site {
    std::array<int, dimensions> up, down;
    int parity;
  };
  int extent_, nt_;
  std::vector<Site> sites_;
};

struct GaugeField {
  /// The free field, whose links are all 1.
  GaugeField(int extent, int nt);

  Lattice lattice;
  std::vector<std::array<ColourMatrix, dimensions>> links;  // [site][mu], towards up(site, mu)
};

/// The sum A of the paths that close a link U to the plaquettes tr(U A), along the first `axes`.
[[nodiscard]] ColourMatrix staples(GaugeField const& field, int site, int mu, int axes);

/// The mean of Re tr / 3 over all plaquettes.
[[nodiscard]] double plaquette(GaugeField const& field);

/// Stout smearing of the spatial links within each time slice.
[[nodiscard]] GaugeField smeared(GaugeField field, int threads);
}  // namespace quarkloom::gauge
