// kernels/contraction/work.hpp: batches of work as plain data. Pointers to tensors are device
// addresses.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/complex.hpp"
#include "tensor/steps.hpp"

namespace quarkloom::kernels {
struct Addend {
  Complex coefficient;
  Complex const* operand = nullptr;
  tensor::Reordering reordering;
};

struct MatrixProduct {
  Complex coefficient;
  Complex const* left = nullptr;
  Complex const* right = nullptr;
  tensor::Access left_access{}, right_access{};
};

/// result = addends + products, or zero if there are none.
struct Step {
  Complex* result = nullptr;
  std::uint32_t first_addend = 0, addends = 0;
  std::uint32_t first_product = 0, products = 0;
};

/// Independent steps of one shape, whose products follow each other. A step with products has at
/// most one addend, which is added as it is.
struct Steps {
  tensor::Layout layout;
  tensor::ProductShape shape;
  std::vector<Step> steps;
  std::vector<Addend> addends;
  std::vector<MatrixProduct> products;
};

/// Each of some tensors with each of some others: the sum over all elements of left * right.
struct TraceTable {
  std::uint32_t first_left = 0, lefts = 0;  // among the operands
  std::uint32_t first_right = 0, rights = 0;
  bool conjugate_right = false;
  Complex* results = nullptr;  // [left][right], in memory from Device::allocate_host()
};

struct Traces {
  std::size_t elements = 0;  // of every operand
  std::vector<Complex const*> operands;
  std::vector<TraceTable> tables;  // whose results follow each other
};

struct Copy {
  std::byte* to = nullptr;
  std::byte const* from = nullptr;
  std::size_t bytes = 0;
};

/// One of `count` parts, which together do a batch and may run side by side.
struct Share {
  int index = 0, count = 1;

  [[nodiscard]] std::size_t begin(std::size_t total) const { return total * index / count; }
  [[nodiscard]] std::size_t end(std::size_t total) const { return total * (index + 1) / count; }
};
}  // namespace quarkloom::kernels
