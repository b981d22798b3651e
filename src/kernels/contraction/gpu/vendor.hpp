// kernels/contraction/gpu/vendor.hpp: what a GPU's maker has to provide. Every failure throws
// std::runtime_error.
#pragma once
#include <cstddef>
#include <memory>
#include <string>

#include "kernels/contraction/device.hpp"
#include "kernels/contraction/gpu/launcher.hpp"

namespace quarkloom::kernels {
/// c[i] = alpha op(a[i]) op(b[i]) + beta c[i], with BLAS's column-major conventions.
struct GemmCall {
  tensor::Access a_access{}, b_access{};
  int m = 0, n = 0, k = 0, lda = 0, ldb = 0, ldc = 0;
  Complex alpha, beta;
};

/// Belongs to one thread at a time. Its work is done in order, by the next synchronise() at the
/// latest.
class Stream {
 public:
  Stream() = default;
  Stream(Stream const&) = delete;
  Stream& operator=(Stream const&) = delete;
  virtual ~Stream() = default;

  /// To be called first by any thread but the one that made it.
  virtual void enter() {}
  /// The vendor's handle, for Kokkos.
  [[nodiscard]] virtual void* native() = 0;
  virtual void copy(Copy const& copy) = 0;
  /// As copy(), for the lists that describe work.
  virtual void send(Copy const& list) { copy(list); }
  virtual void multiply(GemmCall const& call, Complex const* a, Complex const* b, Complex* c) = 0;
  /// With the real parts of alpha and beta.
  virtual void multiply(GemmCall const& call, double const* a, double const* b, double* c) = 0;
  /// Sleeps while it waits.
  virtual void synchronise() = 0;
};

class Vendor {
 public:
  Vendor() = default;
  Vendor(Vendor const&) = delete;
  Vendor& operator=(Vendor const&) = delete;
  virtual ~Vendor() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::string address() const = 0;
  [[nodiscard]] virtual int index() const = 0;  // among the visible GPUs
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  [[nodiscard]] virtual Storage allocate(std::size_t bytes) = 0;
  /// Kernels can write to it at the same address.
  [[nodiscard]] virtual Storage allocate_pinned(std::size_t bytes) = 0;
  [[nodiscard]] virtual std::unique_ptr<Stream> make_stream() = 0;
  /// The Kokkos kernels, unless a vendor only pretends to run them.
  [[nodiscard]] virtual std::unique_ptr<Launcher> make_launcher(Stream& stream);
};

/// Exists in the CUDA build. `turn` picks among the visible GPUs, round and round.
[[nodiscard]] std::unique_ptr<Vendor> make_cuda_vendor(int turn);

/// Likewise, but null in a build or on a node without a GPU.
[[nodiscard]] std::unique_ptr<Vendor> find_gpu(int turn);

/// Runs whole batches in Kokkos's default execution space.
[[nodiscard]] std::unique_ptr<Device> make_gpu_device(std::unique_ptr<Vendor> vendor, int threads);
}  // namespace quarkloom::kernels
