// Every call of the CUDA runtime and of cuBLAS.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <stdexcept>

#include "kernels/contraction/vendor.hpp"

namespace quarkloom::kernels {
namespace {
std::string describe(cudaError_t status) { return cudaGetErrorString(status); }
std::string describe(cublasStatus_t status) { return cublasGetStatusString(status); }

template <class Status>
void check(Status status, char const* call) {
  if (status != Status{})
    throw std::runtime_error(std::string(call) + " failed: " + describe(status));
}

/// For destructors, which must not throw.
template <class Status>
void warn(Status status, char const* call) {
  if (status != Status{})
    std::cerr << "quarkloom: " << call << " failed: " << describe(status) << '\n';
}

cublasOperation_t operation(tensor::Access access) {
  return std::array{CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}.at(static_cast<std::size_t>(access));
}

// Unlike std::complex, this type is aligned to 16 bytes.
cuDoubleComplex scalar(Complex z) { return make_cuDoubleComplex(z.real(), z.imag()); }

class CudaStream final : public Stream {
 public:
  CudaStream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    stream_.reset(stream);
    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas), "cublasCreate");
    blas_.reset(blas);
    check(cublasSetStream(blas, stream), "cublasSetStream");
  }

  void* native() override { return stream_.get(); }

  void copy(Copy const& copy) override {
    check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, stream_.get()),
          "cudaMemcpyAsync");
  }

  // In the default pointer mode, cuBLAS has read alpha and beta by the time that it returns.
  void multiply(GemmCall const& call, Complex const* a, Complex const* b, Complex* c) override {
    auto const alpha = scalar(call.alpha);
    auto const beta = scalar(call.beta);
    check(cublasZgemm(blas_.get(), operation(call.a_access), operation(call.b_access), call.m,
                      call.n, call.k, &alpha, reinterpret_cast<cuDoubleComplex const*>(a), call.lda,
                      reinterpret_cast<cuDoubleComplex const*>(b), call.ldb, &beta,
                      reinterpret_cast<cuDoubleComplex*>(c), call.ldc),
          "cublasZgemm");
  }

  void multiply(GemmCall const& call, double const* a, double const* b, double* c) override {
    double const alpha = call.alpha.real();
    double const beta = call.beta.real();
    check(cublasDgemm(blas_.get(), operation(call.a_access), operation(call.b_access), call.m,
                      call.n, call.k, &alpha, a, call.lda, b, call.ldb, &beta, c, call.ldc),
          "cublasDgemm");
  }

  void multiply_each(GemmCall const& call, Complex const* const* a, Complex const* const* b,
                     Complex* const* c, int count) override {
    auto const alpha = scalar(call.alpha);
    auto const beta = scalar(call.beta);
    check(cublasZgemmBatched(blas_.get(), operation(call.a_access), operation(call.b_access),
                             call.m, call.n, call.k, &alpha,
                             reinterpret_cast<cuDoubleComplex const* const*>(a), call.lda,
                             reinterpret_cast<cuDoubleComplex const* const*>(b), call.ldb, &beta,
                             reinterpret_cast<cuDoubleComplex* const*>(c), call.ldc, count),
          "cublasZgemmBatched");
  }

  // An optimised Kokkos does not check its launches, so a failed one shows only here.
  void synchronise() override {
    check(cudaGetLastError(), "a kernel launch");
    check(cudaStreamSynchronize(stream_.get()), "cudaStreamSynchronize");
  }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const {
      warn(cudaStreamDestroy(stream), "cudaStreamDestroy");
    }
    void operator()(cublasHandle_t blas) const { warn(cublasDestroy(blas), "cublasDestroy"); }
  };

  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> stream_;
  std::unique_ptr<std::remove_pointer_t<cublasHandle_t>, Destroy> blas_;
};

class CudaVendor final : public Vendor {
 public:
  explicit CudaVendor(int turn) {
    int count = 0;
    check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
    index_ = turn % std::max(count, 1);
    select();
    check(cudaGetDeviceProperties(&properties_, index_), "cudaGetDeviceProperties");
    if (properties_.unifiedAddressing == 0)
      throw std::runtime_error("it has no unified addressing");
  }

  [[nodiscard]] std::string name() const override { return properties_.name; }
  [[nodiscard]] std::string address() const override {
    return {std::begin(properties_.uuid.bytes), std::end(properties_.uuid.bytes)};
  }
  [[nodiscard]] int index() const override { return index_; }

  [[nodiscard]] std::size_t free_bytes() const override {
    select();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
  }

  Storage allocate(std::size_t bytes) override {
    select();
    void* start = nullptr;
    check(cudaMalloc(&start, bytes), "cudaMalloc");
    return {static_cast<std::byte*>(start), [](std::byte* at) { warn(cudaFree(at), "cudaFree"); }};
  }

  Storage allocate_pinned(std::size_t bytes) override {
    select();
    void* start = nullptr;
    check(cudaHostAlloc(&start, bytes, cudaHostAllocPortable | cudaHostAllocMapped),
          "cudaHostAlloc");
    return {static_cast<std::byte*>(start),
            [](std::byte* at) { warn(cudaFreeHost(at), "cudaFreeHost"); }};
  }

  std::unique_ptr<Stream> make_stream() override {
    select();
    return std::make_unique<CudaStream>();
  }

 private:
  /// Each thread has a current device of its own.
  void select() const { check(cudaSetDevice(index_), "cudaSetDevice"); }

  int index_ = 0;
  cudaDeviceProp properties_{};
};
}  // namespace

std::unique_ptr<Vendor> make_cuda_vendor(int turn) {
  try {
    return std::make_unique<CudaVendor>(turn);
  } catch (std::runtime_error const& error) {
    throw std::runtime_error(
        std::string("this build needs a GPU, and found no usable one (") + error.what() +
        ")\n  fix: run it on a GPU node, check CUDA_VISIBLE_DEVICES, or build the cpu preset");
  }
}
}  // namespace quarkloom::kernels
