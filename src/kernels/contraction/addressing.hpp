// kernels/contraction/addressing.hpp: how a linear combination finds its operands' elements, in a
// form that a device can read.
#pragma once
#include <cstddef>

#include "kernels/back_end/back_end.hpp"
#include "kernels/contraction/work.hpp"

namespace quarkloom::kernels {
/// The position of i < j among all such pairs.
template <class Integer>
QUARKLOOM_BODY Integer pair_index(Integer i, Integer j, Integer extent) {
  return i * (2 * extent - i - 3) / 2 + j - 1;
}

/// How a tensor's elements are found from the coordinates of a combination's result.
struct Addressing {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array cannot be indexed on a device
  Offset strides[tensor::max_rank] = {};  // by axis of the result; 0 for a packed axis
  int first = -1, second = -1;            // the result's axes that the tensor has packed
  Offset pair_stride = 0, pair_extent = 0;
};

struct Source {
  double const* data;
  double re, im;  // the coefficient
  double sign_of_im;
  Addressing addressing;
};

/// For an operand that is read into a result with this layout.
inline Addressing addressing_of(tensor::Reordering const& reordering,
                                tensor::Layout const& layout) {
  Addressing result;
  Offset stride = 1;
  for (int own = layout.rank - 1; own >= 0; --own) {
    int axis = 0;
    while (reordering.axes[axis] != own) ++axis;
    Offset const extent = layout.extents[axis];
    if (own == reordering.packed) {
      result.first = axis;
      result.pair_stride = stride;
      result.pair_extent = extent;
      stride *= extent * (extent - 1) / 2;
    } else if (reordering.packed >= 0 && own == reordering.packed + 1) {
      result.second = axis;
    } else {
      result.strides[axis] = stride;
      stride *= extent;
    }
  }
  return result;
}

inline Addressing addressing_of(tensor::Layout const& layout) {
  return addressing_of(tensor::as_it_is(layout), layout);
}

inline Source source_of(Addend const& addend, tensor::Layout const& layout) {
  return {reinterpret_cast<double const*>(addend.operand), addend.coefficient.real(),
          addend.coefficient.imag(), addend.reordering.conjugate ? -1.0 : 1.0,
          addressing_of(addend.reordering, layout)};
}
}  // namespace quarkloom::kernels
