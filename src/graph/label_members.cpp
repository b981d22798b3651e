#include "graph/label_members.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/hash.hpp"

namespace quarkloom::graph {
namespace {
using tensor::Part;

constexpr std::size_t sampled_labels = 16;
constexpr std::size_t entries_per_estimate = 256;

/// Hashes the labels at some positions.
class PositionHash {
 public:
  explicit PositionHash(unsigned positions) {
    tensor::Index mask{};
    for (int k = 0; k < tensor::max_vertices; ++k) mask[k] = tensor::has(positions, k) ? 0xffff : 0;
    mask_ = std::bit_cast<Words>(mask);
  }

  std::uint64_t operator()(tensor::Index const& index) const {
    auto const words = std::bit_cast<Words>(index);
    std::uint64_t hash = 0;
    for (std::size_t k = 0; k < words.size(); ++k) {
      if ((words[k] & mask_[k]) != 0) hash = mix(hash + k, words[k] & mask_[k]);
    }
    return hash;
  }

 private:
  using Words = std::array<std::uint64_t, tensor::max_vertices / 4>;

  Words mask_{};
};
}  // namespace

LabelMembers::LabelMembers(Family const& family, tensor::Catalog const& catalog)
    : catalog_(&catalog) {
  for (tensor::SumId id = 0; id < family.targets.size(); ++id) {
    entries_.insert(entries_.end(), family.labels[id].begin(), family.labels[id].end());
    targets_.starts.push_back(entries_.size());
  }
  targets_.entries.resize(entries_.size());
  std::iota(targets_.entries.begin(), targets_.entries.end(), 0);
  has_sums_ = entries_.size() > family.targets.size();
}

void LabelMembers::keep_only(std::set<PartKey> const& parts) {
  std::erase_if(members_, [&](auto const& item) { return !parts.contains(item.first); });
}

/// A part's members are those of any larger part's members.
LabelMembers::Members const& LabelMembers::smallest_superset(Part part) const {
  Members const* smallest = &targets_;
  for (auto const& [key, members] : members_) {
    if ((key.first & part.positions) == part.positions && (key.second || !part.summed) &&
        members.entries.size() < smallest->entries.size())
      smallest = &members;
  }
  return *smallest;
}

LabelMembers::Members& LabelMembers::members_of(Part part) {
  if (auto const at = members_.find({part.positions, part.summed}); at != members_.end())
    return at->second;
  Members const& larger = smallest_superset(part);
  Members& members = members_[{part.positions, part.summed}];
  PositionHash const own(part.positions);
  PositionHash const rest(~unsigned{part.positions});
  tensor::HashNumbers seen;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> slices;  // entries, by their other labels
  for (std::size_t member = 0; member + 1 < larger.starts.size(); ++member) {
    slices.clear();
    for (auto at = larger.starts[member]; at < larger.starts[member + 1]; ++at) {
      std::uint32_t const k = larger.entries[at];
      slices.emplace_back(part.summed ? rest(entries_[k].index) : k, k);
    }
    if (part.summed) std::ranges::sort(slices);
    for (std::size_t first = 0, end = 0; first < slices.size(); first = end) {
      auto const& leading = entries_[slices[first].second];
      std::uint64_t hash = own(leading.index);
      for (++end; end < slices.size() && slices[end].first == slices[first].first; ++end) {
        auto const& [index, value] = entries_[slices[end].second];
        hash = tensor::mix_value(mix(hash, own(index)),
                                 value * std::conj(leading.value) / std::norm(leading.value));
      }
      if (!seen.number(hash).is_new) continue;
      for (auto k = first; k < end; ++k) members.entries.push_back(slices[k].second);
      members.starts.push_back(members.entries.size());
    }
  }
  return members;
}

void LabelMembers::get(Part part, std::size_t k, tensor::Sum& member) {
  Members const& members = members_of(part);
  member.clear();
  for (auto at = members.starts[k]; at < members.starts[k + 1]; ++at) {
    auto const& [index, value] = entries_[members.entries[at]];
    member.push_back({tensor::restricted(index, part.positions), value});
  }
}

std::vector<std::uint32_t> const& LabelMembers::sample(Part part) {
  Members& members = members_of(part);
  if (!members.sample.empty()) return members.sample;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> ordered;
  for (std::uint32_t k = 0; k < count(part); ++k) {
    std::uint64_t hash = 0;  // independent of the order of vertices and of entries
    for (auto at = members.starts[k]; at < members.starts[k + 1]; ++at) {
      for (unsigned left = part.positions; left != 0; left &= left - 1) {
        auto const label = entries_[members.entries[at]].index[std::countr_zero(left)];
        hash += mix(0, catalog_->filling(label).input);
      }
    }
    ordered.emplace_back(mix(hash, 0), k);
  }
  auto const end = ordered.begin() + std::ptrdiff_t(std::min(ordered.size(), sampled_labels));
  std::ranges::partial_sort(ordered, end);
  for (auto at = ordered.begin(); at != end; ++at) members.sample.push_back(at->second);
  return members.sample;
}

double LabelMembers::terms(Part whole, Part left, Part right) {
  std::size_t const members = count(whole);
  if (!whole.summed) return 1.0 * members;
  auto const [at, is_new] =
      terms_.try_emplace({{left.positions, left.summed}, {right.positions, right.summed}});
  if (!is_new) return at->second;
  std::size_t seen = 0;
  std::size_t seen_entries = 0;
  std::size_t seen_terms = 0;
  tensor::Sum member;
  for (; seen < members && seen_entries < entries_per_estimate; ++seen) {
    get(whole, entries(whole) <= entries_per_estimate ? seen : mix(seen, 0) % members, member);
    seen_entries += member.size();
    seen_terms += tensor::count_terms(member, left, right);
  }
  // A member has between one term and one for each entry.
  double const fraction =
      seen_entries == seen ? 1 : 1.0 * (seen_terms - seen) / (seen_entries - seen);
  return at->second = members + fraction * (entries(whole) - members);
}
}  // namespace quarkloom::graph
