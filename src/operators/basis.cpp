#include "operators/basis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numbers>

#include "operators/request.hpp"
#include "operators/spelling.hpp"
#include "physics/isospin.hpp"

namespace quarkloom::operators {
namespace {
using Monomial = QuarkContent::Monomial;
using physics::clebsch_gordan;
using std::numbers::sqrt2;

// All angular momenta and their components are doubled, as isospins are.

/// The weight of a Cartesian axis in the component m of a vector that annihilates.
Complex spherical(int m, int axis) {
  if (m == 0) return axis == 2 ? 1 : 0;
  return std::array{Complex(m > 0 ? -1 : 1), Complex(0, 1), Complex()}.at(axis) / sqrt2;
}

/// Several vectors, coupled to one L: the weight of each list of axes.
using Axes = std::vector<std::uint8_t>;
using Tensor = std::map<Axes, Complex>;

/// The first and the last of three couple to `inner`, which gives a sign when they change places.
Tensor coupled_vectors(int count, int inner, int l, int m) {
  if (count == 0) return {{{}, 1}};
  int const rest = count == 3 ? inner : 2 * (count - 1);
  Tensor tensor;
  for (int const own : {2, 0, -2}) {
    double const weight = clebsch_gordan(rest, m - own, 2, own, l);
    if (weight == 0) continue;
    for (auto const& [axes, value] : coupled_vectors(count - 1, 0, rest, m - own)) {
      for (std::uint8_t axis = 0; axis < 3; ++axis) {
        Axes more = axes;
        more.insert(more.begin() + (count > 1 ? 1 : 0), axis);
        tensor[more] += weight * value * spherical(own, axis);
      }
    }
  }
  std::erase_if(tensor, [](auto const& term) { return std::norm(term.second) < 1e-24; });
  return tensor;
}

/// A hadron of definite L and S.
struct Uncoupled {
  std::string name;
  int l = 0, s = 0;
  std::function<QuarkContent(int member, int m_l, int m_s)> content;
  bool is_hybrid = false;
};

class BasisMaker {
 public:
  BasisMaker(Multiplet const& example, int derivatives)
      : example_(&example), derivatives_(derivatives) {}

  std::vector<Multiplet> make() {
    if (example_->is_baryon) {
      add_baryons();
    } else {
      add_mesons();
    }
    return std::move(basis_);
  }

 private:
  /// One way to share derivatives among a baryon's quarks: the weight of each list of quarks.
  using Sharing = std::map<Axes, double>;

  struct Symmetry {
    std::string name;
    std::vector<Sharing> rows;
    std::vector<int> ls;
  };

  void couple(Uncoupled const& hadron, double scale);
  [[nodiscard]] std::vector<std::map<std::array<std::uint8_t, 2>, Complex>> meson_flavors() const;
  void add_mesons();
  void add_mesons(std::string const& suffix, int inner, int l);
  [[nodiscard]] std::vector<Symmetry> symmetries() const;
  [[nodiscard]] QuarkContent baryon(std::array<std::size_t, 3> const& ways, Sharing const& sharing,
                                    Tensor const& axes, int member, int s, int m_s) const;
  void add_baryons();
  void add_baryons(Symmetry const& symmetry, int l, int s, int lower);

