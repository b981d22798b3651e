// Subspace iteration with a Chebyshev filter. Unlike Lanczos, it finds degenerate modes too.
#include "sample/laplacian.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <numbers>
#include <stdexcept>

#include "sample/pack.hpp"
#include "sample/random.hpp"

namespace quarkloom::sample {
namespace {
using Matrix = Eigen::MatrixXcd;
constexpr int lanes = 8;
using Columns = std::vector<Pack<double, lanes>>;  // [site, colour]

constexpr double diagonal = 6;
constexpr double highest_eigenvalue = 12;
constexpr double tolerance = 1e-12;
constexpr int filter_degree = 24;
constexpr int most_rounds = 100;

struct Slice {
  gauge::GaugeField const& field;
  int t;
};

/// out = factor (-Laplacian - shift) in - out
QUARKLOOM_PACKED_LOOP void recur(Slice const& slice, double factor, double shift, Columns const& in,
                                 Columns& out) {
  gauge::Lattice const& lattice = slice.field.lattice;
  auto const* links = &slice.field.links[slice.t * lattice.slice_sites()];
  for (int site = 0; site < lattice.slice_sites(); ++site) {
    QUARKLOOM_INDEPENDENT_LANES
    for (int lane = 0; lane < lanes; ++lane) {
#pragma GCC unroll 3
      for (int a = 0; a < gauge::colours; ++a) {
        Complex hops;
#pragma GCC unroll 9
        for (int k = 0; k < gauge::time_axis * gauge::colours; ++k) {
          int const mu = k / gauge::colours;
          int const b = k % gauge::colours;
          int const up = lattice.up(site, mu);
          int const down = lattice.down(site, mu);
          hops = plus_product(hops, links[site][mu](a, b), in[gauge::colours * up + b].get(lane));
          hops = plus_product(hops, std::conj(links[down][mu](b, a)),
                              in[gauge::colours * down + b].get(lane));
        }
        int const row = gauge::colours * site + a;
        out[row].set(lane,
                     factor * ((diagonal - shift) * in[row].get(lane) - hops) - out[row].get(lane));
      }
    }
  }
}

/// T_degree((-Laplacian - centre) / radius) times each column.
Matrix chebyshev(Slice const& slice, int degree, double centre, double radius, Matrix block) {
  for (int first = 0; first < block.cols(); first += lanes) {
    Columns now(block.rows());
    Columns before(block.rows());
    for (int row = 0; row < block.rows(); ++row) {
      for (int lane = 0; lane < lanes; ++lane) now[row].set(lane, block(row, first + lane));
    }
    for (int k = 0; k < degree; ++k) {
      recur(slice, (k == 0 ? 1 : 2) / radius, centre, now, before);
      now.swap(before);
    }
    for (int row = 0; row < block.rows(); ++row) {
      for (int lane = 0; lane < lanes; ++lane) block(row, first + lane) = now[row].get(lane);
    }
  }
  return block;
}

Matrix negative_laplacian(Slice const& slice, Matrix const& block) {
  return chebyshev(slice, 1, 0, 1, block);
}
}  // namespace

std::vector<Complex> lowest_modes(gauge::GaugeField const& field, int t, int vectors) {
  Slice const slice{field, t};
  // The spare columns open a gap between the wanted modes and those that the filter damps.
  int const columns = (vectors + std::max(lanes, vectors / 2) + lanes - 1) / lanes * lanes;
  Matrix block(gauge::colours * field.lattice.slice_sites(), columns);
  Random random{0};
  for (auto& entry : block.reshaped()) entry = {random.symmetric(), random.symmetric()};

  double cut = diagonal;
  for (int round = 0; round < most_rounds; ++round) {
    Eigen::HouseholderQR<Matrix> const filtered(chebyshev(slice, filter_degree,
                                                          (highest_eigenvalue + cut) / 2,
                                                          (highest_eigenvalue - cut) / 2, block));
    Matrix const basis = filtered.householderQ() * Matrix::Identity(block.rows(), columns);
    Eigen::SelfAdjointEigenSolver<Matrix> const ritz(
        Matrix(basis.adjoint() * negative_laplacian(slice, basis)));
    block = basis * ritz.eigenvectors();
    Matrix const residuals =
        negative_laplacian(slice, block) - block * ritz.eigenvalues().asDiagonal();
    if ((residuals.leftCols(vectors).colwise().norm().array() < tolerance).all()) {
      return {block.data(), block.data() + block.rows() * vectors};
    }
    cut = ritz.eigenvalues()[columns - 1];
  }
  throw std::runtime_error("the modes of the Laplacian did not converge");
}

std::vector<int> closed_shells(int extent) {
  auto const along = [&](int k) { return 2 - 2 * std::cos(2 * std::numbers::pi * k / extent); };
  std::vector<double> values(static_cast<std::size_t>(extent) * extent * extent);
  for (int k = 0; k < std::ssize(values); ++k) {
    values[k] = along(k % extent) + along(k / extent % extent) + along(k / (extent * extent));
  }
  std::ranges::sort(values);
  std::vector<int> counts;
  for (int k = 1; k < std::ssize(values); ++k) {
    if (values[k] - values[k - 1] > 1e-9) counts.push_back(gauge::colours * k);
  }
  return counts;
}
}  // namespace quarkloom::sample
