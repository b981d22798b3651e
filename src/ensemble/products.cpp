#include "ensemble/products.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>

#include "operators/table.hpp"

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

Species::Species(std::vector<std::filesystem::path> const& tables) {
  operators::Table const table(tables);
  for (auto const& [name, multiplet] : table.all()) {
    for (auto const& member : multiplet.members) by_label_[member] = name;
    for (auto const& spins : multiplet.components) {
      for (auto const& component : spins) by_label_[component.name] = name;
    }
  }
}

analysis::Product Species::product_of(results::OperatorRecord const& op) const {
  std::optional<analysis::Product> first;
  for (auto const& term : op.hadron_content) {
    auto product = parse(term);
    for (auto& [species, momentum, label] : product) {
      species = by_label_.contains(label) ? by_label_.at(label) : label;
      for (auto& component : momentum) component = std::abs(component);
      std::ranges::sort(momentum);
    }
    std::ranges::sort(product, {}, [](analysis::Hadron const& each) {
      return std::tie(each.species, each.momentum);
    });
    if (!first) first = product;
    if (!std::ranges::equal(*first, product, &analysis::Hadron::is_like)) return {};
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
