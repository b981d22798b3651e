// Elementals on a GPU, as matrix products over sites and colours. The right factors are a field
// times each phase. The left ones are the eigenvectors for a meson, and cross products for a
// baryon.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/contraction/gpu/vendor.hpp"
#include "kernels/elementals/elementals.hpp"
#include "kernels/elementals/gpu_factors.hpp"

namespace quarkloom::kernels {
namespace {
using tensor::Access;

/// How many factors are made at once. These depend on the task alone, and so do the last bits.
struct Pieces {
  std::size_t size, vectors;  // the numbers in a vector, and the vectors
  std::size_t fields, momenta, pairs;

  explicit Pieces(ElementalSizes const& sizes)
      : size(std::size_t{3} * sizes.lattice[0] * sizes.lattice[1] * sizes.lattice[2]),
        vectors(sizes.vectors),
        fields(sizes.fields),
        momenta(std::clamp<std::size_t>(sizes.piece_bytes / sizeof(Complex) / size / vectors, 1,
                                        sizes.sums)),
        pairs(sizes.has_baryons
                  ? std::clamp<std::size_t>(sizes.piece_bytes / sizeof(Complex) / size, 1, 256)
                  : 0) {}

  [[nodiscard]] std::size_t products() const {
    return std::max(vectors, pairs) * vectors * momenta;
  }
  [[nodiscard]] std::size_t links() const { return fields > 1 ? 9 * size : 0; }
  [[nodiscard]] std::size_t numbers() const {
    return (vectors * (fields + momenta) + pairs) * size + products() + links();
  }
};

std::vector<Complex> roots_of_unity(Triple const& lattice) {
  std::vector<Complex> roots;
  for (int const extent : lattice) {
    for (int k = 0; k < extent; ++k)
      roots.push_back(std::polar(1.0, -2 * std::numbers::pi * k / extent));
  }
  return roots;
}

/// Those that a third vector follows, in the layout's order.
std::vector<GpuFactors::Pair> list_pairs(BaryonLayout const& layout) {
  std::vector<GpuFactors::Pair> pairs;
  for (std::size_t j = 0; j < layout.vectors && layout.lowest_third(j) < layout.vectors; ++j) {
    for (std::size_t i = 0; i < layout.firsts(j); ++i) pairs.push_back({int(i), int(j)});
  }
  return pairs;
}

class GpuElementals final : public ElementalKernels {
 public:
  GpuElementals(Vendor& vendor, ElementalSizes const& sizes)
      : vendor_(&vendor),
        pieces_(sizes),
        stream_(vendor.make_stream()),
        fields_(allocate<Complex>(pieces_.fields * pieces_.vectors * pieces_.size)),
        links_(allocate<Complex>(pieces_.links())),
        phased_(allocate<Complex>(pieces_.vectors * pieces_.momenta * pieces_.size)),
        crossed_(allocate<Complex>(pieces_.pairs * pieces_.size)),
        products_(allocate<Complex>(pieces_.products())),
        pairs_(allocate<GpuFactors::Pair>(pieces_.vectors * pieces_.vectors)),
        on_host_(vendor.allocate_pinned(pieces_.products() * sizeof(Complex))),
        factors_(vendor.index(), stream_->native(), sizes.lattice, sizes.vectors,
                 keep(roots_of_unity(sizes.lattice))) {}

  void load(std::span<Complex const> slice) override {
    upload(slice.first(pieces_.vectors * pieces_.size), fields_);
  }

  void load(std::span<gauge::SiteLinks const> links) override {
    std::vector<Complex> by_entry(pieces_.links());
    for (std::size_t site = 0; site < links.size(); ++site) {
      for (std::size_t k = 0; k < by_entry.size() / links.size(); ++k)
        by_entry[k * links.size() + site] = links[site][k / 9].entries[k % 9];
    }
    upload(std::span(std::as_const(by_entry)), links_);
  }

  void step(LinkStep const& step, std::size_t from, std::size_t to, bool adds) override {
    factors_.step(step, links_, data(from), data(to), adds);
  }

  std::vector<double> residuals(std::size_t field) override {
    factors_.residuals(fields_, data(field), reinterpret_cast<double*>(products_));
    auto const* const squares = reinterpret_cast<double const*>(fetch((pieces_.vectors + 1) / 2));
    std::vector<double> norms(squares, squares + pieces_.vectors);
    for (auto& norm : norms) norm = std::sqrt(norm);
    return norms;
  }

