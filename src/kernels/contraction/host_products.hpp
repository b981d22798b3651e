// kernels/contraction/host_products.hpp: sums of complex matrix products on one CPU thread.
#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "kernels/contraction/work.hpp"

namespace quarkloom::kernels {
/// result = base + the sum of the products.
struct ProductSum {
  tensor::ProductShape shape;
  std::span<MatrixProduct const> products;
  Complex const* base = nullptr;  // may be null
  Complex* result = nullptr;
};

class HostProducts {
 public:
  explicit HostProducts(bool three_products);

  /// A share is a band of the result's rows or columns.
  void run(ProductSum const& sum, Share share);

  /// To be called before an address that served as an operand may hold another tensor.
  void forget() { left_.source = right_.source = nullptr; }

  struct Range {
    std::size_t begin = 0, end = 0;

    bool operator==(Range const&) const = default;
    [[nodiscard]] std::size_t size() const { return end - begin; }
  };

 private:
  /// A tile of an operand as three real matrices: its real part, imaginary part and their sum.
  struct Planes {
    double* data = nullptr;
    Complex const* source = nullptr;
    Complex coefficient;
    tensor::Access access{};
    Range rows, columns;

    bool operator==(Planes const&) const = default;
  };

  static void fill(Planes& planes, Planes const& wanted, std::size_t rows, std::size_t columns);
  void run_tile(ProductSum const& sum, Range rows, Range columns);

  bool three_products_;
  std::vector<double> scratch_;
  Planes left_, right_;
  double* sums_ = nullptr;
};
}  // namespace quarkloom::kernels
