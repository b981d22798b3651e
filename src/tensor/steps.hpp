// tensor/steps.hpp: how dense tensors are stored, and the three things that are done with them.
#pragma once
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace quarkloom::tensor {
inline constexpr int max_rank = 8;

/// Row-major. A tensor that is antisymmetric in axes `packed` and `packed + 1` may store them as
/// one axis, which runs over the pairs i < j in order.
struct Layout {
  std::int8_t rank = 0;
  std::int8_t packed = -1;
  std::array<std::uint32_t, max_rank> extents{};  // 0 from `rank` on

  auto operator<=>(Layout const&) const = default;
};

/// With one extent for all axes.
[[nodiscard]] constexpr Layout cube(int rank, std::size_t extent) {
  Layout layout{static_cast<std::int8_t>(rank)};
  for (int axis = 0; axis < rank; ++axis) layout.extents[axis] = extent;
  return layout;
}

[[nodiscard]] constexpr std::size_t count_elements(Layout const& layout) {
  std::size_t count = 1;
  for (int axis = 0; axis < layout.rank; ++axis) {
    std::size_t const extent = layout.extents[axis];
    count *= axis == layout.packed ? extent * (extent - 1) / 2 : extent;
    if (axis == layout.packed) ++axis;
  }
  return count;
}

/// How a matrix product reads an operand: the three ways that every BLAS offers.
enum class Access : std::uint8_t { plain, transposed, adjoint };

/// The result is rows x columns.
struct ProductShape {
  std::size_t rows = 0, columns = 0, inner = 0;

  auto operator<=>(ProductShape const&) const = default;
};

/// How a linear combination reads an operand.
struct Reordering {
  std::array<std::uint8_t, max_rank> axes{};  // the operand's axis for each axis of the result
  std::int8_t packed = -1;                    // the operand's
  bool conjugate = false;
};

[[nodiscard]] constexpr Reordering as_it_is(Layout const& layout) {
  return {{0, 1, 2, 3, 4, 5, 6, 7}, layout.packed};
}
}  // namespace quarkloom::tensor
