#include "kernels/elementals/mesons.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "physics/derivatives.hpp"

namespace quarkloom::kernels {
namespace {
using physics::Elemental;

physics::Adjoint adjoint_of(Elemental const& elemental) {
  return physics::adjoint_of(elemental, {.of_mesons = true}).value();
}

/// The weights of F - B and of F + B in W.
std::array<Complex, 2> weights_of(int component, int extent) {
  double const q = 2 * std::numbers::pi * component / extent;
  return {-1 - std::cos(q), Complex(0, std::sin(q))};
}

/// One term of a name. Its choices tell the steps apart, and sort them.
struct Term {
  std::vector<int> choices;
  std::vector<LinkStep> steps;
  Complex coefficient = 1;

  [[nodiscard]] Term then(int choice, LinkStep const& step, Complex factor) const {
    Term term = *this;
    term.choices.push_back(2 * step.axis + choice);
    term.steps.push_back(step);
    term.coefficient *= factor;
    return term;
  }
};

/// Along an axis on which all momenta agree, W itself is one step.
std::vector<Term> terms_of(Elemental const& elemental, Triple const& lattice,
                           std::array<bool, 3> const& momenta_agree) {
  std::vector<Term> terms(physics::vanishes_on(elemental, lattice) ? 0 : 1);
  auto const words = physics::words_of(2, elemental.name).value();
  for (char const letter : words.front()) {
    int const axis = letter - 'x';
    auto const [difference, sum] = weights_of(elemental.momentum.at(axis), lattice.at(axis));
    for (auto const& term : std::exchange(terms, {})) {
      if (momenta_agree.at(axis)) {
        terms.push_back(term.then(0, {axis, sum + difference, sum - difference}, 1));
        continue;
      }
      terms.push_back(term.then(0, {axis, 1, -1}, difference));
      if (sum != 0.0) terms.push_back(term.then(1, {axis, 1, 1}, sum));
    }
  }
  return terms;
}
}  // namespace

Mesons::Mesons(std::span<Elemental const> wanted, Triple const& lattice, std::size_t vectors,
               bool shares_momenta)
    : lattice_(lattice), vectors_(vectors), shares_momenta_(shares_momenta) {
  for (auto const& elemental : wanted) {
    matrices_[elemental].resize(vectors * vectors);
    matrices_[adjoint_of(elemental).elemental].resize(vectors * vectors);
  }
  std::map<Triple, std::vector<Elemental>> groups;
  for (auto const& [elemental, matrix] : matrices_) {
    if (is_halved(elemental) || elemental < adjoint_of(elemental).elemental)
      groups[shares_momenta ? Triple{} : elemental.momentum].push_back(elemental);
  }
  for (auto const& [momentum, group] : groups) add_products(group);
}

bool Mesons::is_halved(Elemental const& elemental) const {
  auto const other = adjoint_of(elemental).elemental;
  return shares_momenta_ ? other.name == elemental.name : other == elemental;
}

void Mesons::add_products(std::vector<Elemental> const& group) {
  std::array<bool, 3> momenta_agree{};
  for (int axis = 0; axis < 3; ++axis) {
    momenta_agree.at(axis) = std::ranges::all_of(group, [&](Elemental const& each) {
      return each.momentum.at(axis) == group.front().momentum.at(axis);
    });
  }
  std::map<std::vector<int>, Product> sorted;
  for (auto const& elemental : group) {
    for (auto const& [choices, steps, coefficient] : terms_of(elemental, lattice_, momenta_agree)) {
      auto& product =
          sorted.try_emplace(choices, Product{steps, {}, is_halved(elemental)}).first->second;
      product.sums.push_back({elemental.momentum, coefficient, matrices_.at(elemental).data()});
    }
  }
  for (auto& [choices, product] : sorted) products_.push_back(std::move(product));
}

void Mesons::compute(ElementalKernels& kernels) {
  for (auto& [elemental, matrix] : matrices_) std::ranges::fill(matrix, 0.0);
  std::vector<LinkStep> taken;  // field k + 1 is step k from field k
  for (auto const& [steps, sums, upper_only] : products_) {
    std::size_t const shared = std::ranges::mismatch(steps, taken).in1 - steps.begin();
    for (std::size_t k = shared; k < steps.size(); ++k) kernels.step(steps[k], k, k + 1, false);
    if (shared < steps.size()) taken = steps;
    kernels.mesons(steps.size(), sums, upper_only);
  }
  kernels.finish_mesons();
  fill_adjoints();
}

void Mesons::fill_adjoints() {
  std::size_t const n = vectors_;
  for (auto& [elemental, own] : matrices_) {
    auto const [other, sign] = adjoint_of(elemental);
    if (other < elemental) continue;
    auto& mirror = matrices_.at(other);
    bool const halved = is_halved(elemental);
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < n; ++j) {
        if (halved && i > j) {
          own[i * n + j] = 1.0 * sign * std::conj(mirror[j * n + i]);
        } else {
          mirror[j * n + i] = 1.0 * sign * std::conj(own[i * n + j]);
        }
      }
    }
  }
}
}  // namespace quarkloom::kernels
