#include "kernels/contraction/gpu/encoding.hpp"

#include <algorithm>

namespace quarkloom::kernels {
namespace {
/// The first term's coefficient is taken out, since the kernel is fastest with signs alone.
void encode_products(Steps const& batch, Encoding& encoding) {
  std::vector<ProductSum> sums;
  std::vector<ProductTerm> terms;
  for (auto const& step : batch.steps) {
    if (step.products == 0) continue;
    auto const products = std::span(batch.products).subspan(step.first_product, step.products);
    Complex const common = products.front().coefficient == 0.0 ? 1 : products.front().coefficient;
    ProductSum& sum = sums.emplace_back(ProductSum{.result = encoding.place_of(step.result),
                                                   .coefficient = number(common),
                                                   .first_term = std::uint32_t(terms.size()),
                                                   .terms = step.products,
                                                   .has_addend = step.addends > 0});
    if (sum.has_addend) sum.addend = encoding.place_of(batch.addends[step.first_addend].operand);
    for (auto const& [coefficient, left, right, left_access, right_access] : products) {
      Complex const ratio = coefficient == common    ? 1
                            : coefficient == -common ? -1
                                                     : coefficient / common;
      terms.push_back({encoding.place_of(left), encoding.place_of(right), number(ratio),
                       left_access, right_access});
    }
  }
  if (!sums.empty())
    encoding.launches.products = {batch.shape, encoding.add(sums), encoding.add(terms)};
}
}  // namespace

Encoding::Encoding(std::span<Complex* const> tables) {
  for (auto const* const table : tables) tables_.emplace_back(table, tables_.size());
  std::ranges::sort(tables_);
}

Place Encoding::place_of(Complex const* tensor) const {
  auto const [start, table] =
      *(std::ranges::upper_bound(tables_, std::pair(tensor, UINT32_MAX)) - 1);
  return {static_cast<std::size_t>(tensor - start), table};
}

Encoding encode(Steps const& steps, std::span<Complex* const> tables) {
  Encoding encoding(tables);
  encode_sums(steps, encoding);
  encode_products(steps, encoding);
  return encoding;
}
}  // namespace quarkloom::kernels