  // One sum alone has too few entries to fill a GPU, so several wait for one wide product.
  void mesons(std::size_t field, std::span<MesonSum const> sums, bool /*upper_only*/) override {
    for (auto const& sum : sums) {
      factors_.apply_phase(data(field), sum.momentum,
                           phased_ + waiting_.size() * pieces_.vectors * pieces_.size, 1);
      waiting_.push_back(sum);
      if (waiting_.size() == pieces_.momenta) finish_mesons();
    }
  }

  void finish_mesons() override {
    if (waiting_.empty()) return;
    std::size_t const n = pieces_.vectors;
    Complex const* row = multiply(fields_, Access::adjoint, n, phased_, n * waiting_.size());
    for (auto const& sum : std::exchange(waiting_, {})) {
      for (std::size_t j = 0; j < n; ++j, row += n) {
        for (std::size_t i = 0; i < n; ++i) sum.matrix[i * n + j] += sum.coefficient * row[i];
      }
    }
  }

  void baryons(std::array<std::size_t, 3> const& fields, BaryonLayout const& layout,
               std::span<Triple const> momenta, std::span<Complex> result) override {
    std::size_t const n = pieces_.vectors;
    auto const all_pairs = list_pairs(layout);
    upload(std::span(all_pairs), pairs_);
    for (std::size_t first = 0; first < momenta.size(); first += pieces_.momenta) {
      std::size_t const count = std::min(pieces_.momenta, momenta.size() - first);
      for (std::size_t p = 0; p < count; ++p)
        factors_.apply_phase(data(fields[2]), momenta[first + p], phased_ + p * pieces_.size,
                             count);
      for (std::size_t pair = 0; pair < all_pairs.size(); pair += pieces_.pairs) {
        std::size_t const pairs = std::min(pieces_.pairs, all_pairs.size() - pair);
        std::size_t const lowest = layout.lowest_third(all_pairs[pair].second);
        factors_.cross(data(fields[0]), data(fields[1]), pairs_ + pair, pairs, crossed_);
        Complex const* row =
            multiply(crossed_, Access::transposed, pairs, phased_ + lowest * count * pieces_.size,
                     (n - lowest) * count);
        for (std::size_t k = lowest; k < n; ++k) {
          for (std::size_t p = first; p < first + count; ++p, row += pairs) {
            std::copy_n(row, std::min(pairs, layout.pairs_with(k) - pair),
                        &result[p * layout.size() + layout.start_of(k) + pair]);
          }
        }
      }
    }
  }

 private:
  template <class T>
  T* allocate(std::size_t count) {
    return reinterpret_cast<T*>(storage_.emplace_back(vendor_->allocate(count * sizeof(T))).get());
  }

  template <class T>
  void upload(std::span<T const> values, T* to) {
    if (values.empty()) return;
    stream_->copy(
        {reinterpret_cast<std::byte*>(to), std::as_bytes(values).data(), values.size_bytes()});
    stream_->synchronise();
  }

  template <class T>
  T const* keep(std::vector<T> const& values) {
    T* const to = allocate<T>(values.size());
    upload(std::span(values), to);
    return to;
  }

  [[nodiscard]] Complex* data(std::size_t field) const {
    return fields_ + field * pieces_.vectors * pieces_.size;
  }

  /// Copies the first of `products_` to the host.
  Complex const* fetch(std::size_t count) {
    stream_->copy(
        {on_host_.get(), reinterpret_cast<std::byte const*>(products_), count * sizeof(Complex)});
    stream_->synchronise();
    return reinterpret_cast<Complex const*>(on_host_.get());
  }

  /// Returns [right][left] on the host.
  Complex const* multiply(Complex const* left, Access access, std::size_t lefts,
                          Complex const* right, std::size_t rights) {
    int const size = int(pieces_.size);
    stream_->multiply(
        {access, Access::plain, int(lefts), int(rights), size, size, size, int(lefts), 1.0, 0.0},
        left, right, products_);
    return fetch(lefts * rights);
  }

  Vendor* vendor_;
  Pieces pieces_;
  std::vector<Storage> storage_;
  std::unique_ptr<Stream> stream_;
  Complex *fields_, *links_, *phased_, *crossed_, *products_;
  GpuFactors::Pair* pairs_;
  std::vector<MesonSum> waiting_;  // whose right factors are in `phased_`
  Storage on_host_;
  GpuFactors factors_;
};
}  // namespace

std::size_t bytes_on_gpu(ElementalSizes const& sizes) {
  constexpr std::size_t for_libraries = std::size_t{256} << 20U;
  return Pieces(sizes).numbers() * sizeof(Complex) + for_libraries;
}

std::unique_ptr<ElementalKernels> make_gpu_elementals(Vendor& vendor, ElementalSizes const& sizes) {
  return std::make_unique<GpuElementals>(vendor, sizes);
}
}  // namespace quarkloom::kernels
