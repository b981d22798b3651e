#include "graph/members.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace quarkloom::graph {
namespace {
using tensor::Part;
using tensor::Sum;

constexpr std::size_t entries_per_estimate = 1024;

/// Independent of the order of vertices and of entries.
std::uint64_t content_hash(Sum const& sum) {
  std::uint64_t hash = 0;
  for (auto const& entry : sum) {
    for (auto const label : entry.index) {
      if (label != 0) hash += mix(0, label);
    }
  }
  return mix(hash, 0);
}

std::uint64_t with_part(std::uint64_t key, Part part) {
  return 16 * key + 2 * part.positions + part.summed;
}
}  // namespace

LabelMembers::LabelMembers(Family const& family) {
  for (auto const target : family.targets) {
    targets_.push_back(table_.intern(family.labels[target]).id);
  }
}

std::vector<Sum const*> const& LabelMembers::of(Part part) {
  auto const [at, is_new] = members_.try_emplace({part.positions, part.summed});
  if (is_new) {
    std::vector<std::pair<std::uint64_t, tensor::SumId>> ordered;
    for (auto const id : splitter_.members(targets_, part)) {
      ordered.emplace_back(content_hash(table_[id]), id);
    }
    std::ranges::sort(ordered);
    for (auto const& [hash, id] : ordered) at->second.push_back(&table_[id]);
  }
  return at->second;
}

bool LabelMembers::has_sums(std::uint16_t positions) {
  return std::ranges::any_of(of({positions, true}), [](Sum const* sum) { return sum->size() > 1; });
}

double LabelMembers::terms(Part whole, Part left, Part right) {
  auto const& members = of(whole);
  if (!whole.summed) return 1.0 * members.size();
  auto const [at, is_new] =
      terms_.try_emplace({{left.positions, left.summed}, {right.positions, right.summed}});
  if (is_new) {
    std::size_t seen = 0;
    std::size_t entries = 0;
    std::size_t terms = 0;
    for (; seen < members.size() && entries < entries_per_estimate; ++seen) {
      entries += members[seen]->size();
      terms += tensor::count_terms(*members[seen], left, right);
    }
    // A member has between one term and one for each entry.
    std::size_t all_entries = 0;
    for (auto const* member : members) all_entries += member->size();
    double const fraction = entries == seen ? 1 : 1.0 * (terms - seen) / (entries - seen);
    at->second = members.size() + fraction * (all_entries - members.size());
  }
  return at->second;
}

std::vector<tensor::SumId> const& SpinMembers::of(tensor::SumId table, Part part) {
  auto const [at, is_new] = members_.try_emplace(with_part(table, part));
  if (is_new) at->second = splitter_.members({table}, part);
  return at->second;
}

double SpinMembers::terms(tensor::SumId table, Part whole, Part left, Part right) {
  auto const [at, is_new] =
      terms_.try_emplace(with_part(with_part(with_part(table, whole), left), right));
  if (is_new) {
    for (auto const member : of(table, whole)) {
      at->second += splitter_.split(member, left, right).size();
    }
  }
  return at->second;
}
}  // namespace quarkloom::graph
