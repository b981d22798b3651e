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

/// forward U(x) v(x + d) + backward U(x - d)^dagger v(x - d), for each vector.
formats::EigenvectorData hopped(formats::EigenvectorData const& data,
                                gauge::GaugeField const& field, int axis, Complex forward,
                                Complex backward) {
  auto result = data;
  int const sites = field.lattice.slice_sites();
  for (int at = 0; at < std::ssize(data.values); ++at) {
    int const vector = at / 3 / sites;
    int const site = vector / data.shape.vectors * sites + at / 3 % sites;
    int const before = field.lattice.down(site, axis);
    auto const v = [&](int other, int c) {
      return data.values[3 * (vector * sites + other % sites) + c];
    };
    result.values[at] = 0;
    for (int c = 0; c < 3; ++c) {
      result.values[at] +=
          forward * field.links[site][axis](at % 3, c) * v(field.lattice.up(site, axis), c) +
          backward * std::conj(field.links[before][axis](c, at % 3)) * v(before, c);
    }
  }
  return result;
}

/// With a set of vectors for each index. A meson has the last two.
std::vector<Complex> sum_factors(std::array<formats::EigenvectorData, 3> const& factors,
                                 physics::Elemental const& elemental) {
  auto const& shape = factors[0].shape;
  std::size_t const n = shape.vectors;
  std::size_t const entries = n * n * (elemental.rank == 3 ? n : 1);
  auto const phase = phases(shape.lattice, elemental.momentum);
  std::vector<Complex> result(shape.nt * entries);
  for (std::size_t at = 0; at < result.size(); ++at) {
    for (std::size_t site = 0; site < phase.size(); ++site) {
      auto const v = [&](int factor, std::size_t index) {
        return &factors.at(factor)
                    .values[(at / entries * n + index % n) * shape.vector_size() + 3 * site];
      };
      result[at] +=
          phase[site] * (elemental.rank == 3 ? determinant(v(0, at / n / n), v(1, at / n), v(2, at))
                                             : overlap(v(1, at / n), v(2, at), 3));
    }
  }
  return result;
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
  return sum_factors({data, data, data}, elemental);
}

std::vector<Complex> sum_over_sites(formats::EigenvectorData const& data,
                                    gauge::GaugeField const& field,
                                    physics::Elemental const& elemental) {
  std::array factors{data, data, data};
  std::size_t quark = elemental.rank == 2 ? 2 : 0;
  for (char const letter : elemental.name) {
    if (letter == '_') ++quark;
    int const axis = letter - 'x';
    if (axis < 0) continue;
    Complex const twist = std::polar(
        1.0, 2 * std::numbers::pi * elemental.momentum.at(axis) / data.shape.lattice.at(axis));
    auto& vectors = factors.at(quark);
    vectors = elemental.rank == 2
                  ? hopped(vectors, field, axis, -1.0 - std::conj(twist), 1.0 + twist)
                  : hopped(vectors, field, axis, 1, -1);
  }
  return sum_factors(factors, elemental);
}

gauge::GaugeField random_links(gauge::Extents const& lattice, int nt, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal(0, 0.4);
  gauge::GaugeField field(lattice, nt);
  for (auto& site : field.links) {
    for (auto& link : site) {
      for (auto& entry : link.entries) entry += Complex{normal(random), normal(random)};
      link = gauge::unitarised(link);
    }
  }
  return field;
}
}  // namespace quarkloom::support