  Multiplet const* example_;
  int derivatives_;
  std::vector<std::uint8_t> baryon_flavors_;  // 0 for either of u and d
  std::vector<int> baryon_isospins_;
  Coefficients coefficients_;
  std::vector<Multiplet> basis_;
};

void BasisMaker::couple(Uncoupled const& hadron, double scale) {
  std::map<std::array<int, 3>, QuarkContent> parts;
  for (int j = std::abs(hadron.l - hadron.s); j <= hadron.l + hadron.s; j += 2) {
    std::string const suffix = fmt::format("_{}_J{}", hadron.name, half_integer_in_name(j));
    Multiplet multiplet{example_->name + suffix, example_->place, example_->is_baryon};
    for (int member = 0; member <= example_->twice_isospin(); ++member) {
      multiplet.members.push_back(example_->members[member] + suffix);
      auto& components = multiplet.components.emplace_back();
      for (int m = j; m >= -j; m -= 2) {
        Component& component = components.emplace_back(fmt::format(
            "{}_M{}{}", multiplet.members.back(), m < 0 ? "m" : "", half_integer_in_name(m)));
        for (int m_s = -hadron.s; m_s <= hadron.s; m_s += 2) {
          double const weight = clebsch_gordan(hadron.l, m - m_s, hadron.s, m_s, j);
          if (std::abs(weight) < 1e-12) continue;
          auto const [part, is_new] = parts.try_emplace({member, m - m_s, m_s});
          if (is_new) part->second = hadron.content(member, m - m_s, m_s);
          component.content.add(scale * weight, part->second);
        }
        component.expression = spell(component.content, coefficients_);
      }
    }
    auto const& top = multiplet.components.front().front().content;
    physics::CubicElement const inversion{{{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}, -1};
    multiplet.derivatives = derivatives_;
    multiplet.continuum = {example_->name, top.overlap(top.rotated(inversion)).real() > 0 ? 1 : -1,
                           hadron.is_hybrid};
    basis_.push_back(std::move(multiplet));
  }
}

/// For each member, the weights of its antiquarks and quarks. The example has them times each entry
/// of its spin matrix, and the first of the highest member is made positive.
std::vector<std::map<std::array<std::uint8_t, 2>, Complex>> BasisMaker::meson_flavors() const {
  auto const without_flavors = [](Monomial monomial) {
    monomial.quarks[0].flavor = monomial.quarks[1].flavor = 0;
    return monomial;
  };
  auto const& top = example_->components.front().front().content;
  std::vector<std::map<std::array<std::uint8_t, 2>, Complex>> members;
  for (auto const& components : example_->components) {
    auto& weights = members.emplace_back();
    for (auto const& [monomial, value] : components.front().content.terms()) {
      if (without_flavors(monomial) == without_flavors(top.largest_term()))
        weights[{monomial.quarks[0].flavor, monomial.quarks[1].flavor}] = value;
    }
  }
  double norm = 0;
  for (auto const& [pair, value] : members.front()) norm += std::norm(value);
  Complex const scale = std::polar(std::sqrt(norm), std::arg(top.terms().at(top.largest_term())));
  for (auto& weights : members) {
    for (auto& [pair, value] : weights) value /= scale;
  }
  return members;
}

void BasisMaker::add_mesons() {
  if (derivatives_ < 2) add_mesons(derivatives_ == 0 ? "" : "xD1", 0, 2 * derivatives_);
  for (int inner = 0; derivatives_ >= 2 && inner <= 4; inner += 2) {
    if (derivatives_ == 2) add_mesons(fmt::format("xD2L{}", inner / 2), 0, inner);
    for (int l = std::abs(inner - 2); derivatives_ == 3 && l <= inner + 2; l += 2)
      add_mesons(fmt::format("xD3j{}L{}", inner / 2, l / 2), inner, l);
  }
}

void BasisMaker::add_mesons(std::string const& suffix, int inner, int l) {
  // Named for the lightest isovector with their quantum numbers.
  constexpr std::array<std::pair<char const*, std::string_view>, 8> spin_matrices{
      {{"pi", "g5"},
       {"pi2", "g4*g5"},
       {"a0", "1"},
       {"b0", "g4"},
       {"rho", "g{}"},
       {"rho2", "g{}*g4"},
       {"a1", "g5*g{}"},
       {"b1", "g4*g5*g{}"}}};
  auto const members = meson_flavors();
  for (auto const& [name, pattern] : spin_matrices) {
    int const s = pattern.find('{') == std::string_view::npos ? 0 : 2;
    auto const content = [&, &text = pattern](int member, int m_l, int m_s) {
      physics::SpinMatrix spin;
      for (auto const& [axes, value] : coupled_vectors(s / 2, 0, s, m_s)) {
        spin = spin + value * spin_matrix_of(
                                  fmt::format(fmt::runtime(text), axes.empty() ? 0 : axes[0] + 1));
      }
      QuarkContent sum;
      for (auto const& [axes, value] : coupled_vectors(derivatives_, inner, l, m_l)) {
        std::string word;
        for (auto const axis : axes) word += static_cast<char>('x' + axis);
        for (auto const& [pair, weight] : members[member]) {
          sum.add(value * weight, physics::Vertex{{{pair[0], true}, {pair[1], false}},
                                                  {spin.entries.begin(), spin.entries.end()},
                                                  {2, physics::name_of_words({&word, 1})}});
        }
      }
      return sum;
    };
    couple({name + suffix, l, s, content}, 1);
  }
}

/// Of the derivatives by the two relative coordinates, under an exchange of quarks.
std::vector<BasisMaker::Symmetry> BasisMaker::symmetries() const {
  using Weights = std::array<double, 3>;
  double const sixth = 1 / std::sqrt(6.0);
  Weights const rho{1 / sqrt2, -1 / sqrt2, 0};
  Weights const lambda{sixth, sixth, -2 * sixth};
  auto const one = [](Weights const& a) { return Sharing{{{0}, a[0]}, {{1}, a[1]}, {{2}, a[2]}}; };
  auto const two = [](Weights const& a, Weights const& b, double sign, Weights const& c,
                      Weights const& d) {
    Sharing sharing;
    for (std::uint8_t q = 0; q < 3; ++q) {
      for (std::uint8_t r = 0; r < 3; ++r)
        sharing[{q, r}] = (a.at(q) * b.at(r) + sign * c.at(q) * d.at(r)) / sqrt2;
    }
    return sharing;
  };
  if (derivatives_ == 0) return {{"D0", {{{{}, 1}}}, {0}}};
  if (derivatives_ == 1) return {{"D1", {one(lambda), one(rho)}, {2}}};
  return {{"D2S", {two(rho, rho, 1, lambda, lambda)}, {0, 4}},
          {"D2M", {two(rho, rho, -1, lambda, lambda), two(rho, lambda, 1, lambda, rho)}, {0, 2, 4}},
          {"D2A", {two(rho, lambda, -1, lambda, rho)}, {2}}};
}

/// `ways` numbers the coupling of isospins and that of spins, and has a bit for each quark that
/// takes its lower components.
QuarkContent BasisMaker::baryon(std::array<std::size_t, 3> const& ways, Sharing const& sharing,
                                Tensor const& axes, int member, int s, int m_s) const {
  int const isospin = example_->twice_isospin();
  auto const members = physics::couple(baryon_isospins_, isospin, isospin - 2 * member).at(ways[0]);
  auto const spins = physics::couple({1, 1, 1}, s, m_s).at(ways[1]);
  std::vector<std::pair<Monomial, Complex>> placed;
  for (auto const& [quarks, share] : sharing) {
    for (auto const& [list, value] : axes) {
      if (std::abs(share) < 1e-12) continue;
      auto& monomial = placed.emplace_back(Monomial{3}, share * value).first;
      for (std::size_t k = 0; k < list.size(); ++k) {
        auto& quark = monomial.quarks.at(quarks[k]);
        quark.axes.at(quark.derivatives++) = list[k];
      }
    }
  }
  QuarkContent sum;
  for (auto const& [down_flavors, a] : members) {
    for (auto const& [down_spins, b] : spins) {
      for (auto [monomial, c] : placed) {
        for (std::size_t k = 0; k < 3; ++k) {
          monomial.quarks.at(k).flavor = baryon_flavors_[k] + down_flavors[k];
          monomial.quarks.at(k).spin = 2 * (ways[2] >> k & 1U) + down_spins[k];
        }
        sum.add(a * b * c, monomial);
      }
    }
  }
  return sum;
}

void BasisMaker::add_baryons() {
  for (auto const& quark : example_->components.front().front().content.largest_term().quarks)
    baryon_flavors_.push_back(quark.flavor < 2 ? 0 : quark.flavor);
  std::ranges::sort(baryon_flavors_);
  for (auto const flavor : baryon_flavors_) baryon_isospins_.push_back(flavor == 0 ? 1 : 0);
  for (auto const& symmetry : symmetries()) {
    for (int const l : symmetry.ls) {
      for (int k = 0; k < 8; ++k) add_baryons(symmetry, l, 1 + 2 * (k / 4), k % 4);
    }
  }
}

// The quark fields keep only the symmetric part of each product, so many vanish or repeat. Whether
// they do shows in their highest components.
void BasisMaker::add_baryons(Symmetry const& symmetry, int l, int s, int lower) {
  int const isospin = example_->twice_isospin();
  std::size_t const flavor_ways = physics::couple(baryon_isospins_, isospin, isospin).size();
  std::size_t const spin_ways = s == 1 ? 2 : 1;
  std::vector<QuarkContent> found;  // orthogonal
  for (std::size_t k = 0; k < symmetry.rows.size() * flavor_ways * spin_ways * 8; ++k) {
    std::array const ways{k / 8 % flavor_ways, k / 8 / flavor_ways % spin_ways, k % 8};
    if (std::popcount(ways[2]) != lower) continue;
    auto const content = [&](int member, int m_l, int m_s) {
      return baryon(ways, symmetry.rows[k / 8 / flavor_ways / spin_ways],
                    coupled_vectors(derivatives_, 0, l, m_l), member, s, m_s);
    };
    QuarkContent rest = content(0, l, s);
    double const norm = rest.norm();
    for (auto const& earlier : found) rest.add(-earlier.overlap(rest) / earlier.norm(), earlier);
    if (rest.norm() < 1e-12) continue;
    couple({fmt::format("{}{}_S{}_{}{:c}", symmetry.name,
                        derivatives_ == 2 ? fmt::format("L{}", l / 2) : "", half_integer_in_name(s),
                        lower, 'a' + found.size()),
            l, s, content, symmetry.name == "D2M" && l == 2},
           std::sqrt(example_->components.front().front().content.norm() / norm));
    found.push_back(std::move(rest));
  }
}
}  // namespace

std::vector<Multiplet> make_basis(Multiplet const& example, int derivatives) {
  return BasisMaker(example, derivatives).make();
}
}  // namespace quarkloom::operators
