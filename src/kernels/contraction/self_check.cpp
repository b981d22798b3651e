// A compiler, a BLAS or a card that the tests never met must not give wrong numbers silently.
#include <cmath>
#include <stdexcept>

#include "kernels/contraction/device.hpp"

namespace quarkloom::kernels {
namespace {
using tensor::Access;
using Values = std::vector<Complex>;

/// The matrices of n x n that the check uses. Only the first two are inputs.
enum Slot : std::uint8_t { a, b, product, sum_of_products, adjoint, mean, traces, slots };

class SelfCheck {
 public:
  SelfCheck(Device& device, Queue& queue, std::size_t n)
      : queue_(&queue),
        n_(n),
        on_host_(device.allocate_host(bytes(slots))),
        on_device_(device.allocate(bytes(slots))) {
    for (std::size_t k = 0; k < 2 * n * n; ++k)
      host(a)[k] = {k * 7 % 23 / 11.0 - 1, k * 5 % 19 / 9.0 - 1};
    copy({on_device_.get(), on_host_.get(), bytes(2)});
  }

  [[nodiscard]] double error_of_products(Access left, Access right) const {
    auto const layout = tensor::cube(2, n_);
    Steps const steps{layout,
                      {n_, n_, n_},
                      {{device(product), 0, 0, 0, 1}, {device(sum_of_products), 0, 1, 1, 3}},
                      {{1, device(b), tensor::as_it_is(layout)}},
                      {{1, device(a), device(b), left, right},
                       {1, device(b), device(a), left, right},
                       {-1, device(a), device(b), right, left},
                       {{0.5, 2}, device(a), device(a), right, right}}};
    queue_->run(steps, {});
    fetch();
    std::array rests{times(-1, host(product), Access::plain, probe()),
                     times(-1, host(sum_of_products), Access::plain, probe(),
                           times(1, host(b), Access::plain, probe()))};
    for (auto const& term : steps.products) {
      auto& rest = rests.at(&term == steps.products.data() ? 0 : 1);
      rest = times(term.coefficient, host(a) + (term.left - device(a)), term.left_access,
                   times(1, host(a) + (term.right - device(a)), term.right_access, probe()), rest);
    }
    return size_of(rests[0]) + size_of(rests[1]);
  }

  [[nodiscard]] double error_of_sum() const {
    Steps const steps{
        tensor::cube(2, n_), {}, {{device(adjoint), 0, 1}}, {{1, device(a), {{1, 0}, -1, true}}}};
    queue_->run(steps, {});
    fetch();
    return size_of(times(-1, host(adjoint), Access::plain, probe(),
                         times(1, host(a), Access::adjoint, probe())));
  }

  [[nodiscard]] double error_of_traces() const {
    Traces const tables{n_ * n_,
                        {device(a), device(b)},
                        {{0, 2, 0, 2, true, host(traces)}, {0, 1, 1, 1, false, host(traces) + 4}}};
    queue_->run(tables);
    queue_->wait();
    Values rest(host(traces), host(traces) + 5);
    for (std::size_t k = 0; k < n_ * n_; ++k) {
      for (int const cell : {0, 1, 2, 3})
        rest[cell] -= host(Slot(cell / 2))[k] * std::conj(host(Slot(cell % 2))[k]);
      rest[4] -= host(a)[k] * host(b)[k];
    }
    return size_of(rest);
  }

  [[nodiscard]] double error_of_conversion() const {
    auto const survey = queue_->convert({.symmetry = tensor::Conversion::Symmetry::adjoint,
                                         .own = {host(a)},
                                         .mirror = {host(b)},
                                         .rows = n_,
                                         .columns = n_,
                                         .results = {device(mean)}});
    fetch();
    double norm = 0;
    for (std::size_t k = 0; k < n_ * n_; ++k) norm += std::norm(host(a)[k]);
    auto const both =
        times(1, host(a), Access::plain, probe(), times(1, host(b), Access::adjoint, probe()));
    return size_of(times(-2, host(mean), Access::plain, probe(), both)) +
           std::abs(survey.norm - norm);
  }

 private:
  [[nodiscard]] std::size_t bytes(std::size_t matrices) const {
    return matrices * n_ * n_ * sizeof(Complex);
  }
  [[nodiscard]] Complex* host(Slot slot) const {
    return reinterpret_cast<Complex*>(on_host_.get() + bytes(slot));
  }
  [[nodiscard]] Complex* device(Slot slot) const {
    return reinterpret_cast<Complex*>(on_device_.get() + bytes(slot));
  }

  void copy(Copy const& one) const {
    queue_->copy({&one, 1});
    queue_->wait();
  }
  void fetch() const {
    copy({on_host_.get() + bytes(product), on_device_.get() + bytes(product),
          bytes(traces - product)});
  }

  /// Matrices are compared by their action on this, which costs far less than forming them again.
  [[nodiscard]] Values probe() const { return {host(a), host(a) + n_}; }

  /// Adds factor * matrix * x to y.
  [[nodiscard]] Values times(Complex factor, Complex const* matrix, Access access, Values const& x,
                             Values y = {}) const {
    y.resize(n_);
    for (std::size_t k = 0; k < n_ * n_; ++k) {
      Complex const element = access == Access::plain ? matrix[k] : matrix[k % n_ * n_ + k / n_];
      y[k / n_] += factor * (access == Access::adjoint ? std::conj(element) : element) * x[k % n_];
    }
    return y;
  }

  static double size_of(Values const& values) {
    double sum = 0;
    for (auto const value : values) sum += std::abs(value);
    return sum;
  }

  Queue* queue_;
  std::size_t n_;
  Storage on_host_, on_device_;
};
}  // namespace

void check_kernels(Device& device) {
  auto const queue = device.make_queue();
  // A GPU has other code for a full tile than for a ragged one.
  for (std::size_t const n : {13, 71}) {
    SelfCheck const check(device, *queue, n);
    double const error = check.error_of_products(Access::plain, Access::adjoint) +
                         check.error_of_products(Access::transposed, Access::plain) +
                         check.error_of_sum() + check.error_of_traces() +
                         (device.batch_limits().converts_inputs ? check.error_of_conversion() : 0);
    if (error < 1e-7) continue;
    throw std::runtime_error(
        "the start-up check found wrong matrix products, sums or traces on " + device.name() +
        "\n  fix: " +
        (device.is_host()
             ? "build with a newer BLAS; with OpenBLAS, OPENBLAS_CORETYPE=Haswell may also help"
             : "build for this GPU's architecture, or use the CPU build and report the fault"));
  }
}
}  // namespace quarkloom::kernels
