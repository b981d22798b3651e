#include "tensor/splitter.hpp"

#include <algorithm>
#include <map>

#include "core/hash.hpp"

namespace quarkloom::tensor {
namespace {
/// Calls visit(sum over `part`, index of the rest), for each index of the rest if `part` is summed
/// and for each entry if not.
template <class Visit>
void for_each_slice(Sum const& sum, Part part, Visit visit) {
  std::vector<std::pair<Index, std::size_t>> rests;
  rests.reserve(sum.size());
  for (std::size_t k = 0; k < sum.size(); ++k) {
    rests.emplace_back(restricted(sum[k].index, ~unsigned{part.positions}), k);
  }
  if (part.summed) std::ranges::sort(rests);
  for (std::size_t k = 0; k < rests.size();) {
    Index const& rest = rests[k].first;
    Sum slice;
    do {
      auto const& [index, value] = sum[rests[k++].second];
      slice.push_back({restricted(index, part.positions), value});
    } while (part.summed && k < rests.size() && rests[k].first == rest);
    visit(std::move(slice), rest);
  }
}

template <class T>
std::size_t keep_distinct(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values.size();
}
}  // namespace

std::vector<Factors> factorise(SumTable& table, SumId id, Part left, Part right) {
  std::vector<Factors> terms;
  if (right.summed && !left.summed) {
    terms = factorise(table, id, right, left);  // NOLINT(readability-suspicious-call-argument)
    for (auto& term : terms) std::swap(term.left, term.right);
    return terms;
  }
  std::map<SumId, Sum> partners;
  for_each_slice(table[id], left, [&](Sum slice, Index const& rest) {
    auto const [own, scale] = table.intern(std::move(slice));
    if (right.summed) {
      partners[own].push_back({rest, scale});
    } else {
      terms.push_back({scale, own, table.intern({{rest, 1}}).id});
    }
  });
  for (auto& [own, partner] : partners) {
    auto const [other, scale] = table.intern(std::move(partner));
    terms.push_back({scale, own, other});
  }
  return terms;
}

std::size_t Splitter::KeyHash::operator()(std::pair<SumId, std::uint64_t> const& key) const {
  return mix(key.first, key.second);
}

std::vector<Factors> const& Splitter::split(SumId id, Part left, Part right) {
  auto const bits = [](Part part) { return std::uint64_t{part.positions} * 2 + part.summed; };
  auto const [at, is_new] = known_.try_emplace({id, bits(left) << 32U | bits(right)});
  if (is_new) at->second = factorise(*table_, id, left, right);
  return at->second;
}

std::vector<SumId> Splitter::members(std::vector<SumId> const& sums, Part part) {
  std::vector<SumId> ids;
  for (SumId const id : sums) {
    for_each_slice((*table_)[id], part, [&](Sum slice, Index const&) {
      ids.push_back(table_->intern(std::move(slice)).id);
    });
  }
  keep_distinct(ids);
  return ids;
}

std::size_t count_terms(Sum const& sum, Part left, Part right) {
  if (sum.size() == 1 || (!left.summed && !right.summed)) return sum.size();
  std::vector<std::uint64_t> slices;
  for_each_slice(sum, left.summed ? left : right, [&](Sum slice, Index const&) {
    normalise(slice);
    slices.push_back(hash_of(slice));
  });
  return left.summed && right.summed ? keep_distinct(slices) : slices.size();
}
}  // namespace quarkloom::tensor
