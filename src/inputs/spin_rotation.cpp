#include "inputs/spin_rotation.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>

#include "core/vector_units.hpp"
#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
// This many values of all 16 blocks stay in cache while each is used up to five times.
constexpr std::size_t strip = 256;

template <class Real>
[[gnu::always_inline]] inline void add_blocks_of(tensor::BlockSum const& sum,
                                                 std::complex<Real> const* in, std::size_t stride,
                                                 std::span<Complex> out) {
  auto const block = [&](std::size_t term) {
    return reinterpret_cast<Real const*>(in + sum.blocks[term] * stride);
  };
  auto* const y = reinterpret_cast<double*>(out.data());
  std::size_t const size = 2 * out.size();
  auto const [w0, w1, w2, w3] = sum.weights;
  auto const [x0, x1, x2, x3] = std::array{block(0), block(1), block(2), block(3)};
  if (sum.terms == 1) {
    for (std::size_t k = 0; k < size; ++k) y[k] = w0 * x0[k];
  } else {
    for (std::size_t k = 0; k < size; ++k) y[k] = w0 * x0[k] + w1 * x1[k] + w2 * x2[k] + w3 * x3[k];
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT void add_blocks(tensor::BlockSum const& sum, Complex const* in,
                                               std::size_t stride, std::span<Complex> out) {
  add_blocks_of(sum, in, stride, out);
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT void add_single_blocks(tensor::BlockSum const& sum,
                                                      std::complex<float> const* in,
                                                      std::size_t stride, std::span<Complex> out) {
  add_blocks_of(sum, in, stride, out);
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT bool are_finite(float const* values, std::size_t count) {
  constexpr std::uint32_t exponent = 0x7f800000;
  std::uint32_t largest = 0;
  for (std::size_t k = 0; k < count; ++k)
    largest = std::max(largest, std::bit_cast<std::uint32_t>(values[k]) & exponent);
  return largest != exponent;
}
}  // namespace

physics::SpinMatrix SpinRotation::matrix(physics::GammaBasis basis, bool reflects_time) {
  auto rotation = physics::to_dirac_pauli(basis);
  if (reflects_time) rotation = physics::gamma(4) * physics::gamma(5) * rotation;
  return rotation;
}

SpinRotation::SpinRotation(physics::GammaBasis basis, bool reflects_time) {
  auto const rotation = matrix(basis, reflects_time);
  auto const left = physics::gamma(5) * rotation;
  for (int to = 0; to < spins * spins; ++to) {
    auto& [blocks, weights, terms] = sums_.at(to);
    terms = 0;
    for (int from = 0; from < spins * spins; ++from) {
      Complex const weight =
          left(to / spins, from / spins) * std::conj(rotation(to % spins, from % spins));
      if (weight == 0.0) continue;
      if (weight.imag() != 0) throw std::logic_error("the change of spin basis is not real");
      blocks.at(terms) = from;
      weights.at(terms++) = weight.real();
    }
  }
}

double SpinRotation::apply(std::span<Complex const> in, std::span<Complex* const> out) const {
  std::size_t const size = in.size() / spin_blocks;
  double norm = 0;
  for (std::size_t first = 0; first < size; first += strip) {
    std::size_t const count = std::min(strip, size - first);
    for (std::size_t b = 0; b < spin_blocks; ++b) {
      norm += squared_norm(in.subspan(b * size + first, count));
    }
    for (std::size_t b = 0; b < spin_blocks; ++b) {
      if (out[b] != nullptr) add_blocks(sums_[b], &in[first], size, {out[b] + first, count});
    }
  }
  return norm;
}

bool SpinRotation::apply(std::span<std::complex<float> const> in,
                         std::span<Complex* const> out) const {
  std::size_t const size = in.size() / spin_blocks;
  for (std::size_t first = 0; first < size; first += strip) {
    for (std::size_t b = 0; b < spin_blocks; ++b) {
      if (out[b] != nullptr)
        add_single_blocks(sums_[b], &in[first], size,
                          {out[b] + first, std::min(strip, size - first)});
    }
  }
  return are_finite(reinterpret_cast<float const*>(in.data()), 2 * in.size());
}

double SpinRotation::apply_in_place(std::span<Complex> blocks) const {
  std::size_t const size = blocks.size() / spin_blocks;
  std::array<Complex, spin_blocks * strip> copy;
  double norm = 0;
  for (std::size_t first = 0; first < size; first += strip) {
    std::size_t const count = std::min(strip, size - first);
    for (std::size_t b = 0; b < spin_blocks; ++b) {
      std::copy_n(&blocks[b * size + first], count, &copy[b * count]);
    }
    norm += squared_norm(std::span(copy).first(spin_blocks * count));
    for (std::size_t b = 0; b < spin_blocks; ++b) {
      add_blocks(sums_[b], copy.data(), count, blocks.subspan(b * size + first, count));
    }
  }
  return norm;
}
}  // namespace quarkloom::inputs
