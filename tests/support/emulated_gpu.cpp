#include "support/emulated_gpu.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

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

/// Does nothing before it must, so that a missing wait gives a wrong result.
class LoopStream final : public Stream {
 public:
  void add(std::function<void()> work) { pending_.push_back(std::move(work)); }

  void* native() override { return nullptr; }
  void copy(Copy const& copy) override {
    add([copy] { std::memcpy(copy.to, copy.from, copy.bytes); });
  }
  void multiply(GemmCall const& call, Complex const* a, Complex const* b, Complex* c) override {
    add([=] { multiply_in_loops(call, a, b, c); });
  }
  void multiply(GemmCall const& call, double const* a, double const* b, double* c) override {
    add([=] { multiply_in_loops(call, a, b, c); });
  }
  void synchronise() override {
    for (auto const& work : std::exchange(pending_, {})) work();
  }

 private:
  std::vector<std::function<void()>> pending_;
};

class LateLauncher final : public Launcher {
 public:
  explicit LateLauncher(LoopStream& stream) : stream_(&stream) {}

  void launch(ProductLaunch const& products, Bindings const& bindings) override {
    later(products, bindings);
  }
  void launch(SumLaunch const& sums, Bindings const& bindings) override { later(sums, bindings); }
  void launch(TraceLaunch const& traces, Bindings const& bindings, Number* partial_sums,
              Complex* results) override {
    later(traces, bindings, partial_sums, results);
  }
  void launch(ConversionLaunch const& conversion) override { later(conversion); }
  void fill_site_columns(SiteSums const& work, std::size_t first, std::size_t sites) override {
    stream_->add([=, this] { real_->fill_site_columns(work, first, sites); });
  }

 private:
  void later(auto const&... arguments) {
    stream_->add([=, this] { real_->launch(arguments...); });
  }

  LoopStream* stream_;
  std::unique_ptr<Launcher> real_ = make_kokkos_launcher(0, nullptr);
};

class LoopVendor final : public Vendor {
 public:
  explicit LoopVendor(std::size_t bytes) : bytes_(bytes) {}

  [[nodiscard]] std::string name() const override { return "an emulated GPU"; }
  [[nodiscard]] std::string address() const override { return "0"; }
  [[nodiscard]] int index() const override { return 0; }
  [[nodiscard]] std::size_t free_bytes() const override { return bytes_; }
  Storage allocate(std::size_t bytes) override { return host_->allocate(bytes); }
  Storage allocate_pinned(std::size_t bytes) override { return host_->allocate(bytes); }
  std::unique_ptr<Stream> make_stream() override { return std::make_unique<LoopStream>(); }
  std::unique_ptr<Launcher> make_launcher(Stream& stream) override {
    return std::make_unique<LateLauncher>(dynamic_cast<LoopStream&>(stream));
  }

 private:
  std::size_t bytes_;
  std::unique_ptr<Device> host_ = make_host_device({});
};
}  // namespace

std::unique_ptr<Vendor> make_emulated_vendor(std::size_t bytes) {
  return back_end() == "CPU" ? std::make_unique<LoopVendor>(bytes) : find_gpu(0);
}

std::unique_ptr<Device> make_emulated_gpu(std::size_t bytes) {
  return back_end() == "CPU" ? make_gpu_device(make_emulated_vendor(bytes), 1) : make_device({});
}
}  // namespace quarkloom::support
