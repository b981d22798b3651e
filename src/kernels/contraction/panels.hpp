// kernels/contraction/panels.hpp: complex matrix products on a CPU, from three real ones.
//
//   (a + ib)(c + id) = ac - bd + i((a + b)(c + d) - ac - bd)
//
// Both factors are first copied into panels. A panel holds as many lines (rows of the left factor,
// columns of the right) as a vector register has doubles, as [plane][inner index][line]. Its three
// planes are the real parts, the imaginary parts and their sums. A factor that is copied once can
// serve many products, which is what a BLAS call cannot offer.
#pragma once
#include <array>
#include <cstddef>
#include <span>

#include "core/complex.hpp"

namespace quarkloom::kernels {
/// The most lines of a factor, and the longest inner index, that one call should take.
inline constexpr std::size_t panel_tile = 256;

/// The doubles that the panels of a factor take.
[[nodiscard]] constexpr std::size_t panel_doubles(std::size_t lines, std::size_t inner) {
  return 3 * ((lines + 7) / 8 * 8) * (inner + 1);
}

/// What is applied to each element as it is copied.
struct Scaling {
  Complex factor = 1;
  bool conjugate = false;

  bool operator==(Scaling const&) const = default;
};

/// Element k of line j is lines[j][k].
void pack_along(std::span<Complex const* const> lines, std::size_t inner, Scaling scaling,
                double* panels);

/// Element k of line j is data[k * stride + j].
void pack_across(Complex const* data, std::size_t stride, std::size_t lines, std::size_t inner,
                 Scaling scaling, double* panels);

/// Element k of line j has its real part at data[2 k stride + j], and its imaginary part a stride
/// later. Lines up to the next multiple of 8 must be readable.
void pack_planes(double const* data, std::size_t stride, std::size_t lines, std::size_t inner,
                 double* panels);

struct PanelPair {
  double const* left;
  double const* right;
};

/// What will be copied next. A product fetches it into the cache, a little at a time.
class Lookahead {
 public:
  void clear() { count_ = elements_ = 0; }

  /// Runs beyond its room are left out.
  void add(Complex const* start, std::size_t elements) {
    if (count_ == runs_.size()) return;
    runs_[count_++] = {start, elements};
    elements_ += elements;
  }

  [[nodiscard]] auto runs() const { return std::span(runs_).first(count_); }
  [[nodiscard]] std::size_t elements() const { return elements_; }

 private:
  std::array<std::span<Complex const>, 2 * panel_tile> runs_;
  std::size_t count_ = 0, elements_ = 0;
};

/// result = base + the sum of the pairs' products.
struct PanelProduct {
  std::size_t rows = 0, columns = 0, inner = 0;
  std::span<PanelPair const> pairs;
  Complex const* base = nullptr;  // may be null, or the result itself
  Complex* result = nullptr;
  std::size_t stride = 0;  // between the rows of both
};
void multiply(PanelProduct const& product, Lookahead const& next);
}  // namespace quarkloom::kernels
