// kernels/contraction/work.hpp: batches of work as plain data. Pointers to tensors are device
// addresses.
#pragma once
#include <array>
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

/// result = addends + products. With products there is at most one addend, which is read as it is.
struct Step {
  Complex* result = nullptr;
  std::uint32_t first_addend = 0, addends = 0;
  std::uint32_t first_product = 0, products = 0;
};

/// Independent steps of one shape. Either all have products or none has.
struct Steps {
  std::size_t extent = 0;
  tensor::Layout layout;
  tensor::ProductShape shape;
  std::vector<Step> steps;
  std::vector<Addend> addends;
  std::vector<MatrixProduct> products;
};

inline constexpr int trace_group_size = 4;
enum class Conjugate : std::uint8_t { neither, shared, other };

/// Traces with an operand in common: *result = the sum over all elements of shared * other.
struct TraceGroup {
  struct TraceTerm {
    Complex const* other = nullptr;
    Complex* result = nullptr;  // in memory from Device::allocate_host()
    Conjugate conjugate{};
  };

  Complex const* shared = nullptr;
  int count = 0;
  TraceTerm terms[trace_group_size];  // NOLINT(modernize-avoid-c-arrays): indexed on the device
};

struct Traces {
  std::size_t elements = 0;
  std::vector<TraceGroup> groups;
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
