// The numbers of operators, against character theory that knows only spins, parities and isospins.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "operators/generated.hpp"
#include "operators/projector.hpp"
#include "operators/table.hpp"

namespace quarkloom::operators::counts_tests {
namespace {
using physics::CubicElement;
using physics::Momentum;

struct Species {
  std::string name;
  int twice_spin, parity, twice_isospin, copies = 1;
};

/// Each state's weight, by total momentum and twice the third component of isospin.
using Series = std::map<std::pair<Momentum, int>, double>;

Series operator*(Series const& a, Series const& b) {
  Series product;
  for (auto const& [x, u] : a) {
    for (auto const& [y, v] : b) {
      Momentum const p{x.first[0] + y.first[0], x.first[1] + y.first[1], x.first[2] + y.first[2]};
      product[{p, x.second + y.second}] += u * v;
    }
  }
  return product;
}

/// The trace of g on `length` copies that it passes round in a cycle.
Series cycle(Species const& species, CubicElement const& g, int length, int max_p2) {
  CubicElement power;
  for (int k = 0; k < length; ++k) power = g * power;
  double const half_angle = std::acos(std::clamp(power.spinor(0, 0).real(), -1.0, 1.0));
  double trace = 0;
  for (int m = -species.twice_spin; m <= species.twice_spin; m += 2)
    trace += std::cos(m * half_angle);
  if (power.parity < 0) trace *= species.parity;
  if (species.twice_spin % 2 == 1 && length % 2 == 0) trace = -trace;
  Series series;
  for (int k = 0; k < 125; ++k) {
    Momentum p{k / 25 - 2, k / 5 % 5 - 2, k % 5 - 2};
    if (physics::squared(p) > max_p2 || power(p) != p) continue;
    Momentum total{};
    for (int step = 0; step < length; ++step, p = g(p))
      std::ranges::transform(total, p, total.begin(), std::plus{});
    for (int m = -species.twice_isospin; m <= species.twice_isospin; m += 2)
      series[{total, length * m}] += trace;
  }
  return series;
}

/// On symmetric or antisymmetric powers, by Newton's identity.
Series character(std::vector<Species> const& all, CubicElement const& g, int max_p2) {
  Series const one{{{}, 1}};
  Series result = one;
  for (auto const& species : all) {
    std::vector<Series> powers{one};
    for (int n = 1; n <= species.copies; ++n) {
      Series next;
      for (int length = 1; length <= n; ++length) {
        for (auto const& [key, value] : cycle(species, g, length, max_p2) * powers[n - length])
          next[key] += value / n;
      }
      powers.push_back(next);
    }
    result = result * powers.back();
  }
  return result;
}

long occurrences(physics::Irrep const& irrep, Momentum total, int isospin,
                 std::vector<Series>& characters) {
  auto const group = physics::little_group(total);
  Complex sum;
  for (std::size_t g = 0; g < group.size(); ++g) {
    double const trace = characters[g][{total, isospin}] - characters[g][{total, isospin + 2}];
    auto const matrix = irrep.matrix(group[g]);
    for (int row = 0; row < matrix.size; ++row) sum += trace * std::conj(matrix(row, row));
  }
  return std::lround(sum.real() / group.size());
}

void expect_counts(std::vector<Species> const& all, int max_p2) {
  std::string product;
  int fermions = 0;
  int highest = 0;
  for (auto const& species : all) {
    for (int k = 0; k < species.copies; ++k)
      product.append(product.empty() ? "" : ",").append(species.name);
    fermions += species.copies * species.twice_spin;
    highest += species.copies * species.twice_isospin;
  }
  for (Momentum const total :
       {Momentum{0, 0, 0}, {0, 0, 1}, {1, -1, 0}, {1, 1, 1}, {0, 2, 1}, {1, 1, -2}}) {
    auto const group = physics::little_group(total);
    std::vector<Series> characters;
    characters.reserve(group.size());
    for (auto const& g : group) characters.push_back(character(all, g, max_p2));
    std::string expected;
    for (int isospin = highest % 2; isospin <= highest; isospin += 2) {
      for (auto const& irrep : physics::irreps_of(total)) {
        if (irrep.half_integer != (fermions % 2 == 1)) continue;
        auto const count = occurrences(irrep, total, isospin, characters);
        if (count > 0)
          expected += half_integer(isospin) + irrep.name + std::to_string(irrep.rows()) +
                      std::to_string(count) + '\n';
      }
    }
    std::string listed = printed({.products = {product}, .momentum = total, .max_p2 = max_p2});
    std::erase(listed, ' ');
    EXPECT_EQ(listed.substr(listed.find('\n') + 1), expected)
        << product << ' ' << physics::squared(total);
  }
}

TEST(Counts, OfEveryBuiltInHadron) {
  std::vector<Species> all{
      {"pi", 0, -1, 2},    {"eta", 0, -1, 0},   {"etas", 0, -1, 0},     {"K", 0, -1, 1},
      {"Kbar", 0, -1, 1},  {"D", 0, -1, 1},     {"Dbar", 0, -1, 1},     {"sigma", 0, 1, 0},
      {"rho", 2, -1, 2},   {"omega", 2, -1, 0}, {"phi", 2, -1, 0},      {"K*", 2, -1, 1},
      {"Kbar*", 2, -1, 1}, {"D*", 2, -1, 1},    {"Dbarstar", 2, -1, 1}, {"N", 1, 1, 1},
      {"Lambda", 1, 1, 0}, {"Sigma", 1, 1, 2},  {"Xi", 1, 1, 1},        {"Delta", 3, 1, 3},
      {"Sigma*", 3, 1, 2}, {"Xi*", 3, 1, 1},    {"Omega", 3, 1, 0}};
  for (std::string const name : {"Ds", "Dsbar", "B", "Bbar", "Bs", "Bsbar", "Bc", "Bcbar"}) {
    int const isospin = name == "B" || name == "Bbar" ? 1 : 0;
    all.insert(all.end(), {{name, 0, -1, isospin}, {name + '*', 2, -1, isospin}});
  }
  all.insert(
      all.end(),
      {{"eta_c", 0, -1, 0}, {"eta_b", 0, -1, 0}, {"J/psi", 2, -1, 0}, {"Upsilon", 2, -1, 0}});
  EXPECT_EQ(all.size(), Table().all().size());
  for (auto const& species : all) expect_counts({species}, 3);
}

TEST(Counts, OfTwoHadrons) {
  expect_counts({{"pi", 0, -1, 2, 2}}, 4);
  expect_counts({{"N", 1, 1, 1, 2}}, 4);
  expect_counts({{"D", 0, -1, 1}, {"D*", 2, -1, 1}}, 3);
  expect_counts({{"Delta", 3, 1, 3}, {"rho", 2, -1, 2}}, 2);
}

TEST(Counts, OfThreeHadrons) {
  expect_counts({{"pi", 0, -1, 2, 3}}, 3);
  expect_counts({{"N", 1, 1, 1, 3}}, 2);
  expect_counts({{"Delta", 3, 1, 3, 2}, {"K", 0, -1, 1}}, 1);
}

std::size_t count(Request const& request) { return operator_names(printed(request)).size(); }

TEST(Counts, OfTwoPionsAtRest) {
  EXPECT_EQ(count({.products = {"pi,pi"}, .twice_isospin = 2, .irrep = "T1u", .max_p2 = 3}), 3);
  EXPECT_EQ(count({.products = {"pi,pi"}, .twice_isospin = 4, .irrep = "A1g", .max_p2 = 3}), 4);
}

TEST(Counts, NamesFollowTheStatedConvention) {
  auto const is_in = [](std::string const& hadron, Momentum p, std::string const& irrep,
                        std::string const& component) {
    auto const yaml = printed({.products = {hadron}, .momentum = p, .irrep = irrep});
    EXPECT_EQ(operator_names(yaml).size(), 1) << hadron << irrep;
    EXPECT_NE(yaml.find(component + '('), std::string::npos) << yaml;
  };
  is_in("pi", {}, "A1u", "pip");
  is_in("pi", {0, 1, 1}, "A2", "pip");
  is_in("rho", {}, "T1u", "rhop_x");
  is_in("rho", {0, 0, 2}, "A1", "rhop_z");
  is_in("rho", {0, 1, 1}, "B1", "rhop_x");
  is_in("N", {}, "G1g", "proton_up");
  is_in("N", {0, 0, 1}, "G1", "proton_up");
  is_in("Delta", {}, "Hg", "Deltapp_up3");
  is_in("Delta", {0, 0, 1}, "G2", "Deltapp_dn3");
  auto const with_pions = [](std::string const& irrep) {
    return printed({.products = {"pi,pi"},
                    .twice_isospin = 4,
                    .momentum = {0, 0, 1},
                    .irrep = irrep,
                    .max_p2 = 2});
  };
  EXPECT_NE(with_pions("B1").find("pip(1,0,1)"), std::string::npos);
  EXPECT_TRUE(operator_names(with_pions("B2")).empty());
}

/// Between states of ideal hadrons, where n equal bosons have the squared norm n!.
Complex overlap(std::vector<ProjectedTerm> const& a, std::vector<ProjectedTerm> const& b,
                ProductSpace const& space) {
  Complex sum;
  for (auto const& [factors, coefficient] : a) {
    auto const match = std::ranges::find(b, factors, &ProjectedTerm::factors);
    if (match == b.end()) continue;
    double factorials = 1;
    for (std::size_t k = 0; k < space.hadrons.size(); ++k) {
      int equal = 0;
      for (std::size_t j = 0; j <= k; ++j)
        equal += int{space.hadrons[j] == space.hadrons[k] && factors.at(j) == factors.at(k)};
      factorials *= equal;
    }
    sum += factorials * std::conj(coefficient) * match->coefficient;
  }
  return sum;
}

/// By Gram and Schmidt on their overlaps.
void expect_normalised_and_independent(std::vector<std::vector<ProjectedTerm>> const& all,
                                       ProductSpace const& space) {
  physics::SmallMatrix gram{static_cast<int>(all.size())};
  for (int i = 0; i < gram.size; ++i) {
    for (int j = 0; j < gram.size; ++j) gram(i, j) = overlap(all[i], all[j], space);
    EXPECT_NEAR(gram(i, i).real(), 1, 1e-12);
  }
  for (int k = 0; k < gram.size; ++k) {
    ASSERT_GT(gram(k, k).real(), 0.01);
    for (int i = k + 1; i < gram.size; ++i) {
      for (int j = k + 1; j < gram.size; ++j) gram(i, j) -= gram(i, k) * gram(k, j) / gram(k, k);
    }
  }
}

TEST(Operators, AreNormalisedAndIndependent) {
  Table const table;
  auto const* pi = &table.find("pi");
  auto const* nucleon = &table.find("N");
  for (auto const& hadrons :
       {std::vector{pi, pi, pi}, {nucleon, pi, nucleon}, {nucleon, nucleon, nucleon}}) {
    for (Momentum const total : {Momentum{0, 0, 0}, {0, 1, 1}, {1, 1, 1}}) {
      ProductSpace const space(hadrons, total, 1);
      int const isospin = space.is_fermion() ? 1 : 2;
      for (auto const& irrep : physics::irreps_of(total)) {
        if (irrep.half_integer != space.is_fermion()) continue;
        Projector const projector(space, irrep, irrep.rows() - 1,
                                  physics::couple(space.twice_isospins(), isospin, isospin - 2),
                                  false);
        for (auto const& orbit : space.orbits) {
          std::vector<std::vector<ProjectedTerm>> all;
          for (auto const& seed : Seeds(space, orbit, irrep, isospin).independent())
            all.push_back(projector.terms(orbit, seed));
          expect_normalised_and_independent(all, space);
        }
      }
    }
  }
}
}  // namespace
}  // namespace quarkloom::operators::counts_tests
