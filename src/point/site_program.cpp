#include "point/site_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "wick/limits.hpp"

namespace quarkloom::point {
namespace {
using kernels::SiteValue;
using kernels::TermKind;

constexpr std::uint32_t most_numbers = 4'000'000;
constexpr std::uint32_t word = 1U << 16U;

struct SiteProduct {
  TermKind kind;
  std::uint32_t left, right;
};

tensor::Index encode(SiteProduct term) {
  auto const part = [](auto value) { return static_cast<std::uint16_t>(value); };
  return {part(term.kind), part(term.left / word), part(term.left % word), part(term.right / word),
          part(term.right % word)};
}

SiteProduct decode(tensor::Index const& index) {
  return {static_cast<TermKind>(index[0]), index[1] * word + index[2], index[3] * word + index[4]};
}

template <class Visit>
void for_each_operand(tensor::Sum const& sum, Visit visit) {
  for (auto const& entry : sum) {
    SiteProduct const term = decode(entry.index);
    visit(term.left);
    if (term.kind != TermKind::left) visit(term.right);
  }
}

/// Terms whose coefficients differ by a sign at most share one multiplication. Returns how many
/// groups that makes.
std::uint32_t emit_groups(tensor::Sum rest, std::vector<std::uint32_t> const& slot_of,
                          SiteProgram& program) {
  auto const take = [&](Complex coefficient) {
    return static_cast<std::uint32_t>(std::erase_if(rest, [&](tensor::SumEntry const& entry) {
      if (std::abs(entry.value - coefficient) > 1e-15 * std::abs(coefficient)) return false;
      SiteProduct const term = decode(entry.index);
      program.terms.push_back({slot_of[term.left], slot_of[term.right]});
      return true;
    }));
  };
  std::uint32_t groups = 0;
  for (; !rest.empty(); ++groups) {
    Complex const coefficient = rest.front().value;
    program.groups.push_back(
        {coefficient.real(), coefficient.imag(), take(coefficient), take(-coefficient)});
  }
  return groups;
}
}  // namespace

kernels::SiteCode SiteProgram::code() const {
  return {values.data(), groups.data(), terms.data(), static_cast<std::uint32_t>(values.size()),
          quarks,        slots,         columns};
}

double SiteProgram::multiply_adds() const {
  double count = 0;
  auto group = groups.begin();
  for (auto const& value : values) {
    count += value.groups - 1;
    for (auto const end = group + value.groups; group != end; ++group) {
      count += (value.kind == TermKind::left ? 0.25 : 1) * (group->added + group->subtracted);
    }
  }
  return count;
}

void Terms::add(Complex coefficient, Scaled value) {
  coefficient *= value.scale;
  if (coefficient != 0.0) sum_.push_back({encode({TermKind::left, value.id, 0}), coefficient});
}

void Terms::add(Complex coefficient, Scaled left, Scaled right, bool conjugate_left) {
  coefficient *= tensor::conjugate_if(conjugate_left, left.scale) * right.scale;
  if (coefficient == 0.0) return;
  if (!conjugate_left && right.id < left.id) std::swap(left, right);
  auto const kind =
      conjugate_left ? TermKind::conjugate_left_times_right : TermKind::left_times_right;
  sum_.push_back({encode({kind, left.id, right.id}), coefficient});
}

SiteProgramBuilder::SiteProgramBuilder(int quarks) : loads_(quarks * kernels::site_components) {
  if (quarks > kernels::most_site_quarks) {
    throw wick::LimitError(fmt::format("more than {} propagators", kernels::most_site_quarks));
  }
}

Scaled SiteProgramBuilder::stored(int quark, int component) {
  return {static_cast<std::uint32_t>(quark * kernels::site_components + component), 1};
}

Scaled SiteProgramBuilder::sum(Terms terms) {
  tensor::tidy(terms.sum_);
  if (terms.sum_.empty()) return {};
  auto const [id, scale] = sums_.intern(std::move(terms.sum_));
  if (id >= most_numbers) {
    throw wick::LimitError(fmt::format("more than {} numbers at each site", most_numbers));
  }
  return {loads_ + id, scale};
}

Scaled SiteProgramBuilder::column(Scaled value) {
  if (value.scale == 0.0) return {};
  return {columns_.try_emplace(value.id, columns_.size()).first->second, value.scale};
}

SiteProgram SiteProgramBuilder::finish() const {
  SiteProgram program{.quarks = loads_ / kernels::site_components,
                      .slots = loads_,
                      .columns = static_cast<std::uint32_t>(columns_.size())};
  if (columns_.empty()) return program;

  // A number is made after its operands, and just before its first use.
  std::uint32_t const end = columns_.rbegin()->first + 1;
  std::vector<std::uint32_t> uses(end);
  auto const is_needed = [&](std::uint32_t id) { return uses[id] > 0 || columns_.contains(id); };
  std::vector<std::uint32_t> order;
  for (std::uint32_t id = end; id-- > loads_;) {
    if (!is_needed(id)) continue;
    order.push_back(id);
    for_each_operand(sums_[id - loads_], [&](std::uint32_t operand) { ++uses[operand]; });
  }
  std::ranges::reverse(order);

  // The slot that was freed last is the likeliest to be in the cache.
  std::vector<std::uint32_t> slot_of(end);
  std::vector<std::uint32_t> free;
  for (std::uint32_t id = 0; id < loads_; ++id) slot_of[id] = id;
  for (auto const id : order) {
    auto const& sum = sums_[id - loads_];
    SiteValue value{decode(sum.front().index).kind, emit_groups(sum, slot_of, program)};
    for_each_operand(sum, [&](std::uint32_t operand) {
      if (--uses[operand] == 0) free.push_back(slot_of[operand]);
    });
    if (uses[id] > 0) {
      if (free.empty()) free.push_back(program.slots++);
      slot_of[id] = free.back();
      free.pop_back();
      value.slot = static_cast<std::int32_t>(slot_of[id]);
    }
    if (columns_.contains(id)) value.column = static_cast<std::int32_t>(columns_.at(id));
    program.values.push_back(value);
  }
  return program;
}
}  // namespace quarkloom::point
