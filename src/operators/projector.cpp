#include "operators/projector.hpp"

#include <algorithm>
#include <utility>

namespace quarkloom::operators {
namespace {
constexpr double negligible = 1e-11;

bool is_zero(Complex z) { return std::norm(z) < negligible * negligible; }

/// The state that `vector` is a phase times, which is added if it is new.
std::pair<std::uint8_t, Complex> find_state(std::vector<Complex> vector, SpinStates& states) {
  Complex const first = *std::ranges::find_if_not(vector, is_zero);
  Complex const phase = first / std::abs(first);
  for (auto& entry : vector) entry /= phase;
  auto const found = std::ranges::find_if(states, [&](auto const& state) {
    return std::ranges::equal(state, vector, [](Complex a, Complex b) { return is_zero(a - b); });
  });
  auto const index = static_cast<std::uint8_t>(found - states.begin());
  if (found == states.end()) states.push_back(std::move(vector));
  return {index, phase};
}

SpinStates columns_of(physics::SmallMatrix const& matrix) {
  SpinStates all(matrix.size);
  for (int k = 0; k < matrix.size * matrix.size; ++k)
    all[k % matrix.size].push_back(matrix.entries[k]);
  return all;
}

/// Numbered alike in every frame, so that files for several can be included in one deck.
SpinStates rotated_states_of(Multiplet const& hadron) {
  SpinStates states;
  for (auto const& g : physics::little_group({})) {
    for (auto const& column : columns_of(hadron.matrix(g))) find_state(column, states);
  }
  return states;
}
}  // namespace

Projector::Projector(ProductSpace const& space, physics::Irrep const& irrep, int row,
                     std::vector<physics::IsospinState> couplings, bool rotated_states,
                     physics::CubicElement const& turn)
    : space_(&space), row_(row), couplings_(std::move(couplings)) {
  for (auto const& g : space.group) {
    turned_.push_back(turn * g);
    irrep_.push_back(irrep.matrix(g));
  }
  for (std::size_t k = 0; k < space.hadrons.size(); ++k) {
    auto& images = images_.emplace_back();
    for (std::size_t g = 0; g < space.group.size(); ++g) {
      auto const* const hadron =
          space.conjugates(g) ? space.parity.value().images[k] : space.hadrons[k];
      auto& states = states_[hadron];
      if (rotated_states && states.empty()) states = rotated_states_of(*hadron);
      auto& of_components = images.emplace_back();
      for (auto const& column : columns_of(space.action(g, k, turn))) {
        Image& image = of_components.emplace_back();
        if (rotated_states) image.push_back(find_state(column, states));
        for (std::size_t own = 0; !rotated_states && own < column.size(); ++own) {
          if (!is_zero(column[own])) image.emplace_back(own, column[own]);
        }
      }
    }
  }
}

double Projector::most_terms() const {
  double terms = 0;
  for (std::size_t g = 0; g < irrep_.size(); ++g) {
    double products = 1;
    for (auto const& images : images_)
      products *= std::ranges::max(images[g], {}, &Image::size).size();
    terms += products;
  }
  return couplings_.empty()
             ? 0
             : terms * std::ranges::max(couplings_, {}, &physics::IsospinState::size).size();
}

void Projector::add(ProjectedTerm term, bool is_conjugated,
                    std::vector<ProjectedTerm>& terms) const {
  auto const& hadrons = space_->hadrons;
  auto const written = term.factors;
  for (std::size_t k = 0; is_conjugated && k < hadrons.size(); ++k) {
    if (auto const& reordering = space_->reordering) {
      term.factors.at(reordering->to.at(k)) = written.at(k);
    } else {
      term.factors.at(k).is_image = true;
    }
  }
  for (std::size_t first = 0; first < hadrons.size(); ++first) {
    for (std::size_t second = first + 1; second < hadrons.size(); ++second) {
      if (hadrons[first] != hadrons[second]) continue;
      auto const order = term.factors.at(first) <=> term.factors.at(second);
      if (std::is_eq(order) && hadrons[first]->is_baryon) return;
      if (std::is_lteq(order)) continue;
      std::swap(term.factors.at(first), term.factors.at(second));
      if (hadrons[first]->is_baryon) term.coefficient = -term.coefficient;
    }
  }
  terms.push_back(term);
}

std::vector<ProjectedTerm> Projector::terms(Orbit const& orbit, Seed const& seed) const {
  std::vector<ProjectedTerm> all;
  std::vector<ProjectedTerm> products;
  for (std::size_t g = 0; g < irrep_.size(); ++g) {
    if (is_zero(irrep_[g](row_, seed.column))) continue;
    products = {{{}, irrep_[g](row_, seed.column) / seed.norm}};
    for (std::size_t k = 0; k < images_.size(); ++k) {
      auto const p = turned_[g](orbit.momenta.at(k));
      for (auto product : std::exchange(products, {})) {
        std::ranges::transform(p, product.factors.at(k).opposite.begin(),
                               [](int n) { return static_cast<std::int8_t>(-n); });
        for (auto const& [state, value] : images_[k][g][seed.spins.at(k)]) {
          product.factors.at(k).state = state;
          products.push_back({product.factors, product.coefficient * value});
        }
      }
    }
    for (auto const& [members, value] : couplings_[seed.coupling]) {
      for (auto term : products) {
        for (std::size_t k = 0; k < members.size(); ++k) term.factors.at(k).member = members[k];
        term.coefficient *= value;
        add(term, space_->conjugates(g), all);
      }
    }
  }
  std::ranges::stable_sort(all, {}, &ProjectedTerm::factors);
  std::vector<ProjectedTerm> merged;
  for (auto const& term : all) {
    if (!merged.empty() && merged.back().factors == term.factors) {
      merged.back().coefficient += term.coefficient;
    } else {
      merged.push_back(term);
    }
  }
  std::erase_if(merged, [](ProjectedTerm const& term) { return is_zero(term.coefficient); });
  return merged;
}
}  // namespace quarkloom::operators
