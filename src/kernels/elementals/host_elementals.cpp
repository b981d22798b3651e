#include "kernels/elementals/elementals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "core/in_parallel.hpp"
#include "kernels/elementals/at_rest.hpp"
#include "kernels/elementals/host_steps.hpp"

namespace quarkloom::kernels {
namespace {
constexpr std::size_t width = lanes;

std::size_t strips_together(std::size_t strips, int threads, std::size_t most) {
  constexpr std::size_t tasks_per_thread = 4;
  return std::clamp<std::size_t>(strips / (tasks_per_thread * threads), 1, most);
}

/// Sums the strips, and calls store(strip's index, k, momentum's index, the lanes' values).
template <class Store>
void project(Factors const& factors, StandingWaves const& waves, std::vector<Strip> const& strips,
             int threads, Store const& store) {
  std::size_t const together = strips_together(strips.size(), threads, most_strips_together);
  in_parallel(threads, (strips.size() + together - 1) / together, [&](std::size_t task) {
    std::size_t const first = task * together;
    std::size_t const count = std::min(together, strips.size() - first);
    auto const sums = sum_strips(factors, waves, std::span(strips).subspan(first, count));
    double const* row = sums.data();
    for (std::size_t index = first; index < first + count; ++index) {
      for (std::size_t k = strips[index].begin; k < strips[index].end; ++k) {
        for (std::size_t p = 0; p < waves.terms.size(); ++p) {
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

class HostElementals final : public ElementalKernels {
 public:
  HostElementals(ElementalSizes const& sizes, int threads);

  void load(std::span<Complex const> slice) override;
  void load(std::span<gauge::SiteLinks const> links) override {
    links_.assign(links.begin(), links.end());
  }
  void step(LinkStep const& step, std::size_t from, std::size_t to, bool adds) override;
  std::vector<double> residuals(std::size_t field) override;
  void mesons(std::size_t field, std::span<MesonSum const> sums, bool upper_only) override;
  void baryons(std::array<std::size_t, 3> const& fields, BaryonLayout const& layout,
               std::span<Triple const> momenta, std::span<Complex> result) override;

 private:
  void mesons_at_rest(Factors const& factors, MesonSum const& sum, bool upper_only);
  void baryons_at_rest(Factors const& factors, std::span<Strip const> strips,
                       std::span<Complex> result);
  [[nodiscard]] double* data(std::size_t field) { return fields_[field].data() + width; }

  gauge::Lattice lattice_;
  std::size_t vectors_, stride_;
  int threads_;
  std::vector<AlignedDoubles> fields_;
  std::vector<gauge::SiteLinks> links_;
  std::vector<SumAtRest> at_rest_;  // of each thread
  std::vector<std::vector<Complex>> planes_;
};

// Rows of an odd number of cache lines spread over all sets of the cache.
HostElementals::HostElementals(ElementalSizes const& sizes, int threads)
    : lattice_(sizes.lattice, 1),
      vectors_(sizes.vectors),
      stride_(((vectors_ + cache_line - 1) / cache_line | 1U) * cache_line),
      threads_(threads),
      at_rest_(threads, SumAtRest(vectors_)),
      planes_(sizes.lattice[2]) {
  for (std::size_t k = 0; k < sizes.fields; ++k)
    fields_.emplace_back(stride_ * colour_rows * lattice_.sites() + 2 * width);
}

void HostElementals::load(std::span<Complex const> slice) {
  constexpr std::size_t block = 384;
  std::size_t const rows = std::size_t{colour_rows} * lattice_.sites();
  auto const* const in = reinterpret_cast<double const*>(slice.data());
  double* const out = data(0);
  in_parallel(threads_, (rows + block - 1) / block, [&](std::size_t task) {
    for (std::size_t first = 0; first < vectors_; first += cache_line) {
      std::size_t const last = std::min(vectors_, first + cache_line);
      for (std::size_t row = task * block; row < std::min(rows, (task + 1) * block); ++row) {
        for (std::size_t i = first; i < last; ++i) out[row * stride_ + i] = in[i * rows + row];
      }
    }
  });
}

// Each task goes along the axis, so that a site is still in the cache when it is needed again.
void HostElementals::step(LinkStep const& step, std::size_t from, std::size_t to, bool adds) {
  auto const [lx, ly, lz] = lattice_.extents();
  std::size_t const site_size = colour_rows * stride_;
  bool const along_z = step.axis == 2;
  in_parallel(threads_, along_z ? ly : lz, [&, length = lx, rows = ly, planes = lz](int task) {
    for (int line = 0; line < (along_z ? planes : rows); ++line) {
      int const first = length * (along_z ? line * rows + task : task * rows + line);
      for (int site = first; site < first + length; ++site) {
        int const before = lattice_.down(site, step.axis);
        step_site(
            {links_[site][step.axis], step.forward,
             data(from) + lattice_.up(site, step.axis) * site_size},
            {adjoint(links_[before][step.axis]), step.backward, data(from) + before * site_size},
            stride_, adds, data(to) + site * site_size);
      }
    }
  });
}

std::vector<double> HostElementals::residuals(std::size_t field) {
  std::size_t const planes = lattice_.extents()[2];
  std::size_t const colours = 3 * lattice_.sites() / planes;
  auto const sum_planes = [&](std::vector<double> const& shifts) {
    std::vector<double> sums(planes * shifts.size());
    in_parallel(threads_, planes, [&](std::size_t z) {
      std::size_t const first = 2 * z * colours * stride_;
      sum_residuals(data(0) + first, data(field) + first, stride_, colours, shifts.data(),
                    &sums[z * shifts.size()]);
    });
    for (std::size_t k = shifts.size(); k < sums.size(); ++k) sums[k % shifts.size()] += sums[k];
    sums.resize(shifts.size());
    return sums;
  };
  auto const sums = sum_planes(sum_planes(std::vector<double>(3 * stride_)));
  std::vector<double> norms(vectors_);
  for (std::size_t i = 0; i < vectors_; ++i) norms[i] = std::sqrt(sums[2 * stride_ + i]);
  return norms;
}

// Threads take planes, so each reads its part of the fields once.
void HostElementals::mesons_at_rest(Factors const& factors, MesonSum const& sum, bool upper_only) {
  std::size_t const n = vectors_;
  std::size_t const sites = lattice_.sites() / lattice_.extents()[2];
  for (std::size_t begin = 0; begin < n; begin += most_rights_at_rest) {
    std::size_t const end = std::min(n, begin + most_rights_at_rest);
    std::size_t const lefts = upper_only ? end : n;
    std::vector<Strip> strips;
    for (std::size_t i = 0; i < lefts; i += width)
      strips.push_back({i, 0, upper_only ? std::max(begin, i) : begin, end});
    in_parallel(threads_, planes_.size(), [&](std::size_t z, std::size_t thread) {
      Factors own = factors;
      own.advance(z * sites);
      at_rest_[thread](own, sites, strips, begin, planes_[z]);
    });
    in_parallel(threads_, lefts, [&](std::size_t i) {
      for (auto const& plane : planes_) {
        for (std::size_t k = begin; k < end; ++k)
          sum.matrix[i * n + k] += sum.coefficient * plane[i * (end - begin) + k - begin];
      }
    });
  }
}

void HostElementals::baryons_at_rest(Factors const& factors, std::span<Strip const> strips,
                                     std::span<Complex> result) {
  auto const& layout = factors.layout;
  std::size_t const together = strips_together(strips.size(), threads_, 2 * most_strips_together);
  in_parallel(threads_, (strips.size() + together - 1) / together,
              [&](std::size_t task, std::size_t thread) {
                std::size_t const first = task * together;
                auto const own = strips.subspan(first, std::min(together, strips.size() - first));
                std::size_t const begin = own.front().begin / cache_line * cache_line;
                std::vector<Complex> sums;
                at_rest_[thread](factors, lattice_.sites(), own, begin, sums);
                for (std::size_t k = own.front().begin; k < vectors_; ++k) {
                  std::size_t const end =
                      std::min((first + own.size()) * width, layout.pairs_with(k));
                  for (std::size_t pair = first * width; pair < end; ++pair)
                    result[layout.start_of(k) + pair] =
                        sums[(pair - first * width) * (vectors_ - begin) + k - begin];
                }
              });
}

void HostElementals::mesons(std::size_t field, std::span<MesonSum const> sums, bool upper_only) {
  Factors const factors{data(0), nullptr, data(field), stride_};
  if (sums.size() == 1 && sums.front().momentum == Triple{})
    return mesons_at_rest(factors, sums.front(), upper_only);
  std::size_t const n = vectors_;
  std::vector<Strip> strips;
  for (std::size_t i = 0; i < n; i += width) {
    for (std::size_t k = upper_only ? i : 0; k < n; k += width)
      strips.push_back({i, 0, k, std::min(n, k + width)});
  }
  std::vector<Triple> momenta(sums.size());
  std::ranges::transform(sums, momenta.begin(), &MesonSum::momentum);
  project(factors, {lattice_.extents(), momenta}, strips, threads_,
          [&](std::size_t strip, std::size_t k, std::size_t p, auto const& values) {
            std::size_t const first = strips[strip].first;
            for (std::size_t i = first; i < std::min(first + width, n); ++i)
              sums[p].matrix[i * n + k] += sums[p].coefficient * values[i - first];
          });
}

// Each k needs the pairs from the first on, so few lanes are wasted.
void HostElementals::baryons(std::array<std::size_t, 3> const& fields, BaryonLayout const& layout,
                             std::span<Triple const> momenta, std::span<Complex> result) {
  std::vector<Strip> strips;
  for (std::size_t j = 0; j < vectors_ && layout.lowest_third(j) < vectors_; ++j) {
    for (std::size_t i = 0; i < layout.firsts(j); ++i) {
      if ((layout.pairs_before(j) + i) % width == 0)
        strips.push_back({i, j, layout.lowest_third(j), vectors_});
    }
  }
  Factors const factors{data(fields[0]), data(fields[1]), data(fields[2]), stride_, layout};
  if (momenta.size() == 1 && momenta.front() == Triple{})
    return baryons_at_rest(factors, strips, result);
  project(factors, {lattice_.extents(), momenta}, strips, threads_,
          [&](std::size_t strip, std::size_t k, std::size_t p, auto const& values) {
            std::size_t const pair = strip * width;
            std::copy_n(values.begin(), std::min(width, layout.pairs_with(k) - pair),
                        &result[p * layout.size() + layout.start_of(k) + pair]);
          });
}
}  // namespace

std::unique_ptr<ElementalKernels> make_host_elementals(ElementalSizes const& sizes, int threads) {
  return std::make_unique<HostElementals>(sizes, threads);
}
}  // namespace quarkloom::kernels
