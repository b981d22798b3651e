// Every call of the CUDA runtime and of cuBLAS.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <stdexcept>

#include "kernels/contraction/gpu/vendor.hpp"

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

/// Each thread has a current device of its own.
void select(int gpu) { check(cudaSetDevice(gpu), "cudaSetDevice"); }

class CudaStream final : public Stream {
 public:
  explicit CudaStream(int gpu) : gpu_(gpu) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming),
          "cudaEventCreateWithFlags");
    done_.reset(event);
  }

  void enter() override { select(gpu_); }
  void* native() override { return stream_.get(); }

  void copy(Copy const& copy) override {
    check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, stream_.get()),
          "cudaMemcpyAsync");
  }

  // In the default pointer mode, cuBLAS has read alpha and beta by the time that it returns.
  void multiply(GemmCall const& call, Complex const* a, Complex const* b, Complex* c) override {
    auto const alpha = scalar(call.alpha);
    auto const beta = scalar(call.beta);
    check(cublasZgemm(blas(), operation(call.a_access), operation(call.b_access), call.m, call.n,
                      call.k, &alpha, reinterpret_cast<cuDoubleComplex const*>(a), call.lda,
                      reinterpret_cast<cuDoubleComplex const*>(b), call.ldb, &beta,
                      reinterpret_cast<cuDoubleComplex*>(c), call.ldc),
          "cublasZgemm");
  }

  void multiply(GemmCall const& call, double const* a, double const* b, double* c) override {
    double const alpha = call.alpha.real();
    double const beta = call.beta.real();
    check(cublasDgemm(blas(), operation(call.a_access), operation(call.b_access), call.m, call.n,
                      call.k, &alpha, a, call.lda, b, call.ldb, &beta, c, call.ldc),
          "cublasDgemm");
  }

  // An optimised Kokkos does not check its launches, so a failed one shows only here.
  // cudaStreamSynchronize would spin, on a core that a reader needs.
  void synchronise() override {
    check(cudaGetLastError(), "a kernel launch");
    check(cudaEventRecord(done_.get(), stream_.get()), "cudaEventRecord");
    check(cudaEventSynchronize(done_.get()), "cudaEventSynchronize");
  }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const {
      warn(cudaStreamDestroy(stream), "cudaStreamDestroy");
    }
    void operator()(cudaEvent_t event) const { warn(cudaEventDestroy(event), "cudaEventDestroy"); }
    void operator()(cublasHandle_t blas) const { warn(cublasDestroy(blas), "cublasDestroy"); }
  };

  /// A handle takes time and memory, and most streams need none.
  cublasHandle_t blas() {
    if (blas_) return blas_.get();
    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas), "cublasCreate");
    blas_.reset(blas);
    check(cublasSetStream(blas, stream_.get()), "cublasSetStream");
    return blas;
  }

  int gpu_;
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> stream_;
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy> done_;
  std::unique_ptr<std::remove_pointer_t<cublasHandle_t>, Destroy> blas_;
};

class CudaVendor final : public Vendor {
 public:
  explicit CudaVendor(int turn) {
    int count = 0;
    check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
    index_ = turn % std::max(count, 1);
    select(index_);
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
    select(index_);
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
  }

  Storage allocate(std::size_t bytes) override {
    select(index_);
    void* start = nullptr;
    check(cudaMalloc(&start, bytes), "cudaMalloc");
    return {static_cast<std::byte*>(start), [](std::byte* at) { warn(cudaFree(at), "cudaFree"); }};
  }

  Storage allocate_pinned(std::size_t bytes) override {
    select(index_);
    void* start = nullptr;
    check(cudaHostAlloc(&start, bytes, cudaHostAllocPortable | cudaHostAllocMapped),
          "cudaHostAlloc");
    return {static_cast<std::byte*>(start),
            [](std::byte* at) { warn(cudaFreeHost(at), "cudaFreeHost"); }};
  }

  std::unique_ptr<Stream> make_stream() override {
    select(index_);
    return std::make_unique<CudaStream>(index_);
  }

 private:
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
