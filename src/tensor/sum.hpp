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
