#include "sample/laplacian.hpp"

#include <gmock/gmock.h>

#include <span>

#include "sample/fields.hpp"

namespace quarkloom::sample::laplacian_tests {
namespace {
using Vector = std::span<Complex const>;
constexpr int slice = 1;

Complex dot(Vector a, Vector b) {
  Complex sum;
  for (std::size_t k = 0; k < a.size(); ++k) sum += std::conj(a[k]) * b[k];
  return sum;
}

std::vector<Complex> negative_laplacian(gauge::GaugeField const& field, Vector v) {
  int const volume = field.lattice.slice_sites();
  std::vector<Complex> result(v.size());
  for (int x = 0; x < volume; ++x) {
    for (int mu = 0; mu < 3; ++mu) {
      auto const& link = field.links[slice * volume + x][mu];
      int const y = field.lattice.up(x, mu);
      for (int a = 0; a < 3; ++a) {
        result[3 * x + a] += 2.0 * v[3 * x + a];
        for (int b = 0; b < 3; ++b) {
          result[3 * x + a] -= link(a, b) * v[3 * y + b];
          result[3 * y + b] -= std::conj(link(a, b)) * v[3 * x + a];
        }
      }
    }
  }
  return result;
}

/// Checks that the modes are orthonormal eigenvectors.
std::vector<double> eigenvalues(gauge::GaugeField const& field, int count) {
  auto const modes = lowest_modes(field, slice, count);
  std::size_t const size = modes.size() / count;
  auto const mode = [&](int i) { return Vector(modes).subspan(i * size, size); };
  std::vector<double> values;
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j <= i; ++j) {
      EXPECT_LT(std::abs(dot(mode(i), mode(j)) - (i == j ? 1.0 : 0.0)), 1e-13);
    }
    auto image = negative_laplacian(field, mode(i));
    values.push_back(dot(mode(i), image).real());
    for (std::size_t k = 0; k < size; ++k) image[k] -= values.back() * mode(i)[k];
    EXPECT_LT(std::sqrt(dot(image, image).real()), 2e-12);
  }
  return values;
}

TEST(Laplacian, ModesAreTheLowestOrthonormalEigenvectors) {
  auto const field = test::rough_field();
  auto const few = eigenvalues(field, 7);
  auto many = eigenvalues(field, 96);
  EXPECT_TRUE(std::ranges::is_sorted(many));
  many.resize(few.size());
  EXPECT_THAT(few, testing::Pointwise(testing::DoubleNear(1e-12), many));
}

TEST(Laplacian, FreeModesFillTheirShells) {
  EXPECT_THAT(closed_shells(4), testing::ElementsAre(3, 21, 66, 126, 171, 189));
  // A unit of momentum adds 2 - 2 cos(2 pi / 4).
  std::vector<double> expected(3, 0);
  expected.resize(21, 2);
  expected.resize(66, 4);
  EXPECT_THAT(eigenvalues(gauge::GaugeField(4, 4), 66),
              testing::Pointwise(testing::DoubleNear(1e-12), expected));
}
}  // namespace
}  // namespace quarkloom::sample::laplacian_tests
