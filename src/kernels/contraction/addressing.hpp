// kernels/contraction/addressing.hpp: the arguments of the Kokkos kernels, in a form that a device
// can read.
#pragma once
#include <cstddef>

#include "kernels/back_end/back_end.hpp"
#include "kernels/contraction/work.hpp"

namespace quarkloom::kernels {
/// How a tensor's elements are found from the coordinates of a combination's result.
struct Addressing {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array cannot be indexed on a device
  Offset strides[tensor::max_rank] = {};  // by axis of the result; 0 for a packed axis
  int first = -1, second = -1;            // the result's axes that the tensor has packed
  Offset pair_stride = 0;
};

struct Source {
  double const* data;
  double re, im;  // the coefficient
  double sign_of_im;
  Addressing addressing;
};

inline Addressing addressing_of(tensor::Reordering const& reordering, int rank, Offset extent) {
  Addressing result;
  Offset stride = 1;
  for (int own = rank - 1; own >= 0; --own) {
    int axis = 0;
    while (reordering.axes[axis] != own) ++axis;
    if (own == reordering.packed) {
      result.first = axis;
      result.pair_stride = stride;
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

inline Addressing addressing_of(tensor::Layout layout, Offset extent) {
  return addressing_of(tensor::as_it_is(layout), layout.rank, extent);
}

inline Source source_of(Addend const& addend, int rank, Offset extent) {
  return {reinterpret_cast<double const*>(addend.operand), addend.coefficient.real(),
          addend.coefficient.imag(), addend.reordering.conjugate ? -1.0 : 1.0,
          addressing_of(addend.reordering, rank, extent)};
}

struct TraceSum {
  double re = 0, im = 0;
};
}  // namespace quarkloom::kernels
