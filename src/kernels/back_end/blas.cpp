#include "kernels/back_end/blas.hpp"

#include <omp.h>

#include <array>

// The Fortran interface is the one that every BLAS has. The last arguments are string lengths.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dgemm_(char const*, char const*, int const*, int const*, int const*, double const*,
            double const*, int const*, double const*, int const*, double const*, double*,
            int const*, std::size_t, std::size_t);
void zgemm_(char const*, char const*, int const*, int const*, int const*, quarkloom::Complex const*,
            quarkloom::Complex const*, int const*, quarkloom::Complex const*, int const*,
            quarkloom::Complex const*, quarkloom::Complex*, int const*, std::size_t, std::size_t);
[[gnu::weak]] void openblas_set_num_threads(int);
}
// NOLINTEND(readability-identifier-naming)

namespace quarkloom::kernels {
namespace {
/// A row-major product is the column-major one of the transposes, in the other order.
template <class Number, class Routine>
void call(Routine routine, tensor::ProductShape shape, Number alpha, Matrix<Number> a,
          Matrix<Number> b, Number beta, Number* result, std::size_t stride) {
  auto const letter = [](tensor::Access access) { return "NTC"[static_cast<int>(access)]; };
  char const a_access = letter(a.access);
  char const b_access = letter(b.access);
  auto const [m, n, k, lda, ldb, ldc] =
      std::array{int(shape.rows), int(shape.columns), int(shape.inner),
                 int(a.stride),   int(b.stride),      int(stride)};
  routine(&b_access, &a_access, &n, &m, &k, &alpha, b.data, &ldb, a.data, &lda, &beta, result, &ldc,
          1, 1);
}
}  // namespace

void gemm(tensor::ProductShape shape, Matrix<double> a, Matrix<double> b, bool accumulate,
          double* result, std::size_t stride) {
  call<double>(dgemm_, shape, 1, a, b, accumulate ? 1 : 0, result, stride);
}

void gemm(tensor::ProductShape shape, Complex coefficient, Matrix<Complex> a, Matrix<Complex> b,
          bool accumulate, Complex* result, std::size_t stride) {
  call<Complex>(zgemm_, shape, coefficient, a, b, accumulate ? 1 : 0, result, stride);
}

void keep_blas_on_this_thread() {
  omp_set_num_threads(1);
  // OpenBLAS built on pthreads ignores OpenMP's setting.
  if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
}
}  // namespace quarkloom::kernels
