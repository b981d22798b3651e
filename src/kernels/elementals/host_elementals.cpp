#include "kernels/elementals/elementals.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/in_parallel.hpp"

namespace quarkloom::kernels {
namespace {
constexpr std::size_t width = lanes;

constexpr std::size_t tasks_per_thread = 4;

/// Sums the strips, and calls store(strip's index, k, momentum's index, the lanes' values).
template <class Store>
void project(SiteMajor vectors, StandingWaves const& waves, std::vector<Strip> const& strips,
             int threads, Store const& store) {
  std::size_t const together = std::clamp<std::size_t>(strips.size() / (tasks_per_thread * threads),
                                                       1, most_strips_together);
  in_parallel(threads, (strips.size() + together - 1) / together, [&](std::size_t task) {
    std::size_t const first = task * together;
    std::size_t const count = std::min(together, strips.size() - first);
    auto const sums = sum_strips(vectors, waves, std::span(strips).subspan(first, count));
    double const* row = sums.data();
    for (std::size_t index = first; index < first + count; ++index) {
      for (std::size_t k = strips[index].begin; k < strips[index].end; ++k) {
        for (std::size_t p = 0; p < waves.momenta.size(); ++p) {
          std::array<Complex, width> values{};
          for (auto const& [product, coefficient] : waves.terms[p]) {
            double const* const sum = row + 2 * width * product;
            for (std::size_t lane = 0; lane < width; ++lane) {
              values[lane] += coefficient.real() * Complex(sum[lane], sum[width + lane]) +
                              coefficient.imag() * Complex(-sum[width + lane], sum[lane]);
            }
          }
          store(index, k, p, values);
        }
        row += 2 * width * waves.in_space.size();
      }
    }
  });
}

class HostElementals final : public LocalElementals {
 public:
  HostElementals(Triple const& lattice, std::size_t vectors, int threads);

  void load(std::span<Complex const> slice) override;
  void mesons(StandingWaves const& waves, std::span<Complex> result) override;
  void baryons(StandingWaves const& waves, std::span<Complex> result) override;

 private:
  std::size_t sites_, vectors_, stride_;
  int threads_;
  AlignedDoubles storage_;
};

// Rows of an odd number of cache lines spread over all sets of the cache.
HostElementals::HostElementals(Triple const& lattice, std::size_t vectors, int threads)
    : sites_(std::size_t{1} * lattice[0] * lattice[1] * lattice[2]),
      vectors_(vectors),
      stride_(((vectors + cache_line - 1) / cache_line | 1U) * cache_line),
      threads_(threads),
      storage_(sites_ * colour_rows * stride_ + 2 * width) {}

void HostElementals::load(std::span<Complex const> slice) {
  constexpr std::size_t block = 384;
  std::size_t const rows = sites_ * colour_rows;
  auto const* const in = reinterpret_cast<double const*>(slice.data());
  double* const out = storage_.data() + width;
  in_parallel(threads_, (rows + block - 1) / block, [&](std::size_t task) {
    for (std::size_t first = 0; first < vectors_; first += cache_line) {
      std::size_t const last = std::min(vectors_, first + cache_line);
      for (std::size_t row = task * block; row < std::min(rows, (task + 1) * block); ++row) {
        for (std::size_t i = first; i < last; ++i) out[row * stride_ + i] = in[i * rows + row];
      }
    }
  });
}

void HostElementals::mesons(StandingWaves const& waves, std::span<Complex> result) {
  std::size_t const n = vectors_;
  std::vector<Strip> strips;
  for (std::size_t i = 0; i < n; i += width) {
    for (std::size_t k = i; k < n; k += width) strips.push_back({i, 0, k, std::min(n, k + width)});
  }
  project({storage_.data() + width, stride_}, waves, strips, threads_,
          [&](std::size_t strip, std::size_t k, std::size_t p, auto const& values) {
            std::size_t const opposite = waves.momenta.size() - 1 - p;
            std::size_t const first = strips[strip].first;
            for (std::size_t i = first; i < std::min(first + width, k + 1); ++i) {
              result[(opposite * n + k) * n + i] = std::conj(values[i - first]);
              result[(p * n + i) * n + k] = values[i - first];
            }
          });
}

// Each k needs the pairs from the first on, so few lanes are wasted.
void HostElementals::baryons(StandingWaves const& waves, std::span<Complex> result) {
  std::vector<Strip> strips;
  for (std::size_t j = 1; j + 1 < vectors_; ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      if ((count_pairs(j) + i) % width == 0) strips.push_back({i, j, j + 1, vectors_});
    }
  }
  project({storage_.data() + width, stride_}, waves, strips, threads_,
          [&](std::size_t strip, std::size_t k, std::size_t p, auto const& values) {
            std::size_t const pair = strip * width;
            std::copy_n(values.begin(), std::min(width, count_pairs(k) - pair),
                        &result[p * count_triples(vectors_) + count_triples(k) + pair]);
          });
}
}  // namespace

std::unique_ptr<LocalElementals> make_host_elementals(ElementalSizes const& sizes, int threads) {
  return std::make_unique<HostElementals>(sizes.lattice, sizes.vectors, threads);
}

void unpack_baryon(std::span<Complex const> triples, std::size_t vectors, std::size_t i,
                   Complex* matrix) {
  auto const at = [&](std::size_t low, std::size_t middle, std::size_t high) {
    return triples[count_triples(high) + count_pairs(middle) + low];
  };
  for (std::size_t k = 0; k < vectors; ++k) {
    matrix[k * vectors + k] = 0;
    for (std::size_t j = 0; j < k; ++j) {
      Complex value = 0;
      if (i < j) value = at(i, j, k);
      if (j < i && i < k) value = -at(j, i, k);
      if (k < i) value = at(j, k, i);
      matrix[j * vectors + k] = value;
      matrix[k * vectors + j] = -value;
    }
  }
}
}  // namespace quarkloom::kernels
