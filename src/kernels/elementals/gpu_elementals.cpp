// Elementals on a GPU, as matrix products over sites and colours. The right factors are the vectors
// times each phase. The left ones are the vectors for a meson, and their cross products for a
// baryon.
#include <algorithm>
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
  std::size_t momenta, pairs;

  explicit Pieces(ElementalSizes const& sizes)
      : size(std::size_t{3} * sizes.lattice[0] * sizes.lattice[1] * sizes.lattice[2]),
        vectors(sizes.vectors),
        momenta(std::clamp<std::size_t>(sizes.piece_bytes / sizeof(Complex) / size / vectors, 1,
                                        sizes.momenta)),
        pairs(sizes.has_baryons
                  ? std::clamp<std::size_t>(sizes.piece_bytes / sizeof(Complex) / size, 1, 256)
                  : 0) {}

  [[nodiscard]] std::size_t products() const {
    return std::max(vectors, pairs) * vectors * momenta;
  }
  [[nodiscard]] std::size_t numbers() const {
    return (vectors * (1 + momenta) + pairs) * size + products();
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

/// In the order of count_pairs(j) + i. The last vector ends no pair, since a third must follow.
std::vector<GpuFactors::Pair> list_pairs(std::size_t vectors) {
  std::vector<GpuFactors::Pair> pairs;
  for (int j = 1; j + 1 < int(vectors); ++j) {
    for (int i = 0; i < j; ++i) pairs.push_back({i, j});
  }
  return pairs;
}

class GpuElementals final : public LocalElementals {
 public:
  GpuElementals(Vendor& vendor, ElementalSizes const& sizes)
      : vendor_(&vendor),
        pieces_(sizes),
        pairs_(list_pairs(sizes.vectors)),
        stream_(vendor.make_stream()),
        vectors_(allocate<Complex>(pieces_.vectors * pieces_.size)),
        phased_(allocate<Complex>(pieces_.vectors * pieces_.momenta * pieces_.size)),
        crossed_(allocate<Complex>(pieces_.pairs * pieces_.size)),
        products_(allocate<Complex>(pieces_.products())),
        momenta_(allocate<GpuFactors::Momentum>(pieces_.momenta)),
        pairs_on_device_(keep(pairs_)),
        on_host_(vendor.allocate_pinned(pieces_.products() * sizeof(Complex))),
        factors_(vendor.index(), stream_->native(), sizes.lattice, sizes.vectors,
                 keep(roots_of_unity(sizes.lattice))) {}

  void load(std::span<Complex const> slice) override {
    upload(slice.first(pieces_.vectors * pieces_.size), vectors_);
  }

  void mesons(StandingWaves const& waves, std::span<Complex> result) override {
    std::size_t const n = pieces_.vectors;
    for_each_piece(waves, [&](std::size_t first, std::size_t momenta) {
      Complex const* row = multiply(vectors_, Access::adjoint, n, phased_, n * momenta);
      for (std::size_t k = 0; k < n; ++k) {
        for (std::size_t p = first; p < first + momenta; ++p, row += n) {
          std::size_t const opposite = waves.momenta.size() - 1 - p;
          for (std::size_t i = 0; i <= k; ++i) {
            result[(opposite * n + k) * n + i] = std::conj(row[i]);
            result[(p * n + i) * n + k] = row[i];
          }
        }
      }
    });
  }

  void baryons(StandingWaves const& waves, std::span<Complex> result) override {
    std::size_t const n = pieces_.vectors;
    for_each_piece(waves, [&](std::size_t first, std::size_t momenta) {
      for (std::size_t pair = 0; pair < pairs_.size(); pair += pieces_.pairs) {
        std::size_t const pairs = std::min(pieces_.pairs, pairs_.size() - pair);
        std::size_t const lowest = pairs_[pair].second + 1;
        factors_.cross(vectors_, pairs_on_device_ + pair, pairs, crossed_);
        Complex const* row =
            multiply(crossed_, Access::transposed, pairs, phased_ + lowest * momenta * pieces_.size,
                     (n - lowest) * momenta);
        for (std::size_t k = lowest; k < n; ++k) {
          for (std::size_t p = first; p < first + momenta; ++p, row += pairs) {
            std::copy_n(row, std::min(pairs, count_pairs(k) - pair),
                        &result[p * count_triples(n) + count_triples(k) + pair]);
          }
        }
      }
    });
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

  /// Calls use(first momentum, momenta) once `phased_` has those.
  template <class Use>
  void for_each_piece(StandingWaves const& waves, Use use) {
    auto const [lx, ly, lz] = waves.lattice;
    for (std::size_t first = 0; first < waves.momenta.size(); first += pieces_.momenta) {
      std::vector<GpuFactors::Momentum> momenta;
      for (auto const& [x, y, z] :
           std::span(waves.momenta)
               .subspan(first, std::min(pieces_.momenta, waves.momenta.size() - first)))
        momenta.push_back({(x + lx) % lx, (y + ly) % ly, (z + lz) % lz});
      upload(std::span(std::as_const(momenta)), momenta_);
      factors_.apply_phases(vectors_, momenta_, momenta.size(), phased_);
      use(first, momenta.size());
    }
  }

  /// Returns [right][left] on the host.
  Complex const* multiply(Complex const* left, Access access, std::size_t lefts,
                          Complex const* right, std::size_t rights) {
    int const size = int(pieces_.size);
    stream_->multiply(
        {access, Access::plain, int(lefts), int(rights), size, size, size, int(lefts), 1.0, 0.0},
        left, right, products_);
    stream_->copy({on_host_.get(), reinterpret_cast<std::byte const*>(products_),
                   lefts * rights * sizeof(Complex)});
    stream_->synchronise();
    return reinterpret_cast<Complex const*>(on_host_.get());
  }

  Vendor* vendor_;
  Pieces pieces_;
  std::vector<GpuFactors::Pair> pairs_;
  std::vector<Storage> storage_;
  std::unique_ptr<Stream> stream_;
  Complex *vectors_, *phased_, *crossed_, *products_;
  GpuFactors::Momentum* momenta_;
  GpuFactors::Pair const* pairs_on_device_;
  Storage on_host_;
  GpuFactors factors_;
};
}  // namespace

std::size_t bytes_on_gpu(ElementalSizes const& sizes) {
  constexpr std::size_t for_libraries = std::size_t{256} << 20U;
  return Pieces(sizes).numbers() * sizeof(Complex) + for_libraries;
}

std::unique_ptr<LocalElementals> make_gpu_elementals(Vendor& vendor, ElementalSizes const& sizes) {
  return std::make_unique<GpuElementals>(vendor, sizes);
}
}  // namespace quarkloom::kernels
