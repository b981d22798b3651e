#include "tensor/sum.hpp"

#include <algorithm>
#include <bit>

#include "core/hash.hpp"

namespace quarkloom::tensor {
namespace {
bool are_alike(SumEntry const& a, SumEntry const& b) {
  return a.index == b.index && equal_to_rounding(a.value, b.value);
}
}  // namespace

void tidy(Sum& sum) {
  if (!std::ranges::is_sorted(sum, {}, &SumEntry::index))
    std::ranges::sort(sum, {}, &SumEntry::index);
  std::size_t kept = 0;
  for (std::size_t k = 0; k < sum.size();) {
    Index const index = sum[k].index;
    Tally tally;
    for (; k < sum.size() && sum[k].index == index; ++k) tally.add(sum[k].value);
    if (!tally.cancels()) sum[kept++] = {index, tally.total()};
  }
  sum.resize(kept);
}

Complex normalise(Sum& sum) {
  Complex const first = sum.front().value;
  if (sum.size() > 1) {
    Complex const inverse = 1.0 / first;
    for (auto& entry : sum) entry.value *= inverse;
  }
  sum.front().value = 1;
  return first;
}

std::uint64_t mix_value(std::uint64_t hash, Complex value) {
  // A coarse grid, whose steps avoid the simple fractions that coefficients tend to be.
  double const bounded = (value.real() + 0.618 * value.imag()) / (1 + Tally::size_of(value));
  if (!std::isfinite(bounded)) return hash;
  return mix(hash, static_cast<std::uint64_t>((bounded + 1.3183) * 99991));
}

std::uint64_t hash_of(Sum const& sum) {
  std::uint64_t hash = 0;
  for (auto const& [index, value] : sum) {
    for (auto const word : std::bit_cast<std::array<std::uint64_t, max_vertices / 4>>(index)) {
      if (word != 0) hash = mix(hash, word);
    }
    if (&value != &sum.front().value) hash = mix_value(hash, value);
  }
  return hash;
}

ScaledSum SumTable::intern(Sum sum) {
  Complex const scale = normalise(sum);
  std::uint64_t const hash = hash_of(sum);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    if (std::ranges::equal(sums_[at->second], sum, are_alike)) return {at->second, scale};
  }
  auto const id = static_cast<SumId>(sums_.size());
  sums_.push_back(std::move(sum));
  by_hash_.emplace(hash, id);
  return {id, scale};
}
}  // namespace quarkloom::tensor
