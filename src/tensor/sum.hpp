// tensor/sum.hpp: sparse tables of coefficients, known at plan time. One type serves for spin
// tensors (an index holds spins) and for sums over momenta (an index holds labels).
#pragma once
#include <array>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "core/complex.hpp"

namespace quarkloom::tensor {
inline constexpr int max_vertices = 16;

/// One value per position. 0 marks a position that the table does not have.
using Index = std::array<std::uint16_t, max_vertices>;

/// With 0 at all other positions.
[[nodiscard]] constexpr Index restricted(Index index, unsigned positions) {
  for (unsigned k = 0; k < max_vertices; ++k) {
    if ((positions >> k & 1U) == 0) index[k] = 0;
  }
  return index;
}

/// For a sum over things that are known by one large number.
[[nodiscard]] constexpr Index index_of(std::uint32_t number) {
  return {static_cast<std::uint16_t>(number >> 16U), static_cast<std::uint16_t>(number)};
}
[[nodiscard]] constexpr std::uint32_t number_in(Index const& index) {
  return std::uint32_t{index[0]} << 16U | index[1];
}

struct SumEntry {
  Index index{};
  Complex value;
};
using Sum = std::vector<SumEntry>;

[[nodiscard]] inline Complex conjugate_if(bool conjugate, Complex value) {
  return conjugate ? std::conj(value) : value;
}

/// Adds up coefficients, and tells a true cancellation from a small result.
class Tally {
 public:
  void add(Complex value) {
    total_ += value;
    magnitude_ += size_of(value);
  }
  [[nodiscard]] bool cancels() const {
    return size_of(total_) <= 1e-14 * magnitude_ && std::isfinite(magnitude_);
  }
  [[nodiscard]] Complex total() const { return total_; }

  [[nodiscard]] static double size_of(Complex z) { return std::abs(z.real()) + std::abs(z.imag()); }

 private:
  Complex total_;
  double magnitude_ = 0;
};

/// Sorts by index, merges equal indices and drops what cancels.
void tidy(Sum& sum);

/// Divides a tidy, non-empty sum by its first value, and returns that value.
Complex normalise(Sum& sum);

[[nodiscard]] inline bool equal_to_rounding(Complex a, Complex b) {
  return Tally::size_of(a - b) <= 1e-14 * Tally::size_of(a);
}

/// Folds a coefficient into a hash, nearly always alike for those that differ by rounding alone.
[[nodiscard]] std::uint64_t mix_value(std::uint64_t hash, Complex value);

/// Nearly always equal for normalised sums that differ by rounding alone.
[[nodiscard]] std::uint64_t hash_of(Sum const& sum);

using SumId = std::uint32_t;
struct ScaledSum {
  SumId id = 0;
  Complex scale;
};

/// Gives proportional sums one id. References to its sums stay valid.
class SumTable {
 public:
  /// `sum` must be tidy and not empty. It equals `scale` times the stored sum.
  ScaledSum intern(Sum sum);
  [[nodiscard]] Sum const& operator[](SumId id) const { return sums_[id]; }

 private:
  std::deque<Sum> sums_;
  std::unordered_multimap<std::uint64_t, SumId> by_hash_;
};
}  // namespace quarkloom::tensor
