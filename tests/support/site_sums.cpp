#include "support/site_sums.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace quarkloom::support {
namespace {
Complex overlap(Complex const* a, Complex const* b, std::size_t size) {
  Complex sum = 0;
  for (std::size_t k = 0; k < size; ++k) sum += std::conj(a[k]) * b[k];
  return sum;
}

Complex determinant(Complex const* u, Complex const* v, Complex const* w) {
  return u[0] * (v[1] * w[2] - v[2] * w[1]) + u[1] * (v[2] * w[0] - v[0] * w[2]) +
         u[2] * (v[0] * w[1] - v[1] * w[0]);
}

std::vector<Complex> phases(std::array<int, 3> const& lattice, physics::Momentum p) {
  std::vector<Complex> values;
  for (int z = 0; z < lattice[2]; ++z) {
    for (int y = 0; y < lattice[1]; ++y) {
      for (int x = 0; x < lattice[0]; ++x) {
        double const turns =
            1.0 * p[0] * x / lattice[0] + 1.0 * p[1] * y / lattice[1] + 1.0 * p[2] * z / lattice[2];
        values.push_back(std::polar(1.0, -2 * std::numbers::pi * turns));
      }
    }
  }
  return values;
}
}  // namespace

formats::EigenvectorData random_eigenvectors(formats::EigenvectorShape const& shape,
                                             unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  formats::EigenvectorData data{shape, std::vector<Complex>(shape.nt * shape.slice_size())};
  for (auto& value : data.values) value = {normal(random), normal(random)};
  std::size_t const size = shape.vector_size();
  for (int index = 0; index < shape.nt * shape.vectors; ++index) {
    Complex* const vector = &data.values[index * size];
    for (auto const* other = vector - index % shape.vectors * size; other < vector; other += size) {
      Complex const share = overlap(other, vector, size);
      for (std::size_t k = 0; k < size; ++k) vector[k] -= share * other[k];
    }
    double const norm = std::sqrt(overlap(vector, vector, size).real());
    for (std::size_t k = 0; k < size; ++k) vector[k] /= norm;
  }
  return data;
}

std::vector<Complex> sum_over_sites(formats::EigenvectorData const& data,
                                    physics::Elemental const& elemental) {
  std::size_t const n = data.shape.vectors;
  std::size_t const entries = n * n * (elemental.rank == 3 ? n : 1);
  auto const phase = phases(data.shape.lattice, elemental.momentum);
  std::vector<Complex> result(data.shape.nt * entries);
  for (std::size_t at = 0; at < result.size(); ++at) {
    for (std::size_t site = 0; site < phase.size(); ++site) {
      auto const v = [&](std::size_t index) {
        return &data.values[(at / entries * n + index % n) * data.shape.vector_size() + 3 * site];
      };
      result[at] +=
          phase[site] * (elemental.rank == 3 ? determinant(v(at / n / n), v(at / n), v(at))
                                             : overlap(v(at / n), v(at), 3));
    }
  }
  return result;
}
}  // namespace quarkloom::support
