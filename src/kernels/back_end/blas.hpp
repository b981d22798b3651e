// kernels/back_end/blas.hpp: row-major matrix products on the calling thread, from any BLAS.
#pragma once
#include <cstddef>

#include "core/complex.hpp"
#include "tensor/steps.hpp"

namespace quarkloom::kernels {
template <class Number>
struct Matrix {
  Number const* data;
  std::size_t stride;  // between stored rows
  tensor::Access access;
};

/// result = a * b, or result += a * b.
void gemm(tensor::ProductShape shape, Matrix<double> a, Matrix<double> b, bool accumulate,
          double* result, std::size_t stride);
void gemm(tensor::ProductShape shape, Complex coefficient, Matrix<Complex> a, Matrix<Complex> b,
          bool accumulate, Complex* result, std::size_t stride);

/// Stops the BLAS from starting threads of its own for this thread's calls.
void keep_blas_on_this_thread();
}  // namespace quarkloom::kernels
