#include "ensemble/products.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>

#include "core/error.hpp"

namespace quarkloom::ensemble {
namespace {
/// From "pip(0,0,1) pi0(0,0,-1)", with the momenta as they are and no species.
analysis::Product parse(std::string const& term) {
  analysis::Product product;
  std::istringstream text(term);
  for (analysis::Hadron hadron; std::getline(text >> std::ws, hadron.label, '(');) {
    for (auto& component : hadron.momentum) {
      (text >> component).ignore();
      // Beyond any lattice, and the square could overflow.
      if (!text || component < -10'000 || component > 10'000) return {};
    }
    product.push_back(hadron);
  }
  return product;
}
}  // namespace

Species::Species(std::vector<std::filesystem::path> const& tables)
    : table_(std::make_shared<operators::Table>(tables)) {
  for (auto const& [name, multiplet] : table_->all()) {
    for (auto const& member : multiplet.members) by_label_[member] = name;
    for (auto const& spins : multiplet.components) {
      for (auto const& component : spins) by_label_[component.name] = name;
    }
  }
}

// A component of a basis is a member, the hadron's construction and its M: pip_rhoxD1_J2_Mm1.
std::string Species::species_of(std::string const& label) const {
  if (by_label_.contains(label)) return by_label_.at(label);
  std::size_t const end = label.rfind("_M");
  for (std::size_t at = label.find('_'); end != std::string::npos && at < end;
       at = label.find('_', at + 1)) {
    if (auto const member = by_label_.find(label.substr(0, at));
        member != by_label_.end() && label.find("_J", at) < end)
      return member->second + label.substr(at, end - at);
  }
  return label;
}

std::string Species::conjugate_of(std::string const& species) const {
  auto const [at, is_new] = conjugates_.try_emplace(species, species);
  if (is_new && table_) {
    Problems ignored;
    ignored.collect(
        [&, &name = at->second] { name = table_->conjugate_of(&table_->find(species), {})->name; });
  }
  return at->second;
}

analysis::Product Species::product_of(results::OperatorRecord const& op) const {
  std::optional<analysis::Product> first;
  auto const is_like_first = [&](analysis::Product& product) {
    std::ranges::sort(product, {}, [](analysis::Hadron const& each) {
      return std::tie(each.species, each.momentum);
    });
    if (!first) first = product;
    return std::ranges::equal(*first, product, &analysis::Hadron::is_like);
  };
  for (auto const& term : op.hadron_content) {
    auto product = parse(term);
    for (auto& [species, momentum, label] : product) {
      species = species_of(label);
      for (auto& component : momentum) component = std::abs(component);
      std::ranges::sort(momentum);
    }
    if (is_like_first(product)) continue;
    for (auto& hadron : product) hadron.species = conjugate_of(hadron.species);
    if (!is_like_first(product)) return {};
  }
  return first.value_or(analysis::Product{});
}

std::optional<physics::Momentum> momentum_of(results::OperatorRecord const& op) {
  auto const product =
      op.hadron_content.empty() ? analysis::Product{} : parse(op.hadron_content.front());
  if (product.empty()) return {};
  physics::Momentum total{};
  for (auto const& hadron : product)
    std::ranges::transform(total, hadron.momentum, total.begin(), std::plus{});
  return total;
}
}  // namespace quarkloom::ensemble
