#include "support/emulated_gpu.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace quarkloom::support {
namespace {
using namespace kernels;
using tensor::Access;

template <class Number>
Complex element(Number const* matrix, int stride, Access access, int row, int column) {
  if (access == Access::plain) return matrix[row + column * stride];
  Complex const value = matrix[column + row * stride];
  return access == Access::adjoint ? std::conj(value) : value;
}

/// Refuses what cuBLAS refuses, or leaves undefined.
template <class Number>
void multiply_in_loops(GemmCall const& call, Number const* a, Number const* b, Number* c) {
  if (call.lda < std::max(1, call.a_access == Access::plain ? call.m : call.k) ||
      call.ldb < std::max(1, call.b_access == Access::plain ? call.k : call.n) ||
      call.ldc < std::max(1, call.m)) {
    throw std::runtime_error("a leading dimension is too small");
  }
  for (int at = 0; at < call.m * call.n; ++at) {
    int const row = at % call.m;
    int const column = at / call.m;
    Complex sum;
    for (int k = 0; k < call.k; ++k) {
      sum += element(a, call.lda, call.a_access, row, k) *
             element(b, call.ldb, call.b_access, k, column);
    }
    Number& result = c[row + column * call.ldc];
    sum = call.alpha * sum + (call.beta == 0.0 ? 0 : call.beta * result);
    if constexpr (std::is_same_v<Number, double>) {
      result = sum.real();
    } else {
      result = sum;
    }
  }
}

class LoopStream final : public Stream {
 public:
  void* native() override { return nullptr; }
  void copy(Copy const& copy) override { std::memcpy(copy.to, copy.from, copy.bytes); }
  void synchronise() override {}

  void multiply(GemmCall const& call, Complex const* a, Complex const* b, Complex* c) override {
    multiply_in_loops(call, a, b, c);
  }
  void multiply(GemmCall const& call, double const* a, double const* b, double* c) override {
    multiply_in_loops(call, a, b, c);
  }
};

class LoopVendor final : public Vendor {
 public:
  [[nodiscard]] std::string name() const override { return "an emulated GPU"; }
  [[nodiscard]] std::string address() const override { return "0"; }
  [[nodiscard]] int index() const override { return 0; }
  [[nodiscard]] std::size_t free_bytes() const override { return std::size_t{2} << 30U; }
  Storage allocate(std::size_t bytes) override { return host_->allocate(bytes); }
  Storage allocate_pinned(std::size_t bytes) override { return host_->allocate(bytes); }
  std::unique_ptr<Stream> make_stream() override { return std::make_unique<LoopStream>(); }

 private:
  std::unique_ptr<Device> host_ = make_host_device({});
};
}  // namespace

std::unique_ptr<Vendor> make_emulated_vendor() {
  return back_end() == "CPU" ? std::make_unique<LoopVendor>() : find_gpu(0);
}

std::unique_ptr<Device> make_emulated_gpu() {
  return back_end() == "CPU" ? make_gpu_device(std::make_unique<LoopVendor>(), 1) : make_device({});
}
}  // namespace quarkloom::support
