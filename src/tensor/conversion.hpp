// tensor/conversion.hpp: how a file's raw values become tensors, in a form that a GPU can carry
// out.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/complex.hpp"

namespace quarkloom::tensor {
inline constexpr std::size_t most_blocks = 16;

/// A real combination of blocks.
struct BlockSum {
  std::array<std::size_t, 4> blocks{};
  std::array<double, 4> weights{1};
  std::size_t terms = 1;
};

/// [block][row][column] in pinned memory, in the file's precision.
struct RawValues {
  Complex const* data = nullptr;
  bool single_precision = false;
  std::optional<Complex> fill;  // what the file holds where nothing was written
};

struct Conversion {
  enum class Symmetry : std::uint8_t {
    none,
    /// The result is the mean of `own` and `mirror_sign` times the adjoint of `mirror`, as matrices
    /// of blocks.
    adjoint,
    /// One block of columns^3 values, of which the totally antisymmetric part is kept.
    antisymmetric,
  };

  Symmetry symmetry{};
  RawValues own, mirror;  // may be the same
  std::size_t spins = 1;  // there are spins^2 blocks
  std::size_t rows = 0, columns = 0;
  std::array<BlockSum, most_blocks> sums;  // for each block of the result
  std::array<Complex*, most_blocks>
      results{};     // on the device; null for a block that is not needed
  double noise = 0;  // see Survey
  double mirror_sign = 1;

  [[nodiscard]] std::size_t size() const { return spins * spins * rows * columns; }
};

/// What a conversion saw of its raw values.
struct Survey {
  double norm = 0, mirror_norm = 0;  // sums of |x|^2
  double miss = 0;                   // that of own - mirror^dagger, or of what was removed
  /// How often a value was zero, the fill value, or equal to the next, or a block's last two rows
  /// agreed in a column. In an antisymmetric tensor: zeros at three distinct indices, and values
  /// above Conversion::noise at the others.
  double oddities = 0;
};

class Converter {
 public:
  Converter() = default;
  Converter(Converter const&) = delete;
  Converter& operator=(Converter const&) = delete;
  virtual ~Converter() = default;

  /// Returns when the results are written. Leaves the raw values as they are.
  virtual Survey convert(Conversion const& conversion) = 0;
};
}  // namespace quarkloom::tensor
