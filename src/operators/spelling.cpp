#include "operators/spelling.hpp"

#include <fmt/format.h>

#include <iterator>
#include <numeric>

#include "deck/expression.hpp"

namespace quarkloom::operators {
namespace {
struct SpelledMatrix {
  std::string text;
  physics::SpinMatrix matrix = spin_matrix_of(text);

  /// This one's share of another, among matrices that are orthogonal.
  [[nodiscard]] Complex share_of(physics::SpinMatrix const& other) const {
    Complex overlap;
    double norm = 0;
    for (std::size_t k = 0; k < other.entries.size(); ++k) {
      if (matrix.entries.at(k) == 0.0) continue;
      overlap += std::conj(matrix.entries.at(k)) * other.entries.at(k);
      norm += std::norm(matrix.entries.at(k));
    }
    return overlap / norm;
  }
};

/// A meson's are the products of gamma matrices. A baryon's have one entry each.
std::vector<SpelledMatrix> spelled_matrices(int rank) {
  std::vector<SpelledMatrix> all;
  if (rank == 2) {
    for (auto const* text : {"1", "g5", "g4", "g4*g5"}) all.push_back({text});
    for (auto const* text : {"g{}", "g{}*g4", "g5*g{}", "g4*g5*g{}"}) {
      for (int const k : {1, 2, 3}) all.push_back({fmt::format(fmt::runtime(text), k)});
    }
    return all;
  }
  for (auto const* row : {"Pp*(1-i*g1*g2)", "Pp*(1+i*g1*g2)", "Pm*(1-i*g1*g2)", "Pm*(1+i*g1*g2)"}) {
    for (auto const* column : {"", "*g5", "*g2", "*g2*g5"})
      all.push_back({fmt::format("{}{}/2", row, column)});
  }
  return all;
}
}  // namespace

physics::SpinMatrix spin_matrix_of(std::string_view expression) {
  deck::Algebra algebra;
  auto const value = deck::evaluate(expression, {}, algebra).value;
  auto const* number = std::get_if<Complex>(&value);
  return number != nullptr ? *number * physics::unit_matrix()
                           : std::get<physics::SpinMatrix>(value);
}

std::string spell(QuarkContent const& content, Coefficients& coefficients) {
  static std::array const bases{spelled_matrices(2), spelled_matrices(3)};
  std::map<QuarkContent::Monomial, physics::SpinMatrix> matrices;  // without the first two spins
  for (auto const& [monomial, value] : content.terms()) {
    auto rest = monomial;
    rest.quarks[0].spin = rest.quarks[1].spin = 0;
    matrices[rest](monomial.quarks[0].spin, monomial.quarks[1].spin) = value;
  }
  double const rounding = 1e-24 * content.norm();
  std::string text;
  for (auto const& [monomial, matrix] : matrices) {
    auto const flavor = [&, &quarks = monomial.quarks](int k) {
      return flavors.at(quarks.at(k).flavor);
    };
    std::string rest(flavor(1));
    if (monomial.rank == 3)
      rest += fmt::format(", {}, spin={}", flavor(2), monomial.quarks[2].spin);
    if (auto const name = physics::name_of_words(monomial.words());
        name != physics::local_elemental)
      rest += ", elemental=" + name;
    for (auto const& basis : bases.at(monomial.rank - 2)) {
      Complex const share = basis.share_of(matrix);
      if (std::norm(share) <= rounding) continue;
      text +=
          text.empty() ? coefficients.before_first(share) : ' ' + coefficients.before_term(share);
      fmt::format_to(
          std::back_inserter(text),
          fmt::runtime(monomial.rank == 2 ? "meson({}bar, {}, {})" : "baryon({}, {}, {})"),
          flavor(0), basis.text, rest);
    }
  }
  return text;
}
}  // namespace quarkloom::operators
