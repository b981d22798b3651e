#include "operators/quark_content.hpp"

#include <algorithm>
#include <span>

#include "physics/spin.hpp"

namespace quarkloom::operators {
physics::Words QuarkContent::Monomial::words() const {
  physics::Words words;
  for (std::size_t k = is_bar(0) ? 1 : 0; k < rank; ++k) {
    auto& word = words.emplace_back();
    for (auto const axis : std::span(quarks.at(k).axes).first(quarks.at(k).derivatives))
      word += static_cast<char>('x' + axis);
  }
  return words;
}

// Exchanging two quarks of a baryon gives one sign from colour and one from statistics.
void QuarkContent::add(Complex coefficient, Monomial monomial) {
  if (monomial.rank == 3) std::ranges::sort(monomial.quarks);
  terms_[monomial] += coefficient;
}

void QuarkContent::add(Complex coefficient, physics::Vertex const& vertex) {
  std::size_t const rank = vertex.fields.size();
  auto const words = physics::words_of(vertex.elemental.rank, vertex.elemental.name).value();
  Monomial monomial{static_cast<std::uint8_t>(rank)};
  for (std::size_t k = 0; k < rank; ++k) monomial.quarks.at(k).flavor = vertex.fields[k].flavor;
  for (std::size_t k = 0; k < words.size(); ++k) {
    auto& quark = monomial.quarks.at(rank - words.size() + k);
    for (char const letter : words[k]) quark.axes.at(quark.derivatives++) = letter - 'x';
  }
  for (std::size_t flat = 0; flat < vertex.spin.size(); ++flat) {
    if (vertex.spin[flat] == 0.0) continue;
    for (std::size_t port = rank, digits = flat; port-- > 0; digits /= physics::spins)
      monomial.quarks.at(port).spin = digits % physics::spins;
    add(coefficient * vertex.spin[flat], monomial);
  }
}

void QuarkContent::add(Complex coefficient, QuarkContent const& other) {
  for (auto const& [monomial, value] : other.terms_) terms_[monomial] += coefficient * value;
}

// In the Dirac-Pauli basis a rotation acts alike on the upper and lower components, and the
// inversion is g4. A quark field annihilates, so it takes the conjugate matrix.
QuarkContent QuarkContent::rotated(physics::CubicElement const& g) const {
  QuarkContent result;
  for (std::pair<Monomial, Complex> term : terms_) {
    auto& [monomial, value] = term;
    for (auto& quark : monomial.quarks) {
      for (auto& axis : std::span(quark.axes).first(quark.derivatives)) {
        auto const& image = g.axes.at(axis);
        axis = std::abs(image[1]) + 2 * std::abs(image[2]);
        value *= image.at(axis);
      }
    }
    for (int choice = 0; choice < (monomial.rank == 2 ? 4 : 8); ++choice) {
      auto image = monomial;
      Complex product = value;
      for (int k = 0, digits = choice; k < image.rank; ++k, digits /= 2) {
        auto& spin = image.quarks.at(k).spin;
        Complex const entry = g.spinor(digits % 2, spin % 2) * (spin < 2 ? 1.0 : g.parity);
        product *= image.is_bar(k) ? entry : std::conj(entry);
        spin += digits % 2 - spin % 2;
      }
      result.add(product, image);
    }
  }
  return result;
}

// (u, d) and (dbar, -ubar) are doublets.
QuarkContent QuarkContent::laddered(bool lower) const {
  QuarkContent result;
  for (auto const& [monomial, value] : terms_) {
    for (std::size_t k = 0; k < monomial.rank; ++k) {
      auto image = monomial;
      auto& flavor = image.quarks.at(k).flavor;
      if (flavor != (lower == image.is_bar(k) ? 1 : 0)) continue;
      flavor = 1 - flavor;
      result.add(image.is_bar(k) ? -value : value, image);
    }
  }
  return result;
}

// abar G b becomes bbar (C G C^-1)^T a, and each derivative acts in the other direction.
QuarkContent QuarkContent::g_conjugated() const {
  static auto const c = physics::gamma(2) * physics::gamma(4);
  auto const row_in = [](int column) {
    int row = 0;
    while (c(row, column) == 0.0) ++row;
    return row;
  };
  QuarkContent result;
  for (auto const& [monomial, value] : terms_) {
    auto image = monomial;
    auto& [bar, quark, unused] = image.quarks;
    int const alpha = bar.spin;
    int const beta = quark.spin;
    bar.spin = row_in(beta);
    quark.spin = row_in(alpha);
    Complex factor = c(quark.spin, alpha) * std::conj(c(bar.spin, beta));
    std::ranges::reverse(std::span(quark.axes).first(quark.derivatives));
    if (quark.derivatives % 2 == 1) factor = -factor;
    std::swap(bar.flavor, quark.flavor);
    for (auto* flavor : {&bar.flavor, &quark.flavor}) {
      if (*flavor == 1) factor = -factor;
      if (*flavor < 2) *flavor = 1 - *flavor;
    }
    result.add(factor * value, image);
  }
  return result;
}

QuarkContent::Monomial const& QuarkContent::largest_term() const {
  return std::ranges::max_element(terms_, {},
                                  [](auto const& term) { return std::norm(term.second); })
      ->first;
}

void QuarkContent::count_quarks(QuarkNumbers& numbers) const {
  auto const& largest = largest_term();
  for (std::size_t k = 0; k < largest.rank; ++k)
    numbers.at(std::max(0, largest.quarks.at(k).flavor - 1)) += largest.is_bar(k) ? -1 : 1;
}

// As for bosons, a state's norm counts the orders of its equal quarks.
Complex QuarkContent::overlap(QuarkContent const& other) const {
  Complex sum;
  for (auto const& [monomial, value] : terms_) {
    auto const match = other.terms_.find(monomial);
    if (match == other.terms_.end()) continue;
    auto const& [a, b, c] = monomial.quarks;
    int const equal = monomial.rank == 2 ? 0 : int{a == b} + int{b == c};
    sum += std::array{1.0, 2.0, 6.0}.at(equal) * std::conj(value) * match->second;
  }
  return sum;
}
}  // namespace quarkloom::operators
