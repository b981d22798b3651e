// The check at the start of a run, on devices that have a fault.
#include <gmock/gmock.h>

#include "support/emulated_gpu.hpp"

namespace quarkloom::kernels::contraction_self_check_tests {
namespace {
enum class Fault : std::uint8_t { products, signs, sums, traces, conversions };

struct WrongQueue final : Queue {
  std::unique_ptr<Queue> real;
  Fault fault{};

  void run(Steps const& steps, Share share) override {
    Steps wrong = steps;
    for (auto& product : wrong.products) {
      if (fault == Fault::products) std::swap(product.left, product.right);
      if (fault == Fault::signs && product.coefficient == -1.0) product.coefficient = 1;
    }
    for (auto& addend : wrong.addends) addend.reordering.conjugate &= fault != Fault::sums;
    real->run(wrong, share);
    real->wait();
  }
  void run(Traces const& traces) override {
    Traces wrong = traces;
    for (auto& table : wrong.tables) table.conjugate_right &= fault != Fault::traces;
    real->run(wrong);
    real->wait();
  }
  tensor::Survey convert(tensor::Conversion const& conversion) override {
    auto wrong = conversion;
    if (fault == Fault::conversions) wrong.symmetry = tensor::Conversion::Symmetry::none;
    return real->convert(wrong);
  }
  void run(SiteSums const& work) override { real->run(work); }
  void copy(std::span<Copy const> copies) override { real->copy(copies); }
  void wait() override { real->wait(); }
};

class WrongDevice final : public Device {
 public:
  explicit WrongDevice(Fault fault) : fault_(fault) {}

  [[nodiscard]] std::string name() const override { return "wrong"; }
  [[nodiscard]] BatchLimits batch_limits() const override { return real_->batch_limits(); }
  [[nodiscard]] bool is_host() const override { return false; }
  [[nodiscard]] std::size_t free_bytes() const override { return real_->free_bytes(); }
  Storage allocate(std::size_t bytes) override { return real_->allocate(bytes); }
  Storage allocate_host(std::size_t bytes) override { return real_->allocate_host(bytes); }

  std::unique_ptr<Queue> make_queue() override {
    auto queue = std::make_unique<WrongQueue>();
    queue->real = real_->make_queue();
    queue->fault = fault_;
    return queue;
  }

 private:
  Fault fault_;
  std::unique_ptr<Device> real_ = support::make_emulated_gpu();
};

TEST(GpuSelfCheck, NoticesEachKindOfFault) {
  EXPECT_NO_THROW(check_kernels(*support::make_emulated_gpu()));
  for (auto const fault :
       {Fault::products, Fault::signs, Fault::sums, Fault::traces, Fault::conversions}) {
    WrongDevice device(fault);
    EXPECT_THAT([&] { check_kernels(device); }, testing::ThrowsMessage<std::runtime_error>(
                                                    testing::HasSubstr("wrong matrix products")));
  }
}
}  // namespace
}  // namespace quarkloom::kernels::contraction_self_check_tests
