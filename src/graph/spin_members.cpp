#include "graph/spin_members.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "core/hash.hpp"

namespace quarkloom::graph {
namespace {
std::size_t number_of(tensor::Part part) { return 2U * part.positions + part.summed; }
}  // namespace

std::vector<tensor::SumId> const& SpinMembers::of(tensor::Part part) {
  auto& members = members_.at(number_of(part));
  if (members.empty()) members = context_->splitter.members(context_->sets[tables_], part);
  return members;
}

bool SpinMembers::has_sums(std::uint16_t ports) {
  return std::ranges::any_of(of({ports, true}),
                             [&](tensor::SumId id) { return context_->tables[id].size() > 1; });
}

SpinMembers::Terms SpinMembers::terms(tensor::Part whole, tensor::Part left, tensor::Part right) {
  Terms& terms = terms_[(number_of(whole) * parts + number_of(left)) * parts + number_of(right)];
  if (terms.all > 0) return terms;
  std::set<std::pair<tensor::SumId, tensor::SumId>> distinct;
  for (auto const member : of(whole)) {
    for (auto const& factors : context_->splitter.split(member, left, right)) {
      ++terms.all;
      distinct.emplace(factors.left, factors.right);
    }
  }
  terms.distinct = static_cast<float>(distinct.size());
  return terms;
}

FamilySpins::FamilySpins(Family const& family, SpinContext& context,
                         std::map<tensor::SetId, SpinMembers>& known)
    : context_(&context) {
  constexpr std::size_t most_sets = 16;
  std::map<tensor::SetId, double> targets;
  for (auto const& target : family.targets) ++targets[target.spins];
  tensor::SetId choices = tensor::IdSets::empty;
  for (auto const& [set, count] : targets) {
    choices = context.sets.join(choices, set);
    common_.emplace_back(count, set);
  }
  std::ranges::sort(common_, std::greater());
  common_.resize(std::min(common_.size(), most_sets));
  std::vector<std::vector<tensor::SumId>> tables(family.network.vertices());
  for (auto const id : context.sets[choices]) {
    auto const spins = context.choice(id);
    for (std::size_t vertex = 0; vertex < tables.size(); ++vertex)
      tables[vertex].push_back(spins[vertex]);
  }
  for (auto& list : tables) {
    tensor::SetId const set = context.sets.of(std::move(list));
    members_.push_back(&known.try_emplace(set, context, set).first->second);
  }
}

double FamilySpins::density(std::uint16_t vertices) {
  if (vertices == 0) return 1;
  auto const [known, is_new] = densities_.try_emplace(vertices);
  if (!is_new) return known->second;
  double targets = 0;
  for (auto const& [count, set] : common_) {
    tensor::HashNumbers seen;
    for (auto const id : context_->sets[set]) {
      auto const spins = context_->choice(id);
      std::uint64_t hash = 0;
      for (unsigned left = vertices; left != 0; left &= left - 1)
        hash = mix(hash, spins[std::countr_zero(left)]);
      seen.number(hash);
    }
    known->second += count * seen.size();
    targets += count;
  }
  known->second /= targets;
  for (unsigned left = vertices; left != 0; left &= left - 1)
    known->second /= at(std::countr_zero(left)).tables();
  return known->second;
}
}  // namespace quarkloom::graph
