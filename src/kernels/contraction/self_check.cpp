#include "kernels/contraction/device.hpp"

#include <cmath>
#include <stdexcept>

namespace quarkloom::kernels {
namespace {
using tensor::Access;
using Values = std::vector<Complex>;

// A and B, three results of products, a combination, and room for a trace.
constexpr std::size_t matrices = 7;

Values times(Complex const* matrix, Access access, Values const& x) {
  std::size_t const n = x.size();
  Values y(n);
  for (std::size_t k = 0; k < n * n; ++k) {
    Complex const element = access == Access::plain ? matrix[k] : matrix[k % n * n + k / n];
    y[k / n] += (access == Access::adjoint ? std::conj(element) : element) * x[k % n];
  }
  return y;
}

double distance(Values const& a, Values const& b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += std::abs(a[k] - b[k]);
  return sum;
}

/// Compares each matrix by its action on one vector, which costs far less than forming it again.
bool works(Queue& queue, Complex* host, Complex* device, std::size_t n, Access left, Access right) {
  std::size_t const size = n * n;
  Complex const* const a = device;
  Complex const* const b = device + size;
  // Two alike, which a GPU batches, and one of its own.
  Steps const products{tensor::cube(2, n),
                       {n, n, n},
                       {{device + 2 * size, 0, 0, 0, 1},
                        {device + 3 * size, 0, 0, 1, 1},
                        {device + 4 * size, 0, 0, 2, 1}},
                       {},
                       {{1, a, b, left, right}, {1, b, a, left, right}, {1, a, b, right, left}}};
  Steps const adjoint{
      products.layout, {}, {{device + 5 * size, 0, 1}}, {{1, a, {{1, 0}, -1, true}}}};
  Traces const trace{size, {a, b}, {{0, 1, 1, 1, true, host + 6 * size}}};
  auto const bytes = [](Complex* data) { return reinterpret_cast<std::byte*>(data); };
  Copy const up{bytes(device), bytes(host), 2 * size * sizeof(Complex)};
  Copy const down{bytes(host + 2 * size), bytes(device + 2 * size), 4 * size * sizeof(Complex)};
  queue.copy({&up, 1});
  queue.run(products, {});
  queue.run(adjoint, {});
  queue.run(trace);
  queue.copy({&down, 1});
  queue.wait();

  Values const probe(host, host + n);
  auto const on_host = [&](Complex const* data) { return host + (data - device); };
  double error =
      distance(times(host + 5 * size, Access::plain, probe), times(host, Access::adjoint, probe));
  for (std::size_t k = 0; k < products.products.size(); ++k) {
    auto const& product = products.products[k];
    auto const inner = times(on_host(product.right), product.right_access, probe);
    error += distance(times(host + (2 + k) * size, Access::plain, probe),
                      times(on_host(product.left), product.left_access, inner));
  }
  Complex rest = host[6 * size];
  for (std::size_t k = 0; k < size; ++k) rest -= host[k] * std::conj(host[size + k]);
  return error + std::abs(rest) < 1e-8;
}
}  // namespace

void check_products(Device& device) {
  auto const queue = device.make_queue();
  for (std::size_t const n : {13, 61}) {
    auto const host = device.allocate_host(matrices * n * n * sizeof(Complex));
    auto const pool = device.allocate(matrices * n * n * sizeof(Complex));
    auto* const values = reinterpret_cast<Complex*>(host.get());
    for (std::size_t k = 0; k < 2 * n * n; ++k)
      values[k] = {k * 7 % 23 / 11.0 - 1, k * 5 % 19 / 9.0 - 1};
    auto* const on_device = reinterpret_cast<Complex*>(pool.get());
    if (works(*queue, values, on_device, n, Access::plain, Access::adjoint) &&
        works(*queue, values, on_device, n, Access::transposed, Access::plain)) {
      continue;
    }
    throw std::runtime_error(
        "the start-up check found wrong matrix products, sums or traces on " + device.name() +
        "\n  fix: build with a newer BLAS; with OpenBLAS, OPENBLAS_CORETYPE=Haswell may also help");
  }
}
}  // namespace quarkloom::kernels
